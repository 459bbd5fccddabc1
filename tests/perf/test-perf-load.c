/* Built recordings: states against a naive replay, chains, gaps, clocks, and the commands. */
#include "analysis/run/perf-tables.h"
#include "export/results.h"
#include "perf/load.h"
#include "support/files.h"
#include "support/perf-file.h"
#include "support/random.h"
#include "support/run.h"
#include "tables/list.h"

#define PID 70
#define T0 5000000 /* perf's first record */
#define WALL_SECONDS G_GUINT64_CONSTANT (1700000000)

static TsTestPerf *
perf_new (void)
{
  TsTestPerf *perf = ts_test_perf_new (PID);

  ts_test_perf_event (perf, "page-faults");
  ts_test_perf_event (perf, "dummy");
  ts_test_perf_event (perf, "cpu-clock");
  ts_test_perf_comm (perf, TS_AT (T0, PID), "prog", TRUE);
  return perf;
}

static void
sample (TsTestPerf *perf, guint64 time, guint32 tid, guint64 period)
{
  ts_test_perf_sample (perf, TS_AT (time, tid, .event = 2), period, &(guint64){ 0x1000 }, 1);
}

static TsSnapshot *
load (const TsTestPerf *perf, const TsSnapshot *log, const gint64 *offset)
{
  g_autofree char *path = ts_test_perf_write (perf, "perf.data");
  g_autoptr (GError) error = NULL;
  TsSnapshot *snapshot = ts_perf_load (log, path, offset, NULL, &error);

  g_assert_no_error (error);
  return snapshot;
}

static void
assert_warns (const TsSnapshot *snapshot, const char *part)
{
  g_assert_cmpuint (snapshot->perf->warnings->len, ==, 1);
  ts_assert_contains (snapshot->perf->warnings->pdata[0], part);
}

/* It runs from 100 to 9000, and its time 100 is WALL_SECONDS. */
static TsTestLog *
log_new (gboolean has_clock, guint32 pid)
{
  TsTestLog *log = ts_test_log_new ();

  ts_test_log_block (log, TS_NO_CAP, 0);
  if (has_clock)
    ts_test_log_event (log, TS_EVENT_WALL_CLOCK, 100, 1, WALL_SECONDS, 0);
  if (pid != 0)
    ts_test_log_event (log, TS_EVENT_PID, 100, 0, pid);
  ts_test_log_event (log, TS_EVENT_TASK_CREATE, 100, TS_U64 (1), 0, TS_U64 (71));
  ts_test_log_block (log, 0, 0);
  ts_test_log_run (log, 1, 200, 9000, 5);
  ts_test_log_end (log);
  return log;
}

static TsSnapshot *
load_beside (const TsTestPerf *perf, gboolean has_clock, guint32 pid, const gint64 *offset)
{
  g_autoptr (TsTestLog) log = log_new (has_clock, pid);
  g_autoptr (TsSnapshot) plain = ts_test_log_load (log);

  return load (perf, plain, offset);
}

/* Its first record is at @first on the log's clock, and its sample 1000 later. */
static TsTestPerf *
perf_with_clock (gint64 first)
{
  TsTestPerf *perf = perf_new ();

  ts_test_perf_clock (perf, WALL_SECONDS * TS_SECOND + first - 100 - 7, T0 - 7);
  sample (perf, T0 + 1000, PID, 1);
  return perf;
}

#define N_TICKS 3000
#define N_THREADS 5
#define N_CPUS 3

static const guint32 tids[N_THREADS] = { 71, 72, 4000000, 0x7fffffff, 0xfffffffe };
static const guint32 cpu_ids[N_CPUS] = { 0, 9, 65000 };

/* What was so at each nanosecond. */
typedef struct
{
  guint8 state[N_TICKS][N_THREADS];
  guint8 is_busy[N_TICKS][N_CPUS];
  guint8 period[N_TICKS][N_THREADS];
  guint8 cpu[N_THREADS];
  gboolean has_ended[N_THREADS];
} Truth;

