/* Folds a scope's samples, and makes what one view of them needs. For a worker. */
#pragma once

#include "analysis/table/table.h"
#include "profile/call-tree.h"
#include "profile/sample-source.h"

typedef enum
{
  TS_PROFILE_FLAME_GRAPH,
  TS_PROFILE_CALL_TREE,
  TS_PROFILE_INVERTED,
  TS_PROFILE_FLAT,
  TS_PROFILE_CALLERS,
  TS_N_PROFILE_VIEWS
} TsProfileView;

typedef struct
{
  TsSampleSource source;
  TsProfileView view;
  gboolean includes_runtime; /* idling, GC and its other work */
  TsStacks *stacks;          /* of the chosen site, or NULL */
  guint32 site;
  const char *span; /* interned: the name of the spans whose samples count; or NULL */
} TsProfileChoice;

typedef struct
{
  TsProfileChoice choice;    /* its site is now the profile's, or 0; the stacks are borrowed */
  gboolean has_cost_centres; /* as its sites, and not functions */
  TsProfile *profile;        /* NULL if the source has nothing */
  gint64 by_kind[TS_SITE_IDLE + 1]; /* of the innermost site, whether left out or not */
  TsCallTree *calls; /* for the graph and the trees; the rest is for the other views */
  TsTable *flat;
  gssize chosen_row; /* or -1 */
  TsTable *callers;
  TsTable *callees;
} TsProfileResult;

TsProfileChoice *ts_profile_choice_copy (const TsProfileChoice *choice);
void ts_profile_choice_free (TsProfileChoice *choice);

/* The kinds that are left out, as for ts_sampling_fold (). */
guint ts_profile_choice_skipped (const TsProfileChoice *choice);

/* NULL if cancelled. */
TsProfileResult *ts_profile_result_new (const TsScope *scope, const TsProfileChoice *choice,
                                        GCancellable *cancellable);
void ts_profile_result_free (TsProfileResult *result);
