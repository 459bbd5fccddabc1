/* A fresh eventlog and perf.data of one run, against perf's own reading and against each other. */
#include "format/event-table.h"
#include "index/cursor.h"
#include "perf/load.h"
#include "perf/z-decode.h"
#include "support/files.h"
#include "support/perf-run.h"
#include "support/run.h"

#define SLACK (20 * TS_US)

static TsSnapshot *
load_pair (void)
{
  g_autofree char *data = ts_test_perf_pair ("perf.data");
  g_autofree char *events = data != NULL ? ts_test_perf_pair ("prog.eventlog") : NULL;
  g_autoptr (GError) error = NULL;
  g_autoptr (TsSnapshot) log = events != NULL ? ts_load (events, NULL, &error) : NULL;
  TsSnapshot *snapshot = log != NULL ? ts_perf_load (log, data, NULL, NULL, &error) : NULL;

  g_assert_no_error (error);
  return snapshot;
}

static char *
output_of (const char *script, const char *path)
{
  return ts_test_take_output (ts_test_shell (script, path));
}

static const TsPerfFrame *
leaf_of (const TsPerf *perf, const TsPerfSample *sample)
{
  return ts_array_at (&perf->frames,
                      ((const TsPerfChain *) ts_array_at (&perf->chains, sample->chain))->frame);
}

static void
test_record_counts (void)
{
  g_autofree char *data = ts_test_perf_pair ("perf.data");
  g_autofree char *stats = data != NULL ? ts_test_perf_pair ("perf-stats.txt") : NULL;
  g_autofree char *expected = NULL;
  g_autofree char *actual = NULL;

  if (data == NULL)
    return;
  expected = output_of ("awk '/ stats:/ { of = $1 } $2 == \"events:\" && $1 != \"TOTAL\" "
                        "{ if (of == \"Aggregated\") print $1 \",\" $3; else if ($1 == \"SAMPLE\") "
                        "print of \",\" $3 }' \"$1\"",
                        stats);
  actual = output_of (
      "{ \"$0\" perf --records --csv \"$1\" | tail -n +2 | cut -d, -f2,3;"
      "  \"$0\" perf --counters --csv \"$1\" | tail -n +2 | cut -d, -f1,2; } | tr -d '\\r'",
      data);
  ts_assert_contains (expected, "SWITCH,");
  ts_assert_same_lines (actual, expected);
}

static void
test_thread_samples (void)
{
  g_autofree char *data = ts_test_perf_pair ("perf.data");
  g_autofree char *expected = NULL;
  g_autofree char *actual = NULL;

  if (data == NULL)
    return;
  expected =
      output_of ("perf script -i \"$1\" -G --show-switch-events -F tid,event | awk "
                 "'/cpu-clock/ { n[$1]++ } / OUT/ { out[$1]++ }"
                 "/ OUT preempt/ { pre[$1]++ } END { for (t in out) printf \"%d,%d,%d,%d\\n\", "
                 "t, out[t], pre[t], n[t] }' | sort",
                 data);
  actual = output_of ("\"$0\" perf --csv \"$1\" | awk -F, 'NR > 1 && $8 > 0 { "
                      "printf \"%d,%d,%d,%d\\n\", $2, $8, $9, $10 }' | sort",
                      data);
  g_assert_cmpstr (expected, !=, "");
  ts_assert_same_lines (actual, expected);
}

/* Lines of "counter symbol" for the program's own named code. */
static char *
list_samples (const TsPerf *perf)
{
  GString *lines = g_string_new (NULL);

  for (guint t = 0; t < perf->n_threads; t++)
    for (guint c = 0; c < perf->n_counters; c++)
      for (gsize i = 0; i < ts_perf_samples (perf, &perf->threads[t], c)->length; i++)
        {
          const TsPerfFrame *leaf =
              leaf_of (perf, ts_array_at (ts_perf_samples (perf, &perf->threads[t], c), i));

          if (g_str_has_suffix (leaf->binary, "/prog") && *leaf->symbol != '\0'
              && strchr (leaf->symbol, '@') == NULL)
            g_string_append_printf (lines, "%s %s\n", perf->counters[c].name, leaf->symbol);
        }
  return g_string_free (lines, FALSE);
}

/* perf writes an address for what it cannot name, and an offset after some names. */
static void
test_symbols (void)
{
  g_autoptr (TsSnapshot) snapshot = load_pair ();
  g_autofree char *report = NULL;
  g_autofree char *lines = NULL;
  g_autofree char *path = NULL;
  g_autofree char *expected = NULL;
  g_autofree char *actual = NULL;

  if (snapshot == NULL)
    return;
  report = ts_test_perf_pair ("perf-report.txt");
  lines = list_samples (snapshot->perf);
  path = ts_test_write ("samples", lines, -1);
  expected =
      output_of ("awk -F\"'\" '/^# Samples/ { event = $2 } !/^#/ { print event, $0 }' \"$1\" |"
                 "awk '$5 == \"prog\" && $7 !~ /^0x|@|^frame_dummy/ { sub (/\\+0x.*/, \"\", $7); "
                 "n[$1 \" \" $7] += $3 }"
                 "END { for (key in n) print key, n[key] }' | sort",
                 report);
  actual =
      output_of ("awk '{ n[$0]++ } END { for (key in n) print key, n[key] }' \"$1\" | sort", path);
  ts_assert_contains (expected, " evacuate ");
  ts_assert_same_lines (actual, expected);
}

