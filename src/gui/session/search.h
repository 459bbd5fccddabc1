/* The query of a session, and its matches in the whole run. They are found on a worker, and again
 * when the filter changes or more of the log arrives. It has no widgets. UI thread only.
 *
 * Signals:
 *   changed   the matches, the error or whether it is busy have changed
 *   stepped   the current match has changed
 */
#pragma once

#include "gui/session/session.h"
#include "query/query.h"

#define TS_TYPE_SEARCH (ts_search_get_type ())
G_DECLARE_FINAL_TYPE (TsSearch, ts_search, TS, SEARCH, GObject)

/* The one search of @session, which owns it. */
TsSearch *ts_search_of (TsSession *session);

/* Blank text is no query. */
void ts_search_set_text (TsSearch *self, const char *text);

/* NULL without a valid query, and until its first result. Take a reference to keep it. */
const TsMatches *ts_search_get_matches (TsSearch *self);

gboolean ts_search_is_busy (TsSearch *self);

/* What is wrong with the query, or NULL. */
const char *ts_search_get_error (TsSearch *self, TsQueryPlace *fault);

/* The number of the match that the cursor was put on, or -1. */
gint64 ts_search_get_current (TsSearch *self);

/* Moves the cursor to the next or the previous match, wrapping round. If the matches are not known
 * yet, it moves once they are. */
void ts_search_step (TsSearch *self, gboolean backwards);