static void
take_step (TsTestPerf *perf, Truth *truth, guint tick)
{
  guint thread = ts_test_random_below (N_THREADS);
  guint8 *state = &truth->state[tick][thread];
  guint cpu = *state == TS_OS_ON_CPU ? truth->cpu[thread] : ts_test_random_below (N_CPUS);
  guint choice = ts_test_random_below (200);
  TsTestAt at = TS_AT (T0 + tick, tids[thread], cpu_ids[cpu]);

  if (truth->has_ended[thread] || (*state != TS_OS_ON_CPU && truth->is_busy[tick][cpu]))
    return;
  if (*state == TS_OS_ABSENT)
    {
      ts_test_perf_fork (perf, at, PID, PID);
      *state = TS_OS_PREEMPTED;
    }
  else if (*state != TS_OS_ON_CPU)
    {
      ts_test_perf_switch_in (perf, at);
      *state = TS_OS_ON_CPU;
      truth->cpu[thread] = cpu;
    }
  else if (choice == 0)
    {
      ts_test_perf_exit (perf, at);
      *state = TS_OS_ABSENT;
      truth->has_ended[thread] = TRUE;
    }
  else if (choice < 100)
    {
      at.event = 2;
      ts_test_perf_sample (perf, at, choice, &(guint64){ 0x1000 }, 1);
      truth->period[tick][thread] = choice;
    }
  else
    {
      ts_test_perf_switch_out (perf, at, choice % 2 == 1);
      *state = choice % 2 == 1 ? TS_OS_PREEMPTED : TS_OS_SLEEPING;
    }
  truth->is_busy[tick][cpu] = *state == TS_OS_ON_CPU;
}

static gint64
cell (const TsTable *table, gsize row, const char *key)
{
  return ts_table_get (table, row, ts_table_find_column (table, key)).integer;
}

static void
check_threads (const TsScope *scope, const Truth *truth)
{
  const TsPerf *perf = scope->snapshot->perf;
  g_autoptr (TsTable) table = ts_os_thread_table_new (scope);
  g_autoptr (TsTable) counters = ts_perf_counter_table_new (scope);
  g_autoptr (TsFigures) figures = ts_figures_new ();
  gint64 all[TS_N_OS_STATES] = { 0 };
  gint64 total = 0;

  for (guint i = 0; i < N_THREADS; i++)
    {
      gsize row = ts_perf_find_thread (perf, tids[i]) - perf->threads;
      gint64 times[TS_N_OS_STATES] = { 0 };
      gint64 n_samples = 0;
      gint64 n_switches = 0;

      for (TsTime t = scope->range.start; t < scope->range.end; t++)
        {
          times[truth->state[t][i]]++;
          all[truth->state[t][i]]++;
          n_samples += truth->period[t][i] > 0;
          total += truth->period[t][i];
          n_switches +=
              t > 0 && truth->state[t - 1][i] == TS_OS_ON_CPU && truth->state[t][i] > TS_OS_ON_CPU;
        }
      g_assert_cmpint (cell (table, row, "on_cpu_ns"), ==, times[TS_OS_ON_CPU]);
      g_assert_cmpint (cell (table, row, "preempted_ns"), ==, times[TS_OS_PREEMPTED]);
      g_assert_cmpint (cell (table, row, "sleeping_ns"), ==, times[TS_OS_SLEEPING]);
      g_assert_cmpint (cell (table, row, "samples"), ==, n_samples);
      g_assert_cmpint (cell (table, row, "switches"), ==, n_switches);
    }
  g_assert_cmpint (cell (counters, 0, "time_ns"), ==, total);
  ts_perf_figures_add (figures, scope);
  g_assert_cmpint (ts_figures_find (figures, "perf.on_cpu_ns")->value.integer, ==,
                   all[TS_OS_ON_CPU]);
  g_assert_cmpint (ts_figures_find (figures, "perf.preempted_ns")->value.integer, ==,
                   all[TS_OS_PREEMPTED]);
}

