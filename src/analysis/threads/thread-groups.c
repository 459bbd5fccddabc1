#include "analysis/threads/thread-groups.h"

#include "analysis/scope/filter.h"
#include "base/hash.h"
#include "base/order.h"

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
} Naming;

typedef struct
{
  const char *name;
  guint32 n_threads;
  guint8 group; /* once chosen, or LEFT_OUT */
} Tally;

static void
naming_clear (Naming *naming)
{
  g_clear_pointer (&naming->regex, g_regex_unref);
  g_string_free (naming->name, TRUE);
  g_string_chunk_free (naming->names);
  g_hash_table_unref (naming->by_name);
  g_array_unref (naming->tallies);
  g_free (naming->tally_of);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Naming, naming_clear)

/* Into naming->name. FALSE if the thread belongs with the rest. */
static gboolean
name_group (Naming *naming, const TsThread *thread)
{
  g_string_truncate (naming->name, 0);
  if (naming->grouping == TS_GROUP_NEVER)
    {
      ts_string_append_decimal (naming->name, thread->id);
      return naming->tallies->len < TS_MAX_SINGLE_THREADS;
    }
  if (naming->grouping == TS_GROUP_BY_LABEL && thread->role == TS_THREAD_ROLE_MAIN
      && thread->label_length == 0)
    {
      g_string_assign (naming->name, "main");
      return TRUE;
    }
  if (naming->grouping == TS_GROUP_BY_LABEL)
    return ts_thread_name_group (thread, NULL, naming->name);
  if (naming->regex == NULL || !ts_thread_name_group (thread, naming->regex, naming->name))
    return FALSE;
  if (naming->grouping == TS_GROUP_MATCHES)
    g_string_truncate (naming->name, 0);
  return TRUE;
}

static guint32
tally (Naming *naming)
{
  guint32 found = GPOINTER_TO_UINT (g_hash_table_lookup (naming->by_name, naming->name->str));

  if (found == 0)
    {
      char *name = g_string_chunk_insert (naming->names, naming->name->str);

      found = g_array_append_vals (naming->tallies, &(Tally){ name, 0, LEFT_OUT }, 1)->len;
      g_hash_table_insert (naming->by_name, name, GUINT_TO_POINTER (found));
    }
  g_array_index (naming->tallies, Tally, found - 1).n_threads++;
  return found - 1;
}

static TsGrouping
resolve (const TsScope *scope, const TsArray *table, TsGrouping grouping)
{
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
choose_groups (Naming *naming, GArray *groups)
{
  guint most = naming->grouping == TS_GROUP_NEVER ? TS_MAX_SINGLE_THREADS : TS_FEW_GROUPS;
  g_autoptr (GPtrArray) by_size = g_ptr_array_sized_new (naming->tallies->len);

  for (guint i = 0; i < naming->tallies->len; i++)
    g_ptr_array_add (by_size, &g_array_index (naming->tallies, Tally, i));
  g_ptr_array_sort (by_size, compare_sizes);
  for (guint i = 0; i < MIN (most, by_size->len); i++)
    ((Tally *) g_ptr_array_index (by_size, i))->group = 0;
  for (guint i = 0; i < naming->tallies->len; i++)
    {
      Tally *chosen = &g_array_index (naming->tallies, Tally, i);

      if (chosen->group == LEFT_OUT)
        continue;
      chosen->group = groups->len;
      g_array_append_vals (groups, &(TsThreadGroup){ g_strdup (chosen->name) }, 1);
    }
}

static void
assign_threads (const Naming *naming, const TsArray *table, TsThreadGroups *self)
{
  guint rest = self->groups->len;

  g_array_set_size (self->groups, rest + 1);
  for (gsize i = 0; i < table->length; i++)
    {
      guint32 place = naming->tally_of[i];
      TsThreadGroup *group;

      self->group_of[i] = place == FILTERED ? LEFT_OUT
                          : place == UNNAMED
                              ? rest
                              : MIN (g_array_index (naming->tallies, Tally, place).group, rest);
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

static TsThreadGroups *
make_groups (const TsScope *scope, const TsArray *table, const char *rule,
             GCancellable *cancellable)
{
  g_auto (Naming) naming = { resolve (scope, table, rule[0]),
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
      naming.tally_of[i] = !ts_filter_has_thread (scope->filter, thread->id) ? FILTERED
                           : name_group (&naming, thread)                    ? tally (&naming)
                           : naming.grouping == TS_GROUP_MATCHES             ? FILTERED
                                                                             : UNNAMED;
    }
  self = g_new (TsThreadGroups, 1);
  *self = (TsThreadGroups){ g_strdup (rule), g_array_new (FALSE, TRUE, sizeof (TsThreadGroup)),
                            ts_arena_new (), g_new (guint8, table->length) };
  g_array_set_clear_func (self->groups, group_clear);
  choose_groups (&naming, self->groups);
  assign_threads (&naming, table, self);
  return self;
}

TsThreadGroups *
ts_thread_groups_new (const TsScope *scope, const char *rule, GCancellable *cancellable)
{
  const TsThreads *threads = ts_threads_get (scope->snapshot, cancellable);

  return threads != NULL ? make_groups (scope, &threads->table, rule, cancellable) : NULL;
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

static gboolean
count_batch (const TsTransitions *batch, gpointer data)
{
  TsThreadGroups *groups = data;
  TsThreadChange change;

  for (guint i = 0; i < batch->length; i++)
    if (ts_transition_get_change (batch, i, &change)
        && groups->group_of[batch->transitions[i].number - 1] != LEFT_OUT)
      ts_count_series_append (&g_array_index (groups->groups, TsThreadGroup,
                                              groups->group_of[batch->transitions[i].number - 1])
                                   .counts,
                              groups->arena, &change, 1);
  return TRUE;
}

gboolean
ts_thread_groups_count (TsThreadGroups *groups, const TsSnapshot *snapshot,
                        GCancellable *cancellable)
{
  return ts_replay (snapshot, TS_RANGE_ALL, &(TsConsumer){ count_batch, groups }, 1, cancellable);
}

const TsThreadGroup *
ts_thread_groups_find (const TsThreadGroups *groups, const char *name)
{
  for (guint i = 0; i < groups->groups->len; i++)
    if (g_strcmp0 (g_array_index (groups->groups, TsThreadGroup, i).name, name) == 0)
      return &g_array_index (groups->groups, TsThreadGroup, i);
  return NULL;
}
