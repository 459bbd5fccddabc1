/* A simulated runtime runs random programs, and writes down their graphs as well as their logs. The
 * expected work, chain and path come from the graph alone. */
#include "analysis/path/path.h"
#include "findings/finding.h"
#include "support/files.h"
#include "support/random.h"
#include "support/run.h"

#define MAX_THREADS 256
#define MAX_CAPS 4

/* A piece of one thread's running. Pieces are numbered from 1 in the order in which they end. */
typedef struct
{
  TsRange range;
  guint32 thread;
  guint after[2]; /* the thread's own last piece, and the one that forked, sparked or woke it */
} Piece;

typedef struct
{
  TsThreadState state;
  gboolean runs_sparks;
  TsTime since;
  guint after[2];
} Thread;

typedef struct
{
  TsTestLog *log;
  GArray *pieces;
  Thread threads[MAX_THREADS]; /* by id; 1 is main */
  guint32 n_threads;
  guint n_caps;
  guint32 running[MAX_CAPS];
  GQueue pools[MAX_CAPS]; /* the pieces that made the sparks */
  guint64 now;
} Runtime;

static const Piece *
piece_at (const Runtime *self, guint number)
{
  return &g_array_index (self->pieces, Piece, number);
}

static guint
end_piece (Runtime *self, guint32 id)
{
  Thread *thread = &self->threads[id];
  Piece piece = { { thread->since, (TsTime) self->now },
                  id,
                  { thread->after[0], thread->after[1] } };

  g_array_append_val (self->pieces, piece);
  thread->since = (TsTime) self->now;
  thread->after[1] = 0;
  return thread->after[0] = self->pieces->len - 1;
}

/* A random thread in one of the states from @first to @last, or 0. */
static guint32
pick (const Runtime *self, TsThreadState first, TsThreadState last)
{
  guint32 offset = ts_test_random_below (self->n_threads);

  for (guint32 i = 0; i < self->n_threads; i++)
    {
      guint32 id = 1 + (offset + i) % self->n_threads;

      if (self->threads[id].state >= first && self->threads[id].state <= last)
        return id;
    }
  return 0;
}

static guint32
create (Runtime *self, guint maker)
{
  self->threads[++self->n_threads] = (Thread){ TS_THREAD_RUNNABLE, .after = { 0, maker } };
  ts_test_log_event (self->log, TS_EVENT_CREATE_THREAD, self->now, self->n_threads);
  return self->n_threads;
}

static void
run (Runtime *self, guint cap, guint32 id)
{
  self->running[cap] = id;
  self->threads[id].state = TS_THREAD_RUNNING;
  self->threads[id].since = (TsTime) self->now;
  ts_test_log_event (self->log, TS_EVENT_RUN_THREAD, self->now, id);
}

static void
stop (Runtime *self, guint cap, TsStopStatus status, TsThreadState state)
{
  guint32 id = self->running[cap];

  end_piece (self, id);
  self->threads[id].state = state;
  self->running[cap] = 0;
  ts_test_log_event (self->log, TS_EVENT_STOP_THREAD, self->now, id, status, 0);
}

/* The running spark thread takes the oldest spark of @victim. */
static void
take_spark (Runtime *self, guint cap, guint victim)
{
  Thread *thread = &self->threads[self->running[cap]];

  thread->after[0] = 0;
  thread->after[1] = GPOINTER_TO_UINT (g_queue_pop_head (&self->pools[victim]));
  if (victim == cap)
    ts_test_log_event_as (self->log, TS_EVENT_SPARK_RUN, self->now, "");
  else
    ts_test_log_event_as (self->log, TS_EVENT_SPARK_STEAL, self->now, "2", victim);
}

static void
start_something (Runtime *self, guint cap)
{
  guint32 id = pick (self, TS_THREAD_RUNNABLE, TS_THREAD_RUNNABLE);
  guint victim = ts_test_random_below (self->n_caps);

  if (id != 0)
    run (self, cap, id);
  else if (self->pools[victim].length > 0 && self->n_threads + 1 < MAX_THREADS)
    {
      run (self, cap, id = create (self, 0));
      ts_test_log_event (self->log, TS_EVENT_THREAD_LABEL, self->now, id, "spark evaluator");
      self->threads[id].runs_sparks = TRUE;
      take_spark (self, cap, victim);
    }
}

static gboolean
others_can_go_on (const Runtime *self, guint32 id)
{
  for (guint32 other = 1; other <= self->n_threads; other++)
    if (other != id && self->threads[other].state <= TS_THREAD_RUNNABLE)
      return TRUE;
  return FALSE;
}

