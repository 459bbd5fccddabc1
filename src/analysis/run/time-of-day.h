/* Times of day, for matching a log with an alert or an access log. Without a zone they are local.
 */
#pragma once

#include "analysis/table/table.h"
#include "index/snapshot.h"

/* NULL if the log does not have the wall clock. */
GDateTime *ts_time_of_day (const TsSnapshot *snapshot, TsTime time);

/* "2026-12-31 14:03:22.500000 +01:00", or without the date and the zone; NULL likewise. */
char *ts_time_of_day_format (const TsSnapshot *snapshot, TsTime time, gboolean has_date);

/* Whether @text is meant as a time of day, and not as a length of time. */
static inline gboolean
ts_is_time_of_day (const char *text)
{
  return strchr (text, ':') != NULL;
}

/* Reads a time as ts_time_parse () does, or else "14:03:22.5", "2026-12-31 14:03:22Z" or
 * "31/Dec/2026:14:03:22 +0100". Without a date, it is the day that is nearest to the log. */
gboolean ts_moment_parse (const TsSnapshot *snapshot, const char *text, TsTime *time,
                          GError **error);

/* A copy of @table whose moments are times of day. Fails if the log lacks the wall clock. */
TsTable *ts_table_with_times_of_day (const TsTable *table, const TsSnapshot *snapshot,
                                     GError **error);
