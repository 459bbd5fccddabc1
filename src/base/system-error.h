/* Failed system calls as errors. */
#pragma once

#include <glib.h>

/* Sets @error from errno, and returns FALSE. Its message begins with @path, unless that is NULL. */
gboolean ts_fail_by_errno (const char *path, GError **error);
