/* What a thread was doing, in words, for labels and tooltips. */
#pragma once

#include "analysis/threads/thread-history.h"
#include "render/timeline/track.h"

/* For its bar: the capability that it ran on, or why it waited. */
char *ts_thread_interval_label (const TsThreads *threads, const TsThreadInterval *interval,
                                gboolean is_manager, gboolean is_brief);

/* What, since when and for how long; and for a wait, who ended it, or that the log cannot tell. */
void ts_thread_describe_interval (const TsThreads *threads, const TsThreadInterval *interval,
                                  TsHit *hit);

/* The share of each state in @times, which cover @range. */
void ts_thread_describe_shares (const TsThreadTimes *times, TsRange range, TsHit *hit);
