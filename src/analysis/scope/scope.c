#include "analysis/scope/scope.h"

#include <glib/gi18n-lib.h>
#include <threadscope/error.h>

#include "index/cursor.h"
#include "index/processes.h"

#define MARKERS_LISTED 20

TsScope *
ts_scope_copy (const TsScope *scope)
{
  ts_snapshot_ref (scope->snapshot);
  ts_filter_ref (scope->filter);
  return g_memdup2 (scope, sizeof *scope);
}

void
ts_scope_free (TsScope *scope)
{
  ts_snapshot_unref ((TsSnapshot *) scope->snapshot);
  ts_filter_unref ((TsFilter *) scope->filter);
  g_free (scope);
}

GPtrArray *
ts_scope_list_processes (const TsScope *scope)
{
  GPtrArray *scopes = g_ptr_array_new_with_free_func ((GDestroyNotify) ts_scope_free);

  for (guint i = 0; i < ts_snapshot_n_processes (scope->snapshot); i++)
    {
      g_autoptr (TsSnapshot) snapshot = ts_snapshot_get_process (scope->snapshot, i);
      TsScope process = *scope;

      process.snapshot = snapshot;
      process.range = ts_snapshot_narrow (snapshot, scope->range);
      g_ptr_array_add (scopes, ts_scope_copy (&process));
    }
  return scopes;
}

static guint64
count_chosen_events (const TsScope *scope, const TsLane *lane)
{
  g_autoptr (TsCursor) cursor = ts_cursor_new_for_lanes (&lane, 1, ts_scope_range_of (scope, lane),
                                                         TS_ALL_KINDS, TS_TIES_IN_FILE_ORDER);
  const TsEvent *events;
  guint64 count = 0;

  for (guint n; (n = ts_cursor_read (cursor, &events)) > 0;)
    for (guint i = 0; i < n; i++)
      count += ts_filter_has_thread (scope->filter, events[i].thread);
  return count;
}

guint64
ts_scope_count_events (const TsScope *scope)
{
  guint64 count = 0;

  for (guint i = 0; i < ts_snapshot_n_lanes (scope->snapshot); i++)
    {
      const TsLane *lane = &scope->snapshot->lanes[i];
      TsRange range = ts_scope_range_of (scope, lane);

      if (ts_filter_has_cap (scope->filter, lane->cap))
        count +=
            ts_filter_limits_threads (scope->filter)
                ? count_chosen_events (scope, lane)
                : ts_lane_count_before (lane, range.end) - ts_lane_count_before (lane, range.start);
    }
  return count;
}

static gboolean
fail_listing_markers (const TsSnapshot *snapshot, const char *prefix, gboolean is_end,
                      GError **error)
{
  g_autoptr (TsCursor) markers =
      ts_cursor_new (snapshot, TS_RANGE_ALL, TS_KINDS (TS_EVENT_MARKER), TS_TIES_IN_FILE_ORDER);
  g_autoptr (GString) message = g_string_new (NULL);
  g_autofree char *wanted = g_utf8_make_valid (prefix, -1);
  const TsEvent *marker;

  g_string_printf (message,
                   is_end ? _ ("No marker after the start begins with “%s”.")
                          : _ ("No marker begins with “%s”."),
                   wanted);
  g_string_append_c (message, ' ');
  g_string_append (message, ts_snapshot_has (snapshot, TS_EVENT_MARKER)
                                ? _ ("The markers are:")
                                : _ ("The log has none; a program writes them with traceMarkerIO"));
  for (guint n = 0; n <= MARKERS_LISTED && (marker = ts_cursor_next (markers)) != NULL; n++)
    {
      g_autofree char *text = ts_text_to_line (ts_event_payload_text (marker), 100);

      if (n < MARKERS_LISTED)
        g_string_append_printf (message, "\n  %" G_GINT64_FORMAT ": %s", marker->time, text);
      else
        g_string_append (message, "\n  …");
    }
  g_set_error_literal (error, TS_ERROR, TS_ERROR_NOT_RECORDED, message->str);
  return FALSE;
}

static gboolean
find_marker (TsCursor *markers, const char *prefix, TsTime *time)
{
  for (const TsEvent *marker; (marker = ts_cursor_next (markers)) != NULL;)
    if (ts_text_has_prefix (ts_event_payload_text (marker), ts_text (prefix)))
      {
        *time = marker->time;
        return TRUE;
      }
  return FALSE;
}

gboolean
ts_range_between_markers (const TsSnapshot *snapshot, const char *start, const char *end,
                          TsRange *range, GError **error)
{
  g_autoptr (TsCursor) markers = NULL;

  if (start == NULL && end == NULL)
    return TRUE;
  markers = ts_cursor_new (snapshot, *range, TS_KINDS (TS_EVENT_MARKER), TS_TIES_IN_FILE_ORDER);
  if (start != NULL && !find_marker (markers, start, &range->start))
    return fail_listing_markers (snapshot, start, FALSE, error);
  if (end != NULL && !find_marker (markers, end, &range->end))
    return fail_listing_markers (snapshot, end, start != NULL, error);
  return TRUE;
}
