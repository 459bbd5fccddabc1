#include "report/timeline-rows.h"

#include <glib/gi18n-lib.h>

#include "index/markers.h"
#include "render/timeline/cap-words.h"
#include "render/timeline/thread-colours.h"
#include "render/tracks/path-track.h"

#define SHARE_STEP 0.001
#define GRAPH_STEPS 10000
#define FEW_CAPS 8
#define NO_LAYER (-1)

/* Heights in pixels. */
#define ACTIVITY_HEIGHT 110
#define GRAPH_HEIGHT 56
#define BAND_HEIGHT 26
#define LOW_BAND_HEIGHT 16

/* Fills @values, which are zero, with each layer's for one column after another. */
typedef void (*Sampler) (TsFrame *frame, gconstpointer subject, double *values);

/* With a @step of 0, it follows the largest value. */
static void
add_sheets (const TsRowWriter *writer, Sampler sample, gconstpointer subject, guint n_layers,
            double step)
{
  TsChartData *chart = writer->chart;

  ts_json_begin_array (chart->json, "sheets");
  for (guint i = 0; i < writer->detail->sheets->len; i++)
    {
      TsSheet sheet = g_array_index (writer->detail->sheets, TsSheet, i);
      gsize n_values = (gsize) sheet.n_columns * n_layers;
      g_autofree double *values = g_new0 (double, n_values);
      g_autoptr (TsFrame) frame = NULL;
      TsView view = *writer->views;
      double own_step = step;

      view.viewport = (TsViewport){ sheet.range, 0, sheet.n_columns, 1 };
      sample (frame = ts_frame_new (&view), subject, values);
      for (gsize k = 0; step == 0 && k < n_values; k++)
        own_step = MAX (own_step, values[k] / GRAPH_STEPS);
      yajl_gen_map_open (chart->json);
      ts_chart_data_add_range (chart, sheet.range);
      ts_chart_data_add_real (chart, "step", own_step);
      ts_json_begin_array (chart->json, "series");
      for (guint layer = 0; layer < n_layers; layer++)
        ts_chart_data_add_series (chart, values + layer, sheet.n_columns, n_layers, own_step);
      yajl_gen_array_close (chart->json);
      yajl_gen_map_close (chart->json);
    }
  yajl_gen_array_close (chart->json);
}

static void
add_themed_layer (const TsRowWriter *writer, const char *title, TsColourId colour_id)
{
  ts_chart_data_add_layer (writer->chart, title, writer->views[TS_PAGE_LIGHT].theme->of[colour_id],
                           writer->views[TS_PAGE_DARK].theme->of[colour_id]);
}

static void
end_row_of_items (const TsRowWriter *writer)
{
  yajl_gen_array_close (writer->chart->json);
  yajl_gen_map_close (writer->chart->json);
}

static void
sample_account (TsFrame *frame, gconstpointer lane, double *values)
{
  TsLayers layers = ts_layers_of (&frame->view);

  ts_layers_add (&layers, lane, frame->edges, frame->n_columns, values);
  for (guint column = 0; column < frame->n_columns; column++)
    for (guint layer = 0; layer < layers.n_layers; layer++)
      *values++ /= (double) ts_frame_column_length (frame, column);
}

static void
add_interval (const TsRowWriter *writer, const TsLane *lane, TsPartInterval interval)
{
  const TsLayers *layers = writer->source->layers;
  guint layer = layers->n_groups + interval.part;
  g_auto (TsHit) hit = ts_hit_empty ();
  g_autofree char *thread = NULL;

  ts_cap_describe_interval (writer->views, lane, interval, &hit);
  if (interval.part == TS_PART_RUNNING)
    thread = ts_threads_short_name (ts_threads_peek (writer->views->scope.snapshot), hit.thread);
  ts_chart_data_add_item (writer->chart, ts_range_clamp (interval.range, writer->source->range), 0,
                          (int) layer, thread != NULL ? thread : layers->titles[layer],
                          hit.text->str);
}

/* Outside the exact ranges it takes strides, which no wide interval can fall between. */
static void
add_intervals (const TsRowWriter *writer, const TsLane *lane)
{
  TsRange whole = writer->source->range;
  TsTime stride = ts_detail_wide_length (writer->detail);

  for (TsTime time = whole.start; time < whole.end;)
    {
      TsPartInterval interval = ts_layers_find_interval (writer->source->layers, lane, time);
      TsTime next = time + 1;

      if (ts_detail_keeps (writer->detail, ts_range_clamp (interval.range, whole)))
        add_interval (writer, lane, interval);
      else
        next = MIN (time + MIN (stride, whole.end - time),
                    ts_detail_next_exact (writer->detail, time).start);
      time = MAX (MAX (next, time + 1), interval.range.end);
    }
}

void
ts_write_account_row (const TsRowWriter *writer, const char *title, const TsLane *lane)
{
  const TsScope *scope = &writer->views->scope;
  const TsLayers *light = writer->source->layers;
  TsLayers dark = ts_layers_of (&writer->views[TS_PAGE_DARK]);
  TsChartData *chart = writer->chart;
  guint band_height = writer->source->lanes->len <= FEW_CAPS ? BAND_HEIGHT : LOW_BAND_HEIGHT;

  ts_chart_data_begin_row (chart, title, "stack", "share",
                           lane != NULL ? band_height : ACTIVITY_HEIGHT);
  for (guint layer = 0; layer < light->n_layers; layer++)
    ts_chart_data_add_layer (chart, light->titles[layer], light->colours[layer],
                             dark.colours[layer]);
  yajl_gen_array_close (chart->json);
  ts_chart_data_add_integer (
      chart, "ceiling",
      lane != NULL ? 1 : MAX (ts_filter_count_caps (scope->filter, scope->snapshot), 1));
  add_sheets (writer, sample_account, lane, light->n_layers, SHARE_STEP);
  ts_json_begin_array (chart->json, "items");
  if (lane != NULL)
    add_intervals (writer, lane);
  end_row_of_items (writer);
}

