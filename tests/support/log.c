#include "support/log.h"

#include "base/bytes.h"
#include "support/files.h"

#define BLOCK_MARKER 18

static const char *const layouts[] = {
  [0] = "4",          /* create thread */
  [1] = "4",          /* run thread */
  [2] = "424",        /* stop thread: status, info */
  [3] = "4",          /* runnable */
  [4] = "42",         /* migrate thread */
  [8] = "42",         /* wake thread */
  [9] = "",           /* GC start */
  [10] = "",          /* GC end */
  [11] = "",          /* request sequential GC */
  [12] = "",          /* request parallel GC */
  [15] = "4",         /* create spark thread */
  [16] = "vt",        /* RTS message */
  [17] = "2",         /* startup */
  [18] = "482",       /* block marker */
  [19] = "vt",        /* user message */
  [20] = "",          /* GC idle */
  [21] = "",          /* GC work */
  [22] = "",          /* GC done */
  [25] = "42",        /* create capability set */
  [29] = "v4t",       /* RTS name */
  [30] = "v4s",       /* arguments */
  [32] = "44",        /* pid */
  [34] = "8888888",   /* sparks: created, dud, overflowed, converted, GC'd, fizzled, remaining */
  [35] = "",          /* spark create */
  [36] = "",          /* spark dud */
  [37] = "",          /* spark overflow */
  [38] = "",          /* spark run */
  [39] = "2",         /* spark steal */
  [40] = "",          /* spark fizzle */
  [41] = "",          /* spark GC */
  [43] = "484",       /* wall clock */
  [44] = "v4t",       /* thread label */
  [45] = "2",         /* create capability */
  [46] = "2",         /* delete capability */
  [47] = "2",         /* disable capability */
  [48] = "2",         /* enable capability */
  [49] = "48",        /* allocated: set, bytes */
  [50] = "48",        /* heap size */
  [51] = "48",        /* live heap */
  [52] = "428888",    /* heap settings */
  [53] = "428884888", /* GC: set, generation, copied, slop, frag, threads, max, total, balanced */
  [54] = "",          /* all capabilities stopped */
  [55] = "828",       /* create task */
  [56] = "822",       /* migrate task */
  [57] = "8",         /* delete task */
  [58] = "vt",        /* marker */
  [59] = "",          /* the flag for today's stop statuses */
  [91] = "48",        /* size of the blocks in use */
  [140] = "v4t",      /* perf name */
  [141] = "488",      /* perf counter */
  [142] = "48",       /* perf tracepoint */
  [160] = "v184sssssss", /* heap profile begin */
  [161] = "v4sss1",      /* cost centre */
  [162] = "8",           /* census begin */
  [163] = "v181",        /* census by stack, with no entries */
  [164] = "v18s",        /* census by label */
  [165] = "8",           /* census end */
  [166] = "88",          /* biographical census begin */
  [167] = "v481",        /* time sample, with no entries */
  [168] = "8",           /* time profile begin */
  [169] = "v8ssssss",    /* info table */
  [181] = "vt",          /* binary message */
  [200] = "",            /* mark begin */
  [201] = "4",           /* mark end */
  [202] = "",            /* sync begin */
  [203] = "",            /* sync end */
  [212] = "",            /* ticky sample begin */
};

static void
store (guint8 *bytes, guint size, guint64 value)
{
  for (; size > 0; size--, value >>= 8)
    bytes[size - 1] = value & 0xff;
}

static void
put_fields (TsTestLog *log, const char *layout, va_list fields)
{
  for (; *layout != '\0'; layout++)
    if (g_ascii_isdigit (*layout))
      {
        guint size = g_ascii_digit_value (*layout);
        guint8 bytes[8];

        store (bytes, size, size == 8 ? va_arg (fields, guint64) : va_arg (fields, guint));
        g_byte_array_append (log->bytes, bytes, size);
      }
    else
      {
        const char *text = va_arg (fields, const char *);

        g_byte_array_append (log->bytes, (const guint8 *) text, strlen (text) + (*layout == 's'));
      }
}

void
ts_test_log_put (TsTestLog *log, const char *layout, ...)
{
  va_list fields;

  va_start (fields, layout);
  put_fields (log, layout, fields);
  va_end (fields);
}

