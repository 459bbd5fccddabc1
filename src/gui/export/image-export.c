#include "gui/export/image-export.h"

#include <glib/gi18n-lib.h>

#include "gui/export/image-job.h"
#include "gui/timeline/timeline-private.h"
#include "gui/widgets/resources.h"
#include "gui/widgets/saving.h"

enum
{
  PART_VIEW,
  PART_WHOLE_RUN,
  PART_SELECTION
};

/* The controls under the chooser. */
typedef struct
{
  TsTimeline *timeline;
  TsImageSize *last_size;
  GtkBuilder *builder;
  GCancellable *previewing;
} Options;

static gpointer
control (const Options *options, const char *name)
{
  return gtk_builder_get_object (options->builder, name);
}

static int
number (const Options *options, const char *name)
{
  return gtk_spin_button_get_value_as_int (control (options, name));
}

static TsTimelineLook
look_of_view (TsTimeline *timeline)
{
  return (TsTimelineLook){ timeline->navigation.range,
                           { TS_TIMELINE_IMAGE_WIDTH, 0, 1 },
                           timeline->palette };
}

static TsTimelineLook
read_look (const Options *options)
{
  TsTimelineLook look = look_of_view (options->timeline);
  TsRange selection = ts_session_get_selection (options->timeline->session);
  int part = gtk_combo_box_get_active (control (options, "part"));

  if (part == PART_WHOLE_RUN)
    look.range = options->timeline->navigation.extent;
  else if (part == PART_SELECTION && ts_range_length (selection) > 0)
    look.range = selection;
  look.size = (TsImageSize){ number (options, "width"), number (options, "height"),
                             number (options, "scale") };
  look.palette = gtk_combo_box_get_active (control (options, "palette"));
  look.title = gtk_entry_get_text (control (options, "title"));
  return look;
}

static void
on_previewed (GObject *source, GAsyncResult *task, gpointer data)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GdkPixbuf) image = g_task_propagate_pointer (G_TASK (task), &error);
  const Options *options = data;

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;
  gtk_image_set_from_pixbuf (control (options, "preview"), image);
  gtk_label_set_text (control (options, "problem"), error != NULL ? error->message : "");
  gtk_stack_set_visible_child (control (options, "outcome"),
                               control (options, error != NULL ? "problem" : "preview"));
}

static void
update_preview (Options *options)
{
  TsTimelineLook look = read_look (options);
  GtkRequisition frame;

  g_cancellable_cancel (options->previewing);
  g_object_unref (options->previewing);
  options->previewing = g_cancellable_new ();
  gtk_widget_get_size_request (control (options, "outcome"), &frame.width, &frame.height);
  ts_image_job_paint_async (ts_image_job_new (options->timeline, &look), &frame,
                            options->previewing, on_previewed, options);
}

static gpointer
make_job (gpointer data)
{
  const Options *options = data;
  TsTimelineLook look;

  /* Enter may come before a number that was typed has been taken. */
  gtk_spin_button_update (control (options, "width"));
  gtk_spin_button_update (control (options, "height"));
  gtk_spin_button_update (control (options, "scale"));
  look = read_look (options);
  *options->last_size = look.size;
  return ts_image_job_new (options->timeline, &look);
}

static void
stop_previewing (Options *options)
{
  g_cancellable_cancel (options->previewing);
}

static void
options_free (gpointer data)
{
  Options *options = data;

  g_object_unref (options->previewing);
  g_object_unref (options->builder);
  g_free (options);
}

static gboolean
write_image (gpointer job, guint format, TsOutput *output, GError **error)
{
  return ts_image_job_write (job, format, output, error);
}

static const TsSaveClass image_saver = {
  .title = N_ ("Export Image"),
  .extensions = ts_image_extensions,
  .find_format = ts_image_format_find,
  .make_job = make_job,
  .write = write_image,
  .free_job = (GDestroyNotify) ts_image_job_free,
  .free_data = options_free,
};

static gboolean
show_automatic_height (GtkSpinButton *height)
{
  if (gtk_spin_button_get_value_as_int (height) > 0)
    return FALSE;
  gtk_entry_set_text (GTK_ENTRY (height), "");
  return TRUE;
}

static void
set_up_number (Options *options, const char *name, int least, int most, int value)
{
  gtk_spin_button_set_range (control (options, name), least, most);
  gtk_spin_button_set_increments (control (options, name), most > 100 ? 100 : 1,
                                  most > 100 ? 500 : 1);
  gtk_spin_button_set_value (control (options, name), value);
  g_signal_connect_swapped (control (options, name), "value-changed", G_CALLBACK (update_preview),
                            options);
}

static void
set_up_controls (Options *options)
{
  static const char *const others[] = { "part", "palette", "title" };
  TsTimelineLook look = look_of_view (options->timeline);
  TsImageSize size = options->last_size->width > 0 ? *options->last_size : look.size;

  if (ts_range_length (ts_session_get_selection (options->timeline->session)) == 0)
    gtk_combo_box_text_remove (control (options, "part"), PART_SELECTION);
  gtk_combo_box_set_active (control (options, "palette"), look.palette);
  g_signal_connect (control (options, "height"), "output", G_CALLBACK (show_automatic_height),
                    NULL);
  set_up_number (options, "width", TS_TIMELINE_IMAGE_MIN_WIDTH, TS_IMAGE_MAX_SIDE, size.width);
  set_up_number (options, "height", 0, TS_IMAGE_MAX_SIDE, size.height);
  set_up_number (options, "scale", 1, TS_IMAGE_MAX_SCALE, size.scale);
  for (gsize i = 0; i < G_N_ELEMENTS (others); i++)
    g_signal_connect_swapped (control (options, others[i]), "changed", G_CALLBACK (update_preview),
                              options);
}

void
ts_image_export_ask (TsTimeline *timeline, TsImageSize *last_size)
{
  Options *options = g_new0 (Options, 1);

  options->timeline = timeline;
  options->last_size = last_size;
  options->builder = gtk_builder_new_from_resource (TS_RESOURCE ("image-options.ui"));
  options->previewing = g_cancellable_new ();
  set_up_controls (options);
  g_signal_connect_swapped (control (options, "options"), "destroy", G_CALLBACK (stop_previewing),
                            options);
  update_preview (options);
  ts_save_ask (timeline, timeline->session, &image_saver, options, NULL,
               control (options, "options"));
}

static void
on_painted_for_clipboard (GObject *source, GAsyncResult *task, gpointer data)
{
  g_autoptr (TsSession) session = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (GdkPixbuf) image = g_task_propagate_pointer (G_TASK (task), &error);

  if (image != NULL)
    gtk_clipboard_set_image (gtk_clipboard_get (GDK_SELECTION_CLIPBOARD), image);
  else
    ts_session_report_error (session, _ ("Could not copy the image"), error->message);
}

void
ts_image_copy (TsTimeline *timeline)
{
  TsTimelineLook look = look_of_view (timeline);

  look.size.width =
      MAX (TS_TIMELINE_IMAGE_MIN_WIDTH, gtk_widget_get_allocated_width (GTK_WIDGET (timeline)));
  look.size.scale = gtk_widget_get_scale_factor (GTK_WIDGET (timeline));
  ts_image_job_paint_async (ts_image_job_new (timeline, &look), NULL, NULL,
                            on_painted_for_clipboard, g_object_ref (timeline->session));
}
