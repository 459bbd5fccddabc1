/* The reader of perf.data, on files that the tests build. */
#include <linux/perf_event.h>
#include <unistd.h>

#include "support/files.h"
#include "support/perf-text.h"
#include "support/run.h"

#define KERNEL G_GUINT64_CONSTANT (0xffffffff81000000)
#define PAIR(first, second) ((guint64) (second) << 32 | (first))

static const char every_kind[] =
    "MMAP2 10 7/7@0 cpu-clock:u 1000+200@30 /bin/prog\n"
    "MMAP2 11 7/7@0 cpu-clock:u 1+2@3 /a id 3 aa\n"
    "MMAP 12 7/7@0 cpu-clock:u 4+5@6 /k\n"
    "COMM 20 7/7@0 cpu-clock:u prog 1\n"
    "FORK 30 7/7@1 cpu-clock:u 7/8 7/7\n"
    "SWITCH 40 7/8@1 cpu-clock:u 0 0 -1\n"
    "SAMPLE 50 7/8@1 page-faults ffffffff81000000*3 K ffffffff81000000 U 1010\n"
    "SWITCH 60 7/8@1 cpu-clock:u 1 1 -1\n"
    "SWITCH_CPU_WIDE 61 7/8@1 cpu-clock:u 1 0 22\n"
    "LOST 70 7/7@0 page-faults 101 9\n"
    "LOST_SAMPLES 71 7/7@0 page-faults 101 4\n"
    "THROTTLE 80 7/7@0 cpu-clock:u 80 100\n"
    "UNTHROTTLE 81 7/7@0 cpu-clock:u 81 100\n"
    "READ 85 7/8@1 cpu-clock:u 8 1234\n"
    "EXIT 90 7/8@1 cpu-clock:u 7/8 1/1\n";

static TsTestPerf *
build_every_kind (void)
{
  static const guint64 with_id[] = { PAIR (7, 7),   1, 2, 3, PAIR (3, 0xccbbaa), 0, 0, 0,
                                     'a' << 8 | '/' };
  static const guint64 old_mmap[] = { PAIR (7, 7), 4, 5, 6, 'k' << 8 | '/' };
  TsTestPerf *perf = ts_test_perf_new (7);

  ts_test_perf_event (perf, "cpu-clock:u");
  ts_test_perf_event (perf, "page-faults");
  ts_test_perf_clock (perf, 111, 222);
  ts_test_perf_build_id (perf, "/bin/prog", (const guint8 *) "abcd", 4);
  ts_test_perf_feature (perf, 3, "\4\0\0\0box", 8);
  ts_test_perf_mmap (perf, TS_AT (10, 7), 0x1000, 0x200, 0x30, "/bin/prog");
  ts_test_perf_record (perf, TS_PERF_MMAP2, PERF_RECORD_MISC_MMAP_BUILD_ID, with_id, sizeof with_id,
                       &TS_AT (11, 7));
  ts_test_perf_record (perf, TS_PERF_MMAP, 0, old_mmap, sizeof old_mmap, &TS_AT (12, 7));
  ts_test_perf_comm (perf, TS_AT (20, 7), "prog", TRUE);
  ts_test_perf_fork (perf, TS_AT (30, 8, 1), 7, 7);
  ts_test_perf_round (perf);
  ts_test_perf_switch_in (perf, TS_AT (40, 8, 1));
  ts_test_perf_sample (perf, TS_AT (50, 8, 1, .event = 1), 3, (guint64[]){ KERNEL, 0x1010 }, 2);
  ts_test_perf_switch_out (perf, TS_AT (60, 8, 1), TRUE);
  ts_test_perf_record (perf, TS_PERF_SWITCH_CPU_WIDE, PERF_RECORD_MISC_SWITCH_OUT,
                       (guint32[]){ 21, 22 }, 8, &TS_AT (61, 8, 1));
  ts_test_perf_record (perf, 120, 0, "unknown", 8, NULL);
  ts_test_perf_lost (perf, TS_AT (70, 7, .event = 1), 9);
  ts_test_perf_record (perf, TS_PERF_LOST_SAMPLES, 0, &(guint64){ 4 }, 8,
                       &TS_AT (71, 7, .event = 1));
  ts_test_perf_throttle (perf, TS_AT (80, 7), TRUE);
  ts_test_perf_throttle (perf, TS_AT (81, 7), FALSE);
  ts_test_perf_record (perf, TS_PERF_READ, 0, (guint64[]){ PAIR (7, 8), 1234 }, 16,
                       &TS_AT (85, 8, 1));
  ts_test_perf_exit (perf, TS_AT (90, 8, 1));
  return perf;
}

