#include "export/flame-graph.h"

#include <glib/gi18n-lib.h>
#include <threadscope/error.h>

#include "export/profile-formats.h"
#include "export/web.h"
#include "profile/flame-layout.h"
#include "profile/flat.h"

#define CONTROLS_TOP 48
#define CONTROLS_HEIGHT 50
#define BOXES_TOP (CONTROLS_TOP + CONTROLS_HEIGHT)
#define CHARACTER_WIDTH 7.2 /* as in flame-graph.js */
#define RGB 0xffffffU

typedef struct
{
  GString *out;
  const TsProfile *profile;
  const TsFlameLook *look;
  const GArray *boxes;
  guint n_rows;
} Graph;

gboolean
ts_flame_look_check (const TsFlameLook *look, GError **error)
{
  const char *problem = NULL;

  if (look->width < 320 || look->width > 32000)
    problem = _ ("The width must be from 320 to 32,000 pixels");
  else if (look->frame_height < 12 || look->frame_height > 100)
    problem = _ ("The height of a frame must be from 12 to 100 pixels");
  else if (!(look->least_width >= 0 && look->least_width <= look->width))
    problem = _ ("The least width of a frame must be from 0 to the width of the graph");
  if (problem != NULL)
    g_set_error_literal (error, TS_ERROR, TS_ERROR_BAD_VALUE, problem);
  return problem == NULL;
}

static char *
describe_weight (const TsProfile *profile, gint64 weight)
{
  g_autofree char *amount =
      ts_cell_format ((TsCell){ .integer = weight }, ts_weight_cell_unit (profile->unit));

  if (profile->unit != TS_WEIGHT_SAMPLES)
    return g_steal_pointer (&amount);
  return g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%s sample", "%s samples", weight), amount);
}

static void
append_weight (const Graph *graph, const char *heading, gint64 weight)
{
  g_autofree char *amount = describe_weight (graph->profile, weight);
  g_autofree char *line = g_strdup_printf (
      "%s %s (%s)", heading, amount,
      ts_format_share ((double) weight / (double) graph->profile->total[TS_ROOT_NODE]).text);

  g_string_append_c (graph->out, '\n');
  ts_web_append_text (graph->out, line);
}

static void
append_name (const Graph *graph, const char *name)
{
  guint longest = graph->look->longest_name;
  g_autofree char *line = ts_text_to_line (ts_text (name), longest > 0 ? longest : G_MAXSIZE);

  ts_web_append_text (graph->out, line);
}

/* The script takes the name and the module from the first two lines. */
static void
append_tooltip (const Graph *graph, guint32 node)
{
  const TsSite *site = ts_stacks_site_of (graph->profile->stacks, node);

  g_string_append (graph->out, "<title>");
  append_name (graph, site->name);
  g_string_append_c (graph->out, '\n');
  append_name (graph, site->module);
  if (*site->location != '\0')
    g_string_append_c (graph->out, '\n');
  append_name (graph, site->location);
  append_weight (graph, _ ("Total"), graph->profile->total[node]);
  append_weight (graph, _ ("Self"), graph->profile->self[node]);
  if (graph->look->baseline != NULL)
    append_weight (graph, _ ("Before"), graph->look->baseline[node]);
  g_string_append (graph->out, "</title>");
}

static void
append_label (const Graph *graph, const TsFlameBox *box)
{
  const char *name = ts_stacks_site_of (graph->profile->stacks, box->node)->name;
  glong room = (glong) ((box->width - 6) / CHARACTER_WIDTH);

  g_string_append_printf (graph->out, "<text x=\"3\" y=\"%d\">",
                          (graph->look->frame_height - 1) / 2 + 4);
  if (room >= 3)
    {
      g_autofree char *label =
          ts_text_to_line (ts_text (name), g_utf8_strlen (name, -1) <= room ? room : room - 1);

      ts_web_append_text (graph->out, label);
    }
  g_string_append (graph->out, "</text>");
}

static void
append_percentage (const Graph *graph, const char *attribute, double pixels)
{
  char number[G_ASCII_DTOSTR_BUF_SIZE];

  g_ascii_formatd (number, sizeof number, "%.4f", 100 * pixels / graph->look->width);
  g_string_append_printf (graph->out, " %s=\"%s%%\"", attribute, number);
}

/* An inner <svg> clips its label, whatever the reader's font. */
static void
append_box (const Graph *graph, const TsFlameBox *box)
{
  const TsFlameLook *look = graph->look;
  guint row = look->is_inverted ? box->depth : graph->n_rows - 1 - box->depth;

  g_string_append (graph->out, "<svg");
  append_percentage (graph, "x", box->x);
  append_percentage (graph, "width", box->width);
  g_string_append_printf (
      graph->out, " y=\"%u\" height=\"%d\" data-depth=\"%u\" data-weight=\"%" G_GINT64_FORMAT "\">",
      BOXES_TOP + row * look->frame_height, look->frame_height - 1, box->depth,
      graph->profile->total[box->node]);
  append_tooltip (graph, box->node);
  g_string_append_printf (graph->out,
                          "<rect width=\"100%%\" height=\"100%%\" rx=\"2\" fill=\"#%06x\"/>",
                          ts_flame_colour (graph->profile, look->baseline, box->node) & RGB);
  append_label (graph, box);
  g_string_append (graph->out, "</svg>\n");
}

static void
append_attribute (GString *out, const char *name, const char *value)
{
  g_string_append_printf (out, " %s=\"", name);
  ts_web_append_text (out, value);
  g_string_append_c (out, '"');
}

