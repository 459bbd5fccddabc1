/* The limits of docs/reference/logs.md on a perf.data, with little memory and processor time to
 * spare. */
#include <linux/perf_event.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/region.h"
#include "perf/load.h"
#include "support/capped.h"
#include "support/files.h"
#include "support/log.h"
#include "support/perf-file.h"
#include "support/run.h"

static void
test_promised_size (void)
{
  const guint64 header[13] = { 0x32454c4946524550, sizeof header, 144, 104, 144, 248, 17000000000 };
  g_autofree char *path = ts_test_write ("perf.data", header, sizeof header);
  g_autoptr (TsTestRun) run =
      ts_test_shell ("ulimit -t 10 && gzip \"$1\" && \"$0\" perf \"$1.gz\"", path);

  ts_assert_contains (run->err, "limit of 16 GB");
  g_assert_cmpint (run->status, !=, 0);
}

/* Three million samples that are nothing but their headers, in a few kilobytes. */
static void
test_expansion (void)
{
  const struct perf_event_attr attr = { PERF_TYPE_SOFTWARE, sizeof attr };
  g_autofree char *packed_path = ts_test_scratch_path ("records.zst");
  g_autoptr (TsTestPerf) perf = ts_test_perf_new (7);
  g_autoptr (GBytes) packed = NULL;
  g_autoptr (TsTestRun) run = NULL;
  g_autofree char *path = NULL;
  struct perf_event_header samples[10000];

  for (gsize i = 0; i < G_N_ELEMENTS (samples); i++)
    samples[i] = (struct perf_event_header){ PERF_RECORD_SAMPLE, 0, sizeof samples[i] };
  path = ts_test_write ("records", samples, sizeof samples);
  g_free (ts_test_take_output (ts_test_shell (
      "seq 300 | sed \"s|.*|$1|\" | xargs -d '\\n' cat | zstd -q >\"$2\"", path, packed_path)));
  packed = ts_test_read_bytes (packed_path);
  ts_test_perf_attr (perf, "cpu-clock", &attr);
  ts_test_perf_record (perf, 81, 0, g_bytes_get_data (packed, NULL), g_bytes_get_size (packed),
                       NULL);
  g_free (path);
  path = ts_test_perf_write (perf, "perf.data");
  run = ts_test_cli ("perf", path);
  ts_assert_contains (run->err, "limit of 16 records for each byte");
}