static void
check_cpus (const TsPerf *perf, TsTime end, const Truth *truth)
{
  g_assert_cmpuint (perf->n_cpus, ==, N_CPUS);
  for (guint i = 0; i < N_CPUS; i++)
    {
      TsTime times[TS_N_OS_STATES];
      TsTime busy = 0;
      gsize known = 0;

      for (TsTime t = 0; t < end; t++)
        busy += truth->is_busy[t][i];
      ts_os_times_before (&perf->cpus[i].changes, end, &known, times);
      g_assert_cmpuint (perf->cpus[i].id, ==, cpu_ids[i]);
      g_assert_cmpint (times[TS_OS_ON_CPU], ==, busy);
    }
}

static void
test_replay (void)
{
  g_autofree Truth *truth = g_new0 (Truth, 1);
  g_autoptr (TsTestPerf) perf = perf_new ();
  g_autoptr (TsSnapshot) snapshot = NULL;

  ts_test_perf_switch_out (perf, TS_AT (T0, PID), FALSE);
  for (guint tick = 1; tick < N_TICKS; tick++)
    {
      memcpy (truth->state[tick], truth->state[tick - 1], N_THREADS);
      memcpy (truth->is_busy[tick], truth->is_busy[tick - 1], N_CPUS);
      take_step (perf, truth, tick);
    }
  ts_test_perf_exit (perf, TS_AT (T0 + N_TICKS, PID));
  snapshot = load (perf, NULL, NULL);
  g_assert_true (ts_range_equal (snapshot->span, (TsRange){ 0, N_TICKS }));
  g_assert_cmpuint (snapshot->perf->n_counters, ==, 2);
  g_assert_cmpstr (snapshot->perf->counters[0].name, ==, "cpu-clock");
  g_assert_cmpint (snapshot->perf->counters[0].interval, ==, TS_MS);
  g_assert_cmpstr (ts_perf_find_thread (snapshot->perf, 72)->name, ==, "prog");
  for (guint i = 0; i < 100; i++)
    {
      TsTime start = (TsTime) ts_test_random_below (N_TICKS);
      TsTime end = start + (TsTime) ts_test_random_below (N_TICKS - start + 1);

      check_threads (&(TsScope){ .snapshot = snapshot, .range = { start, end } }, truth);
      check_cpus (snapshot->perf, end, truth);
    }
}

/* Each address lies in a binary of its own, which its frame names. */
static void
test_chains (void)
{
  g_autoptr (TsTestPerf) perf = perf_new ();
  g_autoptr (TsSnapshot) snapshot = NULL;
  guint64 chains[2000][6];
  const TsPerf *loaded;

  for (guint64 i = 1; i <= 7; i++)
    ts_test_perf_mmap (perf, TS_AT (T0, PID), i << 12, 1 << 12, 0,
                       (char[]){ '/', (char) ('0' + i), 0 });
  for (guint i = 0; i < G_N_ELEMENTS (chains); i++)
    {
      for (guint j = 0; j < 6; j++)
        chains[i][j] = i >= 1000 ? chains[i - 1000][j] : (1 + ts_test_random_below (7)) << 12;
      ts_test_perf_sample (perf, TS_AT (T0 + 1 + i, PID, .event = 2), 1, chains[i], 6);
    }
  snapshot = load (perf, NULL, NULL);
  loaded = snapshot->perf;
  for (guint i = 0; i < G_N_ELEMENTS (chains); i++)
    {
      const TsPerfSample *taken = ts_array_at (ts_perf_samples (loaded, &loaded->threads[0], 0), i);
      guint32 place = taken->chain;

      g_assert_cmpuint (taken->total, ==, i + 1);
      g_assert_cmpuint (place, ==,
                        ((const TsPerfSample *) ts_array_at (
                             ts_perf_samples (loaded, &loaded->threads[0], 0), i % 1000))
                            ->chain);
      for (guint j = 0; j < 6; j++)
        {
          const TsPerfChain *chain = ts_array_at (&loaded->chains, place);
          const TsPerfFrame *frame = ts_array_at (&loaded->frames, chain->frame);

          g_assert_cmpint (frame->binary[1], ==, '0' + (chains[i][j] >> 12));
          place = chain->parent;
        }
      g_assert_cmpuint (place, ==, 0);
    }
}

