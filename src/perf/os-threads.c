/* Follows the OS threads of a recording, and the CPUs they run on, as its records go by. A state is
 * never guessed: what the records leave open is absent. */
#include "perf/builder.h"

#include "format/event-table.h"
#include "index/cursor.h"

#define IDLE_TID 0

typedef struct
{
  TsOsThread public;
  guint32 place;
  TsOsState state;
  guint16 cpu;
  TsTime end;       /* or TS_TIME_NONE */
  guint64 n_losses; /* until its last change */
} Thread;

static TsIdMap *
find_tasks (const TsSnapshot *log)
{
  g_autoptr (TsCursor) cursor =
      ts_cursor_new (log, TS_RANGE_ALL, TS_KINDS (TS_EVENT_TASK_CREATE), TS_TIES_IN_FILE_ORDER);
  TsIdMap *tasks = ts_id_map_new ();

  for (const TsEvent *event; (event = ts_cursor_next (cursor)) != NULL;)
    *ts_id_map_slot (tasks, ts_event_get (event, "tid").number) = TRUE;
  return tasks;
}

void
ts_os_threads_begin (TsPerfBuilder *self)
{
  const TsSnapshot *log = self->log;

  self->threads = TS_ARRAY_OF (Thread);
  self->cpus = TS_ARRAY_OF (TsPerfCpu);
  if (log != NULL)
    self->pid = ts_snapshot_find_metadata (log, TS_EVENT_PID);
  if (log != NULL && self->pid == NULL && ts_snapshot_has (log, TS_EVENT_TASK_CREATE))
    self->tasks = find_tasks (log);
}

static gboolean
is_program (const TsPerfBuilder *self, guint32 pid, guint32 tid)
{
  if (self->pid != NULL)
    return pid == ts_event_get (self->pid, "pid").number;
  return self->tasks == NULL || ts_id_map_lookup (self->tasks, tid) != 0;
}

static Thread *
add_thread (TsPerfBuilder *self, guint32 pid, guint32 tid)
{
  Thread *thread = ts_array_append (&self->threads, self->perf->arena);

  thread->public = (TsOsThread){ pid, tid, tid == IDLE_TID ? "swapper" : "",
                                 is_program (self, pid, tid), TS_ARRAY_OF (TsOsChange) };
  thread->place = self->threads.length - 1;
  thread->end = TS_TIME_NONE;
  *ts_id_map_slot (self->thread_places, tid) = self->threads.length;
  return thread;
}

static Thread *
find_thread (const TsPerfBuilder *self, guint32 tid)
{
  guint32 place = ts_id_map_lookup (self->thread_places, tid);

  return place != 0 ? ts_array_at (&self->threads, place - 1) : NULL;
}

static Thread *
get_thread (TsPerfBuilder *self, guint32 pid, guint32 tid)
{
  guint32 place = *ts_id_map_slot (self->thread_places, tid);

  return place != 0 ? ts_array_at (&self->threads, place - 1) : add_thread (self, pid, tid);
}

static TsPerfCpu *
get_cpu (TsPerfBuilder *self, guint16 id)
{
  guint32 *place;

  if (id == TS_PERF_UNKNOWN_CPU || self->is_for_samples)
    return NULL;
  place = ts_id_map_slot (self->cpu_places, id);
  if (*place == 0)
    {
      *(TsPerfCpu *) ts_array_append (&self->cpus, self->perf->arena) =
          (TsPerfCpu){ id, TS_ARRAY_OF (TsOsChange) };
      *place = self->cpus.length;
    }
  return ts_array_at (&self->cpus, *place - 1);
}

static void
append_change (TsPerfBuilder *self, TsArray *changes, const Thread *thread, TsOsState state)
{
  TsOsChange change = {
    .time = self->perf->span.end, .thread = thread->place, .cpu = thread->cpu, .state = state
  };
  gsize known = changes->length;

  ts_os_times_before (changes, change.time, &known, change.before);
  *(TsOsChange *) ts_array_append (changes, self->perf->arena) = change;
}

static void
change_load (TsPerfBuilder *self, TsOsState from, TsOsState to)
{
  TsArray *loads = &self->perf->on_cpu;
  gsize known = loads->length;
  TsOsLoad *last = known > 0 ? ts_array_at (loads, known - 1) : NULL;

  if (last == NULL || last->time < self->perf->span.end)
    {
      TsOsLoad load = last != NULL ? *last : (TsOsLoad){ 0 };

      load.time = self->perf->span.end;
      ts_os_load_before (self->perf, load.time, &known, load.before);
      last = ts_array_append (loads, self->perf->arena);
      *last = load;
    }
  last->n_threads[from] -= from != TS_OS_ABSENT;
  last->n_threads[to] += to != TS_OS_ABSENT;
}

static void
set_state (TsPerfBuilder *self, Thread *thread, TsOsState state, guint16 cpu_id)
{
  TsPerfCpu *left = thread->state == TS_OS_ON_CPU ? get_cpu (self, thread->cpu) : NULL;

  thread->n_losses = self->n_losses;
  if (state == thread->state && (state != TS_OS_ON_CPU || cpu_id == thread->cpu))
    return;
  if (left != NULL)
    {
      append_change (self, &left->changes, thread, TS_OS_ABSENT);
      left->holder = 0;
    }
  if (thread->public.is_program && !self->is_for_samples)
    change_load (self, thread->state, state);
  thread->state = state;
  thread->cpu = cpu_id;
  append_change (self, &thread->public.changes, thread, state);
}

static gboolean
has_states (const TsPerfBuilder *self, const Thread *thread)
{
  return (!self->is_for_samples || self->log != NULL) && self->perf->has_switches
         && thread->end == TS_TIME_NONE && thread->public.tid != IDLE_TID
         && thread->public.tid != TS_PERF_NO_ID;
}

