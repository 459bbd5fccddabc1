/* Asks where to save something, and writes it there on a worker. The file appears whole or not at
 * all, by the rules of export/destination.h, and a failure shows in the window's info bar. */
#pragma once

#include <gtk/gtk.h>

#include "base/output.h"
#include "gui/session/session.h"

typedef struct
{
  const char *title;             /* untranslated */
  const char *const *extensions; /* of each format, without the dot; it ends with NULL */
  /* Optional: the format of a file name, or -1, if there are other spellings. */
  int (*find_format) (const char *name);
  gboolean may_hold_private; /* the dialog then offers to include it: see format/privacy.h */

  /* Optional: once the user has chosen, makes all that write () needs. Without it, the dialog's
   * data is the job, and free_data () frees it on the worker. */
  gpointer (*make_job) (gpointer data);
  /* On a worker. */
  gboolean (*write) (gpointer job, guint format, TsOutput *output, GError **error);
  GDestroyNotify free_job; /* goes with make_job () */
  GDestroyNotify free_data;
} TsSaveClass;

/* Shows the dialog over the window of @widget. It suggests the log's name, followed by @suffix
 * unless that is NULL. @options, or NULL, goes under the list of files. @class is copied. */
void ts_save_ask (gpointer widget, TsSession *session, const TsSaveClass *class, gpointer data,
                  const char *suffix, GtkWidget *options);
