/* Time by state as a table, with a row for each thread or for each group of them. */
#pragma once

#include "analysis/table/table.h"
#include "analysis/threads/thread-totals.h"

/* All zero is every thread. */
typedef struct
{
  const char
      *search; /* keeps the threads that have it in their label, in any case, or as their id */

  /* A thread's group is its label, with # for each number in it. Given a @pattern, it is what that
   * matches in the label, or its first parentheses do. The rest make one group without a name. */
  gboolean is_grouped;
  const GRegex *pattern;
  const char *group; /* lists the threads of this group in place of the groups; "" is the rest */
} TsThreadChoice;

/* Rows are in order of first appearance, and begin with "id", or for groups "threads". A thread's
 * row takes 4 bytes, as its cells are computed. NULL if cancelled. */
TsTable *ts_thread_table_new (const TsThreadTotals *totals, const TsThreadChoice *choice,
                              GCancellable *cancellable);

/* The row of thread @id in such a table of threads, or -1. */
gssize ts_thread_table_find (const TsTable *table, const TsThreads *threads, guint32 id);
