
#include <glib/gi18n-lib.h>
#include <unistd.h>

#include "api/draw.h"
#include "cli/command.h"

#define UNSET G_MININT

static TsImageSize size = { TS_TIMELINE_IMAGE_WIDTH, 0, UNSET };
static char *format_name;
static char *title;
static char *colour_by_name;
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
    N_ ("Draw the same image with N times the pixels each way"), "N" },
  { "grayscale", 0, 0, G_OPTION_ARG_NONE, &is_grey, N_ ("Use shades of grey"), NULL },
  { "black-and-white", 0, 0, G_OPTION_ARG_NONE, &is_black_and_white,
    N_ ("Use patterns of black and white"), NULL },
  { "tracks", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &track_lists,
    N_ ("Draw these tracks in this order, such as activity,hec-0,heap"), N_ ("IDS") },
  { "colour-by", 0, 0, G_OPTION_ARG_STRING, &colour_by_name,
    N_ ("Colour running time by state, thread, label or span"), N_ ("WHAT") },
  { "color-by", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_STRING, &colour_by_name },
  { "title", 0, 0, G_OPTION_ARG_FILENAME, &title, N_ ("Put this text above the image"),
    N_ ("TEXT") },
  { "labels", 0, 0, G_OPTION_ARG_NONE, &labels_events, N_ ("Name the events where there is room"),
    NULL },
  G_OPTION_ENTRY_NULL,
};

static gboolean
read_options (const char *path, int *format, GError **error)
{
  gboolean is_stdout = path == NULL || g_str_equal (path, "-");
  int by_path = ts_image_format_of_path (path);
  g_autoptr (GError) problem = NULL;

  *format = format_name != NULL ? ts_image_format_find (format_name) : by_path;
  if (*format < 0)
    return ts_usage_error (error, "%s",
                           format_name != NULL ? _ ("--format must be png, jpg, pdf, svg or eps")
                                               : _ ("Give -o a name that ends in .png, .jpg, .pdf, "
                                                    ".svg or .eps, or choose a --format"));
  if (by_path >= 0 && by_path != *format)
    return ts_usage_error (error, _ ("--format and the extension of the output disagree"));
  if (is_stdout && isatty (STDOUT_FILENO))
    return ts_usage_error (error, _ ("A terminal cannot show the image; name a file with -o"));
  if (is_grey && is_black_and_white)
    return ts_usage_error (error, _ ("Choose either --grayscale or --black-and-white"));
  if (size.scale == UNSET)
    size.scale = ts_image_format_scale (*format);
  return ts_timeline_image_check (size, &problem) || ts_usage_error (error, "%s", problem->message);
}

static gboolean
run (TsInvocation *invocation, GError **error)
{
  g_autofree char *ids = track_lists != NULL ? g_strjoinv (",", track_lists) : NULL;
  TsPalette palette = is_grey              ? TS_PALETTE_GREY
                      : is_black_and_white ? TS_PALETTE_BLACK_AND_WHITE
                                           : TS_PALETTE_COLOUR;
  TsColourBy colour_by = TS_COLOUR_BY_STATE;
  int format;

  while (colour_by_name != NULL
         && g_ascii_strcasecmp (colour_by_name, ts_colour_by_names[colour_by]) != 0)
    if (ts_colour_by_names[++colour_by] == NULL)
      return ts_usage_error (error, _ ("--colour-by must be state, thread, label or span"));
  if (!read_options (invocation->output_path, &format, error)
      || !ts_invocation_open (invocation, error))
    return FALSE;
  /* An unknown track is wrong usage. */
  if (!ts_draw_timeline (invocation->scope,
                         &(TsDrawOptions){ ids,
                                           { .size = size, .palette = palette, .title = title },
                                           format,
                                           labels_events,
                                           colour_by },
                         invocation->output, NULL, error))
    return ts_blame_usage (error);
  return ts_output_close (invocation->output, error);
}

const TsCommand ts_export_command = {
  .name = "export",
  .summary = N_ ("The timeline as a PNG, JPEG, PDF, SVG or EPS image"),
  .flags = TS_TAKES_RANGE | TS_TAKES_FILTER | TS_TAKES_PREFIXES | TS_TAKES_OUTPUT | TS_TAKES_PERF
           | TS_OPENS_PERF | TS_WRITES_PICTURES,
  .options = options,
  .run = run,
};
