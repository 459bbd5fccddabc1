/* A run's figures, added up from one snapshot to the next, so that they outlast the history that a
 * live log drops. Each capability is counted as far as its own events have arrived. For one thread
 * at a time. */
#pragma once

#include "analysis/gc/cap-account.h"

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
  TsTime first_activity;
  GArray *absences;        /* TsRange: those that the times allow for; NULL unless it exists */
  TsTime ran_while_absent; /* in the last of those, if it has no end */
  TsTime pauses_until;     /* what is earlier than these four has been counted */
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
  GArray *old_stops; /* TsStop: dropped ones that some capability has not been counted past */
} TsTotals;

TsTotals *ts_totals_new (void);
TsTotals *ts_totals_copy (const TsTotals *totals);
void ts_totals_free (TsTotals *totals);

/* Adds all that @snapshot has and that is not counted yet. It is of the same run as the last, and
 * no older. Whatever it has dropped, ts_totals_prepare_drop () was told of. */
void ts_totals_update (TsTotals *totals, const TsSnapshot *snapshot);

/* Counts what a trim at @floor would take away. Capability time after that is left for later, when
 * more of the other capabilities' collections have arrived. */
void ts_totals_prepare_drop (TsTotals *totals, const TsSnapshot *snapshot, TsTime floor);

/* A collection that arrives late turns idle time into GC, and a late absence takes from both, but a
 * counter must never go down. */
void ts_totals_keep_rising (TsTotals *totals, const TsTotals *earlier);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsTotals, ts_totals_free)
