#include "index/threads.h"

#include <glib/gi18n-lib.h>

#include "base/hot.h"
#include "index/sweep.h"

#define MAX_NAME 80
#define EVENTS_PER_CHECKPOINT 16384
#define EVENTS_PER_MARK 32
#define N_SEATS 1024
#define CROWD 32768 /* live threads: more do not fit in the cache */

/* What only the building needs of each thread. */
typedef struct
{
  guint16 cap;
  guint8 is_listed;
  guint8 is_manager;
} Note;

/* A thread's events come in bursts. Meanwhile it has a seat, chosen by its id, and what the table
 * and the notes say of it is out of date. */
typedef struct
{
  TsTime last_time;
  guint32 id; /* of an empty seat, one that does not belong there */
  guint16 cap;
  guint8 state;
  guint8 is_manager;
} Seat;

typedef struct
{
  TsThreads *threads;
  GArray *notes;  /* Note, by position */
  GArray *listed; /* guint32: the positions of all that have not finished, and of some that have */
  gsize n_events; /* since the last checkpoint */
  gsize spacing;
  TsTime latest;
  Seat seats[N_SEATS];
  guint32 seated[N_SEATS]; /* one more than the position, or 0 */
} Builder;

static inline TsThread *
thread_in_seat (const Builder *builder, gsize seat)
{
  return ts_array_at (&builder->threads->table, builder->seated[seat] - 1);
}

static inline void
empty_seat (Builder *builder, gsize seat)
{
  builder->seated[seat] = 0;
  builder->seats[seat].id = seat + 1;
}

static inline void
vacate (Builder *builder, gsize seat)
{
  if (builder->seated[seat] > 0)
    {
      TsThread *thread = thread_in_seat (builder, seat);

      thread->last_time = builder->seats[seat].last_time;
      thread->state = builder->seats[seat].state;
      g_array_index (builder->notes, Note, builder->seated[seat] - 1).cap =
          builder->seats[seat].cap;
    }
  empty_seat (builder, seat);
}

static void
vacate_all (Builder *builder)
{
  for (gsize seat = 0; seat < N_SEATS; seat++)
    vacate (builder, seat);
}

G_GNUC_NO_INLINE static void
seat_thread (Builder *builder, gsize seat, const TsEvent *event)
{
  TsThreads *threads = builder->threads;
  guint32 *number = ts_id_map_slot (threads->positions, event->thread);
  Note *note;

  vacate (builder, seat);
  if (*number == 0)
    {
      *(TsThread *) ts_array_append (&threads->table, threads->arena) =
          (TsThread){ .first_time = event->time, .id = event->thread, .state = TS_THREAD_UNSEEN };
      *number = threads->table.length;
      if (*number > builder->notes->len)
        g_array_set_size (builder->notes, *number + N_SEATS);
    }
  note = &g_array_index (builder->notes, Note, *number - 1);
  if (!note->is_listed)
    g_array_append_vals (builder->listed, &(guint32){ *number - 1 }, 1);
  note->is_listed = TRUE;
  builder->seated[seat] = *number;
  builder->seats[seat] = (Seat){ 0, event->thread, note->cap, thread_in_seat (builder, seat)->state,
                                 note->is_manager };
}

static void
add_checkpoint (Builder *builder, TsTime time)
{
  TsThreads *threads = builder->threads;
  g_autofree TsThreadMark *marks = g_new (TsThreadMark, builder->listed->len + 1);
  guint n_marks = 0;
  gsize size;

  vacate_all (builder);
  for (guint i = 0; i < builder->listed->len; i++)
    {
      guint32 position = g_array_index (builder->listed, guint32, i);
      const TsThread *thread = ts_array_at (&threads->table, position);
      Note *note = &g_array_index (builder->notes, Note, position);

      note->is_listed = thread->state != TS_THREAD_FINISHED;
      marks[n_marks] = (TsThreadMark){ position, note->cap, thread->state };
      g_array_index (builder->listed, guint32, n_marks) = position;
      n_marks += note->is_listed;
    }
  g_array_set_size (builder->listed, n_marks);
  builder->spacing = MAX (EVENTS_PER_CHECKPOINT, (gsize) n_marks * EVENTS_PER_MARK);
  builder->n_events = 0;
  size = n_marks * sizeof *marks;
  *(TsThreadCheckpoint *) ts_array_append (&threads->checkpoints, threads->arena) =
      (TsThreadCheckpoint){ time, threads->table.length, n_marks,
                            memcpy (ts_arena_alloc (threads->arena, MAX (size, 1)), marks, size) };
}

