/* Who waited for whom, by label group. The times are the blocked times of the account, within the
 * range. The waker is a black hole's owner, or else the thread that ended the wait within the
 * range; it is null if there is none, or the log cannot tell. */
#include <glib/gi18n-lib.h>

#include "analysis/scope/label-pattern.h"
#include "analysis/table/spec.h"
#include "analysis/threads/thread-account.h"

typedef struct
{
  const char *waiter; /* interned, as is the next */
  const char *waker;
  TsThreadState state;
  gint64 count;
  TsTime total;
} Row;

typedef struct
{
  const TsScope *scope;
  const TsThreads *threads;
  const GRegex *pattern;
  TsThreadAccount account;
  const char **groups; /* by number; NULL until it is needed */
  guint32 *owners;     /* by number: of the black hole that the thread is in */
  GStringChunk *names;
  GHashTable *rows; /* a set of Row */
} Adding;

static guint
row_hash (gconstpointer data)
{
  const Row *row = data;

  return (g_direct_hash (row->waiter) * 31 + g_direct_hash (row->waker)) * 31 + row->state;
}

static gboolean
row_equal (gconstpointer a, gconstpointer b)
{
  return memcmp (a, b, offsetof (Row, state) + sizeof (TsThreadState)) == 0;
}

static const char *
group_of (Adding *self, guint32 number)
{
  g_autoptr (GString) name = NULL;

  if (number == 0 || self->groups[number] != NULL)
    return self->groups[number];
  name = g_string_new (NULL);
  ts_threads_name_group (self->threads, number, self->pattern, name);
  return self->groups[number] = g_string_chunk_insert_const (self->names, name->str);
}

static void
add_wait (Adding *self, const TsTransitions *batch, guint i)
{
  const TsTransition *transition = &batch->transitions[i];
  const TsEvent *event = &batch->events[i];
  TsRange span = ts_scope_span (self->scope);
  TsTime length =
      ts_range_length (ts_range_clamp ((TsRange){ transition->since, event->time }, span));
  guint32 waker = event->time < self->scope->range.end ? transition->waker : 0;
  Row key = { .state = transition->from };
  Row *row;

  if (length == 0 || !ts_filter_has_cap (self->scope->filter, transition->cap)
      || !ts_filter_has_thread (self->scope->filter, event->thread))
    return;
  if (transition->from == TS_THREAD_BLACK_HOLE && self->owners[transition->number] != 0)
    waker = self->owners[transition->number];
  key.waiter = group_of (self, transition->number);
  key.waker = group_of (self, waker);
  row = g_hash_table_lookup (self->rows, &key);
  if (row == NULL)
    g_hash_table_add (self->rows, row = g_memdup2 (&key, sizeof key));
  row->count++;
  ts_time_accumulate (&row->total, length - ts_transition_gc (&self->account, batch, i, span));
}

static gboolean
add_batch (const TsTransitions *batch, gpointer data)
{
  Adding *self = data;

  for (guint i = 0; i < batch->length; i++)
    {
      const TsTransition *transition = &batch->transitions[i];

      if (transition->is_change && ts_thread_state_is_blocked (transition->from))
        add_wait (self, batch, i);
      if (transition->to == TS_THREAD_BLACK_HOLE && transition->from != transition->to)
        self->owners[transition->number] =
            ts_id_map_lookup (self->threads->numbers, batch->events[i].info);
    }
  return TRUE;
}

static int
compare_rows (gconstpointer first, gconstpointer second)
{
  const Row *a = first;
  const Row *b = second;
  int order = strcmp (a->waiter, b->waiter);

  if (order == 0)
    order = g_strcmp0 (a->waker, b->waker);
  return order != 0 ? order : (int) a->state - (int) b->state;
}

static const TsColumnSpec columns[] = {
  { "waiter", N_ ("Waiter"), TS_UNIT_TEXT, N_ ("The label group of the threads that waited") },
  { "waker", N_ ("Waited for"), TS_UNIT_TEXT,
    N_ ("The group of a black hole’s owner, or of the thread that ended the wait") },
  { "reason", N_ ("Reason"), TS_UNIT_TEXT,
    N_ ("mvar, blackhole, stm, io, sleep, throw_to or other") },
  { "count", N_ ("Count"), TS_UNIT_COUNT, N_ ("How many such waits touch the range") },
  { "total_ns", N_ ("Total"), TS_UNIT_DURATION, N_ ("Their blocked time within the range") },
};

static TsTable *
tabulate (GHashTable *rows)
{
  TsTable *table = ts_table_new (columns, G_N_ELEMENTS (columns));
  GList *sorted = g_list_sort (g_hash_table_get_keys (rows), compare_rows);

  for (const GList *each = sorted; each != NULL; each = each->next)
    {
      const Row *row = each->data;
      const char *reason = row->state == TS_THREAD_THROW_TO
                               ? ts_thread_state_key (row->state)
                               : ts_spent_key (ts_spent_of_part (row->state));

      ts_table_add_row (table, (TsCell[]){ ts_cell_text (ts_text (row->waiter)),
                                           ts_cell_text (ts_text (row->waker)),
                                           ts_cell_text (ts_text (reason)),
                                           { row->count },
                                           { row->total } });
    }
  g_list_free (sorted);
  return table;
}

static TsTable *
add_up (const TsScope *scope, const GRegex *pattern, GCancellable *cancellable)
{
  const TsThreads *threads = ts_threads_get (scope->snapshot, cancellable);
  gsize room = threads != NULL ? threads->table.length + 1 : 0;
  g_autofree const char **groups = g_new0 (const char *, room);
  g_autofree guint32 *owners = g_new0 (guint32, room);
  g_autoptr (GStringChunk) names = g_string_chunk_new (1024);
  g_autoptr (GHashTable) rows = g_hash_table_new_full (row_hash, row_equal, g_free, NULL);
  Adding self = { scope,  threads, pattern, { ts_stops_get (scope->snapshot) },
                  groups, owners,  names,   rows };

  if (threads == NULL
      || !ts_replay (scope->snapshot, ts_thread_account_range (scope),
                     &(TsConsumer){ add_batch, &self }, 1, cancellable))
    return NULL;
  return tabulate (rows);
}

TS_TABLE_BUILDER (build_waits)
{
  g_autoptr (GRegex) pattern = NULL;

  if (!ts_group_parameter_compile (options->argument, &pattern, error))
    return NULL;
  return add_up (scope, pattern, cancellable);
}

const TsTableSpec ts_waits_table = {
  .name = "waits",
  .summary = N_ ("Who waited for whom, by label group"),
  TS_COLUMNS (columns),
  .order = "total_ns",
  .parameter = &ts_group_parameter,
  .needs = TS_NEEDS_SCHEDULER_EVENTS,
  .command = "waits",
  .comparison = { "waits", N_ ("Waits"), { "waiter", "waker", "reason" }, { "total_ns", "count" } },
  .report_heading = N_ ("Who waited for whom"),
  .build = build_waits,
};
