/* Stacks sampled over time, in a series for each capability or other sampled thing. About 12 bytes
 * a sample. Immutable once it is built. */
#pragma once

#include "analysis/scope/scope.h"
#include "profile/profile.h"

#define TS_LONGEST_INTERVAL (3600 * TS_SECOND)

/* Whose work a sample was, as far as that is known. */
typedef struct
{
  guint32 thread; /* or 0 */
  guint16 cap;    /* or TS_NO_CAP */
} TsSampleOwner;

typedef struct
{
  char *title;     /* "HEC 0" */
  guint cap;       /* or TS_NO_CAP */
  GArray *times;   /* TsTime, ascending: when each was taken, which is the end of its interval */
  GArray *stacks;  /* guint32 */
  GArray *weights; /* gint64; NULL if each weighs 1 */
  GArray *owners;  /* TsSampleOwner; NULL if all belong to the series' capability */
} TsSampleSeries;

typedef struct TsSampling
{
  TsStacks *stacks;
  TsWeightUnit unit;
  TsTime interval;      /* between samples; 0 if unknown */
  GArray *series;       /* TsSampleSeries */
  gboolean has_labels;  /* the stack of a thread's sample begins with that thread's label */
  gboolean is_timeless; /* it has sums over the whole run, which no scope can narrow */
  const struct TsSampling *bytes; /* these two go with its ticks, from a .prof file; or NULL */
  const struct TsSampling *entries;
} TsSampling;

TsSampling *ts_sampling_new (TsWeightUnit unit);
void ts_sampling_free (TsSampling *sampling);

/* Takes @title. The series has no weights or owners, and moves when the next is added. */
TsSampleSeries *ts_sampling_add_series (TsSampling *sampling, char *title, guint cap);

/* The same, named after @cap. Samples whose capability cannot be real go to that of TS_NO_CAP. */
TsSampleSeries *ts_sampling_add_cap_series (TsSampling *sampling, guint cap);

/* The interval of a sampler that did not log it, from the @steps (TsTime) between its samples,
 * which are sorted. 0 if there are none. */
TsTime ts_estimate_interval (GArray *steps);

static inline const TsSampleSeries *
ts_sampling_series (const TsSampling *sampling, guint index)
{
  return &g_array_index (sampling->series, TsSampleSeries, index);
}

gsize ts_sample_series_count_before (const TsSampleSeries *series, TsTime time);

/* Whether the filter leaves a sample. One without an owner passes no filter. */
gboolean ts_sample_is_chosen (const TsScope *scope, const TsSampleSeries *series, gsize sample);

/* Fails if @scope is only a part of the run, and @sampling cannot be narrowed to it. */
gboolean ts_sampling_check_scope (const TsSampling *sampling, const TsScope *scope, GError **error);

/* The samples of the scope. @skipped has a bit, 1 << TsSiteKind, for each kind of stack
 * to leave out. */
TsProfile *ts_sampling_fold (const TsSampling *sampling, const TsScope *scope, guint skipped);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsSampling, ts_sampling_free)
