#include "export/timeline-image.h"

#include <glib/gi18n-lib.h>

#include "compare/verdict.h"
#include "render/timeline/layers.h"
#include "render/timeline/legend.h"
#include "render/timeline/navigation.h"
#include "render/timeline/ruler.h"
#include "render/tracks/activity-track.h"
#include "render/tracks/cap-track.h"
#include "render/tracks/headline.h"
#include "render/tracks/row-layout.h"

#define MARGIN 6
#define MAX_NAME 1000
#define MAX_DRAFTS 4
#define EMPTY_LINES 3

/* The part of the page that shows one run. */
typedef struct
{
  const TsTimelineRun *run;
  TsView view;
  TsRowLayout *rows;
  TsBox name;
  TsBox headline;
  double top; /* of the rows */
} Section;

typedef struct
{
  TsImage *image;
  const TsImageLook *look;
  Section sections[TS_TIMELINE_IMAGE_MAX_RUNS];
  guint n_sections;
  GArray *legend;
  double title_height;
  double gutter;
  double bottom; /* of the last rows */
} Page;

static void
page_clear (Page *page)
{
  for (Section *section = page->sections; section < page->sections + page->n_sections; section++)
    {
      ts_row_layout_free (section->rows);
      ts_track_cache_free (section->view.cache);
      g_clear_pointer (&section->view.scales, ts_shared_scales_free);
    }
  g_array_unref (page->legend);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Page, page_clear)

static void
add_section (Page *page, const TsTimelineRun *run)
{
  Section *section = &page->sections[page->n_sections++];

  *section = (Section){ run, run->view, ts_row_layout_new () };
  section->view.theme = &page->image->theme;
  section->view.fonts = page->image->fonts;
  section->view.cache = ts_track_cache_new (G_MAXSIZE);
  section->view.scales = NULL;
}

/* The gutter may be wider than in the window, since an image has no tooltips to show a shortened
 * name. */
static double
widest_gutter (const Page *page)
{
  TsFonts *bold = ts_fonts_in_style (page->image->fonts, TS_TEXT_BOLD);
  double usual = ts_row_layout_gutter_width (page->image->fonts);
  double beside = ts_fonts_width (bold, "000 MB") + 3 * MARGIN;
  double width = usual;

  for (guint i = 0; i < page->n_sections; i++)
    for (guint place = 0; place < page->sections[i].run->tracks->tracks->len; place++)
      {
        const TsTrack *track = ts_track_list_at (page->sections[i].run->tracks, place);

        if (ts_track_is_shown (track))
          width = MAX (width, ts_fonts_width (bold, track->title) + beside);
      }
  return floor (MIN (width, MAX (usual, page->image->size.width / 3.0)));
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
legend_box (const Page *page)
{
  return (TsBox){ MARGIN, page->bottom + MARGIN, page->image->size.width - 2 * MARGIN, G_MAXINT };
}

static double
legend_height (const Page *page)
{
  return page->legend->len == 0
             ? 0
             : ts_legend_build (page->legend, page->image->fonts, 0, legend_box (page), NULL)
                   + 2 * MARGIN;
}

/* With a @room of 0, rows take their natural heights. */
static void
fit_rows (Section *section, double room)
{
  TsRowLayout *rows = section->rows;

  rows->is_tight = FALSE;
  ts_row_layout_update (rows, section->run->tracks, section->view.fonts, room);
  if (room > 0 && rows->height > room)
    {
      rows->is_tight = TRUE;
      ts_row_layout_update (rows, section->run->tracks, section->view.fonts, room);
    }
  if (rows->rows->len == 0)
    rows->height = EMPTY_LINES * rows->line_height;
}

/* Puts the sections one under the other. Returns the height of the whole page. */
static double
stack_sections (Page *page)
{
  double width = page->image->size.width;
  double y = page->title_height;

  for (Section *section = page->sections; section < page->sections + page->n_sections; section++)
    {
      const TsTimelineRun *run = section->run;

      y += section > page->sections ? 2 * MARGIN : 0;
      section->name =
          (TsBox){ 0, y, width,
                   run->name != NULL ? ts_fonts_height (section->view.fonts) + MARGIN : 0 };
      y += section->name.height;
      section->headline = (TsBox){ 0, y, width, section->headline.height };
      section->top = y + section->headline.height + ts_ruler_height (&section->view);
      y = section->top + section->rows->height;
    }
  page->bottom = y;
  return y + legend_height (page);
}

/* A chosen height is shared so that rows shrink or stretch alike in both runs. Returns the height
 * that the page needs. */
static double
lay_out (Page *page)
{
  double least[TS_TIMELINE_IMAGE_MAX_RUNS];
  double all_least = 0;
  double all_natural = 0;
  double spare;

  for (guint i = 0; i < page->n_sections; i++)
    {
      fit_rows (&page->sections[i], 1);
      least[i] = page->sections[i].rows->height;
      all_least += least[i];
      fit_rows (&page->sections[i], 0);
      all_natural += page->sections[i].rows->height;
    }
  spare = page->look->size.height - stack_sections (page) + all_natural - all_least;
  for (guint i = 0; page->look->size.height > 0 && i < page->n_sections; i++)
    {
      double give = page->sections[i].rows->height - least[i];
      double share =
          all_natural > all_least ? give / (all_natural - all_least) : 1.0 / page->n_sections;

      fit_rows (&page->sections[i], least[i] + floor (MAX (spare, 0) * share));
    }
  return ceil (stack_sections (page));
}

static void
build_section (const Section *section, TsScene *scene)
{
  g_autoptr (TsFrame) frame = ts_frame_new (&section->view);
  const TsViewport *viewport = frame->viewport;
  double width = section->headline.width;
  double ruler_y = section->headline.y + section->headline.height;

  ts_row_layout_build (section->rows, frame,
                       (TsBox){ 0, section->top, width, section->rows->height }, 0, scene);
  ts_ruler_build (frame, (TsBox){ viewport->x, ruler_y, viewport->width, section->top - ruler_y },
                  scene);
  ts_scene_fill (scene, (TsBox){ width - 1, section->top, 1, section->rows->height },
                 frame->colours[TS_COLOUR_RULE]);
  if (section->view.scales != NULL)
    ts_shared_scales_end_frame (section->view.scales);
}

static void
build_plots (const Page *page)
{
  ts_scene_clear (page->image->scene);
  for (guint i = 0; i < page->n_sections; i++)
    build_section (&page->sections[i], page->image->scene);
}

static gboolean
set_height (Page *page, double needed, GError **error)
{
  int chosen = page->look->size.height;

  page->image->size.height = chosen > 0 ? chosen : (int) needed;
  if (needed <= page->image->size.height)
    return ts_image_size_check (page->image->size, error);
  g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
               _ ("These tracks need a height of at least %d"), (int) needed);
  return FALSE;
}

