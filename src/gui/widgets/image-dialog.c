#include "gui/widgets/image-dialog.h"

#include <glib/gi18n-lib.h>

#include "gui/tasks/job.h"
#include "gui/tasks/timer.h"
#include "gui/widgets/resources.h"
#include "gui/widgets/saving.h"

#define PREVIEW_MARGIN 12
#define LARGEST_WIDTH 1540 /* of the dialog: enough to show the usual image at its own size */
#define LARGEST_HEIGHT 860
#define WINDOW_MARGIN 40
#define MOST_PREVIEW_SIDE 16000 /* in pixels; a window system cannot show much more */

struct _TsImageDialog
{
  GtkDialog parent_instance;

  GtkContainer *own_options;
  GtkEntry *title;
  GtkComboBox *palette;
  GtkSpinButton *width;
  GtkSpinButton *height;
  GtkSpinButton *scale;
  GtkStack *outcome;
  GtkWidget *scroller;
  GtkImage *preview;
  GtkLabel *problem;
  GtkLabel *caption;
  GtkSpinner *spinner;
  GtkToggleButton *actual_size;

  TsSession *session;
  const TsImageSource *source; /* NULL once disposed of */
  gpointer data;
  TsImageSize *last_size;
  char *suffix;
  int room; /* the width that the preview has */
  GCancellable *previewing;
  guint updating_idle;
  guint closing_idle;
};

G_DEFINE_FINAL_TYPE (TsImageDialog, ts_image_dialog, GTK_TYPE_DIALOG)

/* All that a worker needs. */
typedef struct
{
  const TsImageSource *source;
  gpointer own;
  TsImageLook look;
  char *title;
  int room;         /* of a preview: the width to shrink into */
  int screen_scale; /* of a preview */
} Job;

typedef struct
{
  cairo_surface_t *pixels;
  TsImageSize size;
  double zoom;
} Preview;

static Job *
job_new (const TsImageSource *source, gpointer data, const TsImageLook *look)
{
  Job *job = g_new (Job, 1);

  *job = (Job){ source, source->make_job (data), *look, g_strdup (look->title) };
  job->look.title = job->title;
  return job;
}

static void
job_free (gpointer data)
{
  Job *job = data;

  job->source->free_job (job->own);
  g_free (job->title);
  g_free (job);
}

static TsImageLook
read_look (TsImageDialog *self)
{
  return (TsImageLook){ { gtk_spin_button_get_value_as_int (self->width),
                          gtk_spin_button_get_value_as_int (self->height),
                          gtk_spin_button_get_value_as_int (self->scale) },
                        gtk_combo_box_get_active (self->palette),
                        gtk_entry_get_text (self->title) };
}

/* Enter may come before a number that was typed has been taken. */
static TsImageLook
commit_look (TsImageDialog *self)
{
  TsImageLook look;

  gtk_spin_button_update (self->width);
  gtk_spin_button_update (self->height);
  gtk_spin_button_update (self->scale);
  look = read_look (self);
  *self->last_size = look.size;
  return look;
}

