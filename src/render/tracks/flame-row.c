/* Draws samples as a flame chart. Each pixel column shows the call stack of one sample, with its
 * outermost call at the top. Neighbouring columns that have the same node of the stack tree in a
 * row are joined into one box. Here a "frame" of a stack is one call, and a TsFrame is the drawing.
 *
 * If the stacks are deeper than the track has rows, the outer calls that all visible stacks share
 * are hidden first, and then the innermost, under a mark. Building and tooltips both start from
 * lay_out (), so they agree. */
#include "render/tracks/flame-row.h"

#include <glib/gi18n-lib.h>

#include "base/units.h"
#include "profile/flame-layout.h"

#define CUT_MARK_HEIGHT 2
#define N_COLOUR_SLOTS 4096
#define THIN 4 /* columns */
#define MAX_NAME 80
#define MAX_LISTED 10 /* callers or callees in a tooltip */

/* Which sample each column shows, and which levels of the stacks have a row. */
typedef struct
{
  const TsStacks *stacks;
  const TsFrame *frame;
  gsize *samples;  /* by column */
  guint32 *leaves; /* by column; the root in a gap */
  guint n_rows;
  double row_height;
  guint n_outer; /* how many outer and inner levels are hidden */
  guint n_inner;
} Layout;

static void
layout_clear (Layout *layout)
{
  g_free (layout->samples);
  g_free (layout->leaves);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Layout, layout_clear)

static guint
depth_of (const Layout *layout, guint32 node)
{
  return ts_stacks_node (layout->stacks, node)->depth;
}

static guint32
parent_of (const Layout *layout, guint32 node)
{
  return ts_stacks_node (layout->stacks, node)->parent;
}

/* How many outer frames all the program's stacks in view have in common. */
static guint
count_common_frames (const Layout *layout)
{
  guint32 common = G_MAXUINT32;

  for (guint i = 0; i < layout->frame->n_columns; i++)
    {
      guint32 node = layout->leaves[i];

      if (node == TS_ROOT_NODE || ts_stacks_site_of (layout->stacks, node)->kind != TS_SITE_CODE)
        continue;
      common = common == G_MAXUINT32 ? node : common;
      while (node != common)
        if (node > common)
          node = parent_of (layout, node);
        else
          common = parent_of (layout, common);
    }
  return common != G_MAXUINT32 ? depth_of (layout, common) : 0;
}

/* Picks a sample for each column, and decides which levels to hide. */
static Layout
lay_out (const TsFlameChart *chart, guint series, const TsFrame *frame, TsBox box)
{
  const TsSampling *sampling = chart->sampling;
  const GArray *stacks = ts_sampling_series (sampling, series)->stacks;
  Layout layout = { sampling->stacks, frame, g_new (gsize, frame->n_columns),
                    g_new0 (guint32, frame->n_columns) };
  double room = MAX (box.height - CUT_MARK_HEIGHT, 1);
  guint deepest = 1;

  ts_flame_chart_pick (chart, series, frame->edges, frame->n_columns, layout.samples);
  for (guint i = 0; i < frame->n_columns; i++)
    if (layout.samples[i] != TS_NO_SAMPLE)
      {
        layout.leaves[i] = g_array_index (stacks, guint32, layout.samples[i]);
        deepest = MAX (deepest, depth_of (&layout, layout.leaves[i]));
      }
  layout.n_rows = CLAMP ((guint) (room / ceil (frame->line_height - 1)), 1, deepest);
  layout.row_height = floor (MIN (room / layout.n_rows, frame->line_height + 1));
  if (deepest > layout.n_rows)
    layout.n_outer = MIN (count_common_frames (&layout), deepest - layout.n_rows);
  layout.n_inner = deepest - layout.n_rows - layout.n_outer;
  return layout;
}

/* Returns the node of @leaf's stack that is drawn in @row, or the root if there is none. A stack
 * that lies wholly within the hidden outer levels still shows its leaf. The search climbs from
 * @from, which is @leaf or an ancestor that is at least as deep as the row. */
static guint32
frame_in_row (const Layout *layout, guint32 leaf, guint32 from, guint row)
{
  guint depth = MIN (layout->n_outer + 1, depth_of (layout, leaf)) + row;

  if (depth > depth_of (layout, leaf))
    return TS_ROOT_NODE;
  while (depth_of (layout, from) > depth)
    from = parent_of (layout, from);
  return from;
}

static TsBox
box_of (const Layout *layout, guint first, guint end, TsBox row)
{
  const TsFrame *frame = layout->frame;
  double pitch = row.width / frame->n_columns;

  return (TsBox){ row.x + first * pitch, row.y, (end - first) * pitch, row.height };
}

