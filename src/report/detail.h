/* Chooses what the page's timeline holds of a run: how finely it divides the whole, and where it
 * has more. Its cost follows the amounts that it is given, not the log. */
#pragma once

#include "findings/finding.h"
#include "render/timeline/layers.h"
#include "render/tracks/span-index.h"

/* A range in even columns. */
typedef struct
{
  TsRange range;
  guint n_columns;
} TsSheet;

/* What the timeline is drawn from. All is borrowed. */
typedef struct
{
  TsRange range; /* not empty */
  const TsLayers *layers;
  GPtrArray *lanes;         /* of the capabilities that have rows */
  const TsSpanIndex *spans; /* or NULL */
} TsDetailSource;

typedef struct
{
  GArray *sheets; /* TsSheet; the first is the whole range */
  GArray *exact;  /* TsRange, in order and apart: these have every interval and every span */
  guint n_wide;   /* elsewhere, an item is kept if it lasts this part of the whole range */
} TsDetail;

/* @findings may be NULL. The whole range gets @n_columns, and the exact ones about @n_items. */
TsDetail ts_detail_choose (const TsDetailSource *source, const TsFindings *findings,
                           guint n_columns, guint n_items);
void ts_detail_clear (TsDetail *detail);

/* The first exact range that ends after @time, or an empty one at TS_TIME_MAX. */
TsRange ts_detail_next_exact (const TsDetail *detail, TsTime time);

/* Whether an item that lasts for @range belongs on the page. */
gboolean ts_detail_keeps (const TsDetail *detail, TsRange range);

/* The least length of a wide item. */
TsTime ts_detail_wide_length (const TsDetail *detail);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TsDetail, ts_detail_clear)