static void
test_haskell_names (void)
{
  static const char *const names[][2] = { { "Main_zlzpzg_info", "<+>" },
                                          { "Main_collatzzzq_info", "collatz'" } };
  g_autofree char *program = ts_test_perf_pair ("prog");
  g_autofree char *symbols = program != NULL ? output_of ("nm \"$1\"", program) : NULL;

  for (gsize i = 0; symbols != NULL && i < G_N_ELEMENTS (names); i++)
    {
      g_auto (TsHaskellName) name = { 0 };

      ts_assert_contains (symbols, names[i][0]);
      g_assert_true (ts_haskell_name_parse (names[i][0], &name));
      g_assert_cmpstr (name.module, ==, "Main");
      g_assert_cmpstr (name.name, ==, names[i][1]);
    }
}

static gboolean
is_task (const TsSnapshot *snapshot, guint32 tid)
{
  g_autoptr (TsCursor) tasks = ts_cursor_new (
      snapshot, TS_RANGE_ALL, TS_KINDS (TS_EVENT_TASK_CREATE), TS_TIES_IN_FILE_ORDER);

  for (const TsEvent *task; (task = ts_cursor_next (tasks)) != NULL;)
    if (ts_event_get (task, "tid").number == tid)
      return TRUE;
  return FALSE;
}

static void
test_tasks (void)
{
  g_autoptr (TsSnapshot) snapshot = load_pair ();

  if (snapshot == NULL)
    return;
  g_assert_cmpuint (snapshot->perf->n_threads, >, 2);
  for (guint i = 0; i < snapshot->perf->n_threads; i++)
    {
      const TsOsThread *thread = &snapshot->perf->threads[i];

      g_assert_true (thread->is_program);
      if (ts_perf_samples (snapshot->perf, thread, 0)->length > 0
          && !g_str_equal (thread->name, "ghc_ticker"))
        g_assert_true (is_task (snapshot, thread->tid));
    }
}

/* TsRange, from each @opener to the next @closer of its capability. */
static GArray *
list_periods (const TsSnapshot *snapshot, TsKind opener, TsKind closer)
{
  GArray *periods = g_array_new (FALSE, FALSE, sizeof (TsRange));

  for (guint i = 0; i < snapshot->n_caps; i++)
    {
      const TsLane *lane = &snapshot->lanes[i];
      g_autoptr (TsCursor) cursor = ts_cursor_new_for_lanes (
          &lane, 1, TS_RANGE_ALL, TS_KINDS (opener, closer), TS_TIES_IN_FILE_ORDER);
      TsTime start = 0;

      for (const TsEvent *event; (event = ts_cursor_next (cursor)) != NULL;)
        if (event->kind == opener)
          start = event->time;
        else
          g_array_append_vals (periods, &(TsRange){ start - SLACK, event->time + SLACK }, 1);
    }
  return periods;
}

static gboolean
is_within (const GArray *periods, TsTime time)
{
  for (guint i = 0; i < periods->len; i++)
    if (ts_range_contains (g_array_index (periods, TsRange, i), time))
      return TRUE;
  return FALSE;
}

static void
assert_within (const TsSnapshot *snapshot, const char *symbols, TsKind opener, TsKind closer)
{
  const TsPerf *perf = snapshot->perf;
  g_autoptr (GArray) periods = list_periods (snapshot, opener, closer);
  g_autoptr (GRegex) pattern = g_regex_new (symbols, 0, 0, NULL);
  guint n_checked = 0;

  for (guint t = 0; t < perf->n_threads; t++)
    for (gsize i = 0; i < ts_perf_samples (perf, &perf->threads[t], 0)->length; i++)
      {
        const TsPerfSample *sample = ts_array_at (ts_perf_samples (perf, &perf->threads[t], 0), i);

        if (!g_regex_match (pattern, leaf_of (perf, sample)->symbol, 0, NULL))
          continue;
        n_checked++;
        if (!is_within (periods, sample->time))
          g_test_fail_printf ("%s at %" G_GINT64_FORMAT, leaf_of (perf, sample)->symbol,
                              sample->time);
      }
  g_assert_cmpuint (n_checked, >, 20);
}

static void
test_alignment (void)
{
  g_autoptr (TsSnapshot) snapshot = load_pair ();

  if (snapshot == NULL)
    return;
  g_assert_cmpint (snapshot->perf->alignment, ==, TS_PERF_ALIGNED);
  assert_within (snapshot, "^(evacuate$|scavenge|GarbageCollect$)", TS_EVENT_GC_START,
                 TS_EVENT_GC_END);
  assert_within (snapshot, "^Main_.*_info$", TS_EVENT_RUN_THREAD, TS_EVENT_STOP_THREAD);
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/perf-pair/record-counts", test_record_counts);
  g_test_add_func ("/perf-pair/thread-samples", test_thread_samples);
  g_test_add_func ("/perf-pair/symbols", test_symbols);
  g_test_add_func ("/perf-pair/haskell-names", test_haskell_names);
  g_test_add_func ("/perf-pair/tasks", test_tasks);
  g_test_add_func ("/perf-pair/alignment", test_alignment);
  return g_test_run ();
}
