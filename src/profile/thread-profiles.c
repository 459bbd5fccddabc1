#include "profile/thread-profiles.h"

#include <glib/gi18n-lib.h>

#include "analysis/threads/thread-groups.h"
#include "analysis/threads/thread-totals.h"
#include "base/hash.h"
#include "index/cursor.h"

typedef struct
{
  const TsScope *scope;
  const TsThreads *threads; /* NULL if cancelled */
  gboolean by_thread;
  TsProfile *profile;
  guint32 parent;    /* of the threads' frames */
  TsIdMap *nodes;    /* by thread */
  GHashTable *named; /* from a frame's name to its node */
} Builder;

static Builder
builder_begin (const TsScope *scope, TsWeightUnit unit, gboolean by_thread,
               GCancellable *cancellable)
{
  g_autoptr (TsStacks) stacks = ts_stacks_new ();

  return (Builder){ scope,
                    ts_threads_get (scope->snapshot, cancellable),
                    by_thread,
                    ts_profile_new (stacks, unit, ts_scope_span (scope)),
                    TS_ROOT_NODE,
                    ts_id_map_new (),
                    g_hash_table_new_full (ts_string_hash, g_str_equal, g_free, NULL) };
}

static TsProfile *
builder_end (Builder *builder, GCancellable *cancellable)
{
  g_autoptr (TsProfile) profile = builder->profile;

  ts_id_map_free (builder->nodes);
  g_hash_table_unref (builder->named);
  ts_profile_sum (profile);
  return g_cancellable_is_cancelled (cancellable) ? NULL : g_steal_pointer (&profile);
}

static guint32
push_heading (const Builder *builder, guint32 parent, const char *name, TsSiteKind kind)
{
  TsStacks *stacks = builder->profile->stacks;

  return ts_stacks_push (stacks, parent,
                         ts_stacks_copy_site (stacks, &(TsSite){ name, "", "", kind }));
}

static char *
name_frame (const Builder *builder, guint32 id)
{
  const TsThread *thread = ts_threads_find (builder->threads, id);
  GString *name;

  if (builder->by_thread)
    return ts_threads_full_name (builder->threads, id);
  if (thread == NULL || thread->label_length == 0)
    return g_strdup (_ ("threads without a label"));
  name = g_string_new (NULL);
  ts_thread_name_group (thread, NULL, name);
  return g_string_free (name, FALSE);
}

static guint32
find_frame (const Builder *builder, guint32 id)
{
  g_autofree char *name = name_frame (builder, id);
  guint32 node = GPOINTER_TO_UINT (g_hash_table_lookup (builder->named, name));

  if (node != TS_ROOT_NODE)
    return node;
  if (g_hash_table_size (builder->named) >= TS_MAX_THREAD_FRAMES)
    return push_heading (builder, builder->parent, _ ("other threads"), TS_SITE_CODE);
  node = push_heading (builder, builder->parent, name, TS_SITE_CODE);
  g_hash_table_insert (builder->named, g_steal_pointer (&name), GUINT_TO_POINTER (node));
  return node;
}

/* Thread 0 stands for the runtime. */
static guint32
frame_of (const Builder *builder, guint32 id)
{
  guint32 *node = ts_id_map_slot (builder->nodes, id);

  if (*node == TS_ROOT_NODE)
    *node = id != 0 ? find_frame (builder, id)
                    : push_heading (builder, builder->parent, _ ("no thread"), TS_SITE_RUNTIME);
  return *node;
}

TsProfile *
ts_thread_time_profile (const TsScope *scope, guint first, guint last, gboolean by_thread,
                        GCancellable *cancellable)
{
  g_autoptr (TsThreadTotals) totals = ts_thread_totals_new (scope, cancellable);
  Builder builder = builder_begin (scope, TS_WEIGHT_NANOSECONDS, by_thread, cancellable);
  TsStacks *stacks = builder.profile->stacks;

  for (guint state = first; totals != NULL && state <= last; state++)
    {
      guint32 site = ts_stacks_add_site (
          stacks, ts_text (ts_thread_part_title (state)), ts_text (""), ts_text (""),
          ts_thread_state_is_blocked (state) ? TS_SITE_IDLE : TS_SITE_CODE);

      for (guint i = 0; i < totals->positions->len; i++)
        {
          guint32 position = g_array_index (totals->positions, guint32, i);
          const TsThread *thread = ts_array_at (&totals->threads->table, position);
          TsTime time = ts_thread_totals_get (totals, position, state, state);

          if (time > 0)
            ts_profile_add (builder.profile,
                            ts_stacks_push (stacks, frame_of (&builder, thread->id), site), time);
        }
    }
  return builder_end (&builder, cancellable);
}

