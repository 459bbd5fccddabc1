/* Profiles of perf's samples, and the finding "descheduled". */
#include <link.h>

#include "perf/load.h"
#include "profile/native-samples.h"
#include "profile/thread-profiles.h"
#include "support/files.h"
#include "support/haskell.h"
#include "support/log.h"
#include "support/perf-file.h"
#include "support/perf-run.h"
#include "support/run.h"

#define PID 100
#define PERF_ZERO TS_SECOND /* perf's time at the log's zero */
#define MS(n) TS_U64 ((n) *TS_MS)

/* Built recordings map this program, so these are their symbols. */
static volatile int sink;

#define SYMBOL(name)                                                                               \
  G_GNUC_NO_INLINE static void name (void) { sink = __COUNTER__; }
#define AT(name) ((guint64) (guintptr) (name) + 1)

SYMBOL (Main_red_info)
SYMBOL (Main_green_info)
SYMBOL (evacuate)
SYMBOL (c_inner)
SYMBOL (c_outer)

typedef struct
{
  TsTestLog *log;
  TsTestPerf *perf;
} Pair;

static TsTestAt
at (guint32 tid, guint64 time)
{
  return TS_AT (PERF_ZERO + time, tid, tid - PID);
}

static int
map_program (struct dl_phdr_info *info, size_t size, void *perf)
{
  g_autofree char *path = g_file_read_link ("/proc/self/exe", NULL);

  for (const ElfW (Phdr) *part = info->dlpi_phdr; part < info->dlpi_phdr + info->dlpi_phnum; part++)
    if (part->p_type == PT_LOAD && (part->p_flags & PF_X) != 0)
      ts_test_perf_mmap (perf, at (PID, 0), info->dlpi_addr + part->p_vaddr, part->p_memsz,
                         part->p_offset, path);
  return 1;
}

/* OS thread 101 + i is a worker of the capability @homes[i]. The log is left in its global block.
 */
static void
begin (Pair *pair, const char *homes, gboolean has_clock)
{
  *pair = (Pair){ ts_test_log_new (), ts_test_perf_new (PID) };
  ts_test_perf_event (pair->perf, "cpu-clock");
  if (has_clock)
    ts_test_perf_clock (pair->perf, 1000 * TS_SECOND, PERF_ZERO);
  ts_test_perf_comm (pair->perf, at (PID, 0), "prog", TRUE);
  dl_iterate_phdr (map_program, pair->perf);
  ts_test_log_block (pair->log, TS_NO_CAP, 0);
  ts_test_log_event (pair->log, TS_EVENT_WALL_CLOCK, 0, 1, TS_U64 (1000), 0);
  ts_test_log_event (pair->log, TS_EVENT_PID, 0, 0, PID);
  for (guint i = 0; homes[i] != '\0'; i++)
    {
      ts_test_log_event (pair->log, TS_EVENT_TASK_CREATE, 0, TS_U64 (i + 1), homes[i] - '0',
                         TS_U64 (101 + i));
      ts_test_perf_comm (pair->perf, at (101 + i, 0), "w", FALSE);
      ts_test_perf_switch_in (pair->perf, at (101 + i, 0));
    }
}

/* Thread 1 forks red (2) and green (3), and the log is left in the block of capability 0. */
static void
fork_threads (const Pair *pair)
{
  ts_test_log_block (pair->log, 0, 0);
  ts_test_log_event (pair->log, TS_EVENT_RUN_THREAD, MS (2), 1);
  for (guint id = 2; id <= 3; id++)
    {
      ts_test_log_event (pair->log, TS_EVENT_CREATE_THREAD, MS (2), id);
      ts_test_log_event (pair->log, TS_EVENT_THREAD_LABEL, MS (2), id, id == 2 ? "red" : "green");
    }
  ts_test_log_event (pair->log, TS_EVENT_STOP_THREAD, MS (3), 1, TS_STOP_MVAR, 0);
}

static void
collect (const Pair *pair, guint64 start, guint64 end)
{
  ts_test_log_event (pair->log, TS_EVENT_GC_START, start);
  ts_test_log_event (pair->log, TS_EVENT_GC_END, end);
}

