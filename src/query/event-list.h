/* Events as rows, numbered from 0 in the order of `show`. No look-up grows with the log. Immutable,
 * so any thread may read it. */
#pragma once

#include "analysis/scope/scope.h"
#include "analysis/table/table.h"
#include "query/matches.h"

typedef struct TsEventList TsEventList;

/* The columns of ts_event_list_table (). */
enum
{
  TS_EVENT_COLUMN_TIME,
  TS_EVENT_COLUMN_CAP,
  TS_EVENT_COLUMN_THREAD,
  TS_EVENT_COLUMN_LABEL,
  TS_EVENT_COLUMN_TYPE,
  TS_EVENT_COLUMN_TEXT,
  TS_N_EVENT_COLUMNS
};

/* The events of @scope; or if @matches, which were found through the same filter, is not NULL,
 * those of them in its range. It reads the log only to choose threads. NULL if cancelled. */
TsEventList *ts_event_list_new (const TsScope *scope, const TsMatches *matches,
                                GCancellable *cancellable);

/* For workers. Until this has succeeded, the list's tables may lack the threads' labels. */
gboolean ts_event_list_prepare_labels (const TsEventList *list, GCancellable *cancellable);

/* The events of @scope that match the query @text, or all of them if that is NULL. */
TsEventList *ts_find_events (const TsScope *scope, const char *text, GCancellable *cancellable,
                             GError **error);

/* The part of @list in @range, at the cost of a look-up. */
TsEventList *ts_event_list_narrow (const TsEventList *list, TsRange range);
TsEventList *ts_event_list_ref (const TsEventList *list);
void ts_event_list_unref (TsEventList *list);

guint64 ts_event_list_count (const TsEventList *list);

/* The first row at or after @time, or else the count. */
guint64 ts_event_list_find_time (const TsEventList *list, TsTime time);

/* Up to @n_rows events (TsEvent) from row @first on. Their payloads live as long as @list. */
GArray *ts_event_list_read (const TsEventList *list, guint64 first, guint n_rows);

/* The same rows in words. Unless @includes_private, it leaves out what format/privacy.h says, and
 * so may have fewer rows. */
TsTable *ts_event_list_table (const TsEventList *list, guint64 first, guint n_rows,
                              gboolean includes_private);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsEventList, ts_event_list_unref)