/* An interval for which a thread ran. */
typedef struct
{
  TsRange range;
  guint32 thread;
} Run;

/* Goes through the runs of one capability. */
typedef struct
{
  TsCursor *cursor;
  const TsEvent *next; /* or NULL. It ends the run, and begins another if a stop was lost */
  Run run;             /* after the last, it begins at TS_TIME_MAX */
} Runs;

static void
runs_advance (Runs *runs)
{
  while (runs->next != NULL && runs->next->kind != TS_EVENT_RUN_THREAD)
    runs->next = ts_cursor_next (runs->cursor);
  runs->run = (Run){ { TS_TIME_MAX, TS_TIME_MAX }, 0 };
  if (runs->next == NULL)
    return;
  runs->run = (Run){ { runs->next->time, TS_TIME_MAX }, runs->next->thread };
  runs->next = ts_cursor_next (runs->cursor);
  if (runs->next != NULL)
    runs->run.range.end = runs->next->time;
}

/* Includes the run that is under way as @range begins. */
static Runs
runs_begin (const TsLane *lane, TsRange range)
{
  Runs runs;

  range.start =
      MIN (range.start, ts_state_series_interval_at (&lane->states, range.start).range.start);
  runs.cursor = ts_cursor_new_for_lanes (
      &lane, 1, range, TS_KINDS (TS_EVENT_RUN_THREAD, TS_EVENT_STOP_THREAD), TS_TIES_IN_FILE_ORDER);
  runs.next = ts_cursor_next (runs.cursor);
  runs_advance (&runs);
  return runs;
}

/* Replaces @found (Run) with the runs in @range, cut to it, and returns their length. */
static TsTime
runs_take (Runs *runs, TsRange range, GArray *found)
{
  TsTime total = 0;

  g_array_set_size (found, 0);
  for (; runs->run.range.start < range.end; runs_advance (runs))
    {
      Run run = { ts_range_clamp (runs->run.range, range), runs->run.thread };

      total += ts_range_length (run.range);
      g_array_append_val (found, run);
      if (runs->run.range.end > range.end)
        break;
    }
  return total;
}

static void
give (const Builder *builder, guint32 thread, gint64 bytes)
{
  if (bytes > 0 && ts_filter_has_thread (builder->scope->filter, thread))
    ts_profile_add (builder->profile, frame_of (builder, thread), bytes);
}

static void
share_out (const Builder *builder, const GArray *runs, TsTime time_left, gint64 bytes_left)
{
  for (guint i = 0; i < runs->len && time_left > 0; i++)
    {
      const Run *run = &g_array_index (runs, Run, i);
      TsTime time = ts_range_length (run->range);
      double share = (double) bytes_left * ((double) time / (double) time_left);
      gint64 bytes = share < (double) bytes_left ? (gint64) share : bytes_left;

      give (builder, run->thread, bytes);
      bytes_left -= bytes;
      time_left -= time;
    }
  give (builder, 0, bytes_left);
}

static void
add_allocation (const Builder *builder, const TsLane *lane, GCancellable *cancellable)
{
  const TsArray *readings = &lane->allocated;
  TsRange range = ts_scope_range_of (builder->scope, lane);
  const TsSample *baseline = ts_lane_totals_before (lane, readings, range.start);
  gsize first = ts_array_count_before (readings, range.start, 0);
  gsize end = ts_array_count_before (readings, range.end, first);
  TsSample before = baseline != NULL ? *baseline : (TsSample){ 0 };
  Runs runs = runs_begin (lane, (TsRange){ before.time, MAX (before.time, range.end) });
  g_autoptr (GArray) found = g_array_new (FALSE, FALSE, sizeof (Run));

  for (gsize i = first; i < end && !g_cancellable_is_cancelled (cancellable); i++)
    {
      const TsSample *reading = ts_array_at (readings, i);
      TsTime time = runs_take (&runs, (TsRange){ before.time, reading->time }, found);

      if (reading->value > before.value)
        share_out (builder, found, time, (gint64) MIN (reading->value - before.value, G_MAXINT64));
      before = *reading;
    }
  ts_cursor_free (runs.cursor);
}

