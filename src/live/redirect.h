/* Sends a file that the runtime names by itself to another place. The name is a symbolic link for
 * the moment that the runtime takes to open it; a file that has the name steps aside meanwhile. */

#pragma once

#include <glib.h>

/* All zero is none. */
typedef struct
{
  char *name; /* that the runtime will open; NULL if that is the target's own name */
  char *target;
  char *aside; /* where the file of that name is meanwhile, or NULL */
  gboolean is_active;
} TsRedirect;

/* The name is @stem and @suffix. It changes no file yet. */
void ts_redirect_init (TsRedirect *self, const char *stem, const char *suffix, const char *target);

/* Hold ts_record_folder_lock () on the folder of the name. */
gboolean ts_redirect_begin (TsRedirect *self, GError **error);

/* Leaves the name as it was found. */
void ts_redirect_clear (TsRedirect *self);
