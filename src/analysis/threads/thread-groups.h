/* The threads that pass a filter, sorted into a few groups. It costs a pass over the threads, and
 * counting their states costs one over the log, so both belong on a worker. */
#pragma once

#include "analysis/scope/label-pattern.h"
#include "analysis/scope/scope.h"

#define TS_FEW_GROUPS 40
#define TS_MAX_SINGLE_THREADS 250

/* A rule is a string: one of these letters, and for the last two a regular expression. */
typedef enum
{
  TS_GROUP_IF_MANY = 'a', /* by label, unless the threads are few */
  TS_GROUP_NEVER = 'n',
  TS_GROUP_BY_LABEL = 'l', /* with # for each number in it */
  TS_GROUP_BY_MATCH = 'm', /* by the first part in parentheses, or else by all that matched */
  TS_GROUP_MATCHES = 'g',  /* all that match are one group, named "", with no rest */
} TsGrouping;

typedef struct
{
  char *name;           /* valid UTF-8; NULL for the rest */
  guint32 first_thread; /* the only one, in a group of one */
  guint32 n_threads;
  TsCountSeries counts; /* empty until counted */
} TsThreadGroup;

typedef struct
{
  char *rule;
  GArray *groups; /* TsThreadGroup: the largest, by first appearance; then the rest, if any */

  /*< private >*/
  TsArena *arena;
  guint8 *group_of; /* by place in the table of threads */
} TsThreadGroups;

/* A wrong expression matches nothing. NULL if cancelled. */
TsThreadGroups *ts_thread_groups_new (const TsScope *scope, const char *rule,
                                      GCancellable *cancellable);
void ts_thread_groups_free (TsThreadGroups *groups);

/* Fills in every group's counts, once. FALSE if cancelled. */
gboolean ts_thread_groups_count (TsThreadGroups *groups, const TsSnapshot *snapshot,
                                 GCancellable *cancellable);

/* @name is NULL for the rest. NULL if there is no such group. */
const TsThreadGroup *ts_thread_groups_find (const TsThreadGroups *groups, const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsThreadGroups, ts_thread_groups_free)