static void
test_clocks (void)
{
  g_autoptr (TsTestPerf) timed = perf_with_clock (-300);
  g_autoptr (TsTestPerf) untimed = perf_new ();
  g_autoptr (TsSnapshot) aligned = load_beside (timed, TRUE, PID, NULL);
  g_autoptr (TsSnapshot) no_event = load_beside (timed, FALSE, PID, NULL);
  g_autoptr (TsSnapshot) no_flag = load_beside (untimed, TRUE, PID, NULL);
  g_autoptr (TsSnapshot) moved = load (timed, aligned, &(gint64){ -50 });

  g_assert_cmpint (aligned->perf->alignment, ==, TS_PERF_ALIGNED);
  g_assert_true (ts_range_equal (aligned->perf->span, (TsRange){ 0, 700 }));
  g_assert_true (ts_range_equal (aligned->span, (TsRange){ 100, 9000 }));
  g_assert_cmpuint (aligned->perf->warnings->len + moved->perf->warnings->len, ==, 0);
  g_assert_cmpint (moved->perf->alignment, ==, TS_PERF_BY_HAND);
  g_assert_cmpint (moved->perf->span.end, ==, 950);
  g_assert_cmpint (no_event->perf->span.start, ==, 100);
  g_assert_false (ts_perf_is_aligned (no_event->perf));
  assert_warns (no_event, "no wall-clock event");
  assert_warns (no_flag, "perf record -k CLOCK_MONOTONIC");
  assert_warns (no_flag, "--perf-offset");
}

static void
test_killed_program (void)
{
  g_autoptr (TsTestPerf) perf = perf_with_clock (8500);
  g_autoptr (TsTestLog) log = log_new (TRUE, PID);
  g_autoptr (TsSnapshot) cut = ts_test_load_bytes (log->bytes->data, log->bytes->len - 2);
  g_autoptr (TsSnapshot) both = load (perf, cut, NULL);

  g_assert_cmpint (cut->state, ==, TS_TRACE_TRUNCATED);
  g_assert_cmpint (both->span.end, ==, 9500);
}

static void
test_other_runs (void)
{
  g_autoptr (TsTestPerf) early = perf_with_clock (-TS_SECOND);
  g_autoptr (TsTestPerf) late = perf_with_clock (TS_SECOND);
  g_autoptr (TsTestPerf) during = perf_with_clock (500);
  g_autoptr (TsSnapshot) before = load_beside (early, TRUE, PID, NULL);
  g_autoptr (TsSnapshot) after = load_beside (late, TRUE, PID, NULL);
  g_autoptr (TsSnapshot) other = load_beside (during, TRUE, 999, NULL);
  g_autoptr (TsSnapshot) by_tasks = NULL;

  assert_warns (before, "different runs");
  assert_warns (after, "different runs");
  assert_warns (other, "no thread of the eventlog’s process");
  sample (during, T0 + 2000, 71, 1);
  by_tasks = load_beside (during, TRUE, 0, NULL);
  g_assert_true (ts_perf_find_thread (by_tasks->perf, 71)->is_program);
  g_assert_false (ts_perf_find_thread (by_tasks->perf, PID)->is_program);
}

static void
test_memory (void)
{
  g_autoptr (TsTestLog) log = log_new (TRUE, PID);
  g_autoptr (TsSnapshot) plain = ts_test_log_load (log);
  g_autoptr (TsTestPerf) perf = perf_new ();
  gsize size = ts_arena_get_size (plain->arena);

  for (guint i = 0; i < 20000; i++)
    sample (perf, T0 + i, PID, 1);
  for (gint64 offset = 0; offset < 3; offset++)
    ts_snapshot_unref (load (perf, plain, &offset));
  g_assert_cmpuint (ts_arena_get_size (plain->arena), ==, size);
}

static void
assert_csv (const char *path, const char *option, const char *expected)
{
  g_autofree char *actual = ts_test_take_output (
      ts_test_shell ("\"$0\" perf --csv $2 \"$1\" | tail -n +2 | tr -d '\\r'", path, option));

  ts_assert_same_lines (actual, expected);
}

