#include "cli/export.h"

#include <glib/gi18n-lib.h>
#include <unistd.h>

#include "export/timeline-image.h"
#include "render/navigation.h"
#include "render/thread-view.h"

#define UNSET G_MININT

static TsImageSize size = { TS_TIMELINE_IMAGE_WIDTH, 0, UNSET };
static char *format_name;
static char *title;
static GStrv track_lists;
static gboolean is_grey;
static gboolean is_black_and_white;
static gboolean labels_events;

static const GOptionEntry options[] = {
  { "format", 0, 0, G_OPTION_ARG_FILENAME, &format_name,
    N_ ("png, jpg, pdf, svg or eps, if OUT’s extension does not say"), N_ ("FORMAT") },
  { "width", 0, 0, G_OPTION_ARG_INT, &size.width,
    N_ ("The width in pixels, or points for PDF and EPS (1200)"), "N" },
  { "height", 0, 0, G_OPTION_ARG_INT, &size.height, N_ ("The height (as the tracks need)"), "N" },
  { "scale", 0, 0, G_OPTION_ARG_INT, &size.scale,
    N_ ("Draw the same figure with N times the pixels each way"), "N" },
  { "grayscale", 0, 0, G_OPTION_ARG_NONE, &is_grey, N_ ("Use shades of grey"), NULL },
  { "black-and-white", 0, 0, G_OPTION_ARG_NONE, &is_black_and_white,
    N_ ("Use patterns of black and white"), NULL },
  { "tracks", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &track_lists,
    N_ ("Draw these tracks in this order, such as activity,hec-0,heap"), N_ ("IDS") },
  { "title", 0, 0, G_OPTION_ARG_FILENAME, &title, N_ ("Put this text above the figure"),
    N_ ("TEXT") },
  { "labels", 0, 0, G_OPTION_ARG_NONE, &labels_events, N_ ("Name the events where there is room"),
    NULL },
  G_OPTION_ENTRY_NULL,
};

static gboolean
refuse (const char *message, GError **error)
{
  g_set_error_literal (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, message);
  return FALSE;
}

static gboolean
read_options (const char *path, int *format, GError **error)
{
  gboolean is_stdout = path == NULL || g_str_equal (path, "-");
  int by_path = is_stdout || strchr (path, '.') == NULL ? -1 : ts_image_format_find (path);
  g_autoptr (GError) problem = NULL;

  *format = format_name != NULL ? ts_image_format_find (format_name) : by_path;
  if (*format < 0)
    return refuse (
        format_name != NULL
            ? _ ("--format must be png, jpg, pdf, svg or eps")
            : _ (
                "Give -o a name that ends in .png, .jpg, .pdf, .svg or .eps, or choose a --format"),
        error);
  if (by_path >= 0 && by_path != *format)
    return refuse (_ ("--format and the extension of the output disagree"), error);
  if (is_stdout && isatty (STDOUT_FILENO))
    return refuse (_ ("A terminal cannot show the image; name a file with -o"), error);
  if (is_grey && is_black_and_white)
    return refuse (_ ("Choose either --grayscale or --black-and-white"), error);
  if (size.scale == UNSET)
    size.scale = ts_image_format_scale (*format);
  return ts_timeline_image_check (size, &problem) || refuse (problem->message, error);
}

static gboolean
refuse_track (const TsTrackList *tracks, const char *id, GError **error)
{
  g_autofree char *name = g_utf8_make_valid (id, -1);
  g_autoptr (GString) ids = g_string_new (NULL);

  for (guint i = 0; i < tracks->tracks->len; i++)
    g_string_append_printf (ids, "%s, ", ts_track_list_at (tracks, i)->id);
  g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
               _ ("There is no track “%s”. This log has %sthread-view, thread-NUMBER, group-REGEX "
                  "and overlay-ID+ID"),
               name, ids->str);
  return FALSE;
}

static TsTrack *
find_track (TsTrackList *tracks, const char *id)
{
  g_autofree char *lower = g_ascii_strdown (id, -1);
  TsTrack *track = g_utf8_validate (id, -1, NULL) ? ts_track_list_obtain (tracks, id) : NULL;

  return track != NULL ? track : ts_track_list_find (tracks, g_strdelimit (lower, " _", '-'));
}

static void
show_last (TsTrackList *tracks, TsTrack *track)
{
  track->choice = TS_TRACK_SHOWN;
  ts_track_list_move (tracks, track, ts_track_list_at (tracks, tracks->tracks->len - 1));
}