/* A series that stands only for its own moments has no value for a column. */
static void
sample_graph (TsFrame *frame, gconstpointer subject, double *values)
{
  const TsGraph *graph = subject;

  ts_graph_sample (graph, frame, TS_NO_CAP, values);
  for (guint series = 0; series < graph->n_series; series++)
    for (gsize i = 0; graph->series[series].is_discrete && i < frame->n_columns; i++)
      values[i * graph->n_series + series] = 0;
}

void
ts_write_graph_row (const TsRowWriter *writer, const char *title, const TsGraph *graph)
{
  static const char *const units[] = {
    [TS_GRAPH_COUNT] = "count",       [TS_GRAPH_PER_SECOND] = "rate",
    [TS_GRAPH_BYTES] = "bytes",       [TS_GRAPH_BYTES_PER_SECOND] = "byteRate",
    [TS_GRAPH_DURATION] = "duration",
  };
  gboolean is_level = graph->unit == TS_GRAPH_BYTES;

  ts_chart_data_begin_row (writer->chart, title,
                           is_level           ? "lines"
                           : graph->is_nested ? "peaks"
                                              : "stack",
                           units[graph->unit], GRAPH_HEIGHT);
  for (const TsSeries *series = graph->series; series < graph->series + graph->n_series; series++)
    add_themed_layer (writer, _ (series->title), series->colour_id);
  yajl_gen_array_close (writer->chart->json);
  add_sheets (writer, sample_graph, graph, graph->n_series,
              is_level || graph->unit == TS_GRAPH_DURATION ? 1 : 0);
  yajl_gen_map_close (writer->chart->json);
}

static void
sample_path (TsFrame *frame, gconstpointer path, double *values)
{
  g_autofree TsThreadTimes *times = g_new (TsThreadTimes, frame->n_columns);

  ts_path_columns (path, frame->edges, frame->n_columns, times);
  for (guint column = 0; column < frame->n_columns; column++)
    for (guint part = 0; part < TS_N_THREAD_PARTS; part++)
      *values++ = (double) times[column].ns[part] / (double) ts_frame_column_length (frame, column);
}

static void
add_leg (const TsRowWriter *writer, const TsPath *path, guint leg)
{
  const TsThreads *threads = ts_threads_peek (writer->views->scope.snapshot);
  g_auto (TsHit) hit = ts_hit_empty ();
  g_autofree char *name = NULL;

  ts_path_describe_leg (writer->views, path, leg, &hit);
  if (hit.thread == 0)
    return;
  name = ts_threads_short_name (threads, hit.thread);
  ts_chart_data_add_item (writer->chart, hit.range, 0, NO_LAYER, name, hit.text->str);
}

void
ts_write_path_row (const TsRowWriter *writer, const TsPath *path)
{
  ts_chart_data_begin_row (writer->chart, _ ("Critical path"), "stack", "share", BAND_HEIGHT);
  for (guint part = 0; part < TS_N_THREAD_PARTS; part++)
    add_themed_layer (writer, ts_thread_state_name (part, FALSE),
                      ts_thread_state_colour (part, FALSE));
  yajl_gen_array_close (writer->chart->json);
  ts_chart_data_add_integer (writer->chart, "ceiling", 1);
  add_sheets (writer, sample_path, path, TS_N_THREAD_PARTS, SHARE_STEP);
  ts_json_begin_array (writer->chart->json, "items");
  for (guint leg = 0; leg < path->dependencies.legs->len; leg++)
    if (ts_detail_keeps (writer->detail, ts_path_leg_range (path, leg)))
      add_leg (writer, path, leg);
  end_row_of_items (writer);
}

/* Each marker is shown as the phase that it begins. Once they are many, close ones are skipped. */
void
ts_write_marker_row (const TsRowWriter *writer)
{
  const TsSnapshot *snapshot = writer->views->scope.snapshot;
  TsRange whole = writer->source->range;
  const TsEvent *marker = ts_phase_marker_at (snapshot, whole.start);

  if (marker == NULL)
    marker = ts_marker_from (snapshot, whole.start);
  if (marker == NULL || marker->time >= whole.end)
    return;
  ts_chart_data_begin_row (writer->chart, _ ("Phases"), "items", "count", LOW_BAND_HEIGHT + 4);
  add_themed_layer (writer, _ ("Phase"), TS_COLOUR_MARKER);
  yajl_gen_array_close (writer->chart->json);
  ts_json_begin_array (writer->chart->json, "items");
  for (guint count = 0; marker != NULL && marker->time < whole.end; count++)
    {
      TsRange phase = ts_phase_at (snapshot, marker->time);
      TsTime gap = count < writer->detail->n_wide ? 1 : ts_detail_wide_length (writer->detail);
      g_autofree char *name = ts_text_to_line (ts_event_payload_text (marker), G_MAXSIZE);
      g_auto (TsHit) hit = ts_hit_empty ();

      ts_hit_say (&hit, "%s", name);
      ts_hit_set_range (&hit, phase);
      ts_chart_data_add_item (writer->chart, ts_range_clamp (phase, whole), 0, 0, name,
                              hit.text->str);
      marker = ts_marker_from (snapshot, marker->time + MIN (gap, whole.end - marker->time));
    }
  end_row_of_items (writer);
}
