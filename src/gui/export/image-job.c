#include "gui/export/image-job.h"

#include "gui/tasks/release.h"
#include "gui/tasks/worker.h"
#include "gui/timeline/timeline-private.h"
#include "render/timeline/bookmarks.h"
#include "render/tracks/track-layout.h"

struct TsImageJob
{
  TsScope *scope;
  TsView view;
  GVariant *layout;
  TsTimelineLook look;
  char *title;
  GtkRequisition frame; /* or zeros */
};

TsImageJob *
ts_image_job_new (TsTimeline *timeline, const TsTimelineLook *look)
{
  TsImageJob *job = g_new0 (TsImageJob, 1);
  TsView view = ts_timeline_view (timeline);

  job->scope = ts_scope_copy (&view.scope);
  job->view =
      (TsView){ .scope = *job->scope, .labels_events = view.labels_events, .thread = view.thread };
  job->view.bookmarks = view.bookmarks != NULL ? ts_bookmarks_copy (view.bookmarks) : NULL;
  job->view.matches = view.matches != NULL ? ts_matches_ref (view.matches) : NULL;
  job->layout = g_variant_take_ref (ts_track_list_save_layout (ts_timeline_get_tracks (timeline)));
  job->look = *look;
  job->look.title = job->title = g_strdup (look->title);
  return job;
}

void
ts_image_job_free (TsImageJob *job)
{
  ts_release_scope (job->scope);
  g_clear_pointer (&job->view.bookmarks, g_array_unref);
  ts_release_matches ((gpointer) job->view.matches);
  g_variant_unref (job->layout);
  g_free (job->title);
  g_free (job);
}

static TsImage *
draw (const TsImageJob *job, GCancellable *cancellable, GError **error)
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

gboolean
ts_image_job_write (TsImageJob *job, TsImageFormat format, TsOutput *output, GError **error)
{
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

static void
paint_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const TsImageJob *job = data;
  GError *error = NULL;
  g_autoptr (TsImage) image = draw (job, cancellable, &error);

  if (image == NULL)
    g_task_return_error (task, error);
  else
    g_task_return_pointer (task, paint (image, job->frame), g_object_unref);
}

void
ts_image_job_paint_async (TsImageJob *job, const GtkRequisition *frame, GCancellable *cancellable,
                          GAsyncReadyCallback callback, gpointer data)
{
  g_autoptr (GTask) task = g_task_new (NULL, cancellable, callback, data);

  if (frame != NULL)
    job->frame = *frame;
  g_task_set_task_data (task, job, (GDestroyNotify) ts_image_job_free);
  ts_worker_start (task, paint_thread);
}
