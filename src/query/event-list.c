#include "query/event-list.h"

#include <glib/gi18n-lib.h>
#include <threadscope/error.h>

#include "analysis/table/spec.h"
#include "format/event-table.h"
#include "format/event-text.h"
#include "format/privacy.h"
#include "index/ranks.h"
#include "query/query.h"

#define MAX_TABLE_ROWS 20000000

/* The list is a range of ranks: among the matches of a query, or without a query among all the
 * events of some lanes. */
struct TsEventList
{
  TsScope *scope;
  TsMatches *matches;
  GPtrArray *lanes;
  guint64 first;
  guint64 end;
};

static guint64
count_before (const TsEventList *list, TsTime time)
{
  guint64 count = 0;

  if (list->matches != NULL)
    return ts_matches_count_before (list->matches, time);
  for (guint i = 0; i < list->lanes->len; i++)
    count += ts_lane_count_before (list->lanes->pdata[i], time);
  return count;
}

static TsEventList *
list_new (const TsScope *scope, const TsMatches *matches, TsRange range)
{
  TsEventList *list = g_atomic_rc_box_new0 (TsEventList);

  list->scope = ts_scope_copy (scope);
  list->scope->range = ts_range_clamp (range, scope->range);
  list->matches = matches != NULL ? ts_matches_ref (matches) : NULL;
  list->lanes = g_ptr_array_new ();
  for (guint i = 0; i < ts_snapshot_n_lanes (scope->snapshot); i++)
    if (ts_filter_has_cap (scope->filter, scope->snapshot->lanes[i].cap))
      g_ptr_array_add (list->lanes, &scope->snapshot->lanes[i]);
  list->first = count_before (list, list->scope->range.start);
  list->end = count_before (list, list->scope->range.end);
  return list;
}

TsEventList *
ts_event_list_new (const TsScope *scope, const TsMatches *matches, GCancellable *cancellable)
{
  g_autoptr (TsQuery) everything = NULL;
  g_autoptr (TsMatches) passed = NULL;

  if (matches != NULL || !ts_filter_limits_threads (scope->filter))
    return list_new (scope, matches, scope->range);
  everything = ts_query_parse ("time>=0", NULL, NULL);
  passed = ts_query_run (everything, scope, cancellable, NULL);
  return passed != NULL ? list_new (scope, passed, scope->range) : NULL;
}

TsEventList *
ts_event_list_narrow (const TsEventList *list, TsRange range)
{
  return list_new (list->scope, list->matches, range);
}

TsEventList *
ts_event_list_ref (const TsEventList *list)
{
  return g_atomic_rc_box_acquire ((TsEventList *) list);
}

static void
list_clear (gpointer data)
{
  TsEventList *list = data;

  g_ptr_array_unref (list->lanes);
  g_clear_pointer (&list->matches, ts_matches_unref);
  ts_scope_free (list->scope);
}

void
ts_event_list_unref (TsEventList *list)
{
  g_atomic_rc_box_release_full (list, list_clear);
}

guint64
ts_event_list_count (const TsEventList *list)
{
  return list->end - list->first;
}

guint64
ts_event_list_find_time (const TsEventList *list, TsTime time)
{
  guint64 rank = count_before (list, time);

  return CLAMP (rank, list->first, list->end) - list->first;
}

GArray *
ts_event_list_read (const TsEventList *list, guint64 first, guint n_rows)
{
  GArray *events = g_array_new (FALSE, FALSE, sizeof (TsEvent));
  guint64 rank = list->first + MIN (first, ts_event_list_count (list));
  guint64 end = MIN (rank + n_rows, list->end);

  if (rank < end && list->matches == NULL)
    ts_lanes_read_ranks ((const TsLane *const *) list->lanes->pdata, list->lanes->len, rank, end,
                         events);
  else if (rank < end)
    {
      g_autoptr (TsMatchReader) reader = ts_match_reader_new (list->matches, rank, FALSE);

      for (; rank < end; rank++)
        g_array_append_vals (events, &ts_match_reader_next (reader)->event, 1);
    }
  return events;
}

