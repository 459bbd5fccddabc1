#include "findings/memory.h"

#include "analysis/run/counters.h"
#include "analysis/scope/label-pattern.h"
#include "base/hash.h"
#include "findings/cause.h"
#include "index/replay.h"

#define FEWEST_LEAKED 50
#define N_PERIODS 4
#define BEFORE_CLEAN_UP                                                                            \
  0.9 /* a program may end its threads and drop its data just before it exits */

typedef struct
{
  TsThreadPile pile;
  guint by_period[N_PERIODS]; /* by when they were forked */
  guint by_state[TS_N_THREAD_STATES];
} Group;

typedef struct
{
  const TsEvidence *evidence;
  TsRange range;
  TsTime kept_until; /* a thread that finishes before this has not leaked */
  GHashTable *groups;
  GString *name;
} Census;

static gboolean
may_have_leaked (const Census *self, const TsThread *thread)
{
  return ts_range_contains (self->range, thread->first_time)
         && thread->role == TS_THREAD_ROLE_WORKER
         && (thread->state != TS_THREAD_FINISHED || thread->last_time >= self->kept_until);
}

static void
add_thread (Census *self, const TsThread *thread, TsThreadState state)
{
  Group *group;

  if (!ts_thread_name_group (thread, NULL, self->name))
    g_string_truncate (self->name, 0);
  if ((group = g_hash_table_lookup (self->groups, self->name->str)) == NULL)
    {
      group = g_memdup2 (&(Group){ { .forked = { TS_TIME_MAX, 0 } } }, sizeof (Group));
      g_hash_table_insert (self->groups, g_strdup (self->name->str), group);
    }
  if (thread->first_time < group->pile.forked.start)
    group->pile.first = thread->id;
  group->pile.forked = (TsRange){ MIN (group->pile.forked.start, thread->first_time),
                                  MAX (group->pile.forked.end, thread->first_time + 1) };
  group->pile.n_threads++;
  group->by_period[MIN ((guint) (N_PERIODS * (double) (thread->first_time - self->range.start)
                                 / (double) ts_range_length (self->range)),
                        N_PERIODS - 1)]++;
  if (++group->by_state[state] > group->by_state[group->pile.state])
    group->pile.state = state;
}

static gboolean
take_states (const TsTransitions *batch, gpointer data)
{
  Census *self = data;

  for (guint i = 0; batch->type == TS_BATCH_START && i < batch->length; i++)
    {
      const TsTransition *transition = &batch->transitions[i];
      const TsThread *thread = transition->number != 0
                                   ? ts_threads_at (self->evidence->threads, transition->number)
                                   : NULL;

      if (thread != NULL && may_have_leaked (self, thread)
          && (ts_thread_state_is_blocked (transition->to) || transition->to == TS_THREAD_FOREIGN)
          && ts_filter_has_thread (self->evidence->scope->filter, thread->id))
        add_thread (self, thread, transition->to);
    }
  return batch->type == TS_BATCH_START;
}

/* A pool is forked at the start, and the threads of open requests near the end. */
static gboolean
piles_up (const Group *group)
{
  guint n_later = group->pile.n_threads - group->by_period[0];

  for (guint period = 1; period < N_PERIODS; period++)
    if (group->by_period[period] < n_later / (3 * N_PERIODS))
      return FALSE;
  return n_later >= FEWEST_LEAKED;
}

/* The table of threads says cheaply whether a census is worth taking. */
static gboolean
has_candidates (const Census *self)
{
  const TsThreads *threads = self->evidence->threads;
  gsize end = ts_array_count_before (&threads->table, self->range.end, 0);
  guint count = 0;

  for (gsize i = ts_array_count_before (&threads->table, self->range.start, 0);
       i < end && count < FEWEST_LEAKED; i++)
    count += may_have_leaked (self, ts_array_at (&threads->table, i));
  return count >= FEWEST_LEAKED;
}

