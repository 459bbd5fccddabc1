/* Runs with little to spare: 500 MB of data, and 30 s of processor time. In a script or a command,
 * $1 is @path, $2 is a scratch path and $3 is the example log. */
#pragma once

#include <glib.h>

/* Under a sanitizer this skips the running case and returns FALSE. */
gboolean ts_test_need_caps (void);

/* Runs the case again in a capped process, and returns TRUE only there. */
gboolean ts_test_enter_caps (void);

/* @script is as for ts_test_shell (). It must have @message on standard error. */
void ts_assert_capped_says (const char *script, const char *path, const char *message);

/* @command, such as "stats $1", may refuse its input, but not for want of memory or time. */
void ts_assert_survives_caps (const char *command, const char *path);
