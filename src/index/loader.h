/* Turns the bytes of an eventlog into snapshots. One thread feeds it, by pushing bytes or by having
 * it read a path; meanwhile any thread may take a snapshot of what has been indexed. */
#pragma once

#include <gio/gio.h>

#include "index/snapshot.h"

typedef struct TsLoader TsLoader;

/* Of a file that holds several runs, one after another, it loads the one with this number, from 1.
 * With 0 or without a number it loads the first, and the snapshot reports the others. */
TsLoader *ts_loader_new_for_run (guint run);
TsLoader *ts_loader_new (void);
TsLoader *ts_loader_ref (TsLoader *loader);
void ts_loader_unref (TsLoader *loader);

/* These fail only if nothing can be shown. Damage and truncation are the snapshot's problems.
 * @reason, if any, is why the bytes ended early. */
gboolean ts_loader_push (TsLoader *loader, const guint8 *bytes, gsize size, GError **error);
gboolean ts_loader_finish (TsLoader *loader, const char *reason, GError **error);

/* Pushes all of @path, which may be "-", and finishes. Messages leave out the path. If it is
 * cancelled after the header, what was read stays, as a truncated trace, and it succeeds. */
gboolean ts_loader_read (TsLoader *loader, const char *path, GCancellable *cancellable,
                         GError **error);

/* Waits until snapshots have all that was pushed, but for the last few events of @open_cap, which
 * may be -1. An event that then turns out to precede them appears only on finishing. */
void ts_loader_settle (TsLoader *loader, int open_cap);

/* Settles, and places those events now, at the cost of building their lanes again. */
void ts_loader_place_late_events (TsLoader *loader);

/* For a feeder with parsers of its own: the sink, whose data is the loader, and the finish after
 * @size bytes. Another header may follow. */
extern const TsParserSink ts_loader_sink;
void ts_loader_end (TsLoader *loader, TsEnding ending, guint64 size, const char *reason);

/* For a trace that continues another. */
void ts_loader_set_run_id (TsLoader *loader, TsRunId id);

/* From 0 to 1, or -1 if the size is unknown. */
double ts_loader_get_progress (TsLoader *loader);

/* Costs a copy of each lane's struct, whatever the size of the log. */
TsSnapshot *ts_loader_snapshot (TsLoader *loader);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsLoader, ts_loader_unref)