TsProfile *
ts_thread_allocation_profile (const TsScope *scope, gboolean by_thread, GCancellable *cancellable)
{
  Builder builder = builder_begin (scope, TS_WEIGHT_BYTES, by_thread, cancellable);

  /* As a frame, the caveat reaches the formats that have no title. */
  builder.parent =
      push_heading (&builder, TS_ROOT_NODE, _ ("allocation (estimate)"), TS_SITE_RUNTIME);
  for (guint i = 0; i < ts_snapshot_n_lanes (scope->snapshot); i++)
    if (ts_filter_has_cap (scope->filter, scope->snapshot->lanes[i].cap))
      add_allocation (&builder, &scope->snapshot->lanes[i], cancellable);
  return builder_end (&builder, cancellable);
}

static void
add_samples (const Builder *builder, const TsStacks *sampled, const TsSampleSeries *series,
             GCancellable *cancellable)
{
  const TsScope *scope = builder->scope;
  const TsLane *lane = ts_snapshot_find_lane (scope->snapshot, series->cap);
  Runs runs = runs_begin (lane != NULL ? lane : ts_snapshot_find_lane (scope->snapshot, TS_NO_CAP),
                          scope->range);
  g_autoptr (GArray) sites = g_array_new (FALSE, FALSE, sizeof (guint32));
  TsStacks *stacks = builder->profile->stacks;
  gsize end = ts_sample_series_count_before (series, scope->range.end);

  for (gsize i = ts_sample_series_count_before (series, scope->range.start);
       i < end && !g_cancellable_is_cancelled (cancellable); i++)
    {
      TsTime time = g_array_index (series->times, TsTime, i);
      guint32 stack = g_array_index (series->stacks, guint32, i);
      guint32 node;

      if (ts_stacks_site_of (sampled, stack)->kind == TS_SITE_IDLE
          || !ts_sample_is_chosen (scope, series, i))
        continue;
      while (runs.run.range.end <= time)
        runs_advance (&runs);
      node = frame_of (builder, runs.run.range.start <= time ? runs.run.thread : 0);
      ts_stacks_list_sites (sampled, stack, sites);
      for (guint k = 0; k < sites->len; k++)
        node = ts_stacks_push (stacks, node, g_array_index (sites, guint32, k));
      ts_profile_add (builder->profile, node, 1);
    }
  ts_cursor_free (runs.cursor);
}

/* A label at the beginning of a stack gives way to the thread. */
static void
add_owned_samples (const Builder *builder, const TsSampling *sampling, const TsSampleSeries *series)
{
  g_autoptr (GArray) sites = g_array_new (FALSE, FALSE, sizeof (guint32));
  gsize end = ts_sample_series_count_before (series, builder->scope->range.end);

  for (gsize i = ts_sample_series_count_before (series, builder->scope->range.start); i < end; i++)
    if (ts_stacks_site_of (sampling->stacks, g_array_index (series->stacks, guint32, i))->kind
            != TS_SITE_IDLE
        && ts_sample_is_chosen (builder->scope, series, i))
      {
        guint32 thread = g_array_index (series->owners, TsSampleOwner, i).thread;
        guint32 node = thread != 0 ? frame_of (builder, thread) : TS_ROOT_NODE;

        ts_stacks_list_sites (sampling->stacks, g_array_index (series->stacks, guint32, i), sites);
        for (guint k = thread != 0 && sampling->has_labels; k < sites->len; k++)
          node = ts_stacks_push (builder->profile->stacks, node, g_array_index (sites, guint32, k));
        ts_profile_add (builder->profile, node,
                        series->weights != NULL ? g_array_index (series->weights, gint64, i) : 1);
      }
}

TsProfile *
ts_thread_sample_profile (const TsScope *scope, const TsSampling *sampling, gboolean by_thread,
                          GCancellable *cancellable)
{
  Builder builder;

  if (sampling == NULL || !by_thread)
    return sampling != NULL ? ts_sampling_fold (sampling, scope, 1 << TS_SITE_IDLE) : NULL;
  builder = builder_begin (scope, sampling->unit, TRUE, cancellable);

  builder.profile->interval = sampling->unit == TS_WEIGHT_SAMPLES ? sampling->interval : 0;
  /* Copied first and in order, the sites keep their numbers. */
  for (guint32 site = 1; site < sampling->stacks->sites->len; site++)
    ts_stacks_copy_site (builder.profile->stacks, ts_stacks_site (sampling->stacks, site));
  for (guint i = 0; i < sampling->series->len; i++)
    if (ts_sampling_series (sampling, i)->owners != NULL)
      add_owned_samples (&builder, sampling, ts_sampling_series (sampling, i));
    else
      add_samples (&builder, sampling->stacks, ts_sampling_series (sampling, i), cancellable);
  return builder_end (&builder, cancellable);
}
