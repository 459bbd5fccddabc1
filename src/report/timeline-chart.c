#include "report/timeline-chart.h"

#include <glib/gi18n-lib.h>

#include "render/timeline/navigation.h"
#include "render/tracks/activity-track.h"
#include "render/tracks/cap-track.h"
#include "render/tracks/graphs.h"
#include "render/tracks/headline.h"
#include "render/tracks/pause-graph.h"
#include "report/timeline-rows.h"

#define MOST_COLUMNS 16384
#define FEWEST_COLUMNS 1024
#define MOST_CELLS (10 * MOST_COLUMNS) /* of all the capabilities' rows */
#define MOST_ITEMS 12000
#define MOST_CAP_ROWS 128
#define MOST_HALVINGS 8

struct TsTimelineChart
{
  TsTheme themes[TS_N_PAGE_THEMES];
  TsView views[TS_N_PAGE_THEMES];
  TsTrackList *tracks;
  GArray *graphs; /* TsGraphSpec */
  GPtrArray *cap_titles;
  TsLayers layers;
  TsDetailSource source;
};

static gboolean
has_account (const TsTimelineChart *self)
{
  const TsTrack *track = ts_track_list_find (self->tracks, ts_activity_graph.id);

  return track != NULL && track->class == &ts_activity_track;
}

/* The account's row stands for the graph of activity. Pauses are shown since nobody can ask for
 * them here. */
static void
choose_rows (TsTimelineChart *self, const TsSnapshot *snapshot)
{
  for (guint i = self->graphs->len; i-- > 0;)
    {
      const TsGraph *graph = g_array_index (self->graphs, TsGraphSpec, i).graph;
      const TsTrack *track = ts_track_list_find (self->tracks, graph->id);

      if (track == NULL || track->class == &ts_activity_track
          || !(ts_track_is_shown (track) || graph == &ts_pause_graph))
        g_array_remove_index (self->graphs, i);
    }
  for (guint i = 0; i < self->tracks->tracks->len && self->cap_titles->len < MOST_CAP_ROWS; i++)
    {
      const TsTrack *track = ts_track_list_at (self->tracks, i);

      if (!ts_track_is_capability (track) || !ts_track_is_shown (track))
        continue;
      g_ptr_array_add (self->cap_titles, track->title);
      g_ptr_array_add (self->source.lanes, (gpointer) ts_snapshot_find_lane (snapshot, track->cap));
    }
}

/* Asks for all that the rows take from the track cache, until none of it is missing. */
static void
fill_cache (TsTimelineChart *self, GCancellable *cancellable)
{
  const TsView *view = self->views;

  g_ptr_array_unref (ts_track_cache_begin (view->cache, &view->scope, FALSE));
  do
    {
      g_autoptr (TsFrame) frame = ts_frame_new (view);

      self->layers = ts_layers_of (view);
      if (ts_need_is_met (TS_NEEDS_SPANS, view->scope.snapshot))
        self->source.spans = ts_span_index_get (view);
      for (guint i = 0; i < self->graphs->len; i++)
        ts_graph_sample (g_array_index (self->graphs, TsGraphSpec, i).graph, frame, TS_NO_CAP,
                         (double[TS_GRAPH_MAX_SERIES]){ 0 });
    }
  while (ts_track_cache_fill (view->cache, cancellable));
}

TsTimelineChart *
ts_timeline_chart_new (const TsScope *scope, GCancellable *cancellable)
{
  TsRange range = ts_range_clamp (scope->range, ts_snapshot_whole_view (scope->snapshot));
  g_autoptr (TsTimelineChart) self = NULL;
  TsView view;

  if (scope->snapshot->file_kind != TS_FILE_EVENTLOG || ts_range_length (range) <= 0
      || !ts_tracks_prepare (scope->snapshot, cancellable))
    return NULL;
  self = g_new0 (TsTimelineChart, 1);
  view = (TsView){ .scope = *scope,
                   .viewport = { range, 0, 1, 1 },
                   .fonts = ts_fonts_new_for_paper (),
                   .cache = ts_track_cache_new (G_MAXSIZE) };
  for (guint theme = 0; theme < TS_N_PAGE_THEMES; theme++)
    {
      self->themes[theme] = ts_page_theme (theme);
      view.theme = &self->themes[theme];
      self->views[theme] = view;
    }
  self->tracks = ts_track_list_new ();
  self->graphs = ts_graphs_list (scope->snapshot);
  self->cap_titles = g_ptr_array_new ();
  self->source = (TsDetailSource){ range, &self->layers, g_ptr_array_new () };
  ts_track_list_update (self->tracks, scope);
  choose_rows (self, scope->snapshot);
  fill_cache (self, cancellable);
  return g_cancellable_is_cancelled (cancellable) ? NULL : g_steal_pointer (&self);
}

