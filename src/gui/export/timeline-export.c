/* The timeline as an image. What it shows is copied as the dialog opens, so a log that is still
 * growing is saved as it was previewed. */
#include "gui/export/exports.h"

#include <glib/gi18n-lib.h>

#include "gui/tasks/release.h"
#include "gui/timeline/timeline-private.h"
#include "gui/widgets/image-dialog.h"
#include "gui/widgets/resources.h"
#include "render/timeline/bookmarks.h"
#include "render/tracks/track-layout.h"

enum
{
  PART_VIEW,
  PART_WHOLE_RUN,
  PART_SELECTION,
  N_PARTS
};

/* The columns of the list of tracks. */
enum
{
  TRACK_IS_CHOSEN,
  TRACK_TITLE,
  TRACK_ID,
  TRACK_IS_SHOWN
};

typedef struct
{
  TsScope *scope;
  TsView view;
  GVariant *layout;
  char *name;    /* NULL unless runs are compared */
  TsTime offset; /* what to add to a time of the window's own run */
} Run;

/* A copy of all that the timelines show. It never changes, so the dialog and its jobs share it. */
typedef struct
{
  Run runs[TS_TIMELINE_IMAGE_MAX_RUNS]; /* the earlier first */
  guint n_runs;
  guint own; /* the window's run */
  TsRange parts[N_PARTS];
} Subject;

typedef struct
{
  Subject *subject;
  TsRange range;
  TsColourBy colour_by;
  gboolean has_both_runs;
  GHashTable *chosen; /* the ids of the tracks to draw, or NULL for those that are shown */
} Job;

typedef struct
{
  Subject *subject;
  GtkBuilder *controls; /* or NULL, without a dialog */
  TsImageDialog *dialog;
} Options;

static Run
copy_run (TsTimeline *timeline, TsTime offset)
{
  TsView view = ts_timeline_view (timeline);
  Run run = { ts_scope_copy (&view.scope), .offset = offset };

  run.view = (TsView){ .scope = *run.scope,
                       .labels_events = view.labels_events,
                       .thread = view.thread,
                       .colour_by = view.colour_by,
                       .selection = view.selection };
  run.view.bookmarks = view.bookmarks != NULL ? ts_bookmarks_copy (view.bookmarks) : NULL;
  run.view.matches = view.matches != NULL ? ts_matches_ref (view.matches) : NULL;
  run.layout = g_variant_take_ref (ts_track_list_save_layout (ts_timeline_get_tracks (timeline)));
  return run;
}

static TsTimeline *
find_partner (TsTimeline *timeline)
{
  TsTimeline *partner = timeline->partner;

  return partner != NULL && ts_session_get_snapshot (partner->session) != NULL ? partner : NULL;
}

static Subject *
subject_new (TsTimeline *timeline, gboolean is_after)
{
  TsTimeline *partner = find_partner (timeline);
  Subject *subject = g_atomic_rc_box_new0 (Subject);

  subject->n_runs = partner != NULL ? 2 : 1;
  subject->own = partner != NULL && is_after;
  subject->runs[subject->own] = copy_run (timeline, 0);
  subject->parts[PART_VIEW] = timeline->navigation.range;
  subject->parts[PART_WHOLE_RUN] = timeline->navigation.extent;
  subject->parts[PART_SELECTION] =
      ts_range_clamp (ts_session_get_selection (timeline->session), timeline->navigation.extent);
  if (partner != NULL)
    {
      const char *path = ts_session_get_path (timeline->session);
      const char *other_path = ts_session_get_path (partner->session);
      Run *other = &subject->runs[!is_after];

      *other = copy_run (partner, timeline->partner_offset);
      other->name = ts_timeline_image_name_run (other_path, path, !is_after);
      subject->runs[subject->own].name = ts_timeline_image_name_run (path, other_path, is_after);
    }
  return subject;
}

static void
subject_clear (gpointer data)
{
  Subject *subject = data;

  for (Run *run = subject->runs; run < subject->runs + subject->n_runs; run++)
    {
      ts_release_scope (run->scope);
      g_clear_pointer (&run->view.bookmarks, g_array_unref);
      ts_release_matches ((gpointer) run->view.matches);
      g_variant_unref (run->layout);
      g_free (run->name);
    }
}

static gpointer
control (const Options *options, const char *name)
{
  return gtk_builder_get_object (options->controls, name);
}