static void
load_without_room (void)
{
  const gsize cap = (gsize) 256 << 20;
  g_autoptr (TsTestPerf) perf = ts_test_perf_new (7);
  g_autoptr (GError) error = NULL;
  g_autofree char *path = NULL;
  TsRegion region;

  ts_test_perf_event (perf, "cpu-clock");
  ts_test_perf_comm (perf, TS_AT (1, 7), "prog", TRUE);
  path = ts_test_perf_write (perf, "perf.data");
  g_assert_cmpint (setrlimit (RLIMIT_DATA, &(struct rlimit){ cap, cap }), ==, 0);
  g_setenv ("TMPDIR", "/no/such/folder", TRUE);
  region = ts_region_new (cap / 2 + 1);
  g_assert_null (ts_perf_load (NULL, path, NULL, NULL, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_NO_SPACE);
  ts_region_free (region);
}

static void
test_no_room (void)
{
  if (!ts_test_need_caps ())
    return;
  if (g_test_subprocess ())
    load_without_room ();
  else
    {
      g_test_trap_subprocess (NULL, 0, G_TEST_SUBPROCESS_INHERIT_STDERR);
      g_test_trap_assert_passed ();
    }
}

static TsTestPerf *
perf_with_counters (guint n_counters)
{
  TsTestPerf *perf = ts_test_perf_new (7);

  for (guint i = 0; i < n_counters; i++)
    ts_test_perf_event (perf, i == 0 ? "cpu-clock" : "branches");
  return perf;
}

static char *
save (TsTestPerf *owned)
{
  g_autoptr (TsTestPerf) perf = owned;

  return ts_test_perf_write (perf, "perf.data");
}

static void
test_counters (void)
{
  g_autofree char *path = save (perf_with_counters (16385));

  if (ts_test_need_caps ())
    ts_assert_capped_says ("\"$0\" perf \"$1\"", path, "limit of 16384 counters");
}

static void
test_threads_by_counters (void)
{
  TsTestPerf *perf = perf_with_counters (16384);
  g_autofree char *path = NULL;

  for (guint i = 0; i < 20000; i++)
    ts_test_perf_sample (perf, TS_AT (1000 + i, 1 + i, .event = i % 16384), 5, NULL, 0);
  path = save (perf);
  if (!ts_test_need_caps ())
    return;
  ts_assert_capped_says ("\"$0\" perf --csv \"$1\" | wc -l >&2", path, "20001");
  ts_assert_capped_says ("\"$0\" profile \"$1\" >&2", path, "100");
  ts_assert_survives_caps ("export $1 -o $2.png", path);
}

/* Each child replaces one mapping, which its brothers must not see. */
static void
test_forks_by_mappings (void)
{
  const guint64 page = 4096;
  TsTestPerf *perf = perf_with_counters (1);
  g_autofree char *path = NULL;

  for (guint i = 1; i <= 15000; i++)
    ts_test_perf_mmap (perf, TS_AT (i, 7), i * page, page, 0, "[parent]");
  for (guint i = 1; i <= 15000; i++)
    {
      TsTestAt child = { 20000 + i, 100 + i, .pid = 100 + i };

      ts_test_perf_fork (perf, child, 7, 7);
      ts_test_perf_mmap (perf, child, i * page, page, 0, "[child]");
    }
  ts_test_perf_sample (perf, TS_AT (50000, 102, .pid = 102), 5, (guint64[]){ page, 2 * page }, 2);
  path = save (perf);
  if (ts_test_need_caps ())
    ts_assert_capped_says ("\"$0\" profile --format folded \"$1\" >&2", path,
                           "[[child]];[no symbol] [[parent]] 5");
}

static void
test_tasks_by_runs (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  TsTestPerf *perf = perf_with_counters (1);
  g_autofree char *log_path = NULL;
  g_autofree char *path = NULL;

  ts_test_log_block (log, 0, 1);
  for (guint i = 1; i <= 4000; i++)
    ts_test_log_event (log, 55, 1, TS_U64 (i), 0, TS_U64 (i));
  ts_test_perf_comm (perf, TS_AT (1, 7), "prog", FALSE);
  for (guint64 time = 10000; time <= 400000000; time += 10000)
    {
      ts_test_log_run (log, 1, time, time + 9000, 3);
      ts_test_perf_sample (perf, TS_AT (time + 5000, 7), 1, NULL, 0);
    }
  ts_test_log_end (log);
  log_path = ts_test_log_save (log, "perf.data.eventlog");
  path = save (perf);
  if (ts_test_need_caps ())
    ts_assert_capped_says (
        "\"$0\" profile \"$1.eventlog\" --perf \"$1\" --perf-offset 0 --format folded >&2", path,
        " 40000");
}

static void
test_deepest_stack (void)
{
  const guint depth = 8180; /* with the rest of the sample, a full record */
  g_autofree guint64 *chain = g_new (guint64, depth);
  TsTestPerf *perf = perf_with_counters (1);
  g_autofree char *path = NULL;

  for (guint i = 0; i < depth; i++)
    chain[i] = 4096 + i % 2 * 4096;
  ts_test_perf_mmap (perf, TS_AT (1, 7), 4096, 4096, 0, "[even]");
  ts_test_perf_mmap (perf, TS_AT (1, 7), 8192, 4096, 0, "[odd]");
  ts_test_perf_sample (perf, TS_AT (2, 7), 5, chain, depth);
  path = save (perf);
  if (ts_test_need_caps ())
    ts_assert_capped_says ("\"$0\" profile --format folded \"$1\" | grep -oF '[[odd]]' | wc -l >&2",
                           path, "4090");
}

static void
test_large_section (void)
{
  const guint64 claimed = (64 << 20) + 1;
  TsTestPerf *perf = perf_with_counters (1);
  g_autofree guint64 *words = NULL;
  g_autofree char *path = NULL;
  gsize size;

  ts_test_perf_sample (perf, TS_AT (1, 7), 5, NULL, 0);
  words = g_bytes_unref_to_data (ts_test_perf_bytes (perf, FALSE), &size);
  ts_test_perf_free (perf);
  words[(words[5] + words[6]) / 8 + 1] = claimed; /* the size of the section after the data */
  path = ts_test_write ("perf.data", words, (gssize) size);
  g_assert_cmpint (truncate (path, (off_t) (size + claimed)), ==, 0);
  if (ts_test_need_caps ())
    ts_assert_capped_says ("\"$0\" perf \"$1\"", path,
                           "event names, build ids or the clock may be missing");
}

static TsTestPerf *
perf_with_huge_claims (void)
{
  const guint64 chain[] = { G_MAXINT64, G_MAXUINT64 - 5000, 1 };
  const guint32 most = G_MAXUINT32;
  TsTestPerf *perf = perf_with_counters (2);
  TsTestAt at = { 1, most - 1, G_MAXUINT16 - 1, most - 1 };

  ts_test_perf_clock (perf, G_MAXUINT64, G_MAXUINT64);
  ts_test_perf_fork (perf, at, most - 2, most - 2);
  ts_test_perf_comm (perf, at, "prog", TRUE);
  ts_test_perf_mmap (perf, at, 1, G_MAXUINT64, G_MAXUINT64, "[all]");
  /* A longer silence would count as damage. */
  for (guint i = 0; i < 600; i++, at.time += (TS_U64 (1) << 55) - 1)
    {
      at.event = i % 2;
      at.cpu = i % 3 == 0 ? most - 1 : G_MAXUINT16 - 1;
      ts_test_perf_switch_in (perf, at);
      ts_test_perf_sample (perf, at, G_MAXUINT64, chain, G_N_ELEMENTS (chain));
      ts_test_perf_lost (perf, at, G_MAXUINT64);
      ts_test_perf_throttle (perf, at, i % 4 < 2);
      ts_test_perf_switch_out (perf, at, i % 2);
    }
  ts_test_perf_exit (perf, TS_AT (G_MAXUINT64, most, most, most));
  return perf;
}

static void
test_huge_claims (void)
{
  static const char *const commands[] = { "perf $1",
                                          "perf $1 --records",
                                          "perf $1 --counters",
                                          "perf $1 --gaps",
                                          "profile $1",
                                          "export $1 -o $2.png",
                                          "report $1 -o $2.html",
                                          "convert $1 --to chrome -o $2.json",
                                          "diagnose $1",
                                          "compare $1 $1",
                                          "stats $3 --perf $1",
                                          "diagnose $3 --perf $1 --perf-offset 0",
                                          "profile $3 --perf $1 --perf-offset 0",
                                          "report $3 --perf $1 --perf-offset 0 -o $2.html" };
  g_autofree char *path = save (perf_with_huge_claims ());

  if (!ts_test_need_caps ())
    return;
  ts_assert_capped_says ("\"$0\" perf --csv \"$1\" >&2", path, "4294967294");
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    ts_assert_survives_caps (commands[i], path);
}

/* Every word of a small file in turn, and so each size, count and offset that it has. */
static void
test_huge_words (void)
{
  static const guint64 claims[] = { G_MAXUINT32, TS_U64 (1) << 40, G_MAXINT64, G_MAXUINT64 };
  g_autoptr (TsTestPerf) perf = perf_with_counters (1);
  guint n_opened = 0, n_refused = 0;

  if (!ts_test_enter_caps ())
    return;
  ts_test_perf_build_id (perf, "/prog", (const guint8 *) "id", 2);
  ts_test_perf_mmap (perf, TS_AT (1, 7), 4096, 4096, 0, "[code]");
  ts_test_perf_sample (perf, TS_AT (2, 7), 5, (guint64[]){ 4096 }, 1);
  for (guint as_pipe = 0; as_pipe < 2; as_pipe++)
    {
      g_autoptr (GBytes) bytes = ts_test_perf_bytes (perf, as_pipe);
      gsize size = g_bytes_get_size (bytes);

      for (gsize i = 0; i < size / 8 * G_N_ELEMENTS (claims); i++)
        {
          g_autofree guint64 *words = g_memdup2 (g_bytes_get_data (bytes, NULL), size);
          g_autoptr (TsSnapshot) snapshot = NULL;
          g_autoptr (GError) error = NULL;
          g_autofree char *path = NULL;

          words[i / G_N_ELEMENTS (claims)] = claims[i % G_N_ELEMENTS (claims)];
          path = ts_test_write ("perf.data", words, (gssize) size);
          snapshot = ts_perf_load (NULL, path, NULL, NULL, &error);
          g_assert_true ((snapshot == NULL) == (error != NULL));
          n_opened += snapshot != NULL;
          n_refused += snapshot == NULL;
        }
    }
  g_assert_cmpuint (n_opened, >, 0);
  g_assert_cmpuint (n_refused, >, 0);
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/perf-limits/promised-size", test_promised_size);
  g_test_add_func ("/perf-limits/expansion", test_expansion);
  g_test_add_func ("/perf-limits/no-room", test_no_room);
  g_test_add_func ("/perf-limits/counters", test_counters);
  g_test_add_func ("/perf-limits/threads-by-counters", test_threads_by_counters);
  g_test_add_func ("/perf-limits/forks-by-mappings", test_forks_by_mappings);
  g_test_add_func ("/perf-limits/tasks-by-runs", test_tasks_by_runs);
  g_test_add_func ("/perf-limits/deepest-stack", test_deepest_stack);
  g_test_add_func ("/perf-limits/large-section", test_large_section);
  g_test_add_func ("/perf-limits/huge-claims", test_huge_claims);
  g_test_add_func ("/perf-limits/huge-words", test_huge_words);
  return g_test_run ();
}
