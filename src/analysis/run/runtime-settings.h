/* How a program was built and run, as far as its log tells. Flags from GHCRTS or -with-rtsopts are
 * not logged, so those that leave a trace in the events are read from there. */
#pragma once

#include "index/snapshot.h"

#define TS_GHC_VERSION(major, minor) ((major) *100 + (minor))
#define TS_FIRST_GHC_WITH_OLD_SIZE TS_GHC_VERSION (8, 0)
#define TS_USUAL_TIME_SLICE (20 * TS_MS)
#define TS_USUAL_OLD_FACTOR 2

typedef struct
{
  guint version; /* TS_GHC_VERSION (); 0 if the log does not say */
  gboolean is_threaded;
  gboolean is_unthreaded; /* neither is set if the log does not say */
  gboolean has_arguments;
  gboolean sets_caps; /* with -N or -maxN */
  gboolean is_nonmoving;
  gboolean has_parallel_gc;
  gboolean limits_idle_gc; /* with -I0 or -Iw */
  guint generations;
  guint64 nursery;   /* or 0 */
  guint64 max_heap;  /* -M, or 0 */
  guint64 old_size;  /* -O, or 0 */
  double old_factor; /* -F */
  TsTime time_slice;
} TsRuntimeSettings;

/* Of one process. It costs the number of collections. */
TsRuntimeSettings ts_runtime_settings_read (const TsSnapshot *snapshot);