static void
put_event (TsTestLog *log, guint id, guint64 time, const char *layout, va_list fields)
{
  gboolean variable = *layout == 'v';
  guint payload;

  ts_test_log_put (log, variable ? "282" : "28", id, time, 0);
  payload = log->bytes->len;
  put_fields (log, layout + variable, fields);
  if (variable)
    store (log->bytes->data + payload - 2, 2, log->bytes->len - payload);
  log->latest = MAX (log->latest, time);
  if (log->block >= 0 && time < ts_load_be64 (log->bytes->data + log->block + 2))
    store (log->bytes->data + log->block + 2, 8, time);
}

void
ts_test_log_event (TsTestLog *log, guint id, guint64 time, ...)
{
  va_list fields;

  g_assert_true (id < G_N_ELEMENTS (layouts) && layouts[id] != NULL);
  va_start (fields, time);
  put_event (log, id, time, layouts[id], fields);
  va_end (fields);
}

void
ts_test_log_event_as (TsTestLog *log, guint id, guint64 time, const char *layout, ...)
{
  va_list fields;

  va_start (fields, layout);
  put_event (log, id, time, layout, fields);
  va_end (fields);
}

void
ts_test_log_run (TsTestLog *log, guint32 thread, guint64 start, guint64 end, guint status)
{
  ts_test_log_event (log, 1, start, thread);
  ts_test_log_event (log, 2, end, thread, status, 0);
}

static int
size_of (const char *layout)
{
  int size = 0;

  if (*layout == 'v')
    return TS_TEST_VARIABLE;
  for (; *layout != '\0'; layout++)
    size += g_ascii_digit_value (*layout);
  return size;
}

static void
declare (TsTestLog *log, int id, int size)
{
  g_autofree char *description = g_strdup_printf ("Type %d", id);

  ts_test_log_put (log, "s224t4s", "etb", id, size, (guint) strlen (description), description, 0,
                   "ete");
}

void
ts_test_log_header (TsTestLog *log, const int *changes, gsize n_changes)
{
  ts_test_log_close_block (log);
  ts_test_log_put (log, "t", "hdrbhetb");
  for (int id = 0; id < (int) G_N_ELEMENTS (layouts); id++)
    {
      gboolean changed = FALSE;

      for (gsize i = 0; i < n_changes; i++)
        changed |= changes[2 * i] == id;
      if (layouts[id] != NULL && !changed)
        declare (log, id, size_of (layouts[id]));
    }
  for (gsize i = 0; i < n_changes; i++)
    if (changes[2 * i + 1] >= 0)
      declare (log, changes[2 * i], changes[2 * i + 1]);
  ts_test_log_put (log, "t", "hetehdredatb");
}

void
ts_test_log_close_block (TsTestLog *log)
{
  if (log->block < 0)
    return;
  store (log->bytes->data + log->block + 10, 4, log->bytes->len - log->block);
  store (log->bytes->data + log->block + 14, 8, log->latest + 1);
  log->block = -1;
}

void
ts_test_log_block (TsTestLog *log, guint cap, guint64 opened)
{
  ts_test_log_close_block (log);
  log->block = log->bytes->len;
  ts_test_log_event (log, BLOCK_MARKER, opened, 0, TS_U64 (0), cap);
}

void
ts_test_log_end (TsTestLog *log)
{
  ts_test_log_close_block (log);
  ts_test_log_put (log, "2", 0xffff);
}

TsTestLog *
ts_test_log_new_bare (void)
{
  TsTestLog *log = g_new0 (TsTestLog, 1);

  log->bytes = g_byte_array_new ();
  log->block = -1;
  return log;
}

TsTestLog *
ts_test_log_new (void)
{
  TsTestLog *log = ts_test_log_new_bare ();

  ts_test_log_header (log, NULL, 0);
  return log;
}

void
ts_test_log_free (TsTestLog *log)
{
  g_byte_array_unref (log->bytes);
  g_free (log);
}

TsSnapshot *
ts_test_log_load (const TsTestLog *log)
{
  return ts_test_load_bytes (log->bytes->data, log->bytes->len);
}

char *
ts_test_log_save (const TsTestLog *log, const char *name)
{
  return ts_test_write (name, log->bytes->data, log->bytes->len);
}
