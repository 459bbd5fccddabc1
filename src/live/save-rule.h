/* What counts as slow enough to save the log for: a pause or a span over a limit. */
#pragma once

#include "analysis/scope/scope.h"

typedef struct
{
  gboolean is_pause;
  char *span_name; /* NULL for any span */
  TsTime limit;
} TsSaveRule;

/* "pause>50ms", "span>1s" or "span:NAME>200ms", as a list of TsSaveRule. */
GArray *ts_save_rules_parse (const char *const *texts, GError **error);

typedef struct
{
  TsRange range;
  gboolean is_pause;
  TsText span_name; /* in the snapshot */
} TsSlowItem;

/* The TsSlowItem that break one of @rules and end after @time, in the order of their ends. Rules
 * for spans cost a replay. */
GArray *ts_save_rules_find (const GArray *rules, const TsSnapshot *snapshot, TsTime time);