static gboolean
has_every_box (const Graph *graph)
{
  guint n_weighty = 0;

  for (guint32 node = 0; node < graph->profile->n_nodes; node++)
    n_weighty += graph->profile->total[node] != 0;
  return n_weighty == graph->boxes->len;
}

static void
append_opening (const Graph *graph, gboolean is_document)
{
  GString *out = graph->out;
  const TsFlameLook *look = graph->look;

  g_string_append_printf (out,
                          "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"ts-flame\" "
                          "tabindex=\"0\" role=\"group\" style=\"--match: #%06x\" height=\"%u\"",
                          TS_FLAME_MATCH_COLOUR & RGB,
                          BOXES_TOP + MAX (graph->n_rows, 1) * look->frame_height + 4);
  if (is_document)
    g_string_append_printf (out, " width=\"%d\"", look->width);
  else
    g_string_append (out, " width=\"100%\"");
  append_attribute (out, "aria-label", _ ("Flame graph"));
  append_attribute (out, "data-search", _ ("Search names and modules"));
  append_attribute (out, "data-hint",
                    _ ("Click a frame to zoom, or use the arrow keys and Enter. Escape resets."));
  append_attribute (out, "data-matched",
                    has_every_box (graph) ? _ ("Matched: {}") : _ ("Matched: at least {}"));
  g_string_append (out, look->is_inverted ? " data-inverted=\"\">\n" : ">\n");
  if (is_document)
    g_string_append (out, "<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n");
}

static void
append_heading (GString *out, const char *style, int y, const char *text)
{
  g_string_append_printf (out, "<text class=\"%s\" x=\"50%%\" y=\"%d\" text-anchor=\"middle\">",
                          style, y);
  ts_web_append_text (out, text);
  g_string_append (out, "</text>\n");
}

/* CDATA is safe in both outputs, since HTML accepts it inside an <svg>. */
static void
append_asset (GString *out, const char *element, const char *name)
{
  g_string_append_printf (out, "<%s><![CDATA[\n", element);
  ts_web_append_asset (out, name);
  g_string_append_printf (out, "]]></%s>\n", element);
}

static GArray *
lay_out (const TsProfile *profile, const TsProfileTree *tree, const TsFlameLook *look)
{
  double least_width = look->least_width;

  for (;;)
    {
      GArray *boxes = ts_flame_layout (profile, tree, TS_ROOT_NODE, look->width, least_width);

      if (look->most_boxes == 0 || boxes->len <= look->most_boxes)
        return boxes;
      g_array_unref (boxes);
      least_width = MAX (2 * least_width, 0.1);
    }
}

void
ts_flame_graph_append (GString *out, const TsProfile *profile, const TsFlameLook *look,
                       gboolean is_document)
{
  g_auto (TsProfileTree) tree = ts_profile_tree (profile);
  g_autoptr (GArray) boxes = lay_out (profile, &tree, look);
  Graph graph = { out, profile, look, boxes, ts_flame_count_rows (boxes) };

  if (is_document)
    g_string_append (out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
  append_opening (&graph, is_document);
  append_asset (out, "style", "flame-graph.css");
  append_heading (out, "title", 22, look->title);
  append_heading (out, "subtitle", 40, look->subtitle);
  if (boxes->len == 0)
    append_heading (out, "subtitle", BOXES_TOP, _ ("No samples"));
  g_string_append_printf (out, "<foreignObject y=\"%d\" width=\"100%%\" height=\"%d\"/>\n",
                          CONTROLS_TOP, CONTROLS_HEIGHT);
  g_string_append (out, "<g class=\"boxes\">\n");
  for (guint i = 0; i < boxes->len; i++)
    append_box (&graph, &g_array_index (boxes, TsFlameBox, i));
  g_string_append (out, "</g>\n");
  append_asset (out, "script", "flame-graph.js");
  g_string_append (out, "</svg>\n");
}

static char *
describe (const TsProfileExport *what)
{
  g_autofree char *total = describe_weight (what->profile, what->profile->total[TS_ROOT_NODE]);
  GString *line = g_string_new (total);

  if (what->scope != NULL)
    {
      TsRange span = ts_scope_span (what->scope);

      g_string_append_printf (line, " · %s – %s", ts_format_duration (span.start).text,
                              ts_format_duration (span.end).text);
    }
  if (what->scope != NULL && what->scope->filter != NULL)
    {
      g_autofree char *filter = ts_filter_describe (what->scope->filter);

      g_string_append_printf (line, " · %s", filter);
    }
  if (what->note != NULL)
    g_string_append_printf (line, " · %s", what->note);
  return g_string_free (line, FALSE);
}

static void
write_graph (const TsProfileExport *what, gboolean is_page, GString *out)
{
  TsFlameLook look = what->look != NULL ? *what->look : (TsFlameLook) TS_FLAME_LOOK_INIT;
  g_autofree char *description = describe (what);

  look.title = look.title != NULL ? look.title : what->title;
  look.subtitle = look.subtitle != NULL ? look.subtitle : description;
  if (is_page)
    ts_web_begin_page (out, look.title);
  ts_flame_graph_append (out, what->profile, &look, !is_page);
  if (is_page)
    ts_web_end_page (out);
}

void
ts_write_flame_svg (const TsProfileExport *what, TsOutput *output)
{
  write_graph (what, FALSE, output->text);
}

void
ts_write_flame_html (const TsProfileExport *what, TsOutput *output)
{
  write_graph (what, TRUE, output->text);
}
