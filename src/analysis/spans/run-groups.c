/* Whatever runs has a key: its thread's number, or that of its label. The first replay adds up each
 * key's time, and the second records when the largest ran. Spans need only the second: their key is
 * one more than their group in span-groups.h. */
#include "analysis/spans/run-groups.h"

#include "analysis/scope/label-pattern.h"
#include "analysis/spans/span-groups.h"
#include "analysis/spans/span-messages.h"
#include "base/hash.h"

#define GROUPS_PER_SERIES (TS_MAX_RUN_GROUPS / 2)
#define MAX_NAME 40

const char *const ts_colour_by_names[] = { "state", "thread", "label", "span", NULL };

typedef struct
{
  guint32 thread; /* its id, or 0 */
  guint32 number;
  guint32 key; /* or 0 */
  TsTime since;
} Cap;

typedef struct
{
  const TsScope *scope;
  const TsThreads *threads;
  const TsSpans *spans; /* or NULL */
  guint32 *keys;        /* by the thread's number, or by the span's name; NULL for the number */
  GPtrArray *key_names; /* by key */
  TsTime *totals;       /* by key */
  guint8 *group_of;     /* by key, from 1; NULL in the first replay */
  TsRunGroups *out;
  Cap *caps;
  TsIdMap *innermost; /* from a thread's id to one more than the index of its latest span */
  guint next_span;
} Grouping;

static guint32
find_key (Grouping *self, const Cap *cap, TsTime time)
{
  guint32 *innermost;

  if (cap->thread == 0 || !ts_filter_has_thread (self->scope->filter, cap->thread))
    return 0;
  if (self->spans == NULL)
    return self->keys != NULL ? self->keys[cap->number] : cap->number;
  innermost = ts_id_map_slot (self->innermost, cap->thread);
  while (*innermost != 0 && ts_spans_at (self->spans, *innermost - 1)->range.end <= time)
    *innermost = ts_spans_at (self->spans, *innermost - 1)->parent + 1;
  return *innermost != 0 ? self->keys[ts_spans_at (self->spans, *innermost - 1)->name] : 0;
}

static void
record (TsRunGroups *groups, guint cap, guint group, TsTime time)
{
  for (guint half = 0; half < 2; half++)
    {
      TsStateSeries *series = &groups->series[2 * cap + half];
      guint8 state = group > 0 && (group - 1) / GROUPS_PER_SERIES == half
                         ? (group - 1) % GROUPS_PER_SERIES + 1
                         : 0;

      if (state != series->state)
        ts_state_series_append (series, groups->arena, &time, &state, 1);
    }
}

static void
update_cap (Grouping *self, guint id, TsTime time)
{
  Cap *cap = &self->caps[id];
  guint32 key = find_key (self, cap, time);

  if (key == cap->key)
    return;
  if (self->group_of != NULL)
    record (self->out, id, self->group_of[key], time);
  else
    ts_time_accumulate (&self->totals[cap->key], time - cap->since);
  cap->key = key;
  cap->since = time;
}

/* A message may stop the span of a thread that runs elsewhere. */
static void
follow_spans (Grouping *self, TsTime time)
{
  for (; self->next_span < self->spans->spans->len; self->next_span++)
    {
      const TsSpan *span = ts_spans_at (self->spans, self->next_span);

      if (span->range.start > time)
        break;
      if (span->kind == TS_SPAN_MATCHED)
        *ts_id_map_slot (self->innermost, span->thread) = self->next_span + 1;
    }
  for (guint cap = 0; cap < self->out->n_caps; cap++)
    update_cap (self, cap, time);
}

static gboolean
add_batch (const TsTransitions *batch, gpointer data)
{
  const TsKindSet edges = TS_SPAN_EDGE_KINDS;
  Grouping *self = data;

  for (guint i = 0; i < batch->length; i++)
    {
      const TsTransition *transition = &batch->transitions[i];
      const TsEvent *event = &batch->events[i];
      gboolean runs = event->kind == TS_EVENT_RUN_THREAD
                      || (batch->type == TS_BATCH_START && transition->to == TS_THREAD_RUNNING);

      if (self->spans != NULL
          && (ts_kind_set_has (&edges, event->kind) || batch->type != TS_BATCH_EVENTS))
        follow_spans (self, event->time);
      if (event->cap >= self->out->n_caps
          || (!runs && transition->cap_to % TS_CAP_ABSENT == TS_CAP_RUNNING))
        continue;
      self->caps[event->cap].thread = runs && transition->number != 0 ? event->thread : 0;
      self->caps[event->cap].number = transition->number;
      update_cap (self, event->cap, event->time);
    }
  return TRUE;
}

