#include "render/tracks/headline.h"

#include <glib/gi18n-lib.h>

#include "analysis/run/breakdown.h"
#include "base/units.h"
#include "render/timeline/layers.h"
#include "render/timeline/legend.h"

#define MARGIN 6
#define LEGEND_LINE_GAP 4 /* as the legend leaves */
#define LEAST_LISTED 0.0005
#define NOTE_WIDTH 12.5 /* in lines, as are the next two */
#define LEAST_BAR 12
#define ONE_LINE 52 /* the width that a legend of the usual parts needs */

typedef struct
{
  TsLayers layers;
  TsRange range;
  guint n_caps;
  double shares[TS_MAX_LAYERS]; /* of all capabilities' time */
} Account;

typedef struct
{
  TsBox title;
  TsBox note; /* beside the title, it includes the title's width */
  TsBox bar;
  TsBox legend;
} Places;

static Account
sum_up (const TsView *view, TsRange selection)
{
  const TsSnapshot *snapshot = view->scope.snapshot;
  TsRange chosen = ts_range_length (selection) > 0 ? selection : view->viewport.range;
  Account account = { ts_layers_of (view), ts_range_clamp (chosen, snapshot->span),
                      ts_filter_count_caps (view->scope.filter, snapshot) };
  double total = (double) ts_range_length (account.range) * account.n_caps;

  ts_layers_add (&account.layers, NULL, (TsTime[]){ account.range.start, account.range.end }, 1,
                 account.shares);
  for (guint layer = 0; layer < account.layers.n_layers; layer++)
    account.shares[layer] /= MAX (total, 1);
  return account;
}

static char *
describe_use (const Account *account)
{
  return ts_describe_capabilities_used (
      ts_layers_sum_running (&account->layers, account->shares) * account->n_caps, account->n_caps);
}

static char *
describe_range (const Account *account, TsRange selection)
{
  const char *format = ts_range_length (selection) > 0 ? _ ("in the %s selected")
                       : ts_range_equal (account->range, account->layers.view->scope.snapshot->span)
                           ? _ ("in the whole run of %s")
                           : _ ("in the %s shown");

  return g_strdup_printf (format, ts_format_duration (ts_range_length (account->range)).text);
}

static double
title_height (const TsView *view)
{
  return ts_fonts_height (ts_fonts_in_style (view->fonts, TS_TEXT_HEADING));
}

/* The height must hold still during a pan, so it does not follow the entries. */
static guint
count_legend_lines (const TsView *view, double width)
{
  double lines = ONE_LINE * ts_fonts_height (view->fonts) / MAX (width, 1);

  return (guint) CLAMP (ceil (lines * (view->colour_by != TS_COLOUR_BY_STATE ? 2 : 1)), 1, 4);
}

/* In a narrow headline the bar moves under the title, and then the note does too. */
static Places
find_places (const TsView *view, TsBox box)
{
  TsFonts *heading = ts_fonts_in_style (view->fonts, TS_TEXT_HEADING);
  g_autofree char *widest = ts_describe_capabilities_used (
      0.88, ts_filter_count_caps (view->scope.filter, view->scope.snapshot));
  double line = ts_fonts_height (view->fonts);
  double words = round (ts_fonts_width (heading, widest) + NOTE_WIDTH * line);
  TsBox title = { box.x + MARGIN, box.y + MARGIN, box.width - 2 * MARGIN, title_height (view) };
  Places places = { title };
  double y = title.y + title.height;

  places.note =
      (TsBox){ title.x, title.y + ts_fonts_baseline (heading) - ts_fonts_baseline (view->fonts),
               words, line };
  places.bar = (TsBox){ title.x + words, title.y + round ((title.height - line) / 2),
                        title.width - words, line };
  if (title.width < words)
    {
      places.note = (TsBox){ title.x, y, title.width, line };
      y += line;
    }
  if (places.bar.width < LEAST_BAR * line)
    {
      places.bar = (TsBox){ title.x, y + 2, title.width, line };
      y += line + 3;
    }
  places.legend = (TsBox){ title.x, y + 3, title.width, box.y + box.height - y - 3 };
  return places;
}

double
ts_headline_height (const TsView *view, double width)
{
  if (!ts_snapshot_has (view->scope.snapshot, TS_EVENT_RUN_THREAD))
    return 0;
  return find_places (view, (TsBox){ .width = width }).legend.y
         + count_legend_lines (view, width) * (ts_fonts_height (view->fonts) + LEGEND_LINE_GAP) + 2;
}

