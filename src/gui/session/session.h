/* What one window shows: a log as it loads, and the cursor and selection that every view shares.
 * It has no widgets. Use it on the UI thread only.
 *
 * Signals:
 *   opened             another log, or a new copy of the same, has replaced the old one. The
 *                      cursor, selections and filter are gone, and snapshot-changed follows.
 *   snapshot-changed   more of the log has arrived, or its threads have been indexed
 *   scope-changed      what ts_session_get_scope () gives has changed, for any reason
 *   selection-changed, cursor-changed, filter-changed
 *   thread-changed     another thread is selected
 *   item-changed       an item has been chosen, perhaps the same again; or none is any longer
 *   show-item          a view asks the timeline to bring that item into view
 *   reveal (gint64 start, gint64 end)   a view asks the timeline to show this range
 *   show-source (const char *location)   a view asks for the source pane
 *   loading-changed    a load has begun, advanced or ended
 *   failed (const char *path, const char *cause)   a file could not be opened; the old log stays
 *   error (const char *title, const char *cause)   a view has an error for the window to show
 *   samples-changed    the user has chosen other samples
 *   watch-changed      a live log's newest snapshot or its status, or watching has begun or ended
 *   file-changed       the open log's file has been written to since it was opened
 */
#pragma once

#include <gio/gio.h>

#include "analysis/scope/scope.h"
#include "details/item.h"
#include "gui/session/watch.h"
#include "profile/sample-source.h"

#define TS_TYPE_SESSION (ts_session_get_type ())
G_DECLARE_FINAL_TYPE (TsSession, ts_session, TS, SESSION, GObject)

TsSession *ts_session_new (void);

/* Until the GObject @view is disposed of, calls @handler with it and then the signal's arguments.
 */
static inline void
ts_session_listen (TsSession *self, const char *signal, GCallback handler, gpointer view)
{
  g_signal_connect_object (self, signal, handler, view, G_CONNECT_SWAPPED);
}

/* Starts to load @path, which may be "-". The old log stays until the new one has something to
 * show. Signals come from the main loop, so this may be called before GTK has started. */
void ts_session_open (TsSession *self, const char *path);

/* Like ts_session_open (), for one of several runs in a file: see ts_loader_new_for_run (). */
void ts_session_open_run (TsSession *self, const char *path, guint run);

/* Opens the next run of the current file, if that can be read again. The first run follows the
 * last. */
void ts_session_open_next_run (TsSession *self);

/* Reads the perf.data at @path beside the eventlog that is open or being opened, in place of any
 * other; snapshot-changed then brings a snapshot with TsSnapshot.perf. With no such eventlog it is
 * opened alone, as by ts_session_open (). @offset is as for ts_perf_load (). */
void ts_session_add_perf (TsSession *self, const char *path, const gint64 *offset);

/* Whether an eventlog is open or being opened. A live one does not count. */
gboolean ts_session_can_add_perf (TsSession *self);

/* Returns the path of the perf recording that is shown, beside a log or alone; or NULL. */
const char *ts_session_get_perf_path (TsSession *self);

/* Returns the offset that the user gave for that recording, or NULL. */
const gint64 *ts_session_get_perf_offset (TsSession *self);

/* Shows a live log in place of the open one, once it has a header. @name is its path or address. */
void ts_session_watch (TsSession *self, TsLive *live, const char *name);

/* NULL unless a live log is being watched. */
const TsWatch *ts_session_get_watch (TsSession *self);

/* The snapshot, or for a live log a later one that has no threads of its own yet. */
const TsSnapshot *ts_session_get_newest (TsSession *self);

/* Only a regular file can be read twice. A perf recording is read again with it. */
gboolean ts_session_can_reload (TsSession *self);
void ts_session_reload (TsSession *self);

/* Stops loading. What is already on show stays, as a log cut short. */
void ts_session_cancel (TsSession *self);

/* For a window that is closing: ends all work at once, and sends no signal of its own again. */
void ts_session_stop (TsSession *self);