/* Idle samples get a colour close to the background, in a dark theme too. */
static TsColour
colour_of (const TsTheme *theme, const TsSite *site)
{
  return site->kind == TS_SITE_IDLE
             ? ts_colour_mix (theme->of[TS_COLOUR_BACKGROUND], theme->of[TS_COLOUR_TEXT], 0.14)
             : ts_theme_adapt (theme, ts_site_colour (site));
}

/* A slot in a cache of colours. A dense row has thousands of boxes but few sites, and a site's
 * colour is slow to compute. */
typedef struct
{
  guint32 site;
  TsColour colour;
} ColourSlot;

static TsColour
cached_colour (const Layout *layout, guint32 node, ColourSlot colours[N_COLOUR_SLOTS])
{
  guint32 site = ts_stacks_node (layout->stacks, node)->site;
  ColourSlot *slot = &colours[site % N_COLOUR_SLOTS];

  if (slot->site != site)
    *slot = (ColourSlot){ site, colour_of (layout->frame->view.theme,
                                           ts_stacks_site (layout->stacks, site)) };
  return slot->colour;
}

static void
build_box (const Layout *layout, guint32 node, TsColour colour, TsBox box, TsScene *scene)
{
  const TsFrame *frame = layout->frame;
  const TsSite *site = ts_stacks_site_of (layout->stacks, node);

  box.width -= box.width >= 6 ? 1 : 0;
  ts_scene_fill (scene, box, colour);
  if (box.width > 1.5 * frame->line_height)
    {
      g_autofree char *name = ts_text_to_line (ts_text (site->name), MAX_NAME);

      ts_frame_label_fill (frame, scene, box, colour, name);
    }
}

/* Joins equal neighbours of @nodes into boxes. @colours is NULL for the thin row that marks where
 * stacks are cut. */
static void
build_row (const Layout *layout, const guint32 *nodes, TsBox strip, ColourSlot *colours,
           TsScene *scene)
{
  guint n_columns = layout->frame->n_columns;
  TsColour *stripes = NULL;
  guint n_thin = 0;

  for (guint first = 0, end = 0; first < n_columns; first = end)
    {
      TsColour colour;

      while (end < n_columns && nodes[end] == nodes[first])
        end++;
      if (nodes[first] == TS_ROOT_NODE)
        continue;
      colour = colours != NULL ? cached_colour (layout, nodes[first], colours)
                               : layout->frame->colours[TS_COLOUR_FAINT_TEXT];
      if (end - first < THIN && ++n_thin > TS_FEW_THIN_BOXES)
        {
          stripes = stripes != NULL ? stripes : ts_scene_stripes (scene, strip, n_columns);
          for (guint i = first; i < end; i++)
            stripes[i] = colour;
        }
      else if (colours == NULL)
        ts_scene_fill (scene, box_of (layout, first, end, strip), colour);
      else
        build_box (layout, nodes[first], colour, box_of (layout, first, end, strip), scene);
    }
}

/* Builds the rows from the bottom up, so that each stack is climbed only once. An extra row under
 * the last marks the stacks that are cut. */
static void
build_rows (const Layout *layout, TsBox box, TsScene *scene)
{
  guint n_columns = layout->frame->n_columns;
  g_autofree guint32 *nodes = g_new0 (guint32, n_columns);
  ColourSlot colours[N_COLOUR_SLOTS] = { 0 };

  for (guint row = layout->n_rows + 1; row-- > 0;)
    {
      gboolean is_cut = row == layout->n_rows;
      TsBox strip = { box.x, box.y + row * layout->row_height, box.width,
                      is_cut ? CUT_MARK_HEIGHT : MAX (layout->row_height - 1, 1) };

      for (guint i = 0; i < n_columns; i++)
        nodes[i] = frame_in_row (layout, layout->leaves[i],
                                 nodes[i] != TS_ROOT_NODE ? nodes[i] : layout->leaves[i], row);
      build_row (layout, nodes, strip, is_cut ? NULL : colours, scene);
    }
}

/* Says how many levels are hidden. The text goes in the gutter, under the track's name, where it
 * covers no box. */
static void
say_what_is_cut (const Layout *layout, TsBox box, TsScene *scene)
{
  const TsFrame *frame = layout->frame;
  guint n_cut = layout->n_outer + layout->n_inner;
  g_autofree char *text = g_strdup_printf (
      g_dngettext (GETTEXT_PACKAGE, "%u level hidden", "%u levels hidden", n_cut), n_cut);

  if (n_cut > 0 && box.height >= 2.6 * frame->line_height)
    ts_frame_label_gutter (
        frame, scene, (TsBox){ box.x, box.y + frame->line_height, box.width, frame->line_height },
        TS_COLOUR_FAINT_TEXT, text);
}