/* Asks for the whole batch's threads at once, or each would be a wait for memory of its own. */
static void
prefetch (const Builder *builder, const TsEvent *events, guint n_events)
{
  guint32 numbers[TS_CURSOR_BATCH];

  for (guint i = 0; i < n_events; i++)
    numbers[i] = *ts_id_map_slot (builder->threads->positions, events[i].thread);
  for (guint i = 0; i < n_events; i++)
    if (numbers[i] > 0)
      {
        const TsThread *thread = ts_array_at (&builder->threads->table, numbers[i] - 1);

        ts_prefetch (&thread->state);
        ts_prefetch (&g_array_index (builder->notes, Note, numbers[i] - 1));
      }
}

gboolean
ts_label_names_manager (TsText label)
{
  return ts_text_has_prefix (label, ts_text ("IOManager on cap"))
         || ts_text_has_prefix (label, ts_text ("TimerManager"));
}

gboolean
ts_event_marks_spark_thread (const TsEvent *event)
{
  return event->kind == TS_EVENT_CREATE_SPARK_THREAD
         || (event->kind == TS_EVENT_THREAD_LABEL
             && ts_text_equal (ts_event_payload_text (event), ts_text ("spark evaluator")));
}

/* For each label, and each event of a manager. The thread was in state @from before. */
G_GNUC_NO_INLINE static void
follow_role (Builder *builder, gsize place, const TsEvent *event, guint from)
{
  TsThreads *threads = builder->threads;
  Seat *seat = &builder->seats[place];
  TsThreadChange change = { event->time, TS_THREAD_FINISHED, TS_THREAD_FINISHED };

  if (seat->is_manager && from == TS_THREAD_FOREIGN)
    change.from = TS_THREAD_FOREIGN;
  if (event->kind == TS_EVENT_THREAD_LABEL)
    {
      TsThread *thread = thread_in_seat (builder, place);

      thread->label = (const char *) event->payload;
      thread->label_length = event->size;
      thread->is_spark_thread |= ts_event_marks_spark_thread (event);
      seat->is_manager = ts_label_names_manager (ts_thread_label (thread));
      g_array_index (builder->notes, Note, builder->seated[place] - 1).is_manager =
          seat->is_manager;
    }
  if (seat->is_manager && seat->state == TS_THREAD_FOREIGN)
    change.to = TS_THREAD_FOREIGN;
  if (threads->counts != NULL && change.from != change.to)
    ts_count_series_append (&threads->idle_managers, threads->arena, &change, 1);
}

TS_HOT static void
replay (Builder *builder, const TsEvent *events, guint n_events)
{
  const TsThreadRules *rules = ts_thread_rules ();
  TsThreads *threads = builder->threads;
  TsThreadChange changes[TS_CURSOR_BATCH];
  gsize n_changes = 0;

  if (builder->n_events >= builder->spacing && events[0].time > builder->latest)
    add_checkpoint (builder, events[0].time);
  if (builder->listed->len > CROWD)
    prefetch (builder, events, n_events);
  builder->n_events += n_events;
  builder->latest = events[n_events - 1].time;
  for (const TsEvent *event = events; event < events + n_events; event++)
    {
      gsize place = event->thread % N_SEATS;
      Seat *seat = &builder->seats[place];
      guint from;
      guint to;

      if (G_UNLIKELY (seat->id != event->thread))
        seat_thread (builder, place, event);
      from = seat->state;
      to = ts_thread_state_after (rules, from, event);
      seat->cap = ts_thread_cap_after (from, seat->cap, event);
      seat->last_time = event->time;
      seat->state = to;
      from -= from > TS_THREAD_FINISHED;
      to -= to > TS_THREAD_FINISHED;
      changes[n_changes] = (TsThreadChange){ event->time, from, to };
      n_changes += from != to;

      if (G_UNLIKELY (event->kind == TS_EVENT_THREAD_LABEL || seat->is_manager))
        follow_role (builder, place, event, from);
      if (G_UNLIKELY (event->kind == TS_EVENT_CREATE_SPARK_THREAD))
        thread_in_seat (builder, place)->is_spark_thread = TRUE;
    }
  if (threads->counts != NULL)
    ts_count_series_append (threads->counts, threads->arena, changes, n_changes);
}

