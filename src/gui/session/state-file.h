/* The file that holds a run's state: its bookmarks and its track layout. A window sends
 * its edits, never its whole state, and they are applied to the file under a lock, so windows
 * cannot undo each other's work. It waits for the disk: call it on a worker.
 *
 * Version 1 is a GKeyFile in UTF-8, named ID.ini. Saving replaces it atomically, under a flock
 * on .lock in its folder, and keeps comments and unknown keys.
 *
 *   [ThreadScope]
 *   version=1
 *   [Bookmark ANY-UNIQUE-TEXT]
 *   name=Warm-up
 *   start=20000000
 *   end=60000000
 *   [Tracks]
 *   layout=[{'id': <'hec-1'>, 'pinned': <true>, 'height': <90>}, {'id': <'x'>, 'shown': <false>}]
 *
 * A name is one line of up to 200 characters. Times are nanoseconds on the log's clock; a moment
 * has no end, or one equal to its start. The layout is GVariant text of type aa{sv}, with the
 * tracks in order. Only id is required, and height is in pixels.
 *
 * ID is the first 32 hexadecimal digits of a SHA-256 over the start of the log, after its
 * header. Each block marker adds its two times, of eight bytes each, and each event its bytes.
 * It stops after 512 bytes of events, or at the end of a block once there are 64. */
#pragma once

#include <gio/gio.h>

#include "gui/session/saved-state.h"
#include "index/run-id.h"

char *ts_state_file_path (const TsRunId *id);

/* A missing file is an empty state. */
TsSavedState *ts_state_file_read (const char *path, GError **error);

/* Returns what the file holds afterwards. A file that cannot be read in full is left alone. */
TsSavedState *ts_state_file_edit (const char *path, const GArray *edits, GError **error);
