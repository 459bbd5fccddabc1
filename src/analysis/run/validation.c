#include "analysis/run/validation.h"

#include <glib/gi18n-lib.h>
#include <inttypes.h>

#include "analysis/table/spec.h"
#include "base/bytes.h"
#include "base/hash.h"
#include "index/replay.h"

typedef struct
{
  TsTime since; /* its last run or stop */
  const guint8 *spark_counters;
  guint32 thread;
  gboolean is_running;
  gboolean runs_sparks;
} Cap;

typedef struct
{
  const TsScope *scope;
  TsTable *table;
  guint n_breaches;
  /* With events lost, only what one capability contradicts by itself is a breach. */
  gboolean is_whole;
  gboolean has_beginning; /* a restarted or forked log has threads and tasks from before it */
  GHashTable *tasks;
  Cap caps[TS_MAX_CAPS + 1];
} Check;

G_GNUC_PRINTF (4, 5)
static void
report (Check *check, const char *kind, const TsEvent *event, const char *format, ...)
{
  g_autofree char *message = NULL;
  va_list arguments;

  if (!ts_range_contains (check->scope->range, event->time) || check->n_breaches > TS_MAX_PROBLEMS)
    return;
  va_start (arguments, format);
  message = check->n_breaches++ < TS_MAX_PROBLEMS
                ? g_strdup_vprintf (format, arguments)
                : g_strdup (_ ("There are more breaches, which are not listed"));
  va_end (arguments);
  ts_table_add_row (check->table, (TsCell[]){ ts_cell_text (ts_text (kind)),
                                              { TS_NULL },
                                              { event->time },
                                              { event->cap != TS_NO_CAP ? event->cap : TS_NULL },
                                              ts_cell_text (ts_text (message)) });
}

static Cap *
cap_of (Check *check, const TsEvent *event)
{
  return &check->caps[MIN (event->cap, TS_MAX_CAPS)];
}

static gboolean
has_lost_events (Check *check, const TsEvent *event)
{
  const TsLane *lane = ts_snapshot_find_lane (check->scope->snapshot, event->cap);
  TsRange range = { MAX (cap_of (check, event)->since, 0), event->time };

  return !check->is_whole && ts_state_series_sum (&lane->states, range).ns[TS_CAP_UNKNOWN] > 0;
}

static void
check_run (Check *check, const TsEvent *event, const TsTransition *transition)
{
  TsThreadState state = transition->from;
  Cap *cap = cap_of (check, event);

  if (cap->is_running && !has_lost_events (check, event))
    report (check, "thread", event,
            _ ("Thread %u runs on a capability where thread %u has not stopped"), event->thread,
            cap->thread);
  else if (check->is_whole && state == TS_THREAD_RUNNING)
    report (check, "thread", event, _ ("Thread %u runs while it is running elsewhere"),
            event->thread);
  else if (check->is_whole && state == TS_THREAD_FINISHED)
    report (check, "thread", event, _ ("Thread %u runs after it has finished"), event->thread);
  else if (check->has_beginning && state == TS_THREAD_UNSEEN)
    report (check, "thread", event, _ ("Thread %u runs, but was never created"), event->thread);
  *cap = (Cap){ event->time, cap->spark_counters, event->thread, TRUE,
                transition->role == TS_THREAD_ROLE_SPARKS };
}

static void
check_stop (Check *check, const TsEvent *event)
{
  Cap *cap = cap_of (check, event);
  gboolean is_known = cap->since != TS_TIME_NONE || check->has_beginning;

  if (is_known && !(cap->is_running && cap->thread == event->thread)
      && !has_lost_events (check, event))
    report (check, "thread", event, _ ("Thread %u stops on a capability where it is not running"),
            event->thread);
  cap->is_running = FALSE;
  cap->since = event->time;
}

static void
check_thread (Check *check, const TsEvent *event, const TsTransition *transition)
{
  TsThreadState state = transition->from;

  if (event->kind == TS_EVENT_RUN_THREAD)
    check_run (check, event, transition);
  else if (event->kind == TS_EVENT_STOP_THREAD)
    check_stop (check, event);
  else if (event->kind == TS_EVENT_CREATE_THREAD && check->is_whole
           && ts_thread_state_is_alive (state))
    report (check, "thread", event, _ ("Thread %u is created while it is alive"), event->thread);
  else if (event->kind == TS_EVENT_MIGRATE_THREAD && check->is_whole && state == TS_THREAD_RUNNING)
    report (check, "thread", event, _ ("Thread %u migrates while it is running"), event->thread);
  else if (event->kind == TS_EVENT_WAKE_THREAD && check->has_beginning && state == TS_THREAD_UNSEEN)
    report (check, "thread", event, _ ("Thread %u is woken, but was never created"), event->thread);
  if (state == TS_THREAD_RUNNING && transition->role == TS_THREAD_ROLE_SPARKS)
    check->caps[MIN (transition->cap, TS_MAX_CAPS)].runs_sparks = TRUE;
}

static void
check_task (Check *check, const TsEvent *event)
{
  guint64 task = ts_load_be64 (event->payload);
  gboolean exists = g_hash_table_contains (check->tasks, &task);

  if (event->kind == TS_EVENT_TASK_CREATE)
    {
      if (exists && check->is_whole)
        report (check, "task", event, _ ("Task 0x%" PRIx64 " is created while it exists"), task);
      g_hash_table_add (check->tasks, g_memdup2 (&task, sizeof task));
    }
  else if (!exists && check->has_beginning)
    report (check, "task", event,
            event->kind == TS_EVENT_TASK_DELETE
                ? _ ("Task 0x%" PRIx64 " is deleted, but does not exist")
                : _ ("Task 0x%" PRIx64 " migrates, but does not exist"),
            task);
  else if (event->kind == TS_EVENT_TASK_DELETE)
    g_hash_table_remove (check->tasks, &task);
}