/* The switch out of the first thread and the switch in of the second are lost. */
static void
test_gaps (void)
{
  g_autoptr (TsTestPerf) perf = perf_new ();
  g_autoptr (TsTestRun) run = NULL;
  g_autofree char *path = NULL;

  ts_test_perf_switch_out (perf, TS_AT (T0 + 5, 71, 1), TRUE);
  ts_test_perf_lost (perf, TS_AT (T0 + 10, PID), 12);
  sample (perf, T0 + 20, 71, 1);
  ts_test_perf_throttle (perf, TS_AT (T0 + 30, 71), TRUE);
  ts_test_perf_throttle (perf, TS_AT (T0 + 45, 71), FALSE);
  ts_test_perf_throttle (perf, TS_AT (T0 + 50, 71), TRUE);
  ts_test_perf_exit (perf, TS_AT (T0 + 60, 71));
  ts_test_perf_exit (perf, TS_AT (T0 + 90, PID));
  ts_test_perf_record (perf, TS_PERF_LOST_SAMPLES, 0, &(guint64){ 15 }, 8, &TS_AT (0));
  path = ts_test_perf_write (perf, "perf.data");
  assert_csv (path, "--gaps", "10,lost,,12\n30,throttled,15,\n50,throttled,10,\n90,lost,,3\n");
  assert_csv (path, "--gaps --from 40 --to 50", "30,throttled,15,\n");
  assert_csv (path, "--records --from 40 --to 61", "4,EXIT,1\n5,THROTTLE,1\n6,UNTHROTTLE,1\n");
  assert_csv (path, "", "70,70,prog,true,20,0,0,0,0,0\n70,71,,true,40,15,0,0,0,1\n");
  run = ts_test_cli ("stats", path);
  ts_assert_contains (run->err, "Records that perf lost: 15.");
  ts_assert_contains (run->err, "throttled sampling: 2.");
}

static void
test_reads (void)
{
  g_autoptr (TsTestPerf) perf = perf_new ();
  g_autofree char *path = NULL;

  sample (perf, T0 + 1, PID, 500);
  for (guint event = 0; event <= 2; event += 2)
    for (guint32 tid = 71; tid <= 72; tid++)
      ts_test_perf_record (perf, TS_PERF_READ, 0,
                           (guint64[]){ (guint64) tid << 32 | PID, tid, 100 + event }, 24,
                           &TS_AT (T0 + tid, tid, .event = event));
  path = ts_test_perf_write (perf, "perf.data");
  assert_csv (path, "--counters", "cpu-clock,1,,500\npage-faults,0,143,\n");
}

static void
test_named_tables (void)
{
  static const char *const names[][2] = { { "perf", NULL },
                                          { "perf-records", "--records" },
                                          { "perf-counters", "--counters" },
                                          { "perf-gaps", "--gaps" } };
  g_autoptr (TsTestPerf) perf = perf_with_clock (0);
  g_autofree char *path = ts_test_perf_write (perf, "perf.data");
  g_autoptr (TsSnapshot) snapshot = ts_perf_load (NULL, path, NULL, NULL, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autoptr (TsOutput) output = ts_output_new_in_memory ();
      g_autofree char *printed = ts_test_cli_output ("perf", "--csv", path, names[i][1]);
      g_autoptr (TsTable) table = ts_table_build (
          ts_tables_find (names[i][0], NULL),
          &(TsScope){ .snapshot = snapshot, .range = TS_RANGE_ALL }, NULL, NULL, NULL);

      ts_write_table (table, TS_STYLE_CSV, output);
      ts_assert_same_lines (output->text->str, printed);
    }
}

static void
test_wild (void)
{
  g_autoptr (TsTestPerf) perf = perf_new ();
  g_autoptr (TsSnapshot) snapshot = NULL;

  sample (perf, T0 + 5, PID, G_MAXUINT64);
  sample (perf, G_MAXUINT64, G_MAXUINT32, G_MAXUINT64);
  sample (perf, G_GUINT64_CONSTANT (1) << 60, PID, 1);
  snapshot = load (perf, NULL, NULL);
  g_assert_cmpint (snapshot->span.end, ==, 5);
  g_assert_cmpuint (snapshot->perf->counters[0].n_samples, ==, 3);
  assert_warns (snapshot, "impossible time");
}

