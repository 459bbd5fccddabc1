/* What the drawings of spans share: their indexes in the track cache, their colours and their
 * tooltips. */
#pragma once

#include "analysis/spans/span-lengths.h"
#include "analysis/spans/span-rows.h"
#include "render/timeline/track.h"

typedef struct
{
  TsSnapshot *snapshot; /* it keeps the spans alive */
  const TsSpans *spans;
  TsSpanGroups *groups;
  TsSpanRows *rows;
  TsSpanLengths *lengths;
} TsSpanIndex;

/* NULL until a worker has produced it, and while the log loads. */
const TsSpanIndex *ts_span_index_get (const TsView *view);

/* Sets the @colours of the groups, of which TS_OTHER_SPANS is the last. */
void ts_span_index_choose_colours (const TsSpanIndex *index, const TsView *view,
                                   TsColour colours[TS_OTHER_SPANS + 1]);

/* Its name, and whether it lacks a start or a stop. */
char *ts_span_index_title (const TsSpanIndex *index, guint32 place);

/* Makes the span at @place among the spans the item of @hit. */
void ts_span_index_describe (const TsSpanIndex *index, const TsView *view, guint32 place,
                             TsHit *hit);