static void
act (Runtime *self, guint cap)
{
  static const TsStopStatus blocks[] = { TS_STOP_MVAR, TS_STOP_BLACK_HOLE, TS_STOP_STM };
  guint32 id = self->running[cap];
  guint32 blocked = pick (self, TS_THREAD_MVAR, TS_THREAD_STM);
  guint choice = ts_test_random_below (12);

  if (choice == 0 && self->n_threads + 1 < MAX_THREADS)
    create (self, end_piece (self, id));
  else if (choice == 1)
    {
      g_queue_push_tail (&self->pools[cap], GUINT_TO_POINTER (end_piece (self, id)));
      ts_test_log_event_as (self->log, TS_EVENT_SPARK_CREATE, self->now, "");
    }
  else if (choice == 2 && self->threads[id].runs_sparks && self->pools[cap].length > 0)
    {
      end_piece (self, id);
      take_spark (self, cap, cap);
    }
  else if (choice < 6 && blocked != 0)
    {
      self->threads[blocked].after[1] = end_piece (self, id);
      self->threads[blocked].state = TS_THREAD_RUNNABLE;
      ts_test_log_event (self->log, TS_EVENT_WAKE_THREAD, self->now, blocked, cap);
    }
  else if (choice >= 6 && choice < 9 && others_can_go_on (self, id))
    stop (self, cap, blocks[choice - 6], TS_THREAD_MVAR);
  else if (choice < 11 && choice >= 9 && id != 1 && others_can_go_on (self, id))
    stop (self, cap, TS_STOP_FINISHED, TS_THREAD_FINISHED);
  else if (choice == 11)
    stop (self, cap, TS_STOP_YIELD, TS_THREAD_RUNNABLE);
}

/* After @n_steps, main finishes as soon as it runs, and the others are stopped. */
static void
simulate (Runtime *self, guint n_steps)
{
  ts_test_log_block (self->log, TS_NO_CAP, 0);
  for (guint cap = 0; cap < self->n_caps; cap++)
    ts_test_log_event (self->log, TS_EVENT_CAP_CREATE, 0, cap);
  ts_test_log_block (self->log, 0, 0);
  run (self, 0, create (self, 0));
  for (guint step = 0; self->threads[1].state != TS_THREAD_FINISHED; step++)
    {
      guint cap = ts_test_random_below (self->n_caps);

      ts_test_log_block (self->log, cap, self->now += 1 + ts_test_random_below (TS_MS));
      if (self->running[cap] == 0)
        start_something (self, cap);
      else if (step >= n_steps && self->running[cap] == 1)
        stop (self, cap, TS_STOP_FINISHED, TS_THREAD_FINISHED);
      else
        act (self, cap);
    }
  for (guint cap = 0; cap < self->n_caps; cap++)
    {
      g_queue_clear (&self->pools[cap]);
      ts_test_log_block (self->log, cap, self->now);
      if (self->running[cap] != 0)
        stop (self, cap, TS_STOP_YIELD, TS_THREAD_RUNNABLE);
    }
  ts_test_log_end (self->log);
}

static void
assert_work_and_chain (const Runtime *self, const TsPath *path)
{
  g_autofree TsTime *chains = g_new0 (TsTime, self->pieces->len);
  TsTime work = 0;
  TsTime chain = 0;

  for (guint i = 1; i < self->pieces->len; i++)
    {
      const Piece *piece = piece_at (self, i);

      chains[i] =
          MAX (chains[piece->after[0]], chains[piece->after[1]]) + ts_range_length (piece->range);
      work += ts_range_length (piece->range);
      chain = MAX (chain, chains[i]);
    }
  g_assert_cmpint (path->dependencies.work, ==, work);
  g_assert_cmpint (path->dependencies.chain, ==, chain);
}

/* Backwards from main's end. Between two pieces, the later one's thread was ready to run. */
static void
assert_path (const Runtime *self, const TsPath *path)
{
  TsTime times[MAX_THREADS] = { 0 };
  TsTime running = 0;
  TsTime total = 0;

  for (guint number = self->threads[1].after[0]; number != 0;)
    {
      const Piece *piece = piece_at (self, number);

      number = piece->after[piece->after[1] != 0];
      running += ts_range_length (piece->range);
      times[piece->thread] += piece->range.end - piece_at (self, number)->range.end;
    }
  for (guint i = 0; i < path->threads->len; i++)
    {
      const TsPathThread *thread = &g_array_index (path->threads, TsPathThread, i);

      g_assert_cmpint (thread->time, ==, times[thread->id]);
      total += thread->time;
    }
  g_assert_cmpint (total, ==, self->now);
  g_assert_cmpint (path->spent[TS_SPENT_RUNNING], ==, running);
  g_assert_cmpint (path->spent[TS_SPENT_RUNNABLE], ==, total - running);
}

/* These programs never wait for the world, so all that they do not use is lost. */
static void
assert_losses (const Runtime *self, const TsScope *scope, TsTime work)
{
  g_autoptr (TsFindings) findings = ts_diagnose (scope, NULL);
  const TsLosses *losses = &g_array_index (findings->losses, TsLosses, 0);
  TsTime costs = 0;

  for (guint cause = 0; cause < TS_N_CAUSES; cause++)
    costs += losses->costs[cause];
  g_assert_cmpint (costs, ==, (TsTime) self->now - work / self->n_caps);
  g_assert_cmpint (losses->costs[TS_CAUSE_UNEXPLAINED], <=, TS_N_CAUSES);
}