#define sample(pair, tid, ms, period, ...)                                                         \
  ts_test_perf_sample ((pair)->perf, at (tid, MS (ms)), period, (const guint64[]){ __VA_ARGS__ },  \
                       sizeof ((const guint64[]){ __VA_ARGS__ }) / sizeof (guint64))

static void
finish (const Pair *pair, char **log_path, char **perf_path)
{
  ts_test_log_end (pair->log);
  *log_path = ts_test_log_save (pair->log, "prog.eventlog");
  *perf_path = ts_test_perf_write (pair->perf, "perf.data");
  ts_test_log_free (pair->log);
  ts_test_perf_free (pair->perf);
}

static void
assert_folded (const char *log, const char *perf, const char *options, const char *expected)
{
  static const char script[] =
      "\"$0\" profile ${1:+\"$1\" --perf} \"$2\" --format folded $3 | "
      "sed -E 's/test-native-samples/exe/g; s/ \\[Main]//' | LC_ALL=C sort";
  g_autofree char *folded = ts_test_take_output (ts_test_shell (script, log, perf, options));

  ts_assert_same_lines (folded, expected);
}

static void
build_two_caps (gboolean has_clock, char **log, char **perf)
{
  Pair pair;

  begin (&pair, "01", has_clock);
  fork_threads (&pair);
  ts_test_log_run (pair.log, 2, MS (10), MS (20), TS_STOP_HEAP_OVERFLOW);
  collect (&pair, MS (21), MS (30));
  ts_test_log_block (pair.log, 1, 0);
  ts_test_log_run (pair.log, 3, MS (10), MS (20), TS_STOP_YIELD);
  collect (&pair, MS (21), MS (30));
  ts_test_log_run (pair.log, 2, MS (40), MS (50), TS_STOP_FINISHED);
  sample (&pair, 101, 11, 1, AT (Main_red_info), AT (c_outer), 4);
  sample (&pair, 102, 12, 2, AT (Main_green_info), AT (Main_red_info));
  sample (&pair, 102, 13, 4, AT (c_inner), AT (c_outer), AT (Main_red_info), AT (c_outer));
  sample (&pair, 101, 22, 8, AT (evacuate), 4);
  sample (&pair, 102, 23, 16, AT (c_inner));
  sample (&pair, 101, 35, 32, AT (c_inner));
  sample (&pair, 102, 41, 64, AT (Main_red_info));
  finish (&pair, log, perf);
}

static void
test_stacks (void)
{
  g_autofree char *log = NULL;
  g_autofree char *perf = NULL;

  build_two_caps (TRUE, &log, &perf);
  assert_folded (log, perf, "",
                 "green;mutator;Main;green 2\ngreen;mutator;exe;c_outer;c_inner 4\n"
                 "no thread;GC;exe;c_inner 16\nno thread;GC;exe;evacuate 8\n"
                 "red;mutator;Main;red 65\nunattributed (w);mutator;exe;c_inner 32\n");
  assert_folded (log, perf, "--cap 0", "no thread;GC;exe;evacuate 8\nred;mutator;Main;red 1\n");
  assert_folded (log, perf, "--thread red", "red;mutator;Main;red 65\n");
  assert_folded (log, perf, "--from 20ms --to 40ms --no-gc",
                 "unattributed (w);mutator;exe;c_inner 32\n");
}

static void
test_without_clock (void)
{
  const char *expected = "no thread;GC;exe;evacuate 8\n"
                         "unattributed (w);mutator or GC;exe;c_inner 48\n"
                         "unattributed (w);mutator or GC;exe;c_outer;c_inner 4\n"
                         "unattributed (w);mutator;Main;green 2\n"
                         "unattributed (w);mutator;Main;red 65\n";
  g_autofree char *log = NULL;
  g_autofree char *perf = NULL;

  build_two_caps (FALSE, &log, &perf);
  assert_folded (log, perf, "", expected);
  assert_folded ("", perf, "", expected);
}