static void
test_inputs (void)
{
  g_autoptr (TsTestPerf) perf = perf_with_clock (500);
  g_autoptr (TsTestLog) log = log_new (TRUE, PID);
  g_autofree char *data = ts_test_perf_write (perf, "perf.data");
  g_autofree char *events = ts_test_log_save (log, "a.eventlog");
  static const struct
  {
    const char *script;
    int status;
    const char *part;
  } cases[] = {
    { "$0 stats --csv $1 --perf $2", 0, "aligned" },
    { "$0 stats --csv $1 --perf - <$2", 0, "aligned" },
    { "$0 stats --csv $2", 0, "alone" },
    { "$0 stats --csv - <$2", 0, "alone" },
    { "cat $2 | $0 stats --csv -", 0, "alone" },
    { "gzip -k $2 && $0 stats --csv $2.gz", 0, "alone" },
    { "$0 perf --records --csv --from 750 --to 751 $1 --perf $2 --perf-offset -0.25us", 0,
      "SAMPLE,1" },
    { "$0 perf --records --csv --from 1250 --to 1251 $1 --perf $2 --perf-offset=+250", 0,
      "SAMPLE,1" },
    { "$0 report $2 -o $2.html && $0 export $2 -o $2.svg && $0 compare $2 $2", 0, "" },
    { "$0 stats $1 --perf $2 --perf-offset soon", 2, "not a time" },
    { "$0 stats $1 --perf-offset 1s", 2, "needs --perf" },
    { "$0 stats $1 --perf $2 -o $2", 2, "would replace the input" },
    { "$0 stats $1 --perf $1", 1, "a.eventlog: " },
    { "$0 stats $2 --perf $1", 1, "Give the eventlog as FILE" },
    { "$0 diagnose $2", 1, "Give the eventlog as FILE" },
    { "$0 gc $2", 1, "which this command needs" },
    { "$0 perf $1", 1, "no perf recording" },
    { "$0 perf $2 --gaps --records", 2, "Choose one" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (TsTestRun) run = ts_test_shell (cases[i].script, events, data);

      if (run->status != cases[i].status)
        g_test_fail_printf ("%s gave %d: %s", cases[i].script, run->status, run->err);
      ts_assert_contains (run->status == 0 ? run->out : run->err, cases[i].part);
    }
}

/* Each round has a sample from before the end of the last, which must still be sorted. */
static void
test_wild_time_drags_nothing (void)
{
  g_autoptr (TsTestPerf) perf = perf_new ();
  g_autoptr (TsSnapshot) snapshot = NULL;
  const TsArray *totals;

  sample (perf, G_GUINT64_CONSTANT (1) << 60, PID, 1);
  for (guint64 round = 1; round <= 6; round++)
    {
      sample (perf, T0 + 100 * round, PID, 1);
      sample (perf, T0 + 100 * round + 150, PID, 1);
      ts_test_perf_round (perf);
    }
  snapshot = load (perf, NULL, NULL);
  totals = &snapshot->perf->counters[0].totals;
  g_assert_cmpint (snapshot->span.end, ==, 750);
  g_assert_cmpuint (totals->length, ==, 13);
  g_assert_cmpuint (ts_array_count_before (totals, 601, 0), ==, 11);
  assert_warns (snapshot, "impossible time");
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/perf-load/replay", test_replay);
  g_test_add_func ("/perf-load/chains", test_chains);
  g_test_add_func ("/perf-load/clocks", test_clocks);
  g_test_add_func ("/perf-load/other-runs", test_other_runs);
  g_test_add_func ("/perf-load/memory", test_memory);
  g_test_add_func ("/perf-load/gaps", test_gaps);
  g_test_add_func ("/perf-load/reads", test_reads);
  g_test_add_func ("/perf-load/named-tables", test_named_tables);
  g_test_add_func ("/perf-load/killed-program", test_killed_program);
  g_test_add_func ("/perf-load/wild", test_wild);
  g_test_add_func ("/perf-load/inputs", test_inputs);
  g_test_add_func ("/perf-load/wild-time-drags-nothing", test_wild_time_drags_nothing);
  return g_test_run ();
}