static void
put_on_cpu (TsPerfBuilder *self, Thread *thread, guint16 cpu_id)
{
  TsPerfCpu *cpu = get_cpu (self, cpu_id);

  /* Another thread still holds this CPU, so the record of its switch out was lost. */
  if (cpu != NULL && cpu->holder != 0 && cpu->holder != thread->place + 1)
    set_state (self, ts_array_at (&self->threads, cpu->holder - 1), TS_OS_ABSENT, cpu_id);
  set_state (self, thread, TS_OS_ON_CPU, cpu_id);
  if (cpu != NULL && cpu->holder == 0)
    {
      append_change (self, &cpu->changes, thread, TS_OS_ON_CPU);
      cpu->holder = thread->place + 1;
    }
}

/* A sample can slip in just after its thread's switch out, so switches are believed first. */
static void
see_running (TsPerfBuilder *self, Thread *thread, const TsPerfRecord *record)
{
  if (record->time != 0 && has_states (self, thread)
      && (thread->state == TS_OS_ABSENT || thread->n_losses < self->n_losses))
    put_on_cpu (self, thread, ts_perf_record_cpu (record));
}

guint32
ts_os_threads_see_sample (TsPerfBuilder *self, const TsPerfRecord *record)
{
  Thread *thread = get_thread (self, record->pid, record->tid);

  get_cpu (self, ts_perf_record_cpu (record));
  see_running (self, thread, record);
  return thread->place;
}

static void
follow_switch (TsPerfBuilder *self, const TsPerfRecord *record)
{
  Thread *thread = get_thread (self, record->pid, record->tid);

  self->perf->has_switches = TRUE;
  if (!has_states (self, thread))
    return;
  if (record->context_switch.is_out)
    set_state (self, thread, record->context_switch.is_preempted ? TS_OS_PREEMPTED : TS_OS_SLEEPING,
               ts_perf_record_cpu (record));
  else
    put_on_cpu (self, thread, ts_perf_record_cpu (record));
}

static void
follow_comm (TsPerfBuilder *self, const TsPerfRecord *record)
{
  Thread *thread = get_thread (self, record->comm.pid, record->comm.tid);
  g_autofree char *name = g_utf8_make_valid (record->comm.name, -1);

  thread->public.name = ts_arena_strdup (self->perf->arena, name);
  if (record->comm.is_exec)
    {
      /* Whichever thread calls exec takes over the id of the first, which has just ended. */
      thread->end = TS_TIME_NONE;
      see_running (self, thread, record);
    }
}

static void
end_thread (TsPerfBuilder *self, Thread *thread)
{
  set_state (self, thread, TS_OS_ABSENT, TS_PERF_UNKNOWN_CPU);
  if (thread->end == TS_TIME_NONE)
    thread->end = self->perf->span.end;
}

/* A new thread waits for a CPU. One with no time was there before perf, in an unknown state. */
static void
follow_fork (TsPerfBuilder *self, const TsPerfRecord *record)
{
  const Thread *parent = find_thread (self, record->task.ptid);
  Thread *thread = get_thread (self, record->task.pid, record->task.tid);

  if (thread->end != TS_TIME_NONE || thread->public.pid != record->task.pid)
    {
      end_thread (self, thread);
      thread = add_thread (self, record->task.pid, record->task.tid);
    }
  if (parent != NULL && *thread->public.name == '\0')
    thread->public.name = parent->public.name;
  if (record->time != 0 && has_states (self, thread) && thread->state == TS_OS_ABSENT)
    set_state (self, thread, TS_OS_PREEMPTED, TS_PERF_UNKNOWN_CPU);
}

void
ts_os_threads_follow (TsPerfBuilder *self, const TsPerfRecord *record)
{
  if (record->type == TS_PERF_SWITCH || record->type == TS_PERF_SWITCH_CPU_WIDE)
    follow_switch (self, record);
  else if (record->type == TS_PERF_COMM)
    follow_comm (self, record);
  else if (record->type == TS_PERF_FORK)
    follow_fork (self, record);
  else if (record->type == TS_PERF_EXIT)
    end_thread (self, get_thread (self, record->task.pid, record->task.tid));
  else if (record->type == TS_PERF_LOST)
    self->n_losses++;
}

TsTime
ts_os_threads_get_end (const TsPerfBuilder *self, guint32 tid)
{
  const Thread *thread = find_thread (self, tid);

  return thread != NULL && thread->end != TS_TIME_NONE ? thread->end : self->perf->span.end;
}

static int
compare_cpus (gconstpointer a, gconstpointer b)
{
  return (int) ((const TsPerfCpu *) a)->id - (int) ((const TsPerfCpu *) b)->id;
}

void
ts_os_threads_finish (TsPerfBuilder *self)
{
  TsPerf *perf = self->perf;

  perf->n_threads = self->threads.length;
  perf->threads = ts_arena_alloc (self->perf->arena, perf->n_threads * sizeof (TsOsThread));
  for (guint i = 0; i < perf->n_threads; i++)
    {
      Thread *thread = ts_array_at (&self->threads, i);

      end_thread (self, thread);
      perf->threads[i] = thread->public;
    }
  perf->n_cpus = self->cpus.length;
  perf->cpus = ts_arena_alloc (self->perf->arena, perf->n_cpus * sizeof (TsPerfCpu));
  for (guint i = 0; i < perf->n_cpus; i++)
    perf->cpus[i] = *(const TsPerfCpu *) ts_array_at (&self->cpus, i);
  if (perf->n_cpus > 1)
    qsort (perf->cpus, perf->n_cpus, sizeof (TsPerfCpu), compare_cpus);
}
