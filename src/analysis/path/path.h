/* The critical path: the chain of threads that determined the length of a range, and what they
 * spent that time on. It takes two replays of the range, and never changes afterwards. */
#pragma once

#include "analysis/path/dependencies.h"
#include "analysis/threads/thread-account.h"
#include "index/count-series.h"

typedef struct
{
  guint32 id;
  TsTime time; /* on the path, while it was alive */
  TsTime running;
} TsPathThread;

typedef struct
{
  TsRange range;
  TsDependencies dependencies;
  TsTime spent[TS_N_SPENT]; /* these add up to the range */
  GArray *threads;          /* TsPathThread, the longest on the path first */
  /*< private >*/
  TsArena *arena;
  TsCountSeries states;
} TsPath;

/* See ts_dependencies_follow () for @thread. For workers; NULL if cancelled. */
TsPath *ts_path_new (const TsScope *scope, guint32 thread, GCancellable *cancellable);
void ts_path_free (TsPath *path);
gsize ts_path_get_size (const TsPath *path);

/* Fills @columns with the time in each part of the thread account, between each two of the
 * @n_columns + 1 ascending @edges. */
void ts_path_columns (const TsPath *path, const TsTime *edges, guint n_columns,
                      TsThreadTimes *columns);

/* The place among the legs of the one that holds @time, which must lie within the range. */
guint ts_path_find_leg (const TsPath *path, TsTime time);
TsRange ts_path_leg_range (const TsPath *path, guint leg);

typedef struct
{
  TsTime best;
  TsTime worst;
} TsPrediction;

/* How long the range would take on @n_caps capabilities, each with a core of its own. */
TsPrediction ts_path_predict (const TsPath *path, guint n_caps);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsPath, ts_path_free)