/* A run that the replay left open ends when the capability's own does. */
static gboolean
replay (Grouping *self, TsRange range, GCancellable *cancellable)
{
  const TsSnapshot *snapshot = self->scope->snapshot;
  g_autofree Cap *caps = self->caps = g_new0 (Cap, self->out->n_caps);
  g_autoptr (TsIdMap) innermost = self->innermost = ts_id_map_new ();
  TsConsumer consumer = { add_batch, self };

  self->next_span = 0;
  if (self->spans != NULL)
    consumer.more_kinds = TS_SPAN_EDGE_KINDS;
  if (!ts_replay (snapshot, range, &consumer, 1, cancellable))
    return FALSE;
  for (const TsLane *lane = snapshot->lanes; lane < snapshot->lanes + snapshot->n_caps; lane++)
    {
      TsTime last = MAX (caps[lane->cap].since, MIN (range.end, snapshot->span.end) - 1);

      caps[lane->cap].thread = 0;
      update_cap (self, lane->cap,
                  CLAMP (ts_state_series_interval_at (&lane->states, last).range.end, last,
                         MAX (last, snapshot->span.end)));
    }
  return TRUE;
}

static guint32
key_of_name (Grouping *self, GHashTable *by_name, const char *name)
{
  guint32 key = GPOINTER_TO_UINT (g_hash_table_lookup (by_name, name));

  if (key != 0)
    return key;
  g_ptr_array_add (self->key_names, g_strdup (name));
  key = self->key_names->len - 1;
  g_hash_table_insert (by_name, self->key_names->pdata[key], GUINT_TO_POINTER (key));
  return key;
}

static guint32 *
list_keys (Grouping *self)
{
  g_autoptr (GHashTable) by_name = g_hash_table_new (ts_string_hash, g_str_equal);
  g_autoptr (GString) name = g_string_new (NULL);
  guint n_keys = self->threads->table.length + 1;
  guint32 *keys = g_new0 (guint32, n_keys);

  g_ptr_array_add (self->key_names, NULL);
  for (guint i = 1; i < n_keys; i++)
    {
      ts_threads_name_group (self->threads, i, NULL, name);
      keys[i] = key_of_name (self, by_name, name->str);
    }
  return keys;
}

static void
choose_groups (Grouping *self, guint n_keys)
{
  while (self->out->names->len < TS_MAX_RUN_GROUPS)
    {
      guint32 best = 0;

      self->totals[0] = 0;
      for (guint32 key = 1; key < n_keys; key++)
        if (self->group_of[key] == 0 && self->totals[key] > self->totals[best])
          best = key;
      if (best == 0)
        return;
      g_ptr_array_add (
          self->out->names,
          self->keys != NULL
              ? ts_text_to_line (ts_text (self->key_names->pdata[best]), MAX_NAME)
              : ts_threads_full_name (self->threads, ts_threads_at (self->threads, best)->id));
      self->group_of[best] = self->out->names->len;
    }
}

static gboolean
group_by_span (Grouping *self, GCancellable *cancellable)
{
  g_autoptr (TsSpanGroups) groups = ts_span_groups_new (self->spans);
  g_autofree guint32 *keys = self->keys = g_new (guint32, self->spans->names->len + 1);
  g_autofree guint8 *group_of = self->group_of = g_new0 (guint8, TS_OTHER_SPANS + 2);

  for (guint i = 0; i < self->spans->names->len; i++)
    keys[i] = groups->of_name[i] + 1;
  for (guint group = 0; group < groups->names->len; group++)
    {
      group_of[group + 1] = group + 1;
      g_ptr_array_add (self->out->names, g_strdup (groups->names->pdata[group]));
    }
  return replay (self, TS_RANGE_ALL, cancellable);
}

