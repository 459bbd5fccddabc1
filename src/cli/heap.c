#include <glib/gi18n-lib.h>

#include "base/choices.h"
#include "base/size.h"
#include "cli/charts.h"
#include "cli/command.h"
#include "export/hp.h"
#include "export/timeline-image.h"
#include "profile/heap-table.h"
#include "render/charts/heap-plot.h"
#include "render/timeline/navigation.h"

#define UNSET G_MININT
#define GRAPH_HEIGHT 500

static char *grouping_name;
static GStrv only;
static GStrv hidden;
static gboolean lists_censuses;
static gboolean lists_changes;
static int max_bands = UNSET;
static char *ranking_name;
static char *style_name;
static char *y_axis;
static int width = UNSET;
static int height = UNSET;
static char *title;
static gboolean is_black_and_white;

static const GOptionEntry entries[] = {
  { "group-by", 0, 0, G_OPTION_ARG_STRING, &grouping_name,
    N_ ("Add up the bands by module, type or kind of closure"), N_ ("WHAT") },
  { "only", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &only,
    N_ ("Keep the bands with this in their name, module or location; may be repeated"),
    N_ ("TEXT") },
  { "hide", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &hidden,
    N_ ("Leave out the band of this name, or else those that --only would keep"), N_ ("TEXT") },
  { "censuses", 0, 0, G_OPTION_ARG_NONE, &lists_censuses, N_ ("List every band at every census"),
    NULL },
  { "changes", 0, 0, G_OPTION_ARG_NONE, &lists_changes,
    N_ ("Compare the range’s first census with its last"), NULL },
  { "bands", 0, 0, G_OPTION_ARG_INT, &max_bands,
    N_ ("Draw this many bands (10), or with 0 the most"), "N" },
  { "rank", 0, 0, G_OPTION_ARG_STRING, &ranking_name,
    N_ ("Draw the first bands by size, growth, change or variation"), N_ ("BY") },
  { "style", 0, 0, G_OPTION_ARG_STRING, &style_name,
    N_ ("Draw them stacked, as shares or as lines"), N_ ("STYLE") },
  { "y-axis", 0, 0, G_OPTION_ARG_STRING, &y_axis,
    N_ ("End the stacked graph’s axis at this size, such as 200MB"), N_ ("SIZE") },
  { "width", 0, 0, G_OPTION_ARG_INT, &width, N_ ("The graph’s width (1200)"), "N" },
  { "height", 0, 0, G_OPTION_ARG_INT, &height, N_ ("The graph’s height (500)"), "N" },
  { "title", 0, 0, G_OPTION_ARG_FILENAME, &title, N_ ("Put this text above the graph"),
    N_ ("TEXT") },
  { "black-and-white", 0, 0, G_OPTION_ARG_NONE, &is_black_and_white,
    N_ ("Draw the bands in patterns"), NULL },
  G_OPTION_ENTRY_NULL,
};

typedef struct
{
  const char *name;
  int value;
} Choice;

static const Choice rankings[] = { { "size", TS_RANK_BY_SIZE },
                                   { "growth", TS_RANK_BY_GROWTH },
                                   { "change", TS_RANK_BY_CHANGE },
                                   { "variation", TS_RANK_BY_VARIATION } };
static const Choice styles[] = { { "stacked", TS_HEAP_STACKED },
                                 { "shares", TS_HEAP_SHARES },
                                 { "lines", TS_HEAP_LINES } };

/* What the options for a graph come to. */
typedef struct
{
  TsBandRanking ranking;
  TsHeapLook look;
} Graph;

static gboolean
has_graph_options (void)
{
  return max_bands != UNSET || ranking_name != NULL || style_name != NULL || y_axis != NULL
         || width != UNSET || height != UNSET || title != NULL || is_black_and_white;
}

static gboolean
read_graph_options (Graph *graph, GError **error)
{
  const char *usual_ranking = lists_changes ? "change" : "size";
  const Choice *ranking = ts_choices_pick (TS_CHOICES_OF (rankings),
                                           ranking_name != NULL ? ranking_name : usual_ranking,
                                           _ ("Bands cannot be ranked by “%s”, only by %s"), error);
  const Choice *style =
      ranking != NULL
          ? ts_choices_pick (TS_CHOICES_OF (styles), style_name != NULL ? style_name : "stacked",
                             _ ("There is no style “%s”; there are %s"), error)
          : NULL;

  if (style == NULL)
    return ts_blame_usage (error);
  *graph = (Graph){ ranking->value, { lists_changes ? TS_HEAP_CHANGES : style->value } };
  if (lists_changes && style_name != NULL)
    return ts_usage_error (error, _ ("Choose either --changes or --style"));
  if (y_axis != NULL && graph->look.style != TS_HEAP_STACKED)
    return ts_usage_error (error, _ ("--y-axis is for the stacked graph"));
  if (y_axis != NULL && (!ts_size_parse (y_axis, &graph->look.ceiling) || graph->look.ceiling < 1))
    return ts_usage_error (error, _ ("--y-axis takes a size, such as 200MB"));
  if (max_bands != UNSET && max_bands < 0)
    return ts_usage_error (error, _ ("--bands takes a number from 0"));
  if (max_bands > TS_MOST_BANDS)
    ts_complain (_ ("warning: a graph has colours for only %d bands"), TS_MOST_BANDS);
  return TRUE;
}

