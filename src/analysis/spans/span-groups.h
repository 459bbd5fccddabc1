/* The few names of spans that have colours of their own, on the Spans track and under Colour By.
 * Names that differ only in a number are one group. Groups are ranked by the time that threads ran
 * with one as their innermost span, over the whole log, so a filter changes no colour. */
#pragma once

#include "analysis/spans/run-groups.h"
#include "analysis/spans/spans.h"

/* The group of all names that have no colour of their own. */
#define TS_OTHER_SPANS TS_MAX_RUN_GROUPS

typedef struct
{
  GPtrArray *names; /* by group: one line each, with # for each number */
  guint8 *of_name;  /* by TsSpan.name */
} TsSpanGroups;

/* @spans must have their times. It is linear in their number. */
TsSpanGroups *ts_span_groups_new (const TsSpans *spans);
void ts_span_groups_free (TsSpanGroups *groups);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsSpanGroups, ts_span_groups_free)
