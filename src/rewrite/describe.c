#include "rewrite/describe.h"

#include <glib/gi18n-lib.h>

#include "analysis/gc/pauses.h"
#include "analysis/spans/span-notes.h"
#include "base/order.h"
#include "format/declaration.h"

/* As text, a span takes at most this, and six characters for each byte of its message. */
#define SPAN_SIZE 256

static void
describe_caps (TsExtent *extent, const TsScope *scope, gboolean is_continued)
{
  for (guint i = 0; i < scope->snapshot->n_caps; i++)
    {
      const TsLane *lane = &scope->snapshot->lanes[i];
      TsCapExtent cap = { lane->cap, lane->counts_from_zero, lane->states.known_until };

      if (is_continued)
        cap.known_until = TS_TIME_MAX;
      if (!ts_filter_has_cap (scope->filter, lane->cap))
        cap.known_until = 0;
      g_array_append_val (extent->caps, cap);
    }
}

/* In a live log, a span that has not stopped may do so later. */
static gboolean
is_kept (const TsSpan *span, const TsScope *scope)
{
  if (span->range.start >= scope->range.end || !ts_filter_has_cap (scope->filter, span->cap)
      || !ts_filter_has_thread (scope->filter, span->thread))
    return FALSE;
  return span->range.end >= scope->range.start
         || (span->kind == TS_SPAN_NEVER_STOPPED && scope->snapshot->state == TS_TRACE_LOADING);
}

static gboolean
crosses_edge (const TsSpan *span, TsRange range)
{
  return span->range.start < range.start || span->range.end >= range.end;
}

static TsCrossingSpan
describe_span (const TsSpans *spans, const TsSpan *span, TsText message)
{
  TsCrossingSpan crossing = { span->range, span->thread, span->stop_thread, span->cap,
                              .message = message };

  if (span->kind != TS_SPAN_MATCHED)
    crossing.range.end = TS_TIME_NONE;
  for (guint which = 0; span->kind == TS_SPAN_MATCHED && which < TS_N_SPAN_TIMES; which++)
    crossing.times[which] = ts_span_time (spans, span, which);
  return crossing;
}

/* FALSE if there is no more @room. */
static gboolean
state (GArray *stated, TsCrossingSpan crossing, gssize *room)
{
  gssize size = SPAN_SIZE + 6 * (gssize) crossing.message.length;

  if (size > *room)
    return FALSE;
  *room -= size;
  g_array_append_val (stated, crossing);
  return TRUE;
}

static void
describe_notes (GArray *stated, const TsSpans *spans, const TsSpan *span, TsRange range,
                gssize *room)
{
  guint count;
  const TsSpanNote *notes = ts_span_list_notes (spans, span, &count);

  for (guint i = 0; i < count; i++)
    if (!ts_range_contains (range, notes[i].time))
      state (stated,
             (TsCrossingSpan){ { notes[i].time, notes[i].time },
                               span->thread,
                               span->thread,
                               span->cap,
                               .message = notes[i].message },
             room);
}

/* If a program never stops its spans, the header cannot hold them all, and the oldest give way.
 * Notes take the room that is left. */
static gboolean
describe_spans (TsExtent *extent, const TsScope *scope, gssize room, GCancellable *cancellable)
{
  const TsSpans *spans = ts_spans_get (scope, cancellable);
  g_autoptr (GArray) latest_first = g_array_new (FALSE, FALSE, sizeof (TsCrossingSpan));
  guint32 first;

  if (spans == NULL)
    return FALSE;
  for (first = spans->spans->len; first > 0; first--)
    {
      const TsSpan *span = ts_spans_at (spans, first - 1);

      if (is_kept (span, scope) && crosses_edge (span, scope->range)
          && !state (latest_first,
                     describe_span (spans, span, ts_span_find_message (scope, spans, span)), &room))
        break;
    }
  for (guint i = latest_first->len; i > 0; i--)
    g_array_append_vals (extent->spans, &g_array_index (latest_first, TsCrossingSpan, i - 1), 1);
  for (guint32 i = first; i < spans->spans->len; i++)
    if (is_kept (ts_spans_at (spans, i), scope))
      describe_notes (extent->spans, spans, ts_spans_at (spans, i), scope->range, &room);
  g_array_sort (extent->spans, ts_compare_times);
  return TRUE;
}

gboolean
ts_extent_describe (TsExtent *extent, const TsScope *scope, gboolean is_continued,
                    GCancellable *cancellable)
{
  const TsSnapshot *snapshot = scope->snapshot;

  extent->range = scope->range;
  extent->span = ts_scope_span (scope);
  if (is_continued)
    extent->span.end = TS_TIME_MAX;
  extent->main_thread = ts_find_main_thread (snapshot);
  extent->exit_time = ts_find_exit_collection (snapshot);
  extent->kinds = snapshot->kinds;
  extent->is_truncated = !is_continued && snapshot->state == TS_TRACE_TRUNCATED;
  describe_caps (extent, scope, is_continued);
  return ts_range_equal (scope->range, TS_RANGE_ALL)
         || describe_spans (extent, scope, TS_MAX_EXTENTS_SIZE / 2, cancellable);
}

static void
add_problem (TsExtent *extent, TsProblem problem, const char *message)
{
  problem.message = g_string_chunk_insert (extent->texts, message);
  g_array_append_val (extent->problems, problem);
}

/* The problem of being cut short stays the last. */
void
ts_extent_inherit_problems (TsExtent *extent, const TsScope *scope)
{
  const TsSnapshot *snapshot = scope->snapshot;
  const char *prefix = _ ("In the log that this one was made from: ");

  if (scope->filter != NULL)
    {
      g_autofree char *filter = ts_filter_describe (scope->filter);
      g_autofree char *message =
          g_strdup_printf (_ ("This cut holds only %s, so other events are missing"), filter);

      add_problem (extent, (TsProblem){ 0 }, message);
    }
  for (gsize i = 0; i < snapshot->problems.length; i++)
    {
      const TsProblem *problem = ts_array_at (&snapshot->problems, i);
      g_autofree char *message = g_strconcat (
          g_str_has_prefix (problem->message, prefix) ? "" : prefix, problem->message, NULL);

      add_problem (extent, *problem, message);
    }
}