/* Returns the path of the open log, which is absolute or "-". It is NULL until there is one. */
const char *ts_session_get_path (TsSession *self);

/* The file being read, or NULL. */
const char *ts_session_get_loading_path (TsSession *self);

/* From 0 to 1, or -1 if unknown. */
double ts_session_get_progress (TsSession *self);

/* NULL until a log is open. Take a reference to keep it past the next signal. */
const TsSnapshot *ts_session_get_snapshot (TsSession *self);

/* NULL until the second stage of loading is done. */
const TsThreads *ts_session_get_threads (TsSession *self);

/* The selection, or else the whole run. Borrowed, like the snapshot: see ts_scope_copy (). */
TsScope ts_session_get_scope (TsSession *self);

/* An empty range is no selection. */
TsRange ts_session_get_selection (TsSession *self);
void ts_session_set_selection (TsSession *self, TsRange selection);

/* The cursor is TS_TIME_NONE until it has been placed. */
TsTime ts_session_get_cursor (TsSession *self);
void ts_session_set_cursor (TsSession *self, TsTime cursor);

/* Sets the cursor, and has the timeline centre it if it is out of view (signal show-cursor). */
void ts_session_move_cursor (TsSession *self, TsTime cursor);

/* The filter is NULL if nothing is filtered out. Setting takes a reference. */
const TsFilter *ts_session_get_filter (TsSession *self);
void ts_session_set_filter (TsSession *self, const TsFilter *filter);

/* Sets the prefixes of START and STOP messages. This sends the same signals as a new filter, but
 * the prefixes stay when another log is opened. */
void ts_session_set_span_prefixes (TsSession *self, const struct TsSpanPrefixes *prefixes);

/* The selected thread, or 0. */
guint32 ts_session_get_thread (TsSession *self);
void ts_session_set_thread (TsSession *self, guint32 thread);

/* Brings @range into view, zoomed to fit; an empty range is only centred. */
void ts_session_reveal (TsSession *self, TsRange range);

/* The item whose details are shown. Its kind is TS_ITEM_NONE if there is none. */
const TsItem *ts_session_get_item (TsSession *self);

/* Opens the details of @item, and moves nothing. NULL closes them. */
void ts_session_set_item (TsSession *self, const TsItem *item);

/* Where a figure or a link leads: opens the details of @item, selects its thread, puts the cursor
 * at its start and brings it into view. */
void ts_session_show_item (TsSession *self, const TsItem *item);

/* Closes the details, and selects again the thread and the range that were when they opened. */
void ts_session_dismiss_item (TsSession *self);

/* Unlike any other selection, this one is undone when the item is dismissed. */
void ts_session_select_for_item (TsSession *self, TsRange selection);

/* Goes back (-1) or forward (1) through the items that have been shown. */
gboolean ts_session_can_step_items (TsSession *self, int step);
void ts_session_step_items (TsSession *self, int step);

/* Shows a location such as "Main.hs:12:3-17" in the source pane, and leaves the focus where it is.
 * Does nothing if @location is NULL or is not one: see base/location.h. */
void ts_session_show_source (TsSession *self, const char *location);

/* The window shows the error until it is closed or another log is opened. Both are plain text. */
void ts_session_report_error (TsSession *self, const char *title, const char *cause);

/* Which samples the Profile panel and the source pane show: those that the user chose if the open
 * log has them, or else the first that it has. */
TsSampleSource ts_session_get_samples (TsSession *self);
void ts_session_set_samples (TsSession *self, TsSampleSource samples);

/* The session of the run that this one is compared with, or NULL. Setting takes no reference. */
TsSession *ts_session_get_compared (TsSession *self);
void ts_session_set_compared (TsSession *self, TsSession *compared);

/* Where the user last saved a file, or NULL. Setting takes ownership of @folder. */
const char *ts_session_get_save_folder (TsSession *self);
void ts_session_set_save_folder (TsSession *self, char *folder);
