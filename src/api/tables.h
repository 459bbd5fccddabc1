/* Every table of a run, by name, as the command line prints it. A new one is a row in tables.c. */
#pragma once

#include "analysis/scope/scope.h"
#include "profile/sampling.h"
#include "query/event-list.h"

#define TS_MAX_EVENT_ROWS 20000000 /* in the table "events" */

typedef struct
{
  const char *name;       /* "gc-percentiles" */
  gboolean needs_threads; /* the scope must have its thread index */
  const char *parameter;  /* what its argument is, such as "name"; NULL if it takes none */
  const char *order;      /* the key that its rows are sorted by, or NULL */
  /* Unsorted and unchecked, for a caller that sorts it otherwise: see ts_named_table_make (). */
  TsTable *(*make) (const TsScope *scope, const char *argument, GCancellable *cancellable,
                    GError **error);
} TsNamedTable;

const TsNamedTable *ts_named_tables (guint *n_tables);

/* In any letter case, with "-" or "_". The error, TS_ERROR_BAD_VALUE, lists the names. */
const TsNamedTable *ts_named_table_find (const char *name, GError **error);

/* For workers. @argument may be NULL. The result does not depend on @scope staying alive. If the
 * log lacks a profile, a census or the like, the error says how to record it. */
TsTable *ts_named_table_make (const TsNamedTable *named, const TsScope *scope, const char *argument,
                              GCancellable *cancellable, GError **error);

/* The argument of "thread-groups", compiled. */
GRegex *ts_group_pattern_new (const char *expression, GError **error);

/* The samples of perf's counter @counter_name. If that is NULL, of its first; or without perf, of
 * the time profile. They belong to @snapshot. */
const TsSampling *ts_find_samples (const TsSnapshot *snapshot, const char *counter_name,
                                   GCancellable *cancellable, GError **error);

/* Fails unless the range of @scope holds a heap census. */
gboolean ts_check_censuses (const TsScope *scope, GCancellable *cancellable, GError **error);

/* The events of @scope that match the query @text, or all of them if that is NULL. */
TsEventList *ts_find_events (const TsScope *scope, const char *text, GCancellable *cancellable,
                             GError **error);