static guint8 *
every_kind_bytes (gconstpointer as_pipe, gsize *size)
{
  g_autoptr (TsTestPerf) perf = build_every_kind ();

  return g_bytes_unref_to_data (ts_test_perf_bytes (perf, as_pipe != NULL), size);
}

static void
test_every_kind (gconstpointer as_pipe)
{
  gsize size;
  g_autofree guint8 *bytes = every_kind_bytes (as_pipe, &size);
  g_autofree char *path = ts_test_write ("data", bytes, (gssize) size);
  g_autoptr (TsPerfReader) reader = ts_perf_reader_open (path, NULL, NULL);
  g_autoptr (GString) out = g_string_new (NULL);
  const TsPerfInfo *info = ts_perf_reader_get_info (reader);
  const TsPerfBuildId *id;

  g_assert_cmpint (ts_test_perf_drain (reader, out), ==, TS_PERF_READ_END);
  ts_assert_same_lines (out->str, every_kind);
  g_assert_cmpuint (ts_perf_reader_get_info (reader)->warnings->len, ==, 0);
  g_assert_cmpuint (ts_perf_reader_get_info (reader)->counts[TS_PERF_SWITCH], ==, 2);
  g_assert_cmpstr (info->host, ==, "box");
  g_assert_true (info->has_clock && info->wall_ns == 111 && info->clock_ns == 222);
  id = info->build_ids->pdata[0];
  g_assert_cmpstr (id->path, ==, "/bin/prog");
  g_assert_cmpmem (id->bytes, id->size, "abcd", 4);
}

static void
test_packed_and_piped (gconstpointer as_pipe)
{
  static const char *const packers[] = { "cat", "gzip", "xz", "zstd" };
  gsize size;
  g_autofree guint8 *bytes = every_kind_bytes (as_pipe, &size);
  g_autofree char *path = ts_test_write ("data", bytes, (gssize) size);

  for (guint i = 0; i < G_N_ELEMENTS (packers); i++)
    {
      g_autofree char *packed = ts_test_scratch_path (packers[i]);
      g_autofree char *fifo = g_strconcat (packed, ".fifo", NULL);
      g_autofree char *from_file = NULL;
      g_autofree char *from_fifo = NULL;

      g_free (ts_test_take_output (ts_test_shell (
          "$1 <\"$2\" >\"$3\" && mkfifo \"$4\" && { cp \"$3\" \"$4\" & } &>/dev/null", packers[i],
          path, packed, fifo)));
      from_file = ts_test_perf_read_path (packed);
      from_fifo = ts_test_perf_read_path (fifo);
      ts_assert_same_lines (from_file, every_kind);
      ts_assert_same_lines (from_fifo, every_kind);
    }
}

static guint
count_records (const char *text)
{
  guint n = 0;

  for (; *text != '\0'; text++)
    n += *text == '@' && text[2] == ' ';
  return n;
}

static void
test_every_cut (gconstpointer as_pipe)
{
  gsize size;
  g_autofree guint8 *bytes = every_kind_bytes (as_pipe, &size);
  gsize boundary = 16;
  guint before = 0;

  for (gsize cut = 0; cut < size; cut++)
    {
      g_autofree char *text = ts_test_perf_read_bytes (bytes, cut);
      gboolean looks_whole = as_pipe != NULL && cut == boundary;

      if (looks_whole)
        boundary += bytes[cut + 6] | bytes[cut + 7] << 8;
      g_assert_cmpint (strchr (text, '!') == NULL, ==, looks_whole);
      g_assert_cmpuint (count_records (text), >=, before);
      before = count_records (text);
    }
  g_assert_cmpuint (before, ==, count_records (every_kind) - (as_pipe != NULL));
}

/* The sanitizers judge this one. */
static void
test_every_byte_damaged (gconstpointer as_pipe)
{
  gsize size;
  g_autofree guint8 *bytes = every_kind_bytes (as_pipe, &size);

  for (gsize i = 0; i < size; i++)
    {
      guint8 change = g_test_rand_int_range (1, 256);
      g_autofree char *text = NULL;

      bytes[i] ^= change;
      text = ts_test_perf_read_bytes (bytes, size);
      bytes[i] ^= change;
      g_assert_cmpstr (text, !=, "");
    }
}

