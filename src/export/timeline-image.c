#include "export/timeline-image.h"

#include <glib/gi18n-lib.h>

#include "analysis/gc/cap-account.h"
#include "render/timeline/legend.h"
#include "render/timeline/ruler.h"
#include "render/tracks/activity-track.h"
#include "render/tracks/cap-track.h"
#include "render/tracks/headline.h"
#include "render/tracks/row-layout.h"

#define MARGIN 6
#define MAX_TITLE 1000
#define MAX_DRAFTS 3

typedef struct
{
  TsImage *image;
  TsView view;
  TsRowLayout *row_layout;
  GArray *legend;
  double title_height;
  TsBox headline;
  double top; /* of the rows */
} Page;

gboolean
ts_timeline_image_check (TsImageSize size, GError **error)
{
  if (size.width < TS_TIMELINE_IMAGE_MIN_WIDTH)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
                 _ ("The width must be at least %d"), TS_TIMELINE_IMAGE_MIN_WIDTH);
  else if (size.height < 0)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
                         _ ("The height cannot be negative"));
  else
    return ts_image_size_check (size, error);
  return FALSE;
}

/* The gutter may be wider than in the window, since an image has no tooltips to show a shortened
 * name. */
static double
widest_gutter (const TsImage *image, const TsTrackList *tracks)
{
  double width = ts_row_layout_gutter_width (image->fonts);

  for (guint i = 0; i < tracks->tracks->len; i++)
    {
      const TsTrack *track = ts_track_list_at (tracks, i);

      if (ts_track_is_shown (track))
        width = MAX (width, MIN (ts_fonts_width (image->fonts, track->title) + 2 * MARGIN,
                                 image->size.width / 3.0));
    }
  return floor (width);
}

static gboolean
shows_account (const TsTrackList *tracks)
{
  for (guint i = 0; i < tracks->tracks->len; i++)
    {
      const TsTrack *track = ts_track_list_at (tracks, i);

      if (ts_track_is_shown (track)
          && (ts_track_is_capability (track) || track->class == &ts_activity_track))
        return TRUE;
    }
  return FALSE;
}

static TsBox
legend_box (const Page *page, double y)
{
  const TsViewport *viewport = &page->view.viewport;

  return (TsBox){ viewport->x, y + MARGIN, viewport->width - MARGIN, G_MAXINT };
}

static double
legend_height (const Page *page)
{
  return page->legend->len == 0
             ? 0
             : ts_legend_build (page->legend, page->image->fonts, 0, legend_box (page, 0), NULL)
                   + 2 * MARGIN;
}

static gboolean
lay_out (Page *page, const TsTrackList *tracks, int height, GError **error)
{
  double around = page->top + legend_height (page);
  double room = height > 0 ? MAX (height - around, 1) : 0;
  int needed;

  ts_row_layout_update (page->row_layout, tracks, page->image->fonts, room);
  if (height > 0 && page->row_layout->height > room)
    {
      page->row_layout->is_tight = TRUE;
      ts_row_layout_update (page->row_layout, tracks, page->image->fonts, room);
    }
  if (page->row_layout->rows->len == 0)
    page->row_layout->height = 3 * page->row_layout->line_height;
  needed = (int) ceil (around + page->row_layout->height);
  page->image->size.height = height > 0 ? height : needed;
  if (needed <= page->image->size.height)
    return ts_image_size_check (page->image->size, error);
  g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
               _ ("These tracks need a height of at least %d"), needed);
  return FALSE;
}

static void
build_plot (const Page *page)
{
  g_autoptr (TsFrame) frame = ts_frame_new (&page->view);
  TsScene *scene = page->image->scene;
  double width = page->image->size.width;
  double ruler_y = page->headline.y + page->headline.height;

  ts_scene_clear (scene);
  ts_row_layout_build (page->row_layout, frame,
                       (TsBox){ 0, page->top, width, page->row_layout->height }, 0, scene);
  ts_ruler_build (
      frame, (TsBox){ frame->viewport->x, ruler_y, frame->viewport->width, page->top - ruler_y },
      scene);
  ts_scene_fill (scene, (TsBox){ width - 1, page->top, 1, page->row_layout->height },
                 frame->colours[TS_COLOUR_RULE]);
}

static gboolean
build_draft (Page *page, const TsTrackList *tracks, const TsTimelineLook *look, double gutter,
             GCancellable *cancellable, GError **error)
{
  page->view.viewport =
      (TsViewport){ look->range, gutter, look->size.width - gutter - 1, look->size.scale };
  page->top = page->headline.y + page->headline.height + ts_ruler_height (&page->view);
  if (!lay_out (page, tracks, look->size.height, error))
    return FALSE;
  ts_row_layout_prepare (page->row_layout, &page->view, cancellable);
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return FALSE;
  build_plot (page);
  return TRUE;
}

