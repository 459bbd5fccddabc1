/* Puts spans in groups for the rows of a table. A rule is one of these:
 *
 *   NULL       a group for each name
 *   ""         names that differ only in numbers
 *   "module"   the compiler's phases, by the module that was being compiled
 *   "pass"     the same, by their name without the module
 *   otherwise  what a regular expression matches in the name, as for threads
 *
 * span-groups.h has the groups that get colours. */
#pragma once

#include "analysis/spans/spans.h"

#define TS_SPANS_BY_MODULE "module"
#define TS_SPANS_BY_PASS "pass"

typedef struct
{
  GArray *names; /* TsText, by group */
  /*< private >*/
  const TsSpans *spans;
  guint32 *of_name; /* NULL if each name is a group */
  guint32 *hosts;   /* by span, for modules: the span that it is a step of, or itself */
  GStringChunk *texts;
} TsSpanGrouping;

/* For workers. For modules, @spans must have their times. A regular expression must be valid. */
TsSpanGrouping *ts_span_grouping_new (const TsSpans *spans, const char *rule);
void ts_span_grouping_free (TsSpanGrouping *grouping);

/* Span @index itself, unless it is only a step of another, as loading an interface is a step of
 * checking a module. A step has no place in a count or a list. */
static inline const TsSpan *
ts_span_grouping_find_host (const TsSpanGrouping *grouping, guint32 index)
{
  return ts_spans_at (grouping->spans, grouping->hosts != NULL ? grouping->hosts[index] : index);
}

static inline guint32
ts_span_grouping_of_name (const TsSpanGrouping *grouping, guint32 name)
{
  return grouping->of_name != NULL ? grouping->of_name[name] : name;
}

static inline guint32
ts_span_grouping_find (const TsSpanGrouping *grouping, guint32 index)
{
  return ts_span_grouping_of_name (grouping, ts_span_grouping_find_host (grouping, index)->name);
}

/* Whether any is named like a phase of the compiler: "Simplifier [Data.Map]". */
gboolean ts_spans_have_modules (const TsSpans *spans);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsSpanGrouping, ts_span_grouping_free)