/* Two workers of one capability. */
static void
test_shared_cap (void)
{
  g_autofree char *log = NULL;
  g_autofree char *perf = NULL;
  Pair pair;

  begin (&pair, "00", TRUE);
  fork_threads (&pair);
  ts_test_log_run (pair.log, 2, MS (10), MS (20), TS_STOP_FOREIGN_CALL);
  ts_test_log_run (pair.log, 3, MS (30), MS (40), TS_STOP_YIELD);
  ts_test_log_run (pair.log, 2, MS (50), MS (60), TS_STOP_FINISHED);
  ts_test_log_run (pair.log, 3, MS (70), MS (80), TS_STOP_FINISHED);
  /* While the second sleeps, the first must be the one that runs red and makes its call. */
  ts_test_perf_switch_out (pair.perf, at (102, MS (5)), FALSE);
  sample (&pair, 101, 15, 1, AT (c_inner));
  ts_test_perf_switch_in (pair.perf, at (102, MS (25)));
  /* Haskell code shows which of them runs green. */
  sample (&pair, 102, 31, 2, AT (c_inner));
  sample (&pair, 101, 32, 4, AT (c_outer));
  sample (&pair, 102, 33, 8, AT (Main_green_info));
  /* Here nothing does. */
  sample (&pair, 102, 75, 16, AT (c_inner));
  finish (&pair, &log, &perf);
  assert_folded (log, perf, "",
                 "green;mutator;Main;green 8\ngreen;mutator;exe;c_inner 2\n"
                 "red;mutator;exe;c_inner 1\nred;mutator;exe;c_outer 4\n"
                 "unattributed (w);mutator or GC;exe;c_inner 16\n");
  assert_folded (log, perf, "--cap 0 --thread red", "red;mutator;exe;c_inner 1\n");
}

/* A bound thread takes its OS thread to another capability, and no event tells. */
static void
test_bound_thread (void)
{
  g_autofree char *log = NULL;
  g_autofree char *perf = NULL;
  Pair pair;

  begin (&pair, "100", TRUE);
  ts_test_log_block (pair.log, 0, 0);
  ts_test_log_event (pair.log, TS_EVENT_CREATE_THREAD, 1000, 1);
  fork_threads (&pair);
  ts_test_log_run (pair.log, 2, MS (10), MS (20), TS_STOP_FINISHED);
  ts_test_log_block (pair.log, 1, 0);
  ts_test_log_run (pair.log, 1, MS (10), MS (20), TS_STOP_FINISHED);
  sample (&pair, 103, 11, 1, AT (Main_green_info));
  sample (&pair, 102, 12, 2, AT (c_inner));
  finish (&pair, &log, &perf);
  assert_folded (log, perf, "--cap 1", "threads without a label;mutator;Main;green 1\n");
  assert_folded (log, perf, "--cap 0", "red;mutator;exe;c_inner 2\n");
}

static void
test_commands (void)
{
  g_autofree char *log = NULL;
  g_autofree char *perf = NULL;
  g_autofree char *table = NULL;
  g_autofree char *report = NULL;
  g_autoptr (TsTestJson) speedscope = NULL;
  g_autofree char *json = NULL;
  g_autoptr (TsTestRun) wrong = NULL;

  build_two_caps (TRUE, &log, &perf);
  table = ts_test_cli_output ("profile", log, "--perf", perf, "--event", "cpu", "--csv");
  ts_assert_contains (table, "self_ns");
  report = ts_test_cli_output ("report", log, "--perf", perf, "-o", "-");
  ts_assert_contains (report, "evacuate");
  json = ts_test_cli_output ("speedscope", perf, "--counter", " CPU-clock ", "-o", "-");
  speedscope = ts_test_json_parse (json);
  g_assert_cmpint (ts_test_json_int (speedscope, "profiles.0.endValue"), ==, 1 + 8 + 32);
  g_assert_cmpint (ts_test_json_int (speedscope, "profiles.1.endValue"), ==, 2 + 4 + 16 + 64);
  wrong = ts_test_cli ("profile", perf, "--counter", "cycles");
  g_assert_cmpint (wrong->status, ==, 1);
  ts_assert_contains (wrong->err, "no counter “cycles”; it has cpu-clock");
}