static void
show_thread_view (TsTrackList *tracks, const TsScope *scope)
{
  g_autoptr (TsThreadGroups) groups =
      ts_thread_groups_new (scope, (char[]){ TS_GROUP_IF_MANY, '\0' }, NULL);
  g_autoptr (GPtrArray) rows = g_ptr_array_new ();

  ts_thread_view_fill (tracks, groups);
  for (guint i = 0; i < tracks->tracks->len; i++)
    if (ts_track_list_at (tracks, i)->is_in_thread_view)
      g_ptr_array_add (rows, ts_track_list_at (tracks, i));
  for (guint i = 0; i < rows->len; i++)
    show_last (tracks, g_ptr_array_index (rows, i));
}

static gboolean
choose_tracks (TsTrackList *tracks, const TsScope *scope, const char *list, GError **error)
{
  /* A comma between braces belongs to a group's regular expression. */
  g_auto (GStrv) ids = g_regex_split_simple (",(?![0-9]*})", list, G_REGEX_RAW, 0);
  guint n_chosen = 0;

  for (guint i = 0; i < tracks->tracks->len; i++)
    ts_track_list_at (tracks, i)->choice = TS_TRACK_HIDDEN;
  for (char **id = ids; *id != NULL; id++)
    if (g_ascii_strcasecmp (g_strstrip (*id), "thread-view") == 0)
      {
        show_thread_view (tracks, scope);
        n_chosen++;
      }
    else if (**id != '\0')
      {
        TsTrack *track = find_track (tracks, *id);

        if (track == NULL)
          return refuse_track (tracks, *id, error);
        show_last (tracks, track);
        n_chosen++;
      }
  return n_chosen > 0 || refuse_track (tracks, "", error);
}

/* @ids may be NULL, for the usual tracks. */
static gboolean
draw (const TsScope *scope, const char *ids, TsTimelineLook look, int format, TsOutput *output,
      GError **error)
{
  g_autoptr (TsTrackList) tracks = ts_track_list_new ();
  g_autoptr (TsImage) image = NULL;
  TsView view = { .scope = *scope, .labels_events = labels_events };

  look.range = ts_range_clamp (scope->range, ts_snapshot_extent (scope->snapshot));
  if (ts_range_length (look.range) <= 0)
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_FAILED,
                           _ ("The range holds no part of the run, so there is nothing to draw"));
      return FALSE;
    }
  ts_track_list_update (tracks, scope);
  if (ids != NULL && !choose_tracks (tracks, scope, ids, error))
    return FALSE;
  ts_track_list_update (tracks, scope);
  image = ts_timeline_image_new (&view, tracks, &look, NULL, error);
  return image != NULL && ts_image_write (image, format, output, error);
}

gboolean
ts_export_track (const TsScope *scope, const char *id, const char *heading, int format,
                 TsOutput *output, GError **error)
{
  const int height = 500;
  TsTimelineLook look = { .size = { TS_TIMELINE_IMAGE_WIDTH, height,
                                    ts_image_format_scale (format) },
                          .palette = TS_PALETTE_COLOUR,
                          .title = heading };

  return draw (scope, id, look, format, output, error);
}

static gboolean
run (TsInvocation *invocation, GError **error)
{
  g_autoptr (TsOutput) output = NULL;
  g_autoptr (TsScope) scope = NULL;
  g_autofree char *ids = track_lists != NULL ? g_strjoinv (",", track_lists) : NULL;
  TsPalette palette = is_grey              ? TS_PALETTE_GREY
                      : is_black_and_white ? TS_PALETTE_BLACK_AND_WHITE
                                           : TS_PALETTE_COLOUR;
  int format;

  if (read_options (invocation->output_path, &format, error))
    output = ts_invocation_open_output (invocation, "-", error);
  if (output != NULL)
    scope = ts_invocation_load (invocation, invocation->arguments[0], error);
  return scope != NULL
         && draw (scope, ids, (TsTimelineLook){ .size = size, .palette = palette, .title = title },
                  format, output, error)
         && ts_output_close (output, error);
}

const TsCommand ts_export_command = {
  .name = "export",
  .usage = "FILE",
  .summary = N_ ("The timeline as a PNG, JPEG, PDF, SVG or EPS figure"),
  .min_arguments = 1,
  .max_arguments = 1,
  .flags = TS_TAKES_RANGE | TS_TAKES_FILTER | TS_TAKES_PREFIXES | TS_TAKES_OUTPUT | TS_NEEDS_THREADS
           | TS_TAKES_PERF | TS_OPENS_PERF,
  .options = options,
  .run = run,
};
