/* A run's figures, added up from one snapshot to the next, so that they outlast the history that a
 * live log drops. Each capability is counted as far as its own events have arrived. For one thread
 * at a time. */
#pragma once

#include "index/snapshot.h"

#define TS_TOTALS_GENERATIONS 16
#define TS_N_PAUSE_BOUNDS 10

extern const TsTime ts_pause_bounds[TS_N_PAUSE_BOUNDS];

typedef struct
{
  gboolean exists;
  TsTime running;
  TsTime collecting;
  TsTime idle;
  /*< private >*/
  TsTime idle_before_log;
  TsTime pauses_until; /* what is earlier than these four has been counted */
  TsTime states_until;
  TsTime allocated_until;
  TsTime sparks_until;
} TsCapTotals;

typedef struct
{
  GArray *caps; /* TsCapTotals, by id */
  TsKindSet kinds;
  gboolean has_gc;
  guint n_generations;
  guint64 collections[TS_TOTALS_GENERATIONS];
  guint64 pauses_within[TS_N_PAUSE_BOUNDS];
  guint64 n_pauses;
  TsTime paused;
  guint64 copied;
  guint64 allocated;
  guint64 sparks[TS_SPARKS_POOL];
  TsSample heap_size; /* the latest; its time is TS_TIME_NONE if there is none */
  TsSample heap_live;
  TsTime newest;
  TsTime missing_until; /* for the owner to set: time before this never counts as idle */
  /*< private >*/
  TsTime start; /* of the log's extent, before any history was dropped */
  TsTime first_event;
} TsTotals;

TsTotals *ts_totals_new (void);
TsTotals *ts_totals_copy (const TsTotals *totals);
void ts_totals_free (TsTotals *totals);

/* @snapshot is of the same run as the last, and no older. Whatever it has dropped, the last had. It
 * costs the new collections. */
void ts_totals_update (TsTotals *totals, const TsSnapshot *snapshot);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsTotals, ts_totals_free)
