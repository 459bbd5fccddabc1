/* The user's preferences. A new one is a key in data/org.haskell.ThreadScope.gschema.xml. */
#pragma once

#include <gio/gio.h>

/* The settings that hold @key, borrowed. NULL if the schema is missing, or too old to have the key:
 * GSettings itself would abort. */
GSettings *ts_settings_for (const char *key);
