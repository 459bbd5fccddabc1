/* Who waited for whom, by label group. */
#pragma once

#include "analysis/scope/scope.h"
#include "analysis/table/table.h"

/* A row for each waiter, waker and reason: waiter, waker, reason, count, total_ns. The times are
 * the blocked times of the account, within the range. The waker is a black hole's owner, or else
 * the thread that ended the wait within the range; it is null if there is none, or the log cannot
 * tell. Groups are named as by ts_thread_name_group (), and @pattern may be NULL. NULL if
 * cancelled. */
TsTable *ts_wait_table_new (const TsScope *scope, const GRegex *pattern, GCancellable *cancellable);
