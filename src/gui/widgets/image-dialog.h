/* The dialog that every image is exported through: its size, colours and title, beside a preview.
 * One function draws the preview, the file and the copy, always on a worker. */
#pragma once

#include <gtk/gtk.h>

#include "export/image.h"
#include "gui/session/session.h"

/* What an image shows. It is static. */
typedef struct
{
  /* Makes all that draw () needs from the dialog's data, as the options are now. */
  gpointer (*make_job) (gpointer data);
  /* On a worker. */
  TsImage *(*draw) (gconstpointer job, const TsImageLook *look, GCancellable *cancellable,
                    GError **error);
  GDestroyNotify free_job; /* on any thread */
  GDestroyNotify free_data;
} TsImageSource;

#define TS_TYPE_IMAGE_DIALOG (ts_image_dialog_get_type ())
G_DECLARE_FINAL_TYPE (TsImageDialog, ts_image_dialog, TS, IMAGE_DIALOG, GtkDialog)

typedef struct
{
  const char *heading; /* of the dialog */
  const TsImageSource *source;
  gpointer data;          /* the dialog takes it */
  TsImageLook look;       /* to begin with */
  TsImageSize *last_size; /* replaces that look's unless it is zero, and gets the user's choice */
  const char *suffix;     /* for the file's name, or NULL */
  GtkWidget *options;     /* the source's own controls, or NULL */
} TsImageRequest;

/* Shows the dialog over the window of @widget. It destroys itself. */
TsImageDialog *ts_image_dialog_show (gpointer widget, TsSession *session,
                                     const TsImageRequest *request);

/* One of the source's own options has changed. */
void ts_image_dialog_update (TsImageDialog *self);

/* Puts an image on the clipboard, without a dialog. @data is borrowed. */
void ts_image_copy (TsSession *session, const TsImageSource *source, gpointer data,
                    const TsImageLook *look);
