#include "compare/evidence.h"

#include <glib/gi18n-lib.h>
#include <threadscope/error.h>

#include "base/units.h"
#include "perf/perf.h"

/* The ranges that “diagnose” prints are rounded outwards to this. */
#define ROUNDING TS_US

static const char *
find_loss (const TsSnapshot *snapshot)
{
  if (snapshot->n_events == 0 && snapshot->perf == NULL)
    return _ ("The log has no events");
  if (snapshot->state != TS_TRACE_COMPLETE)
    return _ ("The log is cut short");
  if (snapshot->problems.length > 0)
    return _ ("The log is damaged, or was not read whole");
  if (snapshot->other_runs != NULL)
    return _ ("The file holds several runs, and none was chosen with --run");
  if (snapshot->perf != NULL && !snapshot->perf->is_complete)
    return _ ("The perf data lacks some of the run");
  return NULL;
}

/* An end of the range that was left open stands for that end of the log. A run's first event comes
 * a moment after time zero, and nothing is missing before it. */
static gboolean
covers (const TsSnapshot *snapshot, TsRange range)
{
  TsRange log = snapshot->span;

  if (snapshot->lanes[0].counts_from_zero)
    log.start = snapshot->extent.start;
  return (range.start == 0 || log.start <= range.start + ROUNDING)
         && (range.end == TS_TIME_MAX || range.end - ROUNDING <= log.end);
}

gboolean
ts_evidence_is_complete (const TsScope *scope, TsRange asked, GError **error)
{
  TsRange span = scope->snapshot->span;
  const char *loss = find_loss (scope->snapshot);

  if (loss != NULL)
    g_set_error_literal (error, TS_ERROR, TS_ERROR_NOT_RECORDED, loss);
  else if (ts_range_length (ts_scope_span (scope)) == 0 || !covers (scope->snapshot, asked))
    g_set_error (error, TS_ERROR, TS_ERROR_NOT_RECORDED,
                 _ ("The log does not cover the range: it runs from %s to %s"),
                 ts_format_time (span.start).text, ts_format_time (span.end).text);
  else if (scope->snapshot->known_until < ts_scope_span (scope).end)
    g_set_error (
        error, TS_ERROR, TS_ERROR_NOT_RECORDED,
        _ ("The log was saved before all of it had arrived: a capability’s events stop at %s"),
        ts_format_time (scope->snapshot->known_until).text);
  else if (ts_filter_limits_threads (scope->filter) && ts_scope_count_events (scope) == 0)
    g_set_error_literal (error, TS_ERROR, TS_ERROR_NOT_RECORDED,
                         _ ("The chosen threads have no events in the range"));
  else
    return TRUE;
  return FALSE;
}