static TsSnapshot *
load (const char *log_path, const char *perf_path)
{
  g_autoptr (GBytes) bytes = ts_test_read_bytes (log_path);
  g_autoptr (TsSnapshot) log =
      ts_test_load_bytes (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
  g_autoptr (GError) error = NULL;
  TsSnapshot *snapshot = ts_perf_load (log, perf_path, NULL, NULL, &error);

  g_assert_no_error (error);
  return snapshot;
}

/* The second of two workers is preempted for @lost_ms from @from_ms on. Both run for a second, but
 * for a collection from 400 to 600 ms. */
static TsTestJson *
diagnose_preemption (guint from_ms, guint lost_ms, gboolean is_idle, guint n_caps)
{
  g_autofree char *log = NULL;
  g_autofree char *perf = NULL;
  Pair pair;

  begin (&pair, "01", TRUE);
  for (guint cap = 0; cap < 2; cap++)
    {
      ts_test_log_block (pair.log, cap, 0);
      ts_test_log_run (pair.log, 2 + cap, 0, MS (cap == 1 && is_idle ? 1 : 400), TS_STOP_YIELD);
      collect (&pair, MS (400), MS (600));
      ts_test_log_run (pair.log, 2 + cap, MS (600), MS (1000), TS_STOP_FINISHED);
    }
  for (guint cap = 0; cap < n_caps; cap++)
    ts_test_log_event (pair.log, TS_EVENT_CAP_CREATE, 0, cap);
  ts_test_perf_switch_out (pair.perf, at (PID, 0), FALSE);
  ts_test_perf_switch_out (pair.perf, at (102, MS (from_ms)), TRUE);
  ts_test_perf_switch_in (pair.perf, at (102, MS (from_ms + lost_ms)));
  ts_test_perf_switch_out (pair.perf, at (101, MS (1000)), FALSE);
  finish (&pair, &log, &perf);
  return ts_test_cli_json ("diagnose", log, "--perf", perf);
}

static gssize
rank_of (TsTestJson *findings, const char *id)
{
  for (gsize i = 0; i < ts_test_json_length (findings, ""); i++)
    if (g_str_equal (ts_test_json_string (ts_test_json_item (findings, "", i), "id"), id))
      return (gssize) i;
  return -1;
}

static void
test_descheduled (void)
{
  g_autoptr (TsTestJson) running = diagnose_preemption (50, 320, FALSE, 2);
  g_autoptr (TsTestJson) collecting = diagnose_preemption (400, 200, FALSE, 2);
  g_autoptr (TsTestJson) brief = diagnose_preemption (50, 100, FALSE, 2);
  g_autoptr (TsTestJson) idle = diagnose_preemption (50, 320, TRUE, 2);
  g_autoptr (TsTestJson) crowded = diagnose_preemption (50, 100, FALSE, 8);
  gssize rank = rank_of (running, "descheduled");

  g_assert_cmpint (rank_of (running, "long-pause"), >, 0);
  g_assert_cmpint (rank, ==, 0);
  g_assert_cmpint (ts_test_json_int (ts_test_json_item (running, "", (gsize) rank), "cost_ns"), ==,
                   160 * TS_MS);
  g_assert_cmpint (ts_test_json_int (ts_test_json_item (running, "", (gsize) rank), "start_ns"), ==,
                   50 * TS_MS);
  g_assert_cmpint (ts_test_json_int (ts_test_json_item (running, "", (gsize) rank), "end_ns"), ==,
                   370 * TS_MS);
  g_assert_cmpint (rank_of (collecting, "descheduled"), ==, 0);
  g_assert_cmpint (rank_of (collecting, "long-pause"), >, 0);
  g_assert_cmpint (rank_of (brief, "descheduled"), ==, -1);
  g_assert_cmpint (rank_of (idle, "descheduled"), ==, -1);
  rank = rank_of (crowded, "descheduled");
  g_assert_cmpint (rank, >=, 0);
  ts_assert_contains (ts_test_json_string (ts_test_json_item (crowded, "", (gsize) rank), "advice"),
                      "+RTS -N2");
}

static void
add_to (GHashTable *sums, const char *key, gint64 amount)
{
  g_hash_table_insert (
      sums, g_strdup (key),
      GSIZE_TO_POINTER (GPOINTER_TO_SIZE (g_hash_table_lookup (sums, key)) + amount));
}

/* Checks the sums of one column of `perf report` for the program's own symbols. */
static void
assert_as_reported (const TsPerf *perf, const char *report, GHashTable *ours, guint column)
{
  g_auto (GStrv) lines = g_strsplit (report, "\n", -1);
  g_autoptr (GHashTable) theirs = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) names = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);
  GHashTableIter iter;
  gpointer name;
  gpointer sum;

  for (gsize i = 0; i < perf->frames.length; i++)
    {
      const TsPerfFrame *frame = ts_array_at (&perf->frames, i);

      if (*frame->symbol != '\0')
        g_hash_table_insert (
            names, (gpointer) frame->symbol,
            g_strconcat (*frame->module != '\0' ? frame->module : "prog", ".", frame->name, NULL));
    }
  for (guint i = 0; lines[i] != NULL && *lines[i] != '\0'; i++)
    {
      g_auto (GStrv) fields = g_strsplit (lines[i], " ", -1);

      if (!g_hash_table_contains (names, fields[2]))
        g_error ("Only perf names %s", fields[2]);
      add_to (theirs, g_hash_table_lookup (names, fields[2]),
              g_ascii_strtoll (fields[column], NULL, 10));
    }
  g_assert_cmpuint (g_hash_table_size (theirs), >, 0);
  for (g_hash_table_iter_init (&iter, theirs); g_hash_table_iter_next (&iter, &name, &sum);)
    g_assert_cmpuint (GPOINTER_TO_SIZE (g_hash_table_lookup (ours, name)), ==,
                      GPOINTER_TO_SIZE (sum));
}

