/* For tables whose keys come from a file. Keys that collide in GLib's hashes are easy to write,
 * and make a table quadratic. These differ from run to run, and so does a table's order. */
#pragma once

#include "base/text.h"

guint ts_text_hash (TsText text);

/* Each is a GHashFunc. @number is from GSIZE_TO_POINTER () or the like; @id points to a guint64. */
guint ts_string_hash (gconstpointer string);
guint ts_number_hash (gconstpointer number);
guint ts_id_hash (gconstpointer id);
