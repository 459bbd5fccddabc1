#include "analysis/threads/thread-groups.h"

#include "analysis/scope/filter.h"
#include "base/hash.h"
#include "base/order.h"
#include "index/cursor.h"

#define LEFT_OUT G_MAXUINT8
#define UNNAMED G_MAXUINT32
#define FILTERED (G_MAXUINT32 - 1)

G_STATIC_ASSERT (TS_MAX_SINGLE_THREADS < LEFT_OUT);

/* Every name that the rule gives, before the largest groups are chosen. */
typedef struct
{
  TsGrouping grouping;
  GRegex *regex;
  GString *name;
  GStringChunk *names;
  GHashTable *by_name; /* to one more than a place in tallies */
  GArray *tallies;     /* Tally, by first appearance */
  guint32 *tally_of;   /* by thread */
} Census;

typedef struct
{
  const char *name;
  guint32 n_threads;
  guint8 group; /* once chosen, or LEFT_OUT */
} Tally;

static void
census_clear (Census *census)
{
  g_clear_pointer (&census->regex, g_regex_unref);
  g_string_free (census->name, TRUE);
  g_string_chunk_free (census->names);
  g_hash_table_unref (census->by_name);
  g_array_unref (census->tallies);
  g_free (census->tally_of);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Census, census_clear)

/* Into census->name. FALSE if the thread belongs with the rest. */
static gboolean
name_group (Census *census, const TsThread *thread)
{
  g_string_truncate (census->name, 0);
  if (census->grouping == TS_GROUP_NEVER)
    {
      ts_string_append_decimal (census->name, thread->id);
      return census->tallies->len < TS_MAX_SINGLE_THREADS;
    }
  if (census->grouping == TS_GROUP_BY_LABEL)
    return ts_thread_name_group (thread, NULL, census->name);
  if (census->regex == NULL || !ts_thread_name_group (thread, census->regex, census->name))
    return FALSE;
  if (census->grouping == TS_GROUP_MATCHES)
    g_string_truncate (census->name, 0);
  return TRUE;
}

static guint32
tally (Census *census)
{
  guint32 found = GPOINTER_TO_UINT (g_hash_table_lookup (census->by_name, census->name->str));

  if (found == 0)
    {
      char *name = g_string_chunk_insert (census->names, census->name->str);

      found = g_array_append_vals (census->tallies, &(Tally){ name, 0, LEFT_OUT }, 1)->len;
      g_hash_table_insert (census->by_name, name, GUINT_TO_POINTER (found));
    }
  g_array_index (census->tallies, Tally, found - 1).n_threads++;
  return found - 1;
}

static TsGrouping
resolve (const TsScope *scope, TsGrouping grouping)
{
  const TsArray *table = &scope->threads->table;
  guint n_passed = 0;

  if (grouping != TS_GROUP_IF_MANY)
    return grouping;
  for (gsize i = 0; i < table->length && n_passed <= TS_FEW_GROUPS; i++)
    n_passed += ts_filter_has_thread (scope->filter, ((TsThread *) ts_array_at (table, i))->id);
  return n_passed > TS_FEW_GROUPS ? TS_GROUP_BY_LABEL : TS_GROUP_NEVER;
}

static int
compare_sizes (gconstpointer a, gconstpointer b)
{
  return TS_COMPARE ((*(const Tally *const *) b)->n_threads,
                     (*(const Tally *const *) a)->n_threads);
}

/* Adds an empty group for each of the largest tallies. */
static void
choose_groups (Census *census, GArray *groups)
{
  guint most = census->grouping == TS_GROUP_NEVER ? TS_MAX_SINGLE_THREADS : TS_FEW_GROUPS;
  g_autoptr (GPtrArray) by_size = g_ptr_array_sized_new (census->tallies->len);

  for (guint i = 0; i < census->tallies->len; i++)
    g_ptr_array_add (by_size, &g_array_index (census->tallies, Tally, i));
  g_ptr_array_sort (by_size, compare_sizes);
  for (guint i = 0; i < MIN (most, by_size->len); i++)
    ((Tally *) g_ptr_array_index (by_size, i))->group = 0;
  for (guint i = 0; i < census->tallies->len; i++)
    {
      Tally *chosen = &g_array_index (census->tallies, Tally, i);

      if (chosen->group == LEFT_OUT)
        continue;
      chosen->group = groups->len;
      g_array_append_vals (groups, &(TsThreadGroup){ g_strdup (chosen->name) }, 1);
    }
}