static gboolean
write_graph (const TsInvocation *invocation, const TsHeapBands *bands, const Graph *graph,
             int format, GError **error)
{
  const TsScope *scope = invocation->scope;
  int n_bands = max_bands == UNSET ? TS_USUAL_BANDS : max_bands == 0 ? TS_MOST_BANDS : max_bands;
  g_autoptr (TsHeapStack) stack =
      ts_heap_stack_new (bands, scope->range, (guint) n_bands, graph->ranking);
  TsRange range = ts_range_clamp (scope->range, ts_snapshot_whole_view (scope->snapshot));
  g_autoptr (TsChart) chart = ts_heap_plot_to_chart (&(TsHeapPlot){
      stack, { range.start, MAX (range.end, range.start + 1) }, TS_NO_BAND, graph->look });
  TsImageLook look = {
    { width != UNSET ? width : TS_TIMELINE_IMAGE_WIDTH, height != UNSET ? height : GRAPH_HEIGHT,
      ts_image_format_scale (format) },
    is_black_and_white ? TS_PALETTE_BLACK_AND_WHITE : TS_PALETTE_COLOUR,
    title != NULL ? title : chart->title,
  };

  if (graph->ranking == TS_RANK_BY_GROWTH && !ts_heap_layers_have_bands (stack->layers))
    ts_complain (_ ("warning: no band grows steadily"));
  return ts_invocation_write_chart (invocation, chart, &look, format, error);
}

static gboolean
print_table (const TsInvocation *invocation, const TsHeapBands *bands, GError **error)
{
  TsHeapListing listing = lists_censuses  ? TS_LIST_CENSUSES
                          : lists_changes ? TS_LIST_CHANGES
                                          : TS_LIST_BANDS;
  g_autoptr (TsTable) all = ts_heap_table_new (bands, invocation->scope->range, listing, NULL);
  g_autoptr (TsTable) table = ts_invocation_arrange (invocation, all, error);

  return table != NULL && ts_invocation_print_table (invocation, table, error);
}

static TsHeapBands *
choose_bands (const TsScope *scope, TsBandGrouping grouping, GError **error)
{
  g_autofree char *search = only != NULL ? g_strjoinv ("|", only) : NULL;
  TsBandChoice choice = { grouping, search, (const char *const *) hidden };
  TsHeapBands *bands;
  gboolean has_any = FALSE;

  if (ts_heap (scope->snapshot, NULL)->is_cut_short)
    ts_complain (_ ("warning: the log stops within a census, which is left out"));
  bands = ts_heap_bands_choose (scope, &choice, NULL, error);
  for (guint i = 0; bands != NULL && i < bands->heap.n_bands; i++)
    has_any |= bands->heap.bands[i].n_samples > 0;
  if (bands != NULL && !has_any && (only != NULL || hidden != NULL))
    ts_complain (_ ("warning: --only and --hide leave no band"));
  return bands;
}

static gboolean
run (TsInvocation *invocation, GError **error)
{
  const char *extension =
      invocation->output_path != NULL ? strrchr (invocation->output_path, '.') : NULL;
  int format = ts_image_format_of_path (invocation->output_path);
  gboolean is_hp = extension != NULL && g_ascii_strcasecmp (extension, ".hp") == 0;
  gboolean is_table = !is_hp && format < 0;
  g_autoptr (TsHeapBands) bands = NULL;
  TsBandGrouping grouping;
  Graph graph = { 0 };

  if (!is_table && (ts_invocation_has_table_options (invocation) || lists_censuses))
    return ts_usage_error (
        error,
        _ ("--json, --csv, --sort, --limit and --censuses are for the table, not for a %s file"),
        extension);
  if (format < 0 && has_graph_options ())
    return ts_usage_error (error, _ ("These options draw a graph; add -o OUT.svg, .png or .pdf"));
  if (lists_changes && (lists_censuses || is_hp))
    return ts_usage_error (error, _ ("--changes cannot go with --censuses or a .hp file"));
  if (!ts_band_grouping_parse (grouping_name, &grouping, error))
    return ts_blame_usage (error);
  if (!read_graph_options (&graph, error) || !ts_invocation_open (invocation, error)
      || (bands = choose_bands (invocation->scope, grouping, error)) == NULL)
    return FALSE;

  if (is_table)
    return print_table (invocation, bands, error);
  if (is_hp)
    ts_write_hp (bands, invocation->scope->range, invocation->output);
  else if (!write_graph (invocation, bands, &graph, format, error))
    return FALSE;
  return ts_output_close (invocation->output, error);
}

const TsCommand ts_heap_command = {
  .name = "heap",
  .summary = N_ ("A heap profile’s bands; with -o OUT.svg, .png, .pdf or .hp, its graph"),
  .flags = TS_OPENS_PROFILES | TS_PRINTS_TABLE | TS_TAKES_PRIVATE | TS_WRITES_PICTURES,
  .options = entries,
  .run = run,
};
