/* The file that holds a run's state: see docs/saved-state.md. A window sends
 * its edits, never its whole state, and they are applied to the file under a lock, so windows
 * cannot undo each other's work. It waits for the disk: call it on a worker. */
#pragma once

#include <gio/gio.h>

#include "gui/session/saved-state.h"
#include "index/run-id.h"

char *ts_state_file_path (const TsRunId *id);

/* A missing file is an empty state. */
TsSavedState *ts_state_file_read (const char *path, GError **error);

/* Returns what the file holds afterwards. A file that cannot be read in full is left alone. */
TsSavedState *ts_state_file_edit (const char *path, const GArray *edits, GError **error);
