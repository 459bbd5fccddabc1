/* A log's heap profile (+RTS -hT, -hc, -hi…): live bytes by band at each census. A band keeps only
 * the censuses that it is in, at 12 bytes each. Immutable, so any thread may read it. */
#pragma once

#include <gio/gio.h>

#include "index/snapshot.h"
#include "profile/profile.h"

#define TS_MAX_BAND_NAME 200 /* characters */

/* As the log numbers them. */
typedef enum
{
  TS_BREAKDOWN_UNKNOWN,
  TS_BREAKDOWN_COST_CENTRE,
  TS_BREAKDOWN_MODULE,
  TS_BREAKDOWN_DESCRIPTION,
  TS_BREAKDOWN_TYPE,
  TS_BREAKDOWN_RETAINER,
  TS_BREAKDOWN_BIOGRAPHY,
  TS_BREAKDOWN_CLOSURE_TYPE,
  TS_BREAKDOWN_INFO_TABLE,
  TS_BREAKDOWN_ERA,
  TS_N_BREAKDOWNS
} TsBreakdown;

typedef struct
{
  TsTime time;
  gint64 bytes; /* of all bands */
} TsCensus;

/* Only -hT and -hi say what kind of object a band holds. */
typedef enum
{
  TS_CLOSURE_UNKNOWN,
  TS_CLOSURE_CONSTRUCTOR,
  TS_CLOSURE_FUNCTION,
  TS_CLOSURE_THUNK,
  TS_CLOSURE_RUNTIME, /* stacks, threads, arrays, mutable variables and the like */
} TsClosureKind;

/* Its strings are valid UTF-8, and empty if unknown. */
typedef struct
{
  const char *name;  /* one line, which no other band has */
  const char *label; /* as the log has it: an address, or a whole stack, innermost first */
  const char *module;
  const char *location; /* as GHC writes it: "Main.hs:12:3-17" */
  const char *type;
  TsClosureKind kind;
  guint32 stack; /* in the heap's stacks */
  double sum;    /* over all censuses */
  guint n_samples;
  guint32 *censuses; /* ascending */
  gint64 *bytes;     /* at each of those; never 0 */
} TsHeapBand;

typedef struct
{
  TsBreakdown breakdown;
  gboolean is_cut_short; /* the log stops within one more census, which is left out */
  guint n_censuses;
  TsCensus *censuses; /* in time order */
  guint n_bands;
  TsHeapBand *bands; /* by their sum over all censuses, the largest first */
  TsStacks *stacks;
  /*< private >*/
  GStringChunk *strings;
  GHashTable *by_name;
} TsHeap;

/* Censuses from @first up to, and without, @end. */
typedef struct
{
  guint first;
  guint end;
} TsCensusRange;

typedef struct
{
  gint64 peak;
  guint peak_census; /* the first that has the peak */
  gint64 growth;     /* from the range's first census to its last */
  double sum;
} TsBandFigures;

/* Cheap, for any thread. */
static inline gboolean
ts_snapshot_has_censuses (const TsSnapshot *snapshot)
{
  return ts_snapshot_has (snapshot, TS_EVENT_CENSUS_BEGIN)
         || ts_snapshot_has (snapshot, TS_EVENT_BIOGRAPHY_BEGIN);
}

/* Built at the first call, so only for workers. It lives as long as @snapshot, and may have no
 * censuses. NULL if cancelled. */
const TsHeap *ts_heap (const TsSnapshot *snapshot, GCancellable *cancellable);

/* Translated: "closure type (-hT)". */
const char *ts_breakdown_describe (TsBreakdown breakdown);

TsCensusRange ts_heap_censuses_in (const TsHeap *heap, TsRange range);

/* The census that is closest to @time. There must be one. */
guint ts_heap_nearest_census (const TsHeap *heap, TsTime time);

/* The number of the band with this name, or -1. */
int ts_heap_find_band (const TsHeap *heap, TsText name);

/* How many of the band's samples precede @census. This and the next cost a binary search. */
guint ts_heap_band_count_before (const TsHeapBand *band, guint census);
gint64 ts_heap_band_bytes_at (const TsHeapBand *band, guint census);

/* This and the next cost the band's samples in @within. */
TsBandFigures ts_heap_band_figures (const TsHeapBand *band, TsCensusRange within);

/* The band at @n_points evenly spaced times from the range's first census to its last: straight
 * between censuses, and their highest where several share a point. */
void ts_heap_band_sparkline (const TsHeap *heap, const TsHeapBand *band, TsCensusRange within,
                             double *points, guint n_points);
