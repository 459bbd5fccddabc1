/* The capabilities and threads that the user chose to look at. Immutable. Wherever a filter is
 * taken, NULL stands for everything. */
#pragma once

#include "index/thread-set.h"

typedef struct
{
  TsRange range;
  guint32 thread;
} TsThreadRange;

typedef struct TsFilter
{
  char *caps_text; /* as typed; empty for all */
  char *threads_text;
  guint64 caps[TS_MAX_CAPS / 64];
  TsThreadSet *threads; /* this and the index are NULL for all */
  TsThreadSetIndex *index;
  GArray *within;        /* TsThreadRange, by thread and start; or NULL. Only samples heed it */
  struct TsFilter *base; /* it owns the rest, if there are such ranges */
} TsFilter;

/* @caps is a list such as "0,2-3". @chosen_threads is a list of ids too, or else a regular
 * expression to find in labels, in any letter case and with # for a number. Either may be NULL or
 * blank. Choosing threads reads the log. Choosing nothing
 * that it has is an error. */
TsFilter *ts_filter_new (const TsSnapshot *snapshot, const char *caps, const char *chosen_threads,
                         GCancellable *cancellable, GError **error);

/* Like @base, which may be NULL, but limited to @ranges (TsThreadRange), which it takes. */
TsFilter *ts_filter_new_within (const TsFilter *base, GArray *ranges);

/* Whether @thread was within those ranges at @time, or the filter has none. */
gboolean ts_filter_has_moment (const TsFilter *filter, guint32 thread, TsTime time);

TsFilter *ts_filter_ref (const TsFilter *filter);
void ts_filter_unref (TsFilter *filter);

/* "HEC 0,2 · threads worker" */
char *ts_filter_describe (const TsFilter *filter);

/* Global events belong to every capability. */
static inline gboolean
ts_filter_has_cap (const TsFilter *filter, guint cap)
{
  return filter == NULL || cap >= TS_MAX_CAPS || (filter->caps[cap / 64] >> cap % 64 & 1) != 0;
}

static inline gboolean
ts_filter_limits_threads (const TsFilter *filter)
{
  return filter != NULL && filter->threads != NULL;
}

static inline gboolean
ts_filter_has_thread (const TsFilter *filter, guint32 id)
{
  return filter == NULL || filter->threads == NULL || ts_thread_set_has (filter->threads, id);
}

/* An event is a thread's if it names it, or was posted while it ran. */
static inline gboolean
ts_filter_passes (const TsFilter *filter, const TsEvent *event)
{
  return ts_filter_has_cap (filter, event->cap) && ts_filter_has_thread (filter, event->thread);
}

/* Its TS_CAP_RUNNING is when a chosen thread ran on @lane. */
const TsStateSeries *ts_filter_running (const TsFilter *filter, const TsLane *lane);

guint ts_filter_count_caps (const TsFilter *filter, const TsSnapshot *snapshot);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsFilter, ts_filter_unref)