static gboolean
replay_stretch (const TsEventBatch *stretch, gpointer builder)
{
  for (guint i = 0; i < stretch->n_events; i += TS_CURSOR_BATCH)
    replay (builder, stretch->events + i, MIN (TS_CURSOR_BATCH, stretch->n_events - i));
  return TRUE;
}

static TsThreads *
build (const TsSnapshot *snapshot, gboolean keeps_counts, GCancellable *cancellable)
{
  g_autoptr (TsThreads) threads = g_atomic_rc_box_new0 (TsThreads);
  g_autoptr (GArray) notes = g_array_new (FALSE, TRUE, sizeof (Note));
  g_autoptr (GArray) listed = g_array_new (FALSE, FALSE, sizeof (guint32));
  Builder builder = { threads, notes, listed, .spacing = EVENTS_PER_CHECKPOINT };

  threads->checkpoints = TS_ARRAY_OF (TsThreadCheckpoint);
  threads->snapshot = ts_snapshot_ref (snapshot);
  threads->arena = ts_arena_new ();
  threads->table = TS_ARRAY_OF (TsThread);
  threads->positions = ts_id_map_new ();
  if (keeps_counts)
    {
      threads->counts = ts_arena_alloc (threads->arena, sizeof *threads->counts);
      *threads->counts = threads->idle_managers = ts_count_series_empty ();
    }
  for (gsize seat = 0; seat < N_SEATS; seat++)
    empty_seat (&builder, seat);
  if (!ts_sweep (&(TsSweep){ snapshot, TS_RANGE_ALL, TS_THREAD_KINDS, TS_TIES_RUN_LAST,
                             replay_stretch, &builder, cancellable }))
    return NULL;
  vacate_all (&builder);
  return g_steal_pointer (&threads);
}

TsThreads *
ts_threads_new (const TsSnapshot *snapshot, GCancellable *cancellable)
{
  return build (snapshot, TRUE, cancellable);
}

TsThreads *
ts_threads_new_without_counts (const TsSnapshot *snapshot, GCancellable *cancellable)
{
  return build (snapshot, FALSE, cancellable);
}

TsThreads *
ts_threads_ref (const TsThreads *threads)
{
  return g_atomic_rc_box_acquire ((TsThreads *) threads);
}

static void
threads_clear (gpointer data)
{
  TsThreads *threads = data;

  ts_id_map_free (threads->positions);
  ts_arena_unref (threads->arena);
  ts_snapshot_unref (threads->snapshot);
}

void
ts_threads_unref (TsThreads *threads)
{
  g_atomic_rc_box_release_full (threads, threads_clear);
}

const TsThread *
ts_threads_find (const TsThreads *threads, guint32 id)
{
  guint32 position = threads != NULL ? ts_id_map_lookup (threads->positions, id) : 0;

  return position > 0 ? ts_array_at (&threads->table, position - 1) : NULL;
}

TsThreadCheckpoint
ts_threads_checkpoint (const TsThreads *threads, TsTime time)
{
  gsize passed = ts_array_count_before (&threads->checkpoints, time + 1, 0);

  return passed > 0 ? *(TsThreadCheckpoint *) ts_array_at (&threads->checkpoints, passed - 1)
                    : (TsThreadCheckpoint){ 0 };
}

static TsText
label_of (const TsThreads *threads, guint32 id)
{
  const TsThread *thread = ts_threads_find (threads, id);

  return thread != NULL ? ts_thread_label (thread) : (TsText){ NULL, 0 };
}

char *
ts_threads_short_name (const TsThreads *threads, guint32 id)
{
  TsText label = label_of (threads, id);

  return label.length > 0 ? ts_text_to_line (label, MAX_NAME) : g_strdup_printf ("%u", id);
}

char *
ts_thread_full_name (guint32 id, TsText label)
{
  g_autofree char *line = label.length > 0 ? ts_text_to_line (label, MAX_NAME) : NULL;

  return line != NULL ? g_strdup_printf (_ ("%s (thread %u)"), line, id)
                      : g_strdup_printf (_ ("thread %u"), id);
}

char *
ts_threads_full_name (const TsThreads *threads, guint32 id)
{
  return ts_thread_full_name (id, label_of (threads, id));
}