static gpointer
draw_preview (const TsScope *scope, gpointer data, GCancellable *cancellable, GError **error)
{
  const Job *job = data;
  g_autoptr (TsImage) image = job->source->draw (job->own, &job->look, cancellable, error);
  cairo_surface_t *whole;
  Preview preview;
  double factor;
  cairo_t *cr;

  if (image == NULL || g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;
  preview.size = image->size;
  preview.zoom = MIN (MIN (1, (double) job->room / image->size.width),
                      (double) MOST_PREVIEW_SIDE / job->screen_scale
                          / MAX (image->size.width, image->size.height));
  factor = preview.zoom * job->screen_scale;
  preview.pixels =
      cairo_image_surface_create (CAIRO_FORMAT_RGB24, MAX (1, (int) (image->size.width * factor)),
                                  MAX (1, (int) (image->size.height * factor)));
  whole = ts_image_paint (image);
  cr = cairo_create (preview.pixels);
  cairo_scale (cr, factor, factor);
  cairo_set_source_surface (cr, whole, 0, 0);
  cairo_pattern_set_extend (cairo_get_source (cr), CAIRO_EXTEND_PAD);
  cairo_paint (cr);
  cairo_destroy (cr);
  cairo_surface_destroy (whole);
  cairo_surface_set_device_scale (preview.pixels, job->screen_scale, job->screen_scale);
  return g_memdup2 (&preview, sizeof preview);
}

static void
preview_free (gpointer preview)
{
  cairo_surface_destroy (((Preview *) preview)->pixels);
  g_free (preview);
}

static void
on_previewed (gpointer owner, gpointer result, const GError *error)
{
  TsImageDialog *self = owner;
  Preview *preview = result;
  g_autofree char *caption = NULL;

  if (preview != NULL)
    caption = g_strdup_printf (
        _ ("%d × %d pixels, shown at %.0f%%"), preview->size.width * preview->size.scale,
        preview->size.height * preview->size.scale, 100 * preview->zoom / preview->size.scale);
  gtk_spinner_stop (self->spinner);
  gtk_label_set_text (self->caption, caption != NULL ? caption : "");
  gtk_label_set_text (self->problem, error != NULL ? error->message : "");
  gtk_image_set_from_surface (self->preview, preview != NULL ? preview->pixels : NULL);
  gtk_stack_set_visible_child (self->outcome,
                               preview != NULL ? self->scroller : GTK_WIDGET (self->problem));
  gtk_dialog_set_response_sensitive (GTK_DIALOG (self), GTK_RESPONSE_ACCEPT, preview != NULL);
  gtk_dialog_set_response_sensitive (GTK_DIALOG (self), GTK_RESPONSE_APPLY, preview != NULL);
  g_clear_pointer (&preview, preview_free);
}

static void
start_preview (TsImageDialog *self)
{
  static const TsJobClass class = { draw_preview, on_previewed, job_free, preview_free };
  TsImageLook look = read_look (self);
  Job *job = job_new (self->source, self->data, &look);

  job->room = gtk_toggle_button_get_active (self->actual_size) ? G_MAXINT : self->room;
  job->screen_scale = gtk_widget_get_scale_factor (GTK_WIDGET (self));
  gtk_spinner_start (self->spinner);
  ts_job_start (&self->previewing, &class, self, NULL, job);
}

void
ts_image_dialog_update (TsImageDialog *self)
{
  if (self->source != NULL && self->room > 0)
    ts_idle_start (&self->updating_idle, G_PRIORITY_DEFAULT_IDLE, G_CALLBACK (start_preview), self);
}

static void
on_room_allocated (TsImageDialog *self, const GtkAllocation *allocation)
{
  int room = MAX (1, allocation->width - 2 * PREVIEW_MARGIN);

  if (room == self->room)
    return;
  self->room = room;
  ts_image_dialog_update (self);
}

static gboolean
show_automatic_height (GtkSpinButton *height)
{
  if (gtk_spin_button_get_value_as_int (height) > 0)
    return FALSE;
  gtk_entry_set_text (GTK_ENTRY (height), "");
  return TRUE;
}

static gpointer
draw_pixbuf (const TsScope *scope, gpointer data, GCancellable *cancellable, GError **error)
{
  const Job *job = data;
  g_autoptr (TsImage) image = job->source->draw (job->own, &job->look, cancellable, error);
  cairo_surface_t *pixels;
  GdkPixbuf *pixbuf;

  if (image == NULL)
    return NULL;
  pixels = ts_image_paint (image);
  cairo_surface_set_device_scale (pixels, 1, 1);
  pixbuf = gdk_pixbuf_get_from_surface (pixels, 0, 0, cairo_image_surface_get_width (pixels),
                                        cairo_image_surface_get_height (pixels));
  cairo_surface_destroy (pixels);
  if (pixbuf == NULL)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_FAILED, _ ("There is not enough memory"));
  return pixbuf;
}

static void
on_painted_for_clipboard (gpointer owner, gpointer result, const GError *error)
{
  g_autoptr (TsSession) session = owner;
  g_autoptr (GdkPixbuf) image = result;

  if (image != NULL)
    gtk_clipboard_set_image (gtk_clipboard_get (GDK_SELECTION_CLIPBOARD), image);
  else
    ts_session_report_error (session, _ ("Could not copy the image"), error->message);
}

void
ts_image_copy (TsSession *session, const TsImageSource *source, gpointer data,
               const TsImageLook *look)
{
  static const TsJobClass class = { draw_pixbuf, on_painted_for_clipboard, job_free };
  g_autoptr (GCancellable) never_stopped = NULL;

  ts_job_start (&never_stopped, &class, g_object_ref (session), NULL, job_new (source, data, look));
}

/* The file chooser goes with this dialog, and is still in use. So the dialog closes later. */
static gpointer
make_saving_job (gpointer data)
{
  TsImageDialog *self = data;
  TsImageLook look = read_look (self);

  ts_idle_start (&self->closing_idle, G_PRIORITY_HIGH_IDLE, G_CALLBACK (gtk_widget_destroy), self);
  return job_new (self->source, self->data, &look);
}

/* A vector format gets at least its usual scale. */
static gboolean
write_image (gpointer data, guint format, TsOutput *output, GError **error)
{
  Job *job = data;
  g_autoptr (TsImage) image = NULL;

  job->look.size.scale = MAX (job->look.size.scale, ts_image_format_scale (format));
  image = job->source->draw (job->own, &job->look, NULL, error);
  return image != NULL && ts_image_write (image, format, output, error);
}

static void
ts_image_dialog_response (GtkDialog *dialog, int response)
{
  static const TsSaveClass saver = {
    .title = N_ ("Save Image"),
    .extensions = ts_image_extensions,
    .find_format = ts_image_format_find,
    .make_job = make_saving_job,
    .write = write_image,
    .free_job = job_free,
    .free_data = g_object_unref,
  };
  TsImageDialog *self = TS_IMAGE_DIALOG (dialog);

  if (response == GTK_RESPONSE_ACCEPT)
    {
      commit_look (self);
      ts_save_ask (self, self->session, &saver, g_object_ref (self), self->suffix, NULL);
      return;
    }
  if (response == GTK_RESPONSE_APPLY)
    {
      TsImageLook look = commit_look (self);

      ts_image_copy (self->session, self->source, self->data, &look);
    }
  gtk_widget_destroy (GTK_WIDGET (self));
}

