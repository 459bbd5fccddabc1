#include "support/random.h"

guint64
ts_test_random_below (guint64 limit)
{
  guint64 high = (guint32) g_test_rand_int ();

  return (high << 32 | (guint32) g_test_rand_int ()) % limit;
}

static guint
below (guint limit)
{
  return (guint) ts_test_random_below (limit);
}

/* Every number of digits is as likely as any other. */
static guint64
up_to_bits (guint bits)
{
  return ts_test_random_below (TS_U64 (1) << below (bits + 1));
}

static void
add_event (TsTestLog *log, guint64 time)
{
  static const guint8 ids[] = { 0, 1,  1,  1,  1,  2,  2,  2,  2,  3,  4,  8,  8,
                                9, 10, 12, 15, 19, 20, 21, 22, 35, 44, 50, 51, 58 };
  guint id = ids[below (G_N_ELEMENTS (ids))];
  guint32 thread = below (8) > 0 ? 1 + below (6) : G_MAXUINT32 - (guint32) up_to_bits (31);
  g_autofree char *text =
      g_strnfill (up_to_bits (below (200) > 0 ? 5 : 13), (char) ('a' + below (26)));

  if (id == 19 || id == 58)
    ts_test_log_event (log, id, time, text);
  else if (id == 44)
    ts_test_log_event (log, id, time, thread, text);
  else if (id == 50 || id == 51)
    ts_test_log_event (log, id, time, 0, up_to_bits (62));
  else /* each takes as many of these as it has fields */
    ts_test_log_event (log, id, time, thread, below (24), (guint32) up_to_bits (32));
}

void
ts_test_log_random_events (TsTestLog *log, guint n_events)
{
  static const guint caps[] = { 0, 1, 2, 7, TS_MAX_CAPS - 1, TS_NO_CAP };
  static const guint step_bits[] = { 1, 12, 24, 36 };
  guint bits = step_bits[below (G_N_ELEMENTS (step_bits))];
  guint n_caps = 1 + below (G_N_ELEMENTS (caps));
  guint block_length = 2U << below (11);
  gboolean has_leaps = below (3) == 0;
  gboolean has_stragglers = below (2) == 0;
  guint64 start = below (3) == 0 ? up_to_bits (60) : 0;
  guint64 clocks[G_N_ELEMENTS (caps)] = { 0 };
  guint lane = 0;

  for (guint i = 0; i < n_events; i++)
    {
      guint64 back = 0;

      if (i == 0 || below (block_length) == 0)
        {
          lane = below (n_caps);
          ts_test_log_block (log, caps[lane], start + clocks[lane]);
        }
      clocks[lane] += up_to_bits (bits);
      if (has_leaps && below (100) == 0 && clocks[lane] < TS_U64 (1) << 60)
        clocks[lane] += TS_U64 (1) << (50 + below (10));
      if (below (10) == 0)
        back = up_to_bits (bits);
      else if (has_stragglers && below (100) == 0)
        back = ts_test_random_below (clocks[lane] + 1);
      add_event (log, start + clocks[lane] - MIN (back, clocks[lane]));
    }
}

GBytes *
ts_test_random_log (guint n_events)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();

  ts_test_log_random_events (log, n_events);
  ts_test_log_end (log);
  return g_bytes_new (log->bytes->data, log->bytes->len);
}

GBytes *
ts_test_mutate (GBytes *log, gsize start)
{
  g_autoptr (GString) bytes =
      g_string_new_len (g_bytes_get_data (log, NULL), (gssize) g_bytes_get_size (log));

  for (guint n = 1 + below (5); n > 0 && bytes->len > start; n--)
    {
      gsize at = start + below (bytes->len - start);
      gsize wanted = 1 + up_to_bits (8);
      gssize length = (gssize) MIN (wanted, bytes->len - at);

      switch (below (6))
        {
        case 0:
          memset (bytes->str + at, below (2) == 0 ? 0 : 0xff, length);
          break;
        case 1:
          g_string_erase (bytes, (gssize) at, length);
          break;
        case 2:
          g_string_insert_len (bytes, (gssize) (start + below (bytes->len - start)),
                               bytes->str + at, length);
          break;
        default:
          bytes->str[at] = (char) below (256);
        }
    }
  return g_bytes_new (bytes->str, bytes->len);
}
