/* Turns the bytes of an eventlog into snapshots. One thread gives it input, by pushing bytes or by
 * having it read a path; meanwhile any thread may take a snapshot of what has been indexed. */
#pragma once

#include <gio/gio.h>

#include "index/snapshot.h"

typedef struct TsLoader TsLoader;

/* A file may hold several runs, one after another, and @run chooses one, counting from 1. With 0,
 * or with ts_loader_new (), the first is loaded and the snapshot reports the others. */
TsLoader *ts_loader_new_for_run (guint run);
TsLoader *ts_loader_new (void);
TsLoader *ts_loader_ref (TsLoader *loader);
void ts_loader_unref (TsLoader *loader);

/* These two fail only if nothing can be shown. Damage and truncation are listed in the snapshot's
 * problems instead. @reason, which may be NULL, says why the bytes ended early. */
gboolean ts_loader_push (TsLoader *loader, const guint8 *bytes, gsize size, GError **error);
gboolean ts_loader_finish (TsLoader *loader, const char *reason, GError **error);

/* Pushes all of @path, which may be "-", and finishes. Messages leave out the path. If it is
 * cancelled after the header, what was read stays, as a truncated trace, and it succeeds. It also
 * reads .hp and .prof files, and joins to a log the .prof file of its run. */
gboolean ts_loader_read (TsLoader *loader, const char *path, GCancellable *cancellable,
                         GError **error);

/* Waits until snapshots have all that was pushed. Lanes hold back their last few events for
 * sorting, and this releases them, except on @open_cap (or -1), whose block is still being read. An
 * event that later turns out to precede released ones is "late", and appears only on finishing. */
void ts_loader_settle (TsLoader *loader, int open_cap);

/* Settles, and puts the late events in their places now, at the cost of building their lanes
 * again. */
void ts_loader_place_late_events (TsLoader *loader);

/* For a caller that runs parsers of its own, as a live log does. It gives them this sink, with the
 * loader as its data, and calls ts_loader_end () when a stream of @size bytes has ended. Another
 * header may follow. */
extern const TsParserSink ts_loader_sink;
void ts_loader_end (TsLoader *loader, TsEnding ending, guint64 size, const char *reason);

/* Gives a trimmed live log the identity of the log that it continues. */
void ts_loader_set_run_id (TsLoader *loader, TsRunId id);

/* The share of the input that has been read, from 0 to 1, or -1 if its size is unknown. */
double ts_loader_get_progress (TsLoader *loader);

/* Costs a copy of each lane's struct, whatever the size of the log. */
TsSnapshot *ts_loader_snapshot (TsLoader *loader);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsLoader, ts_loader_unref)