/* The source's controls go first, since their handlers use its data. */
static void
ts_image_dialog_dispose (GObject *object)
{
  TsImageDialog *self = TS_IMAGE_DIALOG (object);
  const TsImageSource *source = g_steal_pointer (&self->source);

  ts_job_stop (&self->previewing);
  g_clear_handle_id (&self->updating_idle, g_source_remove);
  g_clear_handle_id (&self->closing_idle, g_source_remove);
  G_OBJECT_CLASS (ts_image_dialog_parent_class)->dispose (object);
  if (source != NULL)
    source->free_data (self->data);
  g_clear_object (&self->session);
  g_clear_pointer (&self->suffix, g_free);
}

static void
ts_image_dialog_class_init (TsImageDialogClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = ts_image_dialog_dispose;
  GTK_DIALOG_CLASS (class)->response = ts_image_dialog_response;
  gtk_widget_class_set_template_from_resource (widget_class, TS_RESOURCE ("image-dialog.ui"));
  gtk_widget_class_bind_template_child (widget_class, TsImageDialog, own_options);
  gtk_widget_class_bind_template_child (widget_class, TsImageDialog, title);
  gtk_widget_class_bind_template_child (widget_class, TsImageDialog, palette);
  gtk_widget_class_bind_template_child (widget_class, TsImageDialog, width);
  gtk_widget_class_bind_template_child (widget_class, TsImageDialog, height);
  gtk_widget_class_bind_template_child (widget_class, TsImageDialog, scale);
  gtk_widget_class_bind_template_child (widget_class, TsImageDialog, outcome);
  gtk_widget_class_bind_template_child (widget_class, TsImageDialog, scroller);
  gtk_widget_class_bind_template_child (widget_class, TsImageDialog, preview);
  gtk_widget_class_bind_template_child (widget_class, TsImageDialog, problem);
  gtk_widget_class_bind_template_child (widget_class, TsImageDialog, caption);
  gtk_widget_class_bind_template_child (widget_class, TsImageDialog, spinner);
  gtk_widget_class_bind_template_child (widget_class, TsImageDialog, actual_size);
  gtk_widget_class_bind_template_callback (widget_class, ts_image_dialog_update);
  gtk_widget_class_bind_template_callback (widget_class, on_room_allocated);
  gtk_widget_class_bind_template_callback (widget_class, show_automatic_height);
}

static void
ts_image_dialog_init (TsImageDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

static void
set_up_number (GtkSpinButton *button, int least, int most, int step, int value)
{
  gtk_spin_button_set_range (button, least, most);
  gtk_spin_button_set_increments (button, step, 5 * step);
  gtk_spin_button_set_value (button, value);
}

/* The preview should be as large as the screen allows. */
static void
choose_size (GtkWindow *dialog, GtkWidget *parent)
{
  GdkRectangle screen;

  gdk_monitor_get_workarea (gdk_display_get_monitor_at_window (gtk_widget_get_display (parent),
                                                               gtk_widget_get_window (parent)),
                            &screen);
  gtk_window_set_default_size (dialog, MIN (LARGEST_WIDTH, screen.width - WINDOW_MARGIN),
                               MIN (LARGEST_HEIGHT, screen.height - 3 * WINDOW_MARGIN));
}

TsImageDialog *
ts_image_dialog_show (gpointer widget, TsSession *session, const TsImageRequest *request)
{
  GtkWidget *parent = gtk_widget_get_toplevel (widget);
  TsImageDialog *self =
      g_object_new (TS_TYPE_IMAGE_DIALOG, "transient-for", parent, "title", request->heading, NULL);
  TsImageSize size = request->last_size->width > 0 ? *request->last_size : request->look.size;

  self->session = g_object_ref (session);
  self->source = request->source;
  self->data = request->data;
  self->last_size = request->last_size;
  self->suffix = g_strdup (request->suffix);
  gtk_entry_set_text (self->title, request->look.title != NULL ? request->look.title : "");
  gtk_combo_box_set_active (self->palette, request->look.palette);
  set_up_number (self->width, TS_IMAGE_MIN_WIDTH, TS_IMAGE_MAX_SIDE, 100, size.width);
  set_up_number (self->height, 0, TS_IMAGE_MAX_SIDE, 100, size.height);
  set_up_number (self->scale, 1, TS_IMAGE_MAX_SCALE, 1, size.scale);
  if (request->options != NULL)
    gtk_container_add (self->own_options, request->options);
  choose_size (GTK_WINDOW (self), parent);
  gtk_widget_show_all (GTK_WIDGET (self));
  gtk_widget_grab_focus (GTK_WIDGET (self->title));
  return self;
}
