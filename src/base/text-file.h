/* Reading a source file, and the command that opens it in an editor. */
#pragma once

#include <gio/gio.h>

#define TS_LARGEST_SOURCE 4000000 /* bytes */

/* Valid UTF-8 in which only "\n" ends a line, with the lines and columns that GHC counts. Bytes
 * that are not UTF-8 are taken as Latin-1. It waits on the disk. */
char *ts_source_file_read (const char *path, GError **error);

/* Whether @path was written after @other. FALSE if either is missing. */
gboolean ts_file_is_newer (const char *path, const char *other);

/* Splits @template into words, and only then replaces %f, %l, %c and %%. Without %f, the file is
 * added at the end. @path is absolute, so it can never be taken for an option. */
GStrv ts_editor_command (const char *template, const char *path, guint line, guint column,
                         GError **error);
