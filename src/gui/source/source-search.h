/* Finds the source file that a location names. A log has the path that the compiler was given, so
 * the file whose path ends with the most of that path wins, and among equals the first found. It
 * waits for the disk, so call it on a worker. */
#pragma once

#include <gio/gio.h>

typedef struct
{
  char *path;        /* absolute, of a regular file; or NULL */
  gboolean is_whole; /* all of the wanted path matches */
  GPtrArray *places; /* the folders that were looked in, in order */
} TsSourceMatch;

/* Looks in @log_folder and those above it, in the projects that they are, and under @added, which
 * may be NULL. */
TsSourceMatch ts_source_search (const char *wanted, const char *log_folder,
                                const char *const *added, GCancellable *cancellable);
void ts_source_match_clear (TsSourceMatch *match);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TsSourceMatch, ts_source_match_clear)