/* What the draft's gutter would need to hold its text whole. */
static double
gutter_in_use (const Page *page)
{
  const GArray *labels = page->image->scene->labels;
  double width = 0;
  double figure = 0;

  for (guint i = 0; i < labels->len; i++)
    {
      const TsLabel *label = &g_array_index (labels, TsLabel, i);
      double own = ts_fonts_width (page->image->fonts, label->text);

      /* A figure at the gutter's end moves with it, and needs room beside the names. */
      if (label->x > 2 * MARGIN && label->x < page->view.viewport.x)
        figure = MAX (figure, own + MARGIN);
      else if (label->x < page->view.viewport.x)
        width = MAX (width, label->x + own);
    }
  return ceil (width + figure + MARGIN);
}

static gboolean
is_idle (const TsLegendEntry *entry, const TsImage *image)
{
  if (entry->swatch == TS_SWATCH_CURVE || entry->swatch == TS_SWATCH_EXAMPLE)
    return FALSE;
  /* A legend could not tell black ticks apart. */
  if (entry->swatch == TS_SWATCH_TICK && image->theme.palette == TS_PALETTE_BLACK_AND_WHITE)
    return TRUE;
  return !ts_scene_shows (image->scene, entry->colour);
}

static gboolean
is_in_headline (const Page *page, const TsLegendEntry *entry)
{
  for (guint part = 0; page->headline.height > 0 && part < TS_N_PARTS; part++)
    if (g_str_equal (entry->title, ts_time_part_title (part)))
      return TRUE;
  return FALSE;
}

static void
drop_idle_keys (Page *page)
{
  for (guint i = page->legend->len; i > 0; i--)
    if (is_idle (&g_array_index (page->legend, TsLegendEntry, i - 1), page->image)
        || is_in_headline (page, &g_array_index (page->legend, TsLegendEntry, i - 1)))
      g_array_remove_index (page->legend, i - 1);
}

static void
build_captions (const Page *page, const char *title)
{
  const TsImage *image = page->image;
  TsColour ink = image->theme.of[TS_COLOUR_TEXT];

  if (page->title_height > 0)
    {
      g_autofree char *line = ts_text_to_line (ts_text (title), MAX_TITLE);
      double x = MAX (MARGIN, (image->size.width - ts_fonts_width (image->fonts, line)) / 2);

      ts_scene_label (image->scene, x, MARGIN, image->size.width - 2 * MARGIN, ink, line);
    }
  ts_headline_build (&page->view, (TsRange){ 0 }, page->headline, image->scene);
  ts_legend_build (page->legend, image->fonts, ink,
                   legend_box (page, page->top + page->row_layout->height), image->scene);
}

TsImage *
ts_timeline_image_new (const TsView *view, const TsTrackList *tracks, const TsTimelineLook *look,
                       GCancellable *cancellable, GError **error)
{
  g_autoptr (TsImage) image = ts_image_new (look->palette, look->size);
  g_autoptr (TsRowLayout) row_layout = ts_row_layout_new ();
  g_autoptr (TsTrackCache) cache = ts_track_cache_new (G_MAXSIZE);
  g_autoptr (GArray) legend = g_array_new (FALSE, FALSE, sizeof (TsLegendEntry));
  double widest = widest_gutter (image, tracks);
  double gutter = widest;
  Page page = { image, *view, row_layout, legend };

  image->theme.of[TS_COLOUR_GUTTER] = image->theme.of[TS_COLOUR_BACKGROUND];
  page.view.viewport.x = 0;
  page.view.theme = &image->theme;
  page.view.fonts = image->fonts;
  page.view.cache = cache;
  if (look->title != NULL && *look->title != '\0')
    page.title_height = ts_fonts_height (image->fonts) + 2 * MARGIN;
  if (!ts_timeline_image_check (look->size, error))
    return NULL;
  page.headline =
      (TsBox){ 0, page.title_height, look->size.width,
               shows_account (tracks) ? ts_headline_height (&page.view, look->size.width) : 0 };

  /* Trial layouts find the narrowest gutter. There are several, because a narrower gutter widens
   * the ruler, which may then put a longer time in the gutter. */
  for (int draft = 0; draft < MAX_DRAFTS && gutter != page.view.viewport.x; draft++)
    {
      if (!build_draft (&page, tracks, look, gutter, cancellable, error))
        return NULL;
      gutter = MIN (widest, MAX (gutter_in_use (&page), draft > 0 ? gutter : 0));
    }

  /* The last trial shows which entries the legend needs, and so how much room the rows have. */
  g_array_unref (legend);
  page.legend = legend = ts_track_list_legend (tracks, &image->theme);
  drop_idle_keys (&page);
  if (!lay_out (&page, tracks, look->size.height, error))
    return NULL;
  build_plot (&page);
  build_captions (&page, look->title);
  return g_steal_pointer (&image);
}