void
ts_timeline_chart_free (TsTimelineChart *self)
{
  ts_track_cache_free (self->views->cache);
  ts_fonts_free (self->views->fonts);
  ts_track_list_free (self->tracks);
  g_array_unref (self->graphs);
  g_ptr_array_unref (self->cap_titles);
  g_ptr_array_unref (self->source.lanes);
  g_free (self);
}

static char *
describe_detail (const TsDetail *detail)
{
  TsSheet whole = g_array_index (detail->sheets, TsSheet, 0);
  TsFormatted resolution = ts_format_duration (ts_range_length (whole.range) / whole.n_columns);

  if (ts_range_equal (ts_detail_next_exact (detail, whole.range.start), whole.range))
    return g_strdup_printf (_ ("Every interval and span is here. Graphs have a resolution of %s."),
                            resolution.text);
  return g_strdup_printf (
      detail->exact->len > 0
          ? _ ("The resolution is %s, with the longest intervals and spans. At each finding, a bar "
               "under the axis marks where all of them are.")
          : _ ("The resolution is %s, with the longest intervals and spans."),
      resolution.text);
}

static void
write_rows (const TsTimelineChart *self, const TsRowWriter *writer, const TsPath *path)
{
  ts_write_marker_row (writer);
  if (has_account (self))
    ts_write_account_row (writer, _ (ts_activity_graph.title), NULL);
  for (guint i = 0; i < self->source.lanes->len; i++)
    ts_write_account_row (writer, self->cap_titles->pdata[i], self->source.lanes->pdata[i]);
  if (path != NULL)
    ts_write_path_row (writer, path);
  ts_write_span_row (writer);
  for (guint i = 0; i < self->graphs->len; i++)
    {
      const TsGraph *graph = g_array_index (self->graphs, TsGraphSpec, i).graph;

      ts_write_graph_row (writer, ts_track_list_find (self->tracks, graph->id)->title, graph);
    }
}

static gboolean
try_detail (const TsTimelineChart *self, const TsDetail *detail, const TsPath *path,
            TsSection *section)
{
  g_autofree char *note = describe_detail (detail);
  g_autofree char *headline =
      has_account (self) ? ts_headline_describe (self->views, (TsRange){ 0 }) : g_strdup ("");
  g_autoptr (TsChartData) chart = ts_chart_data_new (self->source.range, note);

  ts_json_member (chart->json, "headline", headline);
  ts_json_begin_array (chart->json, "exact");
  for (guint i = 0; i < detail->exact->len; i++)
    {
      yajl_gen_map_open (chart->json);
      ts_chart_data_add_range (chart, g_array_index (detail->exact, TsRange, i));
      yajl_gen_map_close (chart->json);
    }
  yajl_gen_array_close (chart->json);
  ts_json_begin_array (chart->json, "rows");
  write_rows (self, &(TsRowWriter){ chart, self->views, &self->source, detail }, path);
  yajl_gen_array_close (chart->json);
  return ts_chart_data_finish (chart, section->out, ts_section_room (section));
}

void
ts_timeline_chart_append (const TsTimelineChart *self, const TsFindings *findings,
                          const TsPath *path, TsSection *section)
{
  /* Columns that far outnumber a log's events would show nothing more. */
  guint64 useful = MAX (8 * self->views->scope.snapshot->n_events, FEWEST_COLUMNS);
  guint n_columns = MIN (MIN (useful, MOST_COLUMNS), MOST_CELLS / (self->source.lanes->len + 1));

  if (self->source.lanes->len == 0 && self->graphs->len == 0)
    return;
  for (guint halvings = 0; halvings <= MOST_HALVINGS; halvings++)
    {
      g_auto (TsDetail) detail =
          ts_detail_choose (&self->source, findings, n_columns >> halvings, MOST_ITEMS >> halvings);

      if (try_detail (self, &detail, path, section))
        return;
    }
}
