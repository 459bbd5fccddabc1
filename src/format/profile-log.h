/* Turns a .hp or .prof file into an eventlog, so that all else reads it as it reads any log. */
#pragma once

#include "format/lines.h"
#include "format/prof.h"

/* Takes the next bytes of that eventlog. */
typedef void (*TsLogFunc) (const guint8 *bytes, gsize size, gpointer data);

/* It stops at a line that it cannot read, and sets the error of @lines. It fails, and gives @func
 * nothing, if that is before the first census. */
gboolean ts_log_from_hp (TsLines *lines, TsLogFunc func, gpointer data);

/* Only the command, the tick and the total time, since the costs of a .prof have no times. */
void ts_log_from_prof (const TsProf *prof, TsLogFunc func, gpointer data);
