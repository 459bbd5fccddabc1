#include "cli/image-options.h"

#include <glib/gi18n-lib.h>
#include <unistd.h>

#include "cli/command.h"

#define UNSET G_MININT

static TsImageSize size = { UNSET, UNSET, UNSET };
static char *format_name;
static char *title;
static char *colour_by_name;
static GStrv track_lists;
static char *track_ids; /* all those lists as one */
static gboolean is_grey;
static gboolean is_black_and_white;
static gboolean labels_events;

const GOptionEntry ts_image_options[] = {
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

gboolean
ts_image_options_are_given (void)
{
  return size.width != UNSET || size.height != UNSET || size.scale != UNSET || format_name != NULL
         || title != NULL || colour_by_name != NULL || track_lists != NULL || is_grey
         || is_black_and_white || labels_events;
}

gboolean
ts_image_options_read (const char *path, TsDrawOptions *options, GError **error)
{
  gboolean is_stdout = path == NULL || g_str_equal (path, "-");
  int by_path = ts_image_format_of_path (path);
  int format = format_name != NULL ? ts_image_format_find (format_name) : by_path;
  g_autoptr (GError) problem = NULL;

  if (format < 0)
    return ts_usage_error (error, "%s",
                           format_name != NULL ? _ ("--format must be png, jpg, pdf, svg or eps")
                                               : _ ("Give -o a name that ends in .png, .jpg, .pdf, "
                                                    ".svg or .eps, or choose a --format"));
  if (by_path >= 0 && by_path != format)
    return ts_usage_error (error, _ ("--format and the extension of the output disagree"));
  if (is_stdout && isatty (STDOUT_FILENO))
    return ts_usage_error (error, _ ("A terminal cannot show the image; name a file with -o"));
  if (is_grey && is_black_and_white)
    return ts_usage_error (error, _ ("Choose either --grayscale or --black-and-white"));
  if (track_lists != NULL && track_ids == NULL)
    track_ids = g_strjoinv (",", track_lists);
  *options = (TsDrawOptions){
    .tracks = track_ids,
    .look.size = { size.width != UNSET ? size.width : TS_TIMELINE_IMAGE_WIDTH,
                   size.height != UNSET ? size.height : 0,
                   size.scale != UNSET ? size.scale : ts_image_format_scale (format) },
    .look.palette = is_grey              ? TS_PALETTE_GREY
                    : is_black_and_white ? TS_PALETTE_BLACK_AND_WHITE
                                         : TS_PALETTE_COLOUR,
    .look.title = title,
    .format = format,
    .labels_events = labels_events,
  };
  return (ts_colour_by_parse (colour_by_name, &options->colour_by, &problem)
          && ts_image_size_check (options->look.size, &problem))
         || ts_usage_error (error, "%s", problem->message);
}
