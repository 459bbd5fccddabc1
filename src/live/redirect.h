/* Sends a file that the runtime names by itself to another place. The name is a symbolic link for
 * the moment that the runtime takes to open it; a file that has the name steps aside meanwhile. */
#pragma once

#include <glib.h>

typedef struct TsRedirect TsRedirect;

/* Hold ts_record_folder_lock () on the folder of @name. */
TsRedirect *ts_redirect_new (const char *name, const char *target, GError **error);

/* Leaves the name as it was found. */
void ts_redirect_free (TsRedirect *self);