static gboolean
add_if_chosen (GtkTreeModel *tracks, GtkTreePath *path, GtkTreeIter *row, gpointer chosen)
{
  g_autofree char *id = NULL;
  gboolean is_chosen;

  gtk_tree_model_get (tracks, row, TRACK_IS_CHOSEN, &is_chosen, TRACK_ID, &id, -1);
  if (is_chosen)
    g_hash_table_add (chosen, g_steal_pointer (&id));
  return FALSE;
}

static gpointer
make_job (gpointer data)
{
  const Options *options = data;
  Subject *subject = g_atomic_rc_box_acquire (options->subject);
  Job job = { subject, subject->parts[PART_VIEW], subject->runs[subject->own].view.colour_by,
              subject->n_runs > 1 };

  if (options->controls != NULL)
    {
      job.range = subject->parts[gtk_combo_box_get_active (control (options, "part"))];
      job.colour_by = gtk_combo_box_get_active (control (options, "colour_by"));
      job.has_both_runs &= gtk_toggle_button_get_active (control (options, "both_runs"));
      job.chosen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
      gtk_tree_model_foreach (control (options, "tracks"), add_if_chosen, job.chosen);
    }
  return g_memdup2 (&job, sizeof job);
}

static void
job_free (gpointer data)
{
  Job *job = data;

  g_atomic_rc_box_release_full (job->subject, subject_clear);
  g_clear_pointer (&job->chosen, g_hash_table_unref);
  g_free (job);
}

static void
fill_tracks (TsTrackList *tracks, const Run *run, GHashTable *chosen)
{
  ts_track_list_update (tracks, run->scope);
  ts_track_list_load_layout (tracks, run->layout);
  ts_track_list_update (tracks, run->scope);
  for (guint i = 0; i < tracks->tracks->len; i++)
    {
      TsTrack *track = ts_track_list_at (tracks, i);
      gboolean is_wanted =
          chosen != NULL ? g_hash_table_contains (chosen, track->id) : ts_track_is_wanted (track);

      if (is_wanted != ts_track_is_wanted (track))
        track->visibility = is_wanted ? TS_TRACK_SHOWN : TS_TRACK_HIDDEN;
    }
}

static TsImage *
draw (gconstpointer data, const TsImageLook *look, GCancellable *cancellable, GError **error)
{
  const Job *job = data;
  g_autoptr (GPtrArray) lists =
      g_ptr_array_new_with_free_func ((GDestroyNotify) ts_track_list_free);
  TsTimelineRun runs[TS_TIMELINE_IMAGE_MAX_RUNS];
  guint n_runs = job->has_both_runs ? 2 : 1;

  for (guint i = 0; i < n_runs; i++)
    {
      const Run *run = &job->subject->runs[job->has_both_runs ? i : job->subject->own];

      if (!ts_tracks_prepare (run->scope->snapshot, cancellable))
        {
          g_cancellable_set_error_if_cancelled (cancellable, error);
          return NULL;
        }
      g_ptr_array_add (lists, ts_track_list_new ());
      fill_tracks (lists->pdata[i], run, job->chosen);
      runs[i] =
          (TsTimelineRun){ run->view, lists->pdata[i], job->has_both_runs ? run->name : NULL };
      runs[i].view.colour_by = job->colour_by;
      runs[i].view.viewport.range =
          (TsRange){ job->range.start + run->offset, job->range.end + run->offset };
      runs[i].view.scope.range = ts_range_equal (job->range, job->subject->parts[PART_WHOLE_RUN])
                                     ? TS_RANGE_ALL
                                     : runs[i].view.viewport.range;
    }
  return ts_timeline_image_new (runs, n_runs, look, cancellable, error);
}

static void
options_free (gpointer data)
{
  Options *options = data;

  g_atomic_rc_box_release_full (options->subject, subject_clear);
  g_clear_object (&options->controls);
  g_free (options);
}

static const TsImageSource source = {
  .make_job = make_job,
  .draw = draw,
  .free_job = job_free,
  .free_data = options_free,
};

static void
on_changed (Options *options)
{
  ts_image_dialog_update (options->dialog);
}

static void
on_track_activated (Options *options, GtkTreePath *path)
{
  GtkTreeModel *tracks = control (options, "tracks");
  gboolean is_chosen;
  GtkTreeIter row;

  gtk_tree_model_get_iter (tracks, &row, path);
  gtk_tree_model_get (tracks, &row, TRACK_IS_CHOSEN, &is_chosen, -1);
  gtk_list_store_set (GTK_LIST_STORE (tracks), &row, TRACK_IS_CHOSEN, !is_chosen, -1);
}

