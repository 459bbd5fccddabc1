/* A run, or a part of one. It never changes, so any threads may call these functions at once. Those
 * that take a cancellable may block for as long as it takes to read the log. */
#pragma once

#include <gio/gio.h>
#include <threadscope/event-reader.h>
#include <threadscope/result.h>

G_BEGIN_DECLS

#define TS_TYPE_LOG (ts_log_get_type ())
G_DECLARE_FINAL_TYPE (TsLog, ts_log, TS, LOG, GObject)

/* A new log, or NULL. @path is an eventlog or a perf.data; "-" is standard input. @perf_path is a
 * perf.data to lay beside the eventlog, or NULL. A damaged file opens with all that is whole. The
 * files are not read again. */
TsLog *ts_log_open (const char *path, const char *perf_path, GCancellable *cancellable,
                    GError **error);

/* The same for a file that holds several runs, one after another. @run counts from 1. With 0, as
 * with ts_log_open (), the first is read, and the others are one of the log's problems. */
TsLog *ts_log_open_run (const char *path, guint run, const char *perf_path,
                        GCancellable *cancellable, GError **error);

/* How many runs the file holds. */
guint ts_log_get_n_runs (TsLog *self);

/* Sentences on damage, truncation and losses in the files, up to a NULL. They belong to @self. */
const char *const *ts_log_get_problems (TsLog *self);

/* The times of the run's first and last events; for a part, cut to that part. */
void ts_log_get_range (TsLog *self, gint64 *start, gint64 *end);

/* A new log that shares the memory of @self, or NULL: the run from @start until just before @end,
 * which may be G_MAXINT64. @caps is a list such as "0,2-3"; @threads is a list of ids, or a regular
 * expression for labels; NULL is all. The choice replaces any that @self was made with. */
TsLog *ts_log_select (TsLog *self, gint64 start, gint64 end, const char *caps, const char *threads,
                      GCancellable *cancellable, GError **error);

/* A new result of one row: the values of `threadscope-cli stats --json`, under names such as
 * "gc.pause_ns.max". Its lists are the tables "capabilities", "generations" and "problems". */
TsResult *ts_log_make_stats (TsLog *self);

/* The names that ts_log_make_table () takes. Free them with g_strfreev (). */
char **ts_log_list_tables (void);

/* A new result, or NULL. @argument is NULL but for a few tables, such as the query of "events".
 * TS_ERROR_NOT_RECORDED says how to record what the table needs. */
TsResult *ts_log_make_table (TsLog *self, const char *name, const char *argument,
                             GCancellable *cancellable, GError **error);

/* A new reader of the events that match @query, or of all if that is NULL; or NULL on failure. */
TsEventReader *ts_log_read_events (TsLog *self, const char *query, GCancellable *cancellable,
                                   GError **error);

/* Draws the timeline to @path, which ends in .png, .jpg, .pdf, .svg or .eps, and appears whole or
 * not at all. It needs no display. @tracks is a list such as "activity,hec-0", or NULL for the
 * usual ones. A @width of 0 is 1200, and a @height of 0 is what the tracks need. The file is
 * no more readable than the log. An eventlog or a perf.data is never replaced. */
gboolean ts_log_draw (TsLog *self, const char *path, const char *tracks, int width, int height,
                      GCancellable *cancellable, GError **error);

G_END_DECLS