/* A draft may be too high, since the least height is known only once the legends are. */
static gboolean
build_draft (Page *page, double gutter, GCancellable *cancellable, GError **error)
{
  TsImageSize size = page->look->size;

  page->gutter = gutter;
  for (guint i = 0; i < page->n_sections; i++)
    page->sections[i].view.viewport = (TsViewport){ page->sections[i].run->view.viewport.range,
                                                    gutter, size.width - gutter - 1, size.scale };
  size.height = (int) lay_out (page);
  if (!ts_image_size_check (size, error))
    return FALSE;
  for (Section *section = page->sections; section < page->sections + page->n_sections; section++)
    {
      ts_row_layout_prepare (section->rows, &section->view, cancellable);
      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;
      if (shows_account (section->run->tracks))
        section->headline.height =
            ts_headline_exact_height (&section->view, section->run->selection, size.width);
    }
  /* A row's first build tells how many lines it needs. */
  lay_out (page);
  build_plots (page);
  return TRUE;
}

static double
label_width (const Page *page, const TsLabel *label)
{
  return ts_fonts_width (ts_fonts_in_style (page->image->fonts, label->style), label->text);
}

/* A figure at the gutter's end moves with it. All other text in the gutter keeps to the left. */
static gboolean
is_at_gutter_end (const Page *page, const TsLabel *label)
{
  return label->x > page->gutter / 3 && label->x < page->gutter
         && fabs (label->x + label_width (page, label) - page->gutter) <= 2 * MARGIN;
}

/* What the draft's gutter would need to hold its text whole. */
static double
gutter_in_use (const Page *page)
{
  const GArray *labels = page->image->scene->labels;
  g_autoptr (GPtrArray) figures = g_ptr_array_new ();
  double line = ts_fonts_height (page->image->fonts);
  double width = 0;

  for (guint i = 0; i < labels->len; i++)
    if (is_at_gutter_end (page, &g_array_index (labels, TsLabel, i)))
      g_ptr_array_add (figures, &g_array_index (labels, TsLabel, i));
  for (guint i = 0; i < labels->len; i++)
    {
      const TsLabel *label = &g_array_index (labels, TsLabel, i);
      double end;

      if (label->x >= page->gutter)
        continue;
      end = is_at_gutter_end (page, label) ? 0 : label->x + label_width (page, label);
      width = MAX (width, end);
      for (guint j = 0; j < figures->len; j++)
        {
          const TsLabel *figure = figures->pdata[j];

          if (fabs (figure->y - label->y) < line)
            width = MAX (width, end + page->gutter - figure->x);
        }
    }
  return ceil (width + 2 * MARGIN);
}

static gboolean
is_drawn (const TsLegendEntry *entry, const TsImage *image)
{
  if (entry->swatch == TS_SWATCH_CURVE || entry->swatch == TS_SWATCH_EXAMPLE)
    return TRUE;
  /* A legend could not tell black ticks apart. */
  if (entry->swatch == TS_SWATCH_TICK && image->theme.palette == TS_PALETTE_BLACK_AND_WHITE)
    return FALSE;
  return ts_scene_shows (image->scene, entry->colour);
}

