/* The capabilities' running time, divided among the few threads, labels or spans that ran longest.
 * It has prefix sums, so a pixel gets true shares at any zoom. Building it takes two replays. */
#pragma once

#include "analysis/scope/scope.h"

#define TS_MAX_RUN_GROUPS 10

typedef enum
{
  TS_COLOUR_BY_STATE, /* no groups */
  TS_COLOUR_BY_THREAD,
  TS_COLOUR_BY_LABEL, /* with # for each number */
  TS_COLOUR_BY_SPAN,  /* the name of the thread's innermost span, likewise */
} TsColourBy;

/* By TsColourBy, for options and settings. It ends with NULL. */
extern const char *const ts_colour_by_names[];

typedef struct
{
  GPtrArray *names; /* one line each; the group that ran longest is first */
  TsArena *arena;
  /*< private >*/
  guint n_caps;
  TsStateSeries *series; /* two for each capability, since one has too few states */
} TsRunGroups;

/* Only the filter's threads belong to groups. Both are for workers, and give NULL if cancelled. */
TsRunGroups *ts_run_groups_new (const TsScope *scope, TsColourBy by, GCancellable *cancellable);
TsRunGroups *ts_run_groups_new_for_thread (const TsScope *scope, guint32 id,
                                           GCancellable *cancellable);
void ts_run_groups_free (TsRunGroups *groups);

/* Fills @times with each group's time on @cap, for one column after another. */
void ts_run_groups_columns (const TsRunGroups *groups, guint cap, const TsTime *edges,
                            guint n_columns, TsTime *times);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsRunGroups, ts_run_groups_free)
