/* A trace at one moment of its loading. It never changes, so any thread may read it without locks,
 * and it keeps alive all the memory that its events point into. */
#pragma once

#include "format/parser.h"
#include "format/prof.h"
#include "format/sniff.h"
#include "index/extent.h"
#include "index/lane.h"
#include "index/run-id.h"
#include "index/run.h"

#define TS_MAX_PROBLEMS 1000

typedef enum
{
  TS_TRACE_LOADING,
  TS_TRACE_COMPLETE,
  TS_TRACE_TRUNCATED
} TsTraceState;

typedef struct TsSnapshot
{
  TsArena *arena;
  TsHeader *header;   /* NULL until it has been read */
  TsTraceState state; /* a cut of a truncated log is truncated too */
  gboolean has_end_marker;
  TsRunId run_id;

  TsLane *lanes; /* the capabilities by ascending id, then the global lane */
  guint n_caps;
  guint64 n_events;    /* block markers left out */
  TsKindSet kinds;     /* that were recorded; a cut may have no event of some */
  GPtrArray *extents;  /* TsExtent, by process; NULL if a runtime wrote the log */
  TsRange extent;      /* events in it count; any others are the context of a cut */
  TsRange span;        /* the times of the first and of the last event, or the edges of a cut */
  TsTime expected_end; /* while loading, where the block markers say that span will end */
  TsTime known_until;  /* how far every capability's events have arrived */

  GArray *metadata; /* TsEvent: those of all lanes, in time order */
  TsArray blocks;   /* TsBlock, in file order */
  TsArray problems; /* TsProblem, in file order */

  guint run_number;       /* its number in its file, from 1 */
  guint n_runs;           /* in that file; 0 until that is known */
  const char *other_runs; /* a warning if there are several and none was chosen, or NULL */

  const char *folder;   /* that of its file, or NULL */
  TsFileKind file_kind; /* a profile is read as if it were a small eventlog */
  TsProf *prof;         /* the .prof file that it is, or that lies beside it; or NULL */

  const struct TsPerf *perf; /* or NULL: see perf/perf.h */
  GDestroyNotify free_perf;

  /* What holds its events: the merged log that it is one process of, or the same log without perf.
   * Otherwise NULL. */
  struct TsSnapshot *parent;

  TsRun *run; /* owns all that is derived from it */
} TsSnapshot;

/* For the indexer: an empty snapshot to fill in, and then to seal. @lanes (TsLane) is those that
 * have had a block, in any order; sealing adds the capabilities that the log only mentions. */
TsSnapshot *ts_snapshot_new (TsArena *arena);
void ts_snapshot_seal (TsSnapshot *snapshot, GArray *lanes);

/* Another snapshot of the same events, to add perf to. It shares them, and what is derived from
 * them alone. */
TsSnapshot *ts_snapshot_copy_events (const TsSnapshot *snapshot);

/* The snapshot that those are derived from, which lives at least as long. */
static inline const TsSnapshot *
ts_snapshot_without_perf (const TsSnapshot *snapshot)
{
  return snapshot->perf != NULL && snapshot->parent != NULL ? snapshot->parent : snapshot;
}

TsSnapshot *ts_snapshot_ref (const TsSnapshot *snapshot);
void ts_snapshot_unref (TsSnapshot *snapshot);

static inline guint
ts_snapshot_n_lanes (const TsSnapshot *snapshot)
{
  return snapshot->n_caps + 1;
}

/* The part of @range that counts. The range of a scope comes from here. */
static inline TsRange
ts_snapshot_narrow (const TsSnapshot *snapshot, TsRange range)
{
  return snapshot != NULL ? ts_range_clamp (range, snapshot->extent) : range;
}

static inline gboolean
ts_snapshot_has (const TsSnapshot *snapshot, TsKind kind)
{
  return ts_kind_set_has (&snapshot->kinds, kind);
}

/* FALSE for a perf.data alone, and for a log whose header has not arrived yet. */
static inline gboolean
ts_snapshot_has_eventlog (const TsSnapshot *snapshot)
{
  return snapshot->header != NULL;
}

static inline gboolean
ts_snapshot_is_perf_alone (const TsSnapshot *snapshot)
{
  return snapshot->perf != NULL && !ts_snapshot_has_eventlog (snapshot);
}

/* NULL if there is no such capability. TS_NO_CAP gives the global lane. */
const TsLane *ts_snapshot_find_lane (const TsSnapshot *snapshot, guint cap);

/* The earliest event of @kind among the metadata events, or NULL. */
const TsEvent *ts_snapshot_find_metadata (const TsSnapshot *snapshot, TsKind kind);

/* Only a leader's pause is a collection. In a log that never names leaders, each is one. */
gboolean ts_snapshot_is_collection (const TsSnapshot *snapshot, const TsPause *pause);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsSnapshot, ts_snapshot_unref)
