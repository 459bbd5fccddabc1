#include "analysis/spans/span-filter.h"

#include <glib/gi18n-lib.h>
#include <threadscope/error.h>

#include "analysis/spans/tail.h"

/* A span that began before the range has samples within it too. */
TsScope *
ts_scope_new_in_spans (const TsScope *scope, const char *name, GCancellable *cancellable,
                       GError **error)
{
  TsScope whole = { scope->snapshot, TS_RANGE_ALL, NULL, scope->span_prefixes };
  g_autoptr (TsSpanKinds) kinds = ts_span_kinds_new (&whole, cancellable);
  g_autoptr (GArray) members = kinds != NULL ? ts_span_kinds_find (kinds, name) : NULL;
  g_autofree char *shown = ts_text_to_line (ts_text (name), 80);
  g_autoptr (TsFilter) filter = NULL;
  GArray *intervals;

  if (members == NULL)
    return NULL;
  if (members->len == 0)
    {
      g_set_error (error, TS_ERROR, TS_ERROR_NOT_RECORDED, _ ("The log has no span called “%s”"),
                   shown);
      return NULL;
    }
  intervals = g_array_sized_new (FALSE, FALSE, sizeof (TsThreadRange), members->len);
  for (guint i = 0; i < members->len; i++)
    {
      const TsSpan *span = ts_spans_at (kinds->spans, g_array_index (members, guint32, i));

      g_array_append_vals (intervals, &(TsThreadRange){ span->range, span->thread }, 1);
    }
  filter = ts_filter_new_within (scope->filter, intervals);
  return ts_scope_copy (&(TsScope){ scope->snapshot, scope->range, filter, scope->span_prefixes });
}