static void
check_spark_counters (Check *check, const TsEvent *event)
{
  Cap *cap = cap_of (check, event);

  for (gsize i = 0; cap->spark_counters != NULL && i < TS_SPARKS_POOL; i++)
    if (ts_load_be64 (event->payload + 8 * i) < ts_load_be64 (cap->spark_counters + 8 * i))
      {
        report (check, "spark", event, "%s", _ ("A running total of sparks goes down"));
        break;
      }
  cap->spark_counters = event->payload;
}

/* Without the scheduler's events, nothing says who took the spark. */
static void
check_spark_taken (Check *check, const TsEvent *event)
{
  const Cap *cap = cap_of (check, event);

  if (!check->has_beginning || cap->since == TS_TIME_NONE)
    return;
  if (!cap->is_running)
    report (check, "spark", event, "%s", _ ("A spark is taken while no thread is running"));
  else if (!cap->runs_sparks)
    report (check, "spark", event, _ ("A spark is taken by thread %u, which is no spark thread"),
            cap->thread);
}

static gboolean
check_batch (const TsTransitions *batch, gpointer data)
{
  Check *check = data;

  for (guint i = 0; batch->type == TS_BATCH_EVENTS && i < batch->length; i++)
    {
      const TsEvent *event = &batch->events[i];

      if (batch->transitions[i].number != 0)
        check_thread (check, event, &batch->transitions[i]);
      else if (event->kind == TS_EVENT_SPARK_COUNTERS)
        check_spark_counters (check, event);
      else if (event->kind >= TS_EVENT_TASK_CREATE && event->kind <= TS_EVENT_TASK_DELETE)
        check_task (check, event);
      else if (event->kind == TS_EVENT_SPARK_RUN || event->kind == TS_EVENT_SPARK_STEAL)
        check_spark_taken (check, event);
    }
  return check->n_breaches <= TS_MAX_PROBLEMS;
}

static void
check_events (Check *check)
{
  TsKindSet kinds = TS_KINDS (TS_EVENT_TASK_CREATE, TS_EVENT_TASK_MIGRATE, TS_EVENT_TASK_DELETE,
                              TS_EVENT_SPARK_COUNTERS, TS_EVENT_SPARK_RUN, TS_EVENT_SPARK_STEAL);

  ts_replay (check->scope->snapshot, (TsRange){ 0, check->scope->range.end },
             &(TsConsumer){ check_batch, check, kinds }, 1, NULL);
}

static const TsColumnSpec columns[] = {
  { "kind", N_ ("Kind"), TS_UNIT_TEXT, N_ ("damage, runs, thread, task or spark") },
  { "offset", N_ ("Byte"), TS_UNIT_ID, N_ ("Where the damage is") },
  { "time_ns", N_ ("Time (ns)"), TS_UNIT_ID, N_ ("When the rule was broken") },
  { "cap", N_ ("HEC"), TS_UNIT_ID, N_ ("On which capability") },
  { "message", N_ ("Problem"), TS_UNIT_TEXT, N_ ("What is wrong") },
};

TsTable *
ts_validate (const TsScope *scope)
{
  const TsSnapshot *snapshot = scope->snapshot;
  g_autoptr (GHashTable) tasks = g_hash_table_new_full (ts_id_hash, g_int64_equal, g_free, NULL);
  g_autofree Check *check = g_new0 (Check, 1);

  check->scope = scope;
  check->table = ts_table_new (columns, G_N_ELEMENTS (columns));
  check->tasks = tasks;
  check->is_whole = snapshot->problems.length == 0;
  check->has_beginning =
      check->is_whole
      && ts_kind_set_meets (snapshot->kinds, TS_KINDS (TS_EVENT_STARTUP, TS_EVENT_CAP_CREATE));
  for (gsize i = 0; i < G_N_ELEMENTS (check->caps); i++)
    check->caps[i].since = TS_TIME_NONE;

  for (gsize i = 0; i < snapshot->problems.length; i++)
    {
      const TsProblem *problem = ts_array_at (&snapshot->problems, i);

      ts_table_add_row (check->table, (TsCell[]){ ts_cell_text (ts_text ("damage")),
                                                  { (gint64) problem->offset },
                                                  { TS_NULL },
                                                  { TS_NULL },
                                                  ts_cell_text (ts_text (problem->message)) });
    }
  if (snapshot->other_runs != NULL)
    ts_table_add_row (check->table, (TsCell[]){ ts_cell_text (ts_text ("runs")),
                                                { TS_NULL },
                                                { TS_NULL },
                                                { TS_NULL },
                                                ts_cell_text (ts_text (snapshot->other_runs)) });
  check_events (check);
  return check->table;
}

TS_TABLE_BUILDER (build_problems) { return ts_validate (scope); }

const TsTableSpec ts_validate_table = {
  .name = "validate",
  .summary = N_ ("Damage, and breaches of the thread, task and spark state machines"),
  TS_COLUMNS (columns),
  .ignores_filter = TRUE,
  .command = "validate",
  .build = build_problems,
};
