#include "gui/export/exports.h"

#include <glib/gi18n-lib.h>

#include "gui/tasks/job.h"
#include "gui/tasks/release.h"
#include "gui/timeline/timeline-private.h"
#include "gui/widgets/resources.h"
#include "gui/widgets/saving.h"
#include "render/timeline/bookmarks.h"
#include "render/tracks/track-layout.h"

enum
{
  PART_VIEW,
  PART_WHOLE_RUN,
  PART_SELECTION
};

/* A copy of all that a timeline shows, from which a worker can draw an image. */
typedef struct
{
  TsScope *scope;
  TsView view;
  GVariant *layout;
  TsTimelineLook look;
  char *title;
  GtkRequisition frame; /* to shrink a painted image into, or zeros */
} ImageJob;

static ImageJob *
job_new (TsTimeline *timeline, const TsTimelineLook *look)
{
  ImageJob *job = g_new0 (ImageJob, 1);
  TsView view = ts_timeline_view (timeline);

  job->scope = ts_scope_copy (&view.scope);
  job->view = (TsView){ .scope = *job->scope,
                        .labels_events = view.labels_events,
                        .thread = view.thread,
                        .colour_by = view.colour_by };
  job->view.bookmarks = view.bookmarks != NULL ? ts_bookmarks_copy (view.bookmarks) : NULL;
  job->view.matches = view.matches != NULL ? ts_matches_ref (view.matches) : NULL;
  job->layout = g_variant_take_ref (ts_track_list_save_layout (ts_timeline_get_tracks (timeline)));
  job->look = *look;
  job->look.title = job->title = g_strdup (look->title);
  return job;
}

static void
job_free (gpointer data)
{
  ImageJob *job = data;

  ts_release_scope (job->scope);
  g_clear_pointer (&job->view.bookmarks, g_array_unref);
  ts_release_matches ((gpointer) job->view.matches);
  g_variant_unref (job->layout);
  g_free (job->title);
  g_free (job);
}

static TsImage *
draw (const ImageJob *job, GCancellable *cancellable, GError **error)
{
  g_autoptr (TsTrackList) tracks = ts_track_list_new ();

  if (!ts_tracks_prepare (job->scope->snapshot, cancellable))
    {
      g_cancellable_set_error_if_cancelled (cancellable, error);
      return NULL;
    }
  ts_track_list_update (tracks, job->scope);
  ts_track_list_load_layout (tracks, job->layout);
  ts_track_list_update (tracks, job->scope);
  return ts_timeline_image_new (&job->view, tracks, &job->look, cancellable, error);
}

/* A vector format gets at least its usual scale. */
static gboolean
write_image (gpointer data, guint format, TsOutput *output, GError **error)
{
  ImageJob *job = data;
  g_autoptr (TsImage) image = NULL;

  job->look.size.scale = MAX (job->look.size.scale, ts_image_format_scale (format));
  image = draw (job, NULL, error);
  return image != NULL && ts_image_write (image, format, output, error);
}

static GdkPixbuf *
paint (const TsImage *image, GtkRequisition frame)
{
  cairo_surface_t *pixels = ts_image_paint (image);
  int width = cairo_image_surface_get_width (pixels);
  int height = cairo_image_surface_get_height (pixels);
  double factor = MIN ((double) frame.width / width, (double) frame.height / height);
  g_autoptr (GdkPixbuf) whole = NULL;

  cairo_surface_set_device_scale (pixels, 1, 1);
  whole = gdk_pixbuf_get_from_surface (pixels, 0, 0, width, height);
  cairo_surface_destroy (pixels);
  if (frame.width == 0)
    return g_steal_pointer (&whole);
  return gdk_pixbuf_scale_simple (whole, (int) ceil (width * factor), (int) ceil (height * factor),
                                  GDK_INTERP_BILINEAR);
}

static gpointer
draw_pixbuf (const TsScope *scope, gpointer data, GCancellable *cancellable, GError **error)
{
  const ImageJob *job = data;
  g_autoptr (TsImage) image = draw (job, cancellable, error);

  return image != NULL ? paint (image, job->frame) : NULL;
}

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
on_previewed (gpointer options, gpointer result, const GError *error)
{
  g_autoptr (GdkPixbuf) image = result;

  gtk_image_set_from_pixbuf (control (options, "preview"), image);
  gtk_label_set_text (control (options, "problem"), error != NULL ? error->message : "");
  gtk_stack_set_visible_child (control (options, "outcome"),
                               control (options, error != NULL ? "problem" : "preview"));
}

static void
update_preview (Options *options)
{
  static const TsJobClass preview = { draw_pixbuf, on_previewed, job_free, g_object_unref };
  TsTimelineLook look = read_look (options);
  ImageJob *job = job_new (options->timeline, &look);

  gtk_widget_get_size_request (control (options, "outcome"), &job->frame.width, &job->frame.height);
  ts_job_start (&options->previewing, &preview, options, NULL, job);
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
  return job_new (options->timeline, &look);
}

static void
options_free (gpointer data)
{
  Options *options = data;

  ts_job_stop (&options->previewing);
  g_object_unref (options->builder);
  g_free (options);
}

static const TsSaveClass image_saver = {
  .title = N_ ("Export Image"),
  .extensions = ts_image_extensions,
  .find_format = ts_image_format_find,
  .make_job = make_job,
  .write = write_image,
  .free_job = job_free,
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
  set_up_controls (options);
  g_signal_connect_swapped (control (options, "options"), "destroy", G_CALLBACK (ts_job_stop),
                            (gpointer) &options->previewing);
  update_preview (options);
  ts_save_ask (timeline, timeline->session, &image_saver, options, NULL,
               control (options, "options"));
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
ts_image_copy (TsTimeline *timeline)
{
  static const TsJobClass copy = { draw_pixbuf, on_painted_for_clipboard, job_free };
  g_autoptr (GCancellable) never_stopped = NULL;
  TsTimelineLook look = look_of_view (timeline);

  look.size.width =
      MAX (TS_TIMELINE_IMAGE_MIN_WIDTH, gtk_widget_get_allocated_width (GTK_WIDGET (timeline)));
  look.size.scale = gtk_widget_get_scale_factor (GTK_WIDGET (timeline));
  ts_job_start (&never_stopped, &copy, g_object_ref (timeline->session), NULL,
                job_new (timeline, &look));
}
