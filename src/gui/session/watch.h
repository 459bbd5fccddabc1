/* Brings a live log to the UI thread at two speeds. The newest snapshot is passed on about once a
 * frame. Indexing its threads, which is called settling here, costs a pass over the log, so a
 * settled scope comes only now and then. */
#pragma once

#include "analysis/scope/scope.h"
#include "live/live.h"

typedef struct TsWatch TsWatch;

/* Called from the main loop, and never after ts_watch_free (). Arguments are borrowed. */
typedef struct
{
  void (*began) (const TsSnapshot *snapshot, gpointer data); /* a run has begun */
  void (*advanced) (gpointer data);                          /* there is a new snapshot or status */
  /* Its filter is @old_filter made again, or NULL if there was none or it chooses nothing now. */
  void (*settled) (const TsScope *scope, const TsFilter *old_filter, gpointer data);
  const TsFilter *(*get_filter) (gpointer data);
} TsWatchSink;

TsWatch *ts_watch_new (TsLive *live, const char *name, const TsWatchSink *sink, gpointer data);
void ts_watch_free (TsWatch *watch);

TsLive *ts_watch_get_live (const TsWatch *watch);
const char *ts_watch_get_name (const TsWatch *watch);

/* NULL until a run has begun. */
const TsSnapshot *ts_watch_get_newest (const TsWatch *watch);