static void
test_bad_headers (void)
{
  static const struct
  {
    guint word;
    guint64 value;
    const char *part;
  } cases[] = {
    { 0, 0x50455246494c4532, "other byte order" },
    { 0, 1, "not data from" },
    { 2, 0, "header" },
    { 2, G_MAXUINT64, "header" },
    { 4, G_MAXINT64, "header" },
    { 5, G_MAXUINT64, "header" },
    { 6, 0, "EXIT 90" },
    { 6, 0, "perf was killed" },
    { 6, G_MAXUINT64, "EXIT 90" },
    { 9, 1 << 24, "--threads" },
    { 12, G_MAXUINT64, "cut short or damaged after byte" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      gsize size;
      g_autofree guint8 *bytes = every_kind_bytes (NULL, &size);
      g_autofree char *text = NULL;

      memcpy (bytes + sizeof (guint64) * cases[i].word, &cases[i].value, sizeof (guint64));
      text = ts_test_perf_read_bytes (bytes, size);
      ts_assert_contains (text, cases[i].part);
    }
}

static void
test_bad_records (void)
{
  static const guint64 long_chain[] = { 100, 1, PAIR (7, 7), 2, 0, 1, G_MAXUINT64 / 8 + 1 };
  g_autoptr (TsTestPerf) perf = ts_test_perf_new (7);
  gsize start = 104 + 8 + sizeof (struct perf_event_attr) + 16;
  g_autofree char *text = NULL;
  g_autofree char *expected =
      g_strdup_printf ("SWITCH 4 7/7@0 cpu-clock 0 0 -1\n"
                       "!The perf data is damaged at byte %zu; what follows is left out\n"
                       "!2 damaged perf records are left out, the first at byte %zu\n",
                       start + 64 + 56 + 40, start);

  ts_test_perf_event (perf, "cpu-clock");
  ts_test_perf_record (perf, TS_PERF_SAMPLE, 0, long_chain, sizeof long_chain, NULL);
  ts_test_perf_record (perf, TS_PERF_COMM, 0, "name with no NUL", 16, &TS_AT (3, 7));
  ts_test_perf_switch_in (perf, TS_AT (4, 7));
  ts_test_perf_record (perf, 5000, 0, NULL, 0, NULL);
  ts_test_perf_switch_in (perf, TS_AT (5, 7));
  text = ts_test_perf_read_built (perf);
  ts_assert_same_lines (text, expected);
}

static void
test_sample_layouts (void)
{
  static const struct
  {
    guint64 type, read_format, words[24];
    const char *expected;
  } cases[] = {
    { PERF_SAMPLE_IP, 0, { 0xab }, "SAMPLE 0 -1/-1@-1 e ab*50\n" },
    { PERF_SAMPLE_READ | PERF_SAMPLE_CALLCHAIN,
      1 | 2 | 4 | 16,
      { 9, 9, 9, 9, 9, 1, 0xc },
      "SAMPLE 0 -1/-1@-1 e 0*50 c\n" },
    { (1 << 25) - 1,
      1 | 4 | PERF_FORMAT_GROUP,
      { 100, 0xab, PAIR (1, 2), 77, 9, 100, 9, 3, 6, 2, 9, 9, 9, 9, 9, 2, 0xc, 0xd,
        PAIR (4, 0x7a797877) },
      "SAMPLE 77 1/2@3 e ab*6 c d wxyz\n" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      struct perf_event_attr attr = { .sample_period = 50,
                                      .sample_type = cases[i].type,
                                      .read_format = cases[i].read_format };
      g_autoptr (TsTestPerf) perf = ts_test_perf_new (7);
      g_autofree char *text = NULL;

      ts_test_perf_attr (perf, "e", &attr);
      ts_test_perf_record (perf, TS_PERF_SAMPLE, 0, cases[i].words, sizeof cases[i].words, NULL);
      text = ts_test_perf_read_built (perf);
      g_assert_cmpstr (text, ==, cases[i].expected);
    }
}

/* Each CPU's buffer is copied a little later than the one before, as perf does it. */
static void
test_sorts_rounds (void)
{
  enum
  {
    N_CPUS = 5,
    N_TIMES = 20000,
    ROUND = 500
  };
  g_autoptr (TsTestPerf) perf = ts_test_perf_new (7);
  g_autoptr (GString) expected = g_string_new (NULL);
  g_autofree guint8 *cpus = g_malloc (N_TIMES);
  g_autofree char *text = NULL;
  guint next[N_CPUS] = { 0 };

  ts_test_perf_event (perf, "e");
  for (guint i = 0; i < N_TIMES; i++)
    {
      cpus[i] = g_test_rand_int_range (0, N_CPUS);
      g_string_append_printf (expected, "SWITCH %u 7/7@%u e 0 0 -1\n", i + 1, cpus[i]);
    }
  for (guint now = 0; next[0] < N_TIMES; ts_test_perf_round (perf))
    for (guint cpu = 0; cpu < N_CPUS; cpu++)
      for (now += g_test_rand_int_range (0, ROUND); next[cpu] < MIN (now, N_TIMES); next[cpu]++)
        if (cpus[next[cpu]] == cpu)
          ts_test_perf_switch_in (perf, TS_AT (next[cpu] + 1, 7, cpu));
  text = ts_test_perf_read_built (perf);
  ts_assert_same_lines (text, expected->str);
}

static void
test_late_record (void)
{
  g_autoptr (TsTestPerf) perf = ts_test_perf_new (7);
  g_autofree char *text = NULL;

  ts_test_perf_event (perf, "e");
  ts_test_perf_switch_in (perf, TS_AT (9000000, 7));
  ts_test_perf_round (perf);
  ts_test_perf_round (perf);
  ts_test_perf_switch_in (perf, TS_AT (1, 8));
  text = ts_test_perf_read_built (perf);
  ts_assert_contains (text, "SWITCH 9000000 7/8@0 e 0 0 -1\n!1 perf record came too late");
}

static void
test_stream_by_bytes (void)
{
  gsize size;
  g_autofree guint8 *bytes = every_kind_bytes ("", &size);
  g_autoptr (GString) out = g_string_new (NULL);
  g_autoptr (TsPerfReader) reader = NULL;
  int ends[2];

  g_assert_no_errno (pipe (ends));
  reader = ts_perf_reader_new_stream (ends[0]);
  for (gsize i = 0; i < size; i++)
    {
      g_assert_cmpint (write (ends[1], bytes + i, 1), ==, 1);
      g_assert_cmpint (ts_test_perf_drain (reader, out), ==, TS_PERF_READ_AGAIN);
    }
  close (ends[1]);
  g_assert_cmpint (ts_test_perf_drain (reader, out), ==, TS_PERF_READ_END);
  ts_assert_same_lines (out->str, every_kind);
}

static void
test_keeps_cpus (void)
{
  g_autoptr (TsTestPerf) perf = build_every_kind ();
  g_autofree char *path = ts_test_perf_write (perf, "data");
  g_autoptr (TsPerfReader) reader = ts_perf_reader_open (path, NULL, NULL);
  g_autoptr (GString) out = g_string_new (NULL);

  ts_perf_reader_keep_cpus (reader, (guint[]){ 0 }, 1);
  ts_test_perf_drain (reader, out);
  g_assert_cmpuint (count_records (out->str), ==, count_records (every_kind) - 4);
}

static TsPerfField
field_of (const TsPerfRecord *record, const char *name, guint kind)
{
  TsPerfField field;

  g_assert_true (ts_perf_record_get_field (record, name, &field));
  g_assert_cmpuint (field.kind, ==, kind);
  return field;
}

static void
test_tracepoint (gconstpointer as_pipe)
{
  static const char raw[] = "\24\0\0\0\67\0\376\377ab\0x\14\0\10\0/bin/sh";
  struct perf_event_attr attr = { .type = PERF_TYPE_TRACEPOINT,
                                  .config = 55,
                                  .sample_type = PERF_SAMPLE_RAW };
  g_autoptr (TsTestPerf) perf = ts_test_perf_new (7);
  g_autoptr (TsPerfReader) reader = NULL;
  g_autoptr (GBytes) bytes = NULL;
  g_autofree char *path = NULL;
  g_auto (GStrv) names = NULL;
  const TsPerfRecord *record;
  TsPerfField field;

  ts_test_perf_attr (perf, "sched:tick", &attr);
  ts_test_perf_tracing_data (perf);
  ts_test_perf_record (perf, TS_PERF_SAMPLE, 0, raw, sizeof raw, NULL);
  bytes = ts_test_perf_bytes (perf, as_pipe != NULL);
  path = ts_test_write ("data", g_bytes_get_data (bytes, NULL), (gssize) g_bytes_get_size (bytes));
  reader = ts_perf_reader_open (path, NULL, NULL);
  g_assert_cmpint (ts_perf_reader_next (reader, &record, NULL), ==, TS_PERF_READ_RECORD);

  names = ts_perf_event_list_fields (record->event);
  g_assert_cmpstrv (names, ((const char *[]){ "common_type", "delta", "comm", "path", "pair",
                                              "argv", "ip", "beyond", NULL }));
  g_assert_cmpuint (field_of (record, "common_type", TS_PERF_FIELD_UNSIGNED).number, ==, 55);
  g_assert_cmpint ((gint64) field_of (record, "delta", TS_PERF_FIELD_SIGNED).number, ==, -2);
  g_assert_cmpuint (field_of (record, "pair", TS_PERF_FIELD_BYTES).size, ==, 8);
  field = field_of (record, "comm", TS_PERF_FIELD_TEXT);
  g_assert_cmpmem (field.bytes, field.size, "ab", 2);
  field = field_of (record, "path", TS_PERF_FIELD_TEXT);
  g_assert_cmpmem (field.bytes, field.size, "/bin/sh", 7);
  g_assert_false (ts_perf_record_get_field (record, "beyond", &field));
  g_assert_false (ts_perf_record_get_field (record, "other", &field));
}

static void
assert_damaged_by (guint8 *bytes, gsize size, guint8 *at, guint8 wrong)
{
  guint8 old = *at;
  g_autofree char *text = NULL;

  *at = wrong;
  text = ts_test_perf_read_bytes (bytes, size);
  *at = old;
  ts_assert_contains (text, "!1 damaged perf record");
}

static void
test_damaged_formats (void)
{
  g_autoptr (TsTestPerf) perf = ts_test_perf_new (7);
  g_autofree guint8 *bytes = NULL;
  gsize size;

  ts_test_perf_event (perf, "e");
  ts_test_perf_tracing_data (perf);
  bytes = g_bytes_unref_to_data (ts_test_perf_bytes (perf, TRUE), &size);
  for (guint8 *at = memmem (bytes, size, "name:", 5); memcmp (at, "const", 5) != 0; at++)
    assert_damaged_by (bytes, size, at, g_ascii_isalnum (*at) ? 0xe9 : '"');
  /* The library leaks on an array whose type is one word. */
  assert_damaged_by (bytes, size, memmem (bytes, size, " char[]", 7), '_');
}

/* The zstd program packs the records, and the result is dealt out in pieces of 8 bytes. */
static void
test_compressed_records (void)
{
  gsize size;
  g_autofree guint8 *whole = every_kind_bytes (NULL, &size);
  const guint64 *header = (gconstpointer) whole;
  g_autofree char *path = ts_test_write ("data", whole + header[5], (gssize) header[6]);
  g_autofree char *packed_path = ts_test_scratch_path ("data.zst");
  g_autoptr (TsTestPerf) perf = ts_test_perf_new (7);
  g_autoptr (GBytes) packed = NULL;
  g_autofree char *text = NULL;
  const guint8 *bytes;

  g_free (ts_test_take_output (ts_test_shell ("zstd -q \"$1\"", path)));
  packed = ts_test_read_bytes (packed_path);
  bytes = g_bytes_get_data (packed, &size);
  ts_test_perf_event (perf, "cpu-clock:u");
  ts_test_perf_event (perf, "page-faults");
  for (; size > 8; size -= 8, bytes += 8)
    ts_test_perf_record (perf, 81, 0, bytes, 8, NULL);
  {
    guint64 sized[2] = { size };

    memcpy (sized + 1, bytes, size);
    ts_test_perf_record (perf, 83, 0, sized, sizeof sized, NULL);
  }
  ts_test_perf_record (perf, 81, 0, "not zstd", 8, NULL);
  text = ts_test_perf_read_built (perf);
  g_assert_true (g_str_has_prefix (text, every_kind));
  ts_assert_contains (text, "!The perf data is damaged at byte");
}

static void
add_for_both_forms (const char *name, GTestDataFunc test)
{
  g_autofree char *file = g_strconcat ("/perf-reader/file/", name, NULL);
  g_autofree char *piped = g_strconcat ("/perf-reader/pipe/", name, NULL);

  g_test_add_data_func (file, NULL, test);
  g_test_add_data_func (piped, "", test);
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  add_for_both_forms ("every-kind", test_every_kind);
  add_for_both_forms ("packed-and-piped", test_packed_and_piped);
  add_for_both_forms ("every-cut", test_every_cut);
  add_for_both_forms ("every-byte-damaged", test_every_byte_damaged);
  add_for_both_forms ("tracepoint", test_tracepoint);
  g_test_add_func ("/perf-reader/bad-headers", test_bad_headers);
  g_test_add_func ("/perf-reader/bad-records", test_bad_records);
  g_test_add_func ("/perf-reader/sample-layouts", test_sample_layouts);
  g_test_add_func ("/perf-reader/sorts-rounds", test_sorts_rounds);
  g_test_add_func ("/perf-reader/late-record", test_late_record);
  g_test_add_func ("/perf-reader/stream-by-bytes", test_stream_by_bytes);
  g_test_add_func ("/perf-reader/keeps-cpus", test_keeps_cpus);
  g_test_add_func ("/perf-reader/compressed-records", test_compressed_records);
  g_test_add_func ("/perf-reader/damaged-formats", test_damaged_formats);
  return g_test_run ();
}
