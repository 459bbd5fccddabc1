/* The spans of a scope in series, each of one group, one depth and about one length, in order of
 * their starts. Counting those that start in a range costs two searches in each series. So does
 * finding those that reach into it, since a series bounds how early they can have begun.
 *
 * It takes 12 bytes a span, is built on a worker, and then never changes. */
#pragma once

#include "analysis/spans/span-groups.h"

#define TS_MAX_SPAN_LEVELS 28
#define TS_N_SPAN_DEPTHS 3 /* the last stands for all deeper ones too */

typedef struct
{
  const TsTime *starts;
  const guint32 *spans;
  guint32 count;
  guint8 group;
  guint8 level; /* n_levels for unmatched messages, which have no length */
  guint8 depth; /* how many spans hold them */
  TsTime longest;
} TsSpanSeries;

typedef struct
{
  GArray *series; /* TsSpanSeries; none is empty */
  /* The levels divide whole powers of ten nanoseconds evenly, on a logarithmic scale. */
  guint first_decade;
  guint levels_per_decade;
  guint n_levels;
  gsize size; /* in bytes */
  /*< private >*/
  TsTime *starts;
  guint32 *spans;
} TsSpanLengths;

TsSpanLengths *ts_span_lengths_new (const TsSpans *spans, const TsSpanGroups *groups,
                                    const TsScope *scope);
void ts_span_lengths_free (TsSpanLengths *lengths);

/* The logarithm, to base ten, of the length at which @level begins. */
static inline double
ts_span_lengths_exponent (const TsSpanLengths *lengths, guint level)
{
  return lengths->first_decade + (double) level / lengths->levels_per_decade;
}

/* How many of @series start before @time, given that at least @known do. It costs the logarithm of
 * the difference. */
guint32 ts_span_series_count_before (const TsSpanSeries *series, TsTime time, guint32 known);

/* Counts the spans, down to the @deepest depth, that start in @range. */
gsize ts_span_lengths_count_starts (const TsSpanLengths *lengths, TsRange range, guint deepest);

/* Appends the indexes (guint32) of the spans that touch @range to @found. It gives up, and returns
 * FALSE, once it has looked at @limit spans. */
gboolean ts_span_lengths_list (const TsSpanLengths *lengths, const TsSpans *spans, TsRange range,
                               gsize limit, GArray *found);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsSpanLengths, ts_span_lengths_free)
