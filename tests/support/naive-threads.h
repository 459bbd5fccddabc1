/* A slow, plain replay of the threads and their account, always from the start of the log. It
 * shares no code with index/replay.c, so that tests can hold one against the other. */
#pragma once

#include "index/snapshot.h"
#include "index/thread-state.h"

typedef struct
{
  TsRange range; /* the last one ends at TS_TIME_MAX */
  TsThreadState state;
  guint cap;
  gboolean was_woken; /* it is a wait, and an event of the log ended it */
} TsNaiveInterval;

typedef struct
{
  guint32 id;
  TsText label;
  gboolean runs_sparks;
  GArray *intervals; /* TsNaiveInterval, in order and never empty */
  /*< private >*/
  gboolean has_early_waker;
  gpointer early_waker;
} TsNaiveThread;

/* TsNaiveThread by id. */
GHashTable *ts_naive_replay (const TsSnapshot *snapshot);

/* The part of @interval within @range that the thread lost to the collector. */
TsTime ts_naive_gc (const TsSnapshot *snapshot, const TsNaiveInterval *interval, TsRange range);