static void
compare_counter (const TsSnapshot *snapshot, guint counter)
{
  const TsSampling *sampling = ts_native_samples (snapshot, counter, NULL);
  g_autoptr (GHashTable) counts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) periods = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  /* StgReturn lies within another symbol, and perf takes whichever its search meets first.
   * _init has no size, so perf stretches it over the linker's stubs that follow it. */
  static const char script[] =
      "perf report -i \"$1\" --stdio --no-children -g none -F sample,period,dso,sym | "
      "awk -v e=\"'$2'\" '/^# Samples:/ { on = $NF == e } "
      "on && $3 == \"prog\" && $5 !~ /^(0x|Stg|frame_dummy|_init$)/ "
      "{ sub(/[+]0x.*/, \"\", $5); print $1, $2, $5 }'";
  g_autofree char *report = ts_test_take_output (
      ts_test_shell (script, snapshot->perf->path, snapshot->perf->counters[counter].name));

  for (guint i = 0; i < sampling->series->len; i++)
    for (guint k = 0; k < ts_sampling_series (sampling, i)->stacks->len; k++)
      {
        const TsSampleSeries *series = ts_sampling_series (sampling, i);
        const TsSite *site =
            ts_stacks_site_of (sampling->stacks, g_array_index (series->stacks, guint32, k));
        g_autofree char *name = g_strconcat (site->module, ".", site->name, NULL);

        add_to (counts, name, 1);
        add_to (periods, name, g_array_index (series->weights, gint64, k));
      }
  assert_as_reported (snapshot->perf, report, counts, 0);
  assert_as_reported (snapshot->perf, report, periods, 1);
}