static void
test_random_programs (void)
{
  for (int i = 0; i < 200; i++)
    {
      g_autoptr (TsTestLog) log = ts_test_log_new ();
      g_autoptr (GArray) pieces = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (Piece)), 1);
      Runtime runtime = { log, pieces, .n_caps = 1 + ts_test_random_below (MAX_CAPS) };
      g_autoptr (TsSnapshot) snapshot = NULL;
      g_autoptr (TsPath) path = NULL;

      simulate (&runtime, ts_test_random_below (600));
      snapshot = ts_test_log_load (log);
      path = ts_path_new (&(TsScope){ snapshot, TS_RANGE_ALL }, 0, NULL);
      assert_work_and_chain (&runtime, path);
      assert_path (&runtime, path);
      assert_losses (&runtime, &(TsScope){ snapshot, TS_RANGE_ALL }, path->dependencies.work);
    }
}

static void
test_parts_add_up (gconstpointer file)
{
  g_autoptr (GBytes) bytes = ts_test_read_bytes (file);
  g_autoptr (TsSnapshot) snapshot =
      ts_test_load_bytes (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
  TsTime middle =
      snapshot->span.start + (TsTime) ts_test_random_below (ts_range_length (snapshot->span) + 1);
  const TsRange ranges[] = { TS_RANGE_ALL, { 0, middle }, { middle, TS_TIME_MAX } };

  for (gsize i = 0; i < G_N_ELEMENTS (ranges); i++)
    {
      g_autoptr (TsPath) path = ts_path_new (&(TsScope){ snapshot, ranges[i] }, 0, NULL);
      TsTime drawn[TS_N_SPENT] = { 0 };
      TsThreadTimes column;
      TsTime total = 0;

      ts_path_columns (path, (TsTime[]){ 0, TS_TIME_MAX }, 1, &column);
      for (guint part = 0; part < TS_N_THREAD_PARTS; part++)
        drawn[ts_spent_of_part (part)] += (TsTime) column.ns[part];
      for (TsSpent spent = 0; spent < TS_N_SPENT; spent++)
        {
          g_assert_cmpint (drawn[spent], ==, path->spent[spent]);
          total += path->spent[spent];
        }
      g_assert_cmpint (total, ==, ts_range_length (path->range));
      g_assert_cmpint (path->dependencies.chain, <=, path->dependencies.active);
    }
}

/* The figures are those of the workloads' README. */
static void
test_command (void)
{
  g_autofree char *thunk = ts_test_corpus_path ("ghc-9.0/blackhole.eventlog");
  g_autofree char *calls = ts_test_corpus_path ("ghc-9.0/ffi-calls.eventlog");
  g_autofree char *spans = ts_test_corpus_path ("ghc-9.0/spans.eventlog");
  g_autofree char *plot = ts_test_scratch_path ("plot.svg");
  g_autoptr (TsTestJson) owner = ts_test_cli_json ("critical-path", thunk);
  g_autoptr (TsTestJson) caller = ts_test_cli_json ("critical-path", calls);
  g_autoptr (TsTestJson) asleep = ts_test_cli_json ("critical-path", spans, "--span", "sleep");
  g_autoptr (TsTestRun) absent = ts_test_cli ("critical-path", spans, "--span", "nap");
  g_autofree char *nothing = ts_test_cli_output ("critical-path", thunk, "-o", plot);
  g_autofree char *picture = ts_test_read_text (plot);

  g_assert_cmpstr (ts_test_json_string (owner, "threads.0.label"), ==, "owner");
  g_assert_cmpint (ts_test_json_int (owner, "threads.0.running_ns") / (10 * TS_MS), ==, 81);
  g_assert_cmpfloat (ts_test_json_double (owner, "parallelism"), <, 1.1);
  g_assert_cmpint (ts_test_json_int (owner, "prediction.6.capabilities"), ==, 64);
  g_assert_cmpstr (ts_test_json_string (caller, "threads.0.label"), ==, "caller-3");
  g_assert_cmpstr (ts_test_json_string (caller, "parts.3.id"), ==, "foreign");
  g_assert_cmpint (ts_test_json_int (caller, "parts.3.time_ns") / (10 * TS_MS), ==, 60);
  g_assert_cmpint (ts_test_json_int (asleep, "elapsed_ns") / TS_MS, ==, 100);
  g_assert_cmpstr (ts_test_json_string (asleep, "parts.2.id"), ==, "sleep");
  g_assert_cmpint (absent->status, !=, 0);
  ts_assert_contains (absent->err, "No span called “nap”");
  g_assert_cmpstr (nothing, ==, "");
  ts_assert_contains (picture, "<svg");
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/path/random-programs", test_random_programs);
  ts_test_add_for_corpus ("/path/adds-up", ".eventlog", test_parts_add_up);
  g_test_add_func ("/path/command", test_command);
  return g_test_run ();
}