static gboolean
is_in_headline (const Section *section, const TsLegendEntry *entry)
{
  TsLayers layers;

  if (section->headline.height == 0)
    return FALSE;
  layers = ts_layers_of (&section->view);
  for (guint layer = 0; layer < layers.n_layers; layer++)
    if (g_str_equal (entry->title, layers.titles[layer]))
      return TRUE;
  /* Beside groups the headline has another name for this part. */
  return g_str_equal (entry->title, ts_time_part_title (TS_PART_RUNNING));
}

/* The entries are valid until the plots are built again. */
static void
list_legend (Page *page)
{
  g_array_set_size (page->legend, 0);
  for (Section *section = page->sections; section < page->sections + page->n_sections; section++)
    {
      g_autoptr (GArray) all = ts_track_list_legend (section->run->tracks, &page->image->theme);

      for (guint i = 0; i < all->len; i++)
        {
          const TsLegendEntry *entry = &g_array_index (all, TsLegendEntry, i);

          if (is_drawn (entry, page->image) && !is_in_headline (section, entry)
              && !entry->is_in_header)
            ts_legend_add_entry (page->legend, *entry);
        }
    }
}

/* The @verdict of a comparison is the title, unless the user has given one. Returns the height. */
static double
build_title (const Page *page, const char *verdict)
{
  const char *title = page->look->title;

  return title != NULL && *title != '\0' ? ts_image_add_title (page->image, title, verdict)
                                         : ts_image_add_title (page->image, verdict, NULL);
}

static void
build_heading (const Section *section, TsScene *scene)
{
  const TsColour *colours = section->view.theme->of;
  TsBox box = section->name;

  if (section->run->name != NULL)
    {
      g_autofree char *name = ts_text_to_line (ts_text (section->run->name), MAX_NAME);

      ts_scene_fill (scene, box, colours[TS_COLOUR_FAINT_TEXT]);
      ts_scene_label (scene, MARGIN, box.y + MARGIN / 2.0, box.width - 2 * MARGIN,
                      colours[TS_COLOUR_BACKGROUND], name)
          ->style = TS_TEXT_BOLD;
    }
  ts_headline_build (&section->view, section->run->selection, section->headline, scene);
}

/* Drafts find the narrowest gutter. There are several, because a narrower gutter widens the ruler,
 * which may then put a longer time in the gutter. They also settle what two runs share. */
static gboolean
build_drafts (Page *page, GCancellable *cancellable, GError **error)
{
  double widest = widest_gutter (page);
  double gutter = widest;

  for (guint draft = 0; draft < page->n_sections || (draft < MAX_DRAFTS && gutter != page->gutter);
       draft++)
    {
      if (!build_draft (page, gutter, cancellable, error))
        return FALSE;
      gutter = MIN (widest, MAX (gutter_in_use (page), draft > 0 ? gutter : 0));
    }
  return TRUE;
}

TsImage *
ts_timeline_image_new (const TsTimelineRun *runs, guint n_runs, const TsImageLook *look,
                       GCancellable *cancellable, GError **error)
{
  g_autoptr (TsImage) image = ts_image_new (look->palette, look->size);
  g_auto (Page) page = { image, look,
                         .legend = g_array_new (FALSE, FALSE, sizeof (TsLegendEntry)) };
  g_autofree char *verdict = NULL;

  g_return_val_if_fail (n_runs > 0 && n_runs <= TS_TIMELINE_IMAGE_MAX_RUNS, NULL);

  if (!ts_image_size_check (look->size, error))
    return NULL;
  image->theme.of[TS_COLOUR_GUTTER] = image->theme.of[TS_COLOUR_BACKGROUND];
  for (guint i = 0; i < n_runs; i++)
    add_section (&page, &runs[i]);
  if (n_runs > 1)
    {
      ts_shared_scales_new_pair (&page.sections[0].view.scales, &page.sections[1].view.scales);
      verdict = ts_verdict_describe (&runs[0].view.scope, &runs[1].view.scope);
    }
  page.title_height = build_title (&page, verdict);
  if (!build_drafts (&page, cancellable, error))
    return NULL;

  /* The last draft shows which entries the legend needs, and so how much room the rows have. */
  list_legend (&page);
  if (!set_height (&page, lay_out (&page), error))
    return NULL;
  build_plots (&page);
  list_legend (&page);
  build_title (&page, verdict);
  for (guint i = 0; i < n_runs; i++)
    build_heading (&page.sections[i], image->scene);
  ts_legend_build (page.legend, image->fonts, image->theme.of[TS_COLOUR_TEXT], legend_box (&page),
                   image->scene);
  return g_steal_pointer (&image);
}

char *
ts_timeline_image_name_run (const char *path, const char *other_path, gboolean is_after)
{
  g_autofree char *name = g_filename_display_basename (path);
  g_autofree char *other = g_filename_display_basename (other_path);
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *folder_name = g_filename_display_basename (folder);
  g_autofree char *whole = g_str_equal (name, other) && !g_str_equal (folder, ".")
                               ? g_build_filename (folder_name, name, NULL)
                               : g_strdup (name);

  return g_strdup_printf (is_after ? _ ("After: %s") : _ ("Before: %s"), whole);
}