gboolean
ts_event_list_prepare_labels (const TsEventList *list, GCancellable *cancellable)
{
  return ts_threads_get (list->scope->snapshot, cancellable) != NULL;
}

static void
add_row (TsTable *table, const TsScope *scope, const TsEvent *event, GString *text)
{
  const TsThread *thread = ts_threads_find (ts_threads_peek (scope->snapshot), event->thread);

  g_string_truncate (text, 0);
  ts_event_append_text (event, scope->snapshot->header, text);
  ts_table_add_row (
      table,
      (const TsCell[]){ ts_cell_integer (event->time),
                        ts_cell_integer (event->cap != TS_NO_CAP ? event->cap : TS_NULL),
                        ts_cell_integer (event->thread != 0 ? event->thread : TS_NULL),
                        ts_cell_text (thread != NULL ? ts_thread_label (thread) : ts_text (NULL)),
                        ts_cell_text (ts_text (ts_event_type (event->kind)->name)),
                        ts_cell_text ((TsText){ text->str, text->len }) });
}

static const TsColumnSpec columns[TS_N_EVENT_COLUMNS] = {
  { "time_ns", N_ ("Time"), TS_UNIT_TIME, N_ ("When it happened") },
  { "cap", N_ ("HEC"), TS_UNIT_ID, N_ ("The capability that logged it") },
  { "thread", N_ ("Thread"), TS_UNIT_ID, N_ ("The thread that it concerns") },
  { "label", N_ ("Label"), TS_UNIT_TEXT, N_ ("That thread’s label") },
  { "type", N_ ("Type"), TS_UNIT_TEXT, N_ ("Its type, as queries name it") },
  { "text", N_ ("Text"), TS_UNIT_TEXT, N_ ("What “show” says of it") },
};

TsTable *
ts_event_list_table (const TsEventList *list, guint64 first, guint n_rows,
                     gboolean includes_private)
{
  g_autoptr (GArray) events = ts_event_list_read (list, first, n_rows);
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GString) payload = g_string_new (NULL);
  TsTable *table = ts_table_new (columns, TS_N_EVENT_COLUMNS);

  for (guint i = 0; i < events->len; i++)
    {
      TsEvent *event = &g_array_index (events, TsEvent, i);

      if (includes_private || ts_event_remove_private_data (event, payload))
        add_row (table, list->scope, event, text);
    }
  return table;
}

TsEventList *
ts_find_events (const TsScope *scope, const char *text, GCancellable *cancellable, GError **error)
{
  g_autoptr (TsQuery) query = NULL;
  g_autoptr (TsMatches) matches = NULL;
  TsEventList *list;

  if (text != NULL
      && ((query = ts_query_parse (text, NULL, error)) == NULL
          || (matches = ts_query_run (query, scope, cancellable, error)) == NULL))
    return NULL;
  list = ts_event_list_new (scope, matches, cancellable);
  if (list == NULL)
    g_cancellable_set_error_if_cancelled (cancellable, error);
  return list;
}

TS_TABLE_BUILDER (build_events)
{
  g_autoptr (TsEventList) list = ts_find_events (scope, options->argument, cancellable, error);
  guint64 n_rows;

  if (list == NULL || !ts_event_list_prepare_labels (list, cancellable))
    return NULL;
  n_rows = ts_event_list_count (list);
  if (options->limit > 0 && options->sort == NULL)
    n_rows = MIN (n_rows, options->limit);
  if (n_rows <= MAX_TABLE_ROWS)
    return ts_event_list_table (list, 0, n_rows, !options->omits_private);
  g_set_error (
      error, TS_ERROR, TS_ERROR_LIMIT,
      _ ("A table holds at most %d events; narrow the range or the query, or read them one by one"),
      MAX_TABLE_ROWS);
  return NULL;
}

const TsTableSpec ts_events_table = {
  .name = "events",
  .summary = N_ ("The rows of the Events panel, for at most 20 million events"),
  TS_COLUMNS (columns),
  .parameter = &(const TsParameter){ NULL, N_ ("QUERY"), N_ ("Only the events that match") },
  .build = build_events,
};
