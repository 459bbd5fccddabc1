/* Lets analyses that know nothing of each other share a pass over the log. Each runs on a thread of
 * its own, and its ts_replay () waits until none of the others can go on. Then one replay serves
 * all that asked for the same range. */
#pragma once

#include "index/replay.h"

typedef struct
{
  void (*run) (gpointer data);
  gpointer data;
} TsSharedJob;

/* Runs the jobs at once, and waits for them. A job may call this too, and all then share. A job may
 * wait for a derived value, but must hold no lock during a replay. */
void ts_share_replays (const TsSharedJob *jobs, guint n_jobs);

/*< private >*/

typedef struct
{
  const TsSnapshot *snapshot;
  TsRange range;
  const TsConsumer *consumers;
  guint n_consumers;
  GCancellable *cancellable;
} TsReplayRequest;

gboolean ts_sharing_is_active (void);

/* For a job: returns once some pass has served @request. */
void ts_sharing_submit (const TsReplayRequest *request);

/* This thread waits for another to build a value; or no longer, if @run is NULL. */
void ts_sharing_note_wait (TsRun *run, const TsDerived *kind);