static TsRunGroups *
groups_new (const TsSnapshot *snapshot)
{
  guint n_caps = snapshot->n_caps > 0 ? snapshot->lanes[snapshot->n_caps - 1].cap + 1 : 0;
  TsRunGroups *groups = g_new (TsRunGroups, 1);

  *groups = (TsRunGroups){ g_ptr_array_new_with_free_func (g_free), ts_arena_new (), n_caps,
                           g_new (TsStateSeries, 2 * (gsize) n_caps) };
  for (guint i = 0; i < 2 * n_caps; i++)
    groups->series[i] = ts_state_series_empty ();
  return groups;
}

TsRunGroups *
ts_run_groups_new (const TsScope *scope, TsColourBy by, GCancellable *cancellable)
{
  g_autoptr (TsRunGroups) groups = groups_new (scope->snapshot);
  g_autoptr (GPtrArray) key_names = g_ptr_array_new_with_free_func (g_free);
  g_autofree guint32 *keys = NULL;
  g_autofree TsTime *totals = NULL;
  g_autofree guint8 *group_of = NULL;
  Grouping self = { scope, ts_threads_get (scope->snapshot, cancellable),
                    by == TS_COLOUR_BY_SPAN ? ts_spans_get (scope, cancellable) : NULL,
                    .key_names = key_names, .out = groups };
  guint n_keys;

  if (g_cancellable_is_cancelled (cancellable))
    return NULL;
  if (by == TS_COLOUR_BY_SPAN)
    return group_by_span (&self, cancellable) ? g_steal_pointer (&groups) : NULL;
  self.keys = keys = by != TS_COLOUR_BY_THREAD ? list_keys (&self) : NULL;
  n_keys = keys != NULL ? key_names->len : self.threads->table.length + 1;
  self.totals = totals = g_new0 (TsTime, n_keys);
  if (!replay (&self, TS_RANGE_ALL, cancellable))
    return NULL;
  self.group_of = group_of = g_new0 (guint8, n_keys);
  choose_groups (&self, n_keys);
  return replay (&self, TS_RANGE_ALL, cancellable) ? g_steal_pointer (&groups) : NULL;
}

TsRunGroups *
ts_run_groups_new_for_thread (const TsScope *scope, guint32 id, GCancellable *cancellable)
{
  g_autoptr (TsRunGroups) groups = groups_new (scope->snapshot);
  Grouping self = { scope, ts_threads_get (scope->snapshot, cancellable), .out = groups };
  const TsThread *thread = ts_threads_find (self.threads, id);
  g_autofree guint8 *group_of = NULL;

  if (thread == NULL)
    return self.threads != NULL ? g_steal_pointer (&groups) : NULL;
  self.group_of = group_of = g_new0 (guint8, self.threads->table.length + 1);
  group_of[ts_id_map_lookup (self.threads->numbers, id)] = 1;
  g_ptr_array_add (groups->names, ts_threads_full_name (self.threads, id));
  return replay (&self, (TsRange){ thread->first_time, thread->last_time + 1 }, cancellable)
             ? g_steal_pointer (&groups)
             : NULL;
}

void
ts_run_groups_free (TsRunGroups *groups)
{
  g_ptr_array_unref (groups->names);
  ts_arena_unref (groups->arena);
  g_free (groups->series);
  g_free (groups);
}

void
ts_run_groups_columns (const TsRunGroups *groups, guint cap, const TsTime *edges, guint n_columns,
                       TsTime *times)
{
  g_autofree TsCapTimes *sums = g_new0 (TsCapTimes, n_columns);
  gsize n_groups = groups->names->len;

  for (guint group = 0; group < n_groups; group++)
    {
      if (group % GROUPS_PER_SERIES == 0 && cap < groups->n_caps)
        ts_state_series_columns (&groups->series[2 * cap + group / GROUPS_PER_SERIES], edges,
                                 n_columns, sums);
      for (guint i = 0; i < n_columns; i++)
        times[i * n_groups + group] = sums[i].ns[group % GROUPS_PER_SERIES + 1];
    }
}