static void
test_perf_report (void)
{
  g_autofree char *log = ts_test_perf_pair ("prog.eventlog");
  g_autofree char *perf = log != NULL ? ts_test_perf_pair ("perf.data") : NULL;
  g_autoptr (TsSnapshot) snapshot = perf != NULL ? load (log, perf) : NULL;

  for (guint counter = 0; snapshot != NULL && counter < 2; counter++)
    {
      TsScope scope = { snapshot, TS_RANGE_ALL };
      g_autoptr (TsProfile) functions = ts_thread_sample_profile (
          &scope, ts_native_samples (scope.snapshot, counter, NULL), FALSE, NULL);
      g_autoptr (TsProfile) threads = ts_thread_sample_profile (
          &scope, ts_native_samples (scope.snapshot, counter, NULL), TRUE, NULL);
      g_autoptr (TsProfile) lines = ts_native_line_profile (&scope, counter, NULL);

      compare_counter (snapshot, counter);
      g_assert_cmpint (threads->total[TS_ROOT_NODE], ==, functions->total[TS_ROOT_NODE]);
      g_assert_cmpint (lines->total[TS_ROOT_NODE], ==, functions->total[TS_ROOT_NODE]);
    }
}

static void
test_labelled_threads (gconstpointer switches)
{
  static const char record[] =
      "cd \"$1\" && perf record -q --no-buildid-cache --no-bpf-event -k CLOCK_MONOTONIC -F 2000 "
      "-e cpu-clock:u -g $3 -o perf.data -- \"$2\" colours +RTS -N3 -l -olprog.eventlog && "
      "\"$0\" profile prog.eventlog --perf perf.data --format folded | "
      "awk -F';' 'match($NF, /(red|green|blue|black) [0-9]+$/) && $3 == \"Main\" { "
      "split(substr($NF, RSTART), f, \" \"); "
      "n[$1 == f[1] ? 1 : $1 ~ /^unattributed/ ? 2 : 3] += f[2] } "
      "END { printf \"[%.0f, %.0f, %.0f]\", n[1], n[2], n[3] }'";
  g_autofree char *program =
      ts_test_need_perf () ? ts_test_haskell_program ("-O -threaded -eventlog -rtsopts") : NULL;
  g_autoptr (TsTestJson) sums = NULL;
  gint64 right;

  if (program == NULL)
    return;
  sums = ts_test_take_json (ts_test_shell (record, ts_test_home (), program, switches));
  right = ts_test_json_int (sums, "0");
  g_test_message ("%" G_GINT64_FORMAT " ns right, %" G_GINT64_FORMAT " unattributed", right,
                  ts_test_json_int (sums, "1"));
  g_assert_cmpint (right, >, ts_test_json_int (sums, "1"));
  /* The clocks may differ by some microseconds at the edges of runs. */
  g_assert_cmpint (ts_test_json_int (sums, "2"), <=, right / 100);
}

static void
test_thread_called_gc (void)
{
  g_autofree char *log = NULL;
  g_autofree char *perf = NULL;
  Pair pair;

  begin (&pair, "0", TRUE);
  fork_threads (&pair);
  ts_test_log_event (pair.log, TS_EVENT_THREAD_LABEL, MS (4), 2, "GC");
  ts_test_log_run (pair.log, 2, MS (10), MS (20), TS_STOP_HEAP_OVERFLOW);
  collect (&pair, MS (21), MS (30));
  sample (&pair, 101, 11, 1, AT (Main_red_info));
  sample (&pair, 101, 22, 8, AT (evacuate));
  finish (&pair, &log, &perf);
  assert_folded (log, perf, "--no-gc", "GC;mutator;Main;red 1\n");
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/native/stacks", test_stacks);
  g_test_add_func ("/native/without-clock", test_without_clock);
  g_test_add_func ("/native/shared-cap", test_shared_cap);
  g_test_add_func ("/native/bound-thread", test_bound_thread);
  g_test_add_func ("/native/commands", test_commands);
  g_test_add_func ("/native/descheduled", test_descheduled);
  g_test_add_func ("/native/perf-report", test_perf_report);
  g_test_add_data_func ("/native/labelled-threads", "--switch-events", test_labelled_threads);
  g_test_add_data_func ("/native/labelled-threads-without-switches", "", test_labelled_threads);
  g_test_add_func ("/native/thread-called-gc", test_thread_called_gc);
  return g_test_run ();
}