void
ts_flame_row_build (const TsFlameChart *chart, guint series, const TsFrame *frame, TsBox box,
                    TsScene *scene)
{
  g_auto (Layout) layout = lay_out (chart, series, frame, box);

  build_rows (&layout, box, scene);
  say_what_is_cut (&layout, box, scene);
}

static void
say_site (TsHit *hit, const char *indent, const TsSite *site)
{
  g_autofree char *name = ts_text_to_line (ts_text (site->name), MAX_NAME);
  g_autofree char *module = ts_text_to_line (ts_text (site->module), MAX_NAME);

  if (*module == '\0' || g_str_equal (module, name))
    ts_hit_say (hit, "%s%s", indent, name);
  else
    ts_hit_say (hit, "%s%s (%s)", indent, name, module);
}

/* Lists the calls from @inner outwards, stopping before @outer. */
static void
say_frames (const Layout *layout, const char *heading, guint32 inner, guint32 outer, TsHit *hit)
{
  if (inner != outer)
    ts_hit_say (hit, "%s", heading);
  for (guint n = 0; inner != outer && n < MAX_LISTED; n++, inner = parent_of (layout, inner))
    say_site (hit, "    ", ts_stacks_site_of (layout->stacks, inner));
  if (inner != outer)
    ts_hit_say (hit, _ ("    and %u more"), depth_of (layout, inner) - depth_of (layout, outer));
}

static gboolean
has_frame (const Layout *layout, guint column, guint row, guint32 node)
{
  return frame_in_row (layout, layout->leaves[column], layout->leaves[column], row) == node;
}

/* Gives @hit the time range of the box under the pointer. Its true ends may be out of view. */
static void
say_extent (const TsFlameChart *chart, guint series, const Layout *layout, guint column, guint row,
            guint32 node, TsHit *hit)
{
  guint first = column;
  guint last = column;
  TsSampleRun run;
  gsize end;

  while (first > 0 && has_frame (layout, first - 1, row, node))
    first--;
  while (last + 1 < layout->frame->n_columns && has_frame (layout, last + 1, row, node))
    last++;
  run = ts_flame_chart_find_run (chart, series, layout->samples[first], node);
  end = ts_flame_chart_find_run (chart, series, layout->samples[last], node).end;
  ts_hit_set_range (hit, ts_flame_chart_get_range (chart, series,
                                                   (TsSampleRun){ run.first, MAX (end, run.end) }));
  if (end > run.end)
    ts_hit_say (hit, "%s", _ ("With breaks: zoom in to see them"));
  else
    ts_hit_say (hit, g_dngettext (GETTEXT_PACKAGE, "%s sample", "%s samples", run.end - run.first),
                ts_format_count ((gint64) (run.end - run.first)).text);
}

void
ts_flame_row_hit (const TsFlameChart *chart, guint series, const TsView *view, TsBox box, double x,
                  double y, TsHit *hit)
{
  g_autoptr (TsFrame) frame = ts_frame_new (view);
  g_auto (Layout) layout = lay_out (chart, series, frame, box);
  guint column =
      (guint) CLAMP ((x - box.x) / box.width * frame->n_columns, 0, frame->n_columns - 1);
  guint row = (guint) CLAMP ((y - box.y) / layout.row_height, 0, layout.n_rows - 1);
  guint32 leaf = layout.leaves[column];
  guint32 node = frame_in_row (&layout, leaf, leaf, row);
  const TsSite *site = ts_stacks_site_of (layout.stacks, node);

  if (node == TS_ROOT_NODE || y > box.y + layout.n_rows * layout.row_height + CUT_MARK_HEIGHT)
    return;
  say_site (hit, "", site);
  if (*site->location != '\0' && *site->location != '<')
    ts_hit_say (hit, "%s", site->location);
  say_extent (chart, series, &layout, column, row, node, hit);
  say_frames (&layout, _ ("Called from:"), parent_of (&layout, node), TS_ROOT_NODE, hit);
  if (row == layout.n_rows - 1)
    say_frames (&layout, _ ("Hidden below, innermost first:"), leaf, node, hit);
}

void
ts_flame_row_list_legend (TsTrack *track, const TsTheme *theme, GArray *legend)
{
  static const char *const titles[] = {
    [TS_SITE_CODE] = N_ ("Sampled in code"),
    [TS_SITE_RUNTIME] = N_ ("Sampled in the runtime"),
    [TS_SITE_GC] = N_ ("Sampled in GC"),
    [TS_SITE_IDLE] = N_ ("Sampled idle"),
  };

  for (TsSiteKind kind = 0; kind < G_N_ELEMENTS (titles); kind++)
    ts_legend_add (legend, titles[kind], colour_of (theme, &(TsSite){ "main", "Main", "", kind }),
                   TS_SWATCH_EXAMPLE);
}