static gboolean
reset_track (GtkTreeModel *tracks, GtkTreePath *path, GtkTreeIter *row, gpointer keeps_shown)
{
  gboolean is_shown;

  gtk_tree_model_get (tracks, row, TRACK_IS_SHOWN, &is_shown, -1);
  gtk_list_store_set (GTK_LIST_STORE (tracks), row, TRACK_IS_CHOSEN,
                      is_shown && *(gboolean *) keeps_shown, -1);
  return FALSE;
}

static void
on_reset (Options *options, gpointer button)
{
  gboolean keeps_shown = button == control (options, "as_shown");

  gtk_tree_model_foreach (control (options, "tracks"), reset_track, &keeps_shown);
}

static void
add_tracks (GtkListStore *store, TsTimeline *timeline, gboolean are_shown, GHashTable *listed)
{
  const TsTrackList *tracks = timeline != NULL ? ts_timeline_get_tracks (timeline) : NULL;

  for (guint i = 0; tracks != NULL && i < tracks->tracks->len; i++)
    {
      const TsTrack *track = ts_track_list_at (tracks, i);

      if (!track->is_filtered_out && ts_track_is_shown (track) == are_shown
          && g_hash_table_add (listed, track->id))
        gtk_list_store_insert_with_values (store, NULL, -1, TRACK_IS_CHOSEN, are_shown, TRACK_TITLE,
                                           track->title, TRACK_ID, track->id, TRACK_IS_SHOWN,
                                           are_shown, -1);
    }
}

/* The tracks that either run shows come first. */
static void
list_tracks (GtkListStore *store, TsTimeline *timeline)
{
  g_autoptr (GHashTable) listed = g_hash_table_new (g_str_hash, g_str_equal);

  add_tracks (store, timeline, TRUE, listed);
  add_tracks (store, find_partner (timeline), TRUE, listed);
  add_tracks (store, timeline, FALSE, listed);
  add_tracks (store, find_partner (timeline), FALSE, listed);
}

static void
set_up_controls (Options *options, TsTimeline *timeline)
{
  static const struct
  {
    const char *control;
    const char *signal;
    GCallback handler;
  } handlers[] = {
    { "part", "changed", G_CALLBACK (on_changed) },
    { "colour_by", "changed", G_CALLBACK (on_changed) },
    { "both_runs", "toggled", G_CALLBACK (on_changed) },
    { "tracks", "row-changed", G_CALLBACK (on_changed) },
    { "track_view", "row-activated", G_CALLBACK (on_track_activated) },
    { "as_shown", "clicked", G_CALLBACK (on_reset) },
    { "none", "clicked", G_CALLBACK (on_reset) },
  };

  options->controls = gtk_builder_new_from_resource (TS_RESOURCE ("timeline-export.ui"));
  if (ts_range_length (options->subject->parts[PART_SELECTION]) <= 0)
    gtk_combo_box_text_remove (control (options, "part"), PART_SELECTION);
  gtk_combo_box_set_active (control (options, "colour_by"), timeline->colour_by);
  gtk_widget_set_visible (control (options, "both_runs"), options->subject->n_runs > 1);
  list_tracks (control (options, "tracks"), timeline);
  for (gsize i = 0; i < G_N_ELEMENTS (handlers); i++)
    g_signal_connect_swapped (control (options, handlers[i].control), handlers[i].signal,
                              handlers[i].handler, options);
}

void
ts_timeline_export_ask (TsTimeline *timeline, gboolean is_after, TsImageSize *last_size)
{
  Options *options = g_new0 (Options, 1);

  options->subject = subject_new (timeline, is_after);
  set_up_controls (options, timeline);
  options->dialog = ts_image_dialog_show (
      timeline, timeline->session,
      &(TsImageRequest){ .heading = _ ("Export Image"),
                         .source = &source,
                         .data = options,
                         .look = { { TS_TIMELINE_IMAGE_WIDTH, 0, 1 }, timeline->palette },
                         .last_size = last_size,
                         .suffix = options->subject->n_runs > 1 ? "comparison" : NULL,
                         .options = control (options, "options") });
}

void
ts_timeline_export_copy (TsTimeline *timeline, gboolean is_after)
{
  GtkWidget *widget = GTK_WIDGET (timeline);
  Options options = { subject_new (timeline, is_after) };
  TsImageLook look = { { MAX (TS_IMAGE_MIN_WIDTH, gtk_widget_get_allocated_width (widget)), 0,
                         gtk_widget_get_scale_factor (widget) },
                       timeline->palette };

  ts_image_copy (timeline->session, &source, &options, &look);
  g_atomic_rc_box_release_full (options.subject, subject_clear);
}