static TsThreadPile
find_pile (const TsEvidence *evidence, double share)
{
  const TsSnapshot *snapshot = evidence->scope->snapshot;
  TsRange run = ts_range_clamp ((TsRange){ 0, ts_find_exit_collection (snapshot) }, snapshot->span);
  g_autoptr (GHashTable) groups =
      g_hash_table_new_full (ts_string_hash, g_str_equal, g_free, g_free);
  g_autoptr (GString) name = g_string_new (NULL);
  Census self = { evidence,
                  { evidence->range.start, ts_range_time_at (evidence->range, share) },
                  ts_range_time_at (run, BEFORE_CLEAN_UP),
                  groups,
                  name };
  TsThreadPile largest = { 0 };
  GHashTableIter iter;
  gpointer key;
  gpointer group;

  if (ts_range_length (self.range) < TS_MIN_COST || !has_candidates (&self)
      || !ts_replay (snapshot, (TsRange){ self.range.end - 1, self.range.end },
                     &(TsConsumer){ take_states, &self }, 1, evidence->cancellable))
    return largest;
  for (g_hash_table_iter_init (&iter, groups); g_hash_table_iter_next (&iter, &key, &group);)
    {
      const TsThreadPile *pile = &((const Group *) group)->pile;

      if (piles_up (group)
          && (pile->n_threads != largest.n_threads ? pile->n_threads > largest.n_threads
                                                   : pile->first < largest.first))
        {
          largest = *pile;
          largest.name = key;
        }
    }
  largest.name =
      largest.name != NULL && *largest.name != '\0' ? g_utf8_make_valid (largest.name, -1) : NULL;
  return largest;
}

static void
find_slop (const TsEvidence *evidence, TsMemory *memory)
{
  const TsSnapshot *snapshot = evidence->scope->snapshot;
  TsScope within = *evidence->scope;

  if (evidence->gc.sloppiest == NULL)
    return;
  /* The runtime reports live data just after the pause. */
  within.range = (TsRange){ evidence->gc.sloppiest->range.start,
                            MIN (evidence->gc.sloppiest->range.end, snapshot->span.end) + TS_MS };
  memory->sloppiest_live = (guint64) MAX (ts_memory_peak (&within, TS_MEMORY_LIVE).peak, 0);
}

static void
measure_held (const TsEvidence *evidence, TsMemory *memory)
{
  TsScope late = *evidence->scope;
  g_autoptr (GArray) held = NULL;

  late.range = memory->late = (TsRange){ ts_range_time_at (evidence->range, 0.6),
                                         ts_range_time_at (evidence->range, BEFORE_CLEAN_UP) };
  held = ts_memory_list_samples (late.snapshot, TS_MEMORY_HELD, late.range);
  memory->most_in_blocks = (guint64) MAX (ts_memory_peak (&late, TS_MEMORY_BLOCKS).peak, 0);
  for (guint i = 0; i < held->len; i++)
    memory->least_held =
        MIN (g_array_index (held, TsSample, i).value, i > 0 ? memory->least_held : G_MAXUINT64);
}

TsMemory
ts_memory_gather (const TsEvidence *evidence)
{
  const GArray *busy = evidence->requests.busy;
  TsMemory memory = {
    ts_growth_find (evidence->scope->snapshot, evidence->range,
                    busy->len > 0 ? g_array_index (busy, TsRange, 0).start : 0,
                    ts_is_costly (evidence, evidence->gc.pauses.total, TS_HEAVY_GC)),
    find_pile (evidence, 1),
  };

  if (memory.threads.n_threads == 0)
    memory.threads = find_pile (evidence, BEFORE_CLEAN_UP);
  find_slop (evidence, &memory);
  measure_held (evidence, &memory);
  return memory;
}

void
ts_memory_clear (TsMemory *memory)
{
  g_clear_pointer (&memory->threads.name, g_free);
}
