/* Reads a file that a person wrote, such as Haskell source code or a budget. */
#pragma once

#include <glib.h>

#define TS_LARGEST_TEXT_FILE 4000000 /* bytes */

/* Returns valid UTF-8 in which only "\n" ends a line, with the lines and columns that GHC counts.
 * Bytes that are not UTF-8 are taken as Latin-1. It waits for the disk. */
char *ts_text_file_read (const char *path, GError **error);