static void
build_bar (const Account *account, TsBox box, TsScene *scene)
{
  const TsLayers *layers = &account->layers;
  double before = 0;

  /* In black and white, idleness is blank, so only a frame shows where the bar ends. */
  if (layers->view->theme->palette == TS_PALETTE_BLACK_AND_WHITE)
    {
      ts_scene_fill (scene, box, layers->view->theme->of[TS_COLOUR_RULE]);
      box = (TsBox){ box.x + 1, box.y + 1, box.width - 2, box.height - 2 };
    }
  for (guint layer = 0; layer < layers->n_layers; layer++)
    {
      TsBox part = { box.x + round (before * box.width), box.y, 0, box.height };

      before += account->shares[layer];
      part.width = box.x + round (before * box.width) - part.x;
      ts_scene_fill (scene, part, layers->colours[layer]);
      if (layer == layers->n_groups + TS_PART_UNKNOWN)
        ts_scene_hatch (scene, part, layers->view->theme->of[TS_COLOUR_UNKNOWN]);
    }
}

/* Lists the layers with more than @least. Returns the smallest share among them. */
static double
list_layers (const Account *account, double least, GArray *legend, GStringChunk *strings)
{
  const TsLayers *layers = &account->layers;
  double smallest = 1;

  g_array_set_size (legend, 0);
  for (guint layer = 0; layer < layers->n_layers; layer++)
    if (account->shares[layer] > least)
      {
        g_autofree char *title = g_strdup_printf ("%s %s", layers->titles[layer],
                                                  ts_format_share (account->shares[layer]).text);
        TsLegendEntry entry = { g_string_chunk_insert (strings, title), layers->colours[layer] };

        if (layer == layers->n_groups + TS_PART_UNKNOWN)
          entry = (TsLegendEntry){ entry.title, layers->view->theme->of[TS_COLOUR_UNKNOWN],
                                   TS_SWATCH_HATCH };
        g_array_append_val (legend, entry);
        smallest = MIN (smallest, account->shares[layer]);
      }
  return smallest;
}

/* The smallest layers are left out until the rest fit. The tooltip has them all. */
static void
build_legend (const Account *account, TsBox box, TsScene *scene)
{
  const TsView *view = account->layers.view;
  g_autoptr (GArray) legend = g_array_new (FALSE, FALSE, sizeof (TsLegendEntry));
  g_autoptr (GStringChunk) strings = g_string_chunk_new (1024);
  double least = LEAST_LISTED;

  do
    least = list_layers (account, least, legend, strings);
  while (legend->len > 1 && ts_legend_build (legend, view->fonts, 0, box, NULL) > box.height);
  ts_legend_build (legend, view->fonts, view->theme->of[TS_COLOUR_TEXT], box, scene);
}

double
ts_headline_exact_height (const TsView *view, TsRange selection, double width)
{
  g_autoptr (GArray) legend = g_array_new (FALSE, FALSE, sizeof (TsLegendEntry));
  g_autoptr (GStringChunk) strings = g_string_chunk_new (1024);
  TsBox box = find_places (view, (TsBox){ .width = width }).legend;
  Account account;

  if (ts_headline_height (view, width) == 0)
    return 0;
  account = sum_up (view, selection);
  list_layers (&account, LEAST_LISTED, legend, strings);
  return box.y + ts_legend_build (legend, view->fonts, 0, box, NULL) + LEGEND_LINE_GAP + 2;
}

void
ts_headline_build (const TsView *view, TsRange selection, TsBox box, TsScene *scene)
{
  Account account = sum_up (view, selection);
  g_autofree char *title = describe_use (&account);
  g_autofree char *when = describe_range (&account, selection);
  Places places = find_places (view, box);
  double indent =
      places.note.y < places.title.y + places.title.height
          ? ts_fonts_width (ts_fonts_in_style (view->fonts, TS_TEXT_HEADING), title) + MARGIN
          : 0;

  if (box.height <= 0)
    return;
  ts_scene_fill (scene, box, view->theme->of[TS_COLOUR_BACKGROUND]);
  ts_scene_label (scene, places.title.x, places.title.y, places.title.width,
                  view->theme->of[TS_COLOUR_TEXT], title)
      ->style = TS_TEXT_HEADING;
  ts_scene_label (scene, places.note.x + indent, places.note.y, places.note.width - indent,
                  view->theme->of[TS_COLOUR_FAINT_TEXT], when);
  build_bar (&account, places.bar, scene);
  build_legend (&account, places.legend, scene);
  ts_scene_fill (scene, (TsBox){ box.x, box.y + box.height - 1, box.width, 1 },
                 view->theme->of[TS_COLOUR_RULE]);
}

static char *
describe_whole (const Account *account, TsRange selection)
{
  g_autofree char *title = describe_use (account);
  g_autofree char *when = describe_range (account, selection);

  return g_strjoin (" ", title, when, NULL);
}

char *
ts_headline_describe (const TsView *view, TsRange selection)
{
  Account account = sum_up (view, selection);

  return describe_whole (&account, selection);
}

void
ts_headline_hit (const TsView *view, TsRange selection, TsHit *hit)
{
  Account account = sum_up (view, selection);
  g_autofree char *title = describe_whole (&account, selection);

  ts_hit_say (hit, "%s", title);
  ts_layers_describe (&account.layers, NULL, account.range, hit);
}