static void
assign_threads (const Census *census, const TsArray *table, TsThreadGroups *self)
{
  guint rest = self->groups->len;

  g_array_set_size (self->groups, rest + 1);
  for (gsize i = 0; i < table->length; i++)
    {
      guint32 place = census->tally_of[i];
      TsThreadGroup *group;

      self->group_of[i] = place == FILTERED ? LEFT_OUT
                          : place == UNNAMED
                              ? rest
                              : MIN (g_array_index (census->tallies, Tally, place).group, rest);
      if (place == FILTERED)
        continue;
      group = &g_array_index (self->groups, TsThreadGroup, self->group_of[i]);
      if (group->n_threads++ > 0)
        continue;
      group->first_thread = ((const TsThread *) ts_array_at (table, i))->id;
      group->counts = ts_count_series_empty ();
    }
  if (g_array_index (self->groups, TsThreadGroup, rest).n_threads == 0)
    g_array_set_size (self->groups, rest);
}

static void
group_clear (gpointer group)
{
  g_free (((TsThreadGroup *) group)->name);
}

TsThreadGroups *
ts_thread_groups_new (const TsScope *scope, const char *rule, GCancellable *cancellable)
{
  const TsArray *table = &scope->threads->table;
  g_auto (Census) census = { resolve (scope, rule[0]),
                             ts_thread_pattern_compile (rule + 1, NULL),
                             g_string_new (NULL),
                             g_string_chunk_new (4096),
                             g_hash_table_new (ts_string_hash, g_str_equal),
                             g_array_new (FALSE, FALSE, sizeof (Tally)),
                             g_new (guint32, table->length) };
  TsThreadGroups *self;

  for (gsize i = 0; i < table->length; i++)
    {
      const TsThread *thread = ts_array_at (table, i);

      if (g_cancellable_is_cancelled (cancellable))
        return NULL;
      census.tally_of[i] = !ts_filter_has_thread (scope->filter, thread->id) ? FILTERED
                           : name_group (&census, thread)                    ? tally (&census)
                           : census.grouping == TS_GROUP_MATCHES             ? FILTERED
                                                                             : UNNAMED;
    }
  self = g_new (TsThreadGroups, 1);
  *self = (TsThreadGroups){ g_strdup (rule), g_array_new (FALSE, TRUE, sizeof (TsThreadGroup)),
                            ts_arena_new (), g_new (guint8, table->length) };
  g_array_set_clear_func (self->groups, group_clear);
  choose_groups (&census, self->groups);
  assign_threads (&census, table, self);
  return self;
}

void
ts_thread_groups_free (TsThreadGroups *groups)
{
  g_array_unref (groups->groups);
  ts_arena_unref (groups->arena);
  g_free (groups->group_of);
  g_free (groups->rule);
  g_free (groups);
}

gboolean
ts_thread_groups_count (TsThreadGroups *groups, const TsThreads *threads, GCancellable *cancellable)
{
  g_autoptr (TsCursor) cursor =
      ts_cursor_new (threads->snapshot, TS_RANGE_ALL, TS_THREAD_KINDS, TS_TIES_RUN_LAST);
  g_autoptr (TsIdMap) members = ts_id_map_new (); /* one more than the group, then the state */
  const TsThreadRules *rules = ts_thread_rules ();
  const TsEvent *events;

  for (gsize i = 0; i < threads->table.length; i++)
    if (groups->group_of[i] != LEFT_OUT)
      *ts_id_map_slot (members, ((const TsThread *) ts_array_at (&threads->table, i))->id) =
          (groups->group_of[i] + 1U) << 8 | TS_THREAD_UNSEEN;
  for (guint n;
       !g_cancellable_is_cancelled (cancellable) && (n = ts_cursor_read (cursor, &events)) > 0;)
    for (const TsEvent *event = events; event < events + n; event++)
      {
        guint32 *member = ts_id_map_slot (members, event->thread);
        TsThreadState from = *member & 0xff;
        TsThreadState to = ts_thread_state_after (rules, from, event);
        TsThreadChange change = { event->time, MIN (from, TS_THREAD_FINISHED),
                                  MIN (to, TS_THREAD_FINISHED) };

        if (*member == 0)
          continue;
        *member = (*member & ~0xffU) | to;
        if (change.from != change.to)
          ts_count_series_append (
              &g_array_index (groups->groups, TsThreadGroup, (*member >> 8) - 1).counts,
              groups->arena, &change, 1);
      }
  return !g_cancellable_is_cancelled (cancellable);
}

const TsThreadGroup *
ts_thread_groups_find (const TsThreadGroups *groups, const char *name)
{
  for (guint i = 0; i < groups->groups->len; i++)
    if (g_strcmp0 (g_array_index (groups->groups, TsThreadGroup, i).name, name) == 0)
      return &g_array_index (groups->groups, TsThreadGroup, i);
  return NULL;
}
