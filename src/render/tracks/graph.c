#include "render/tracks/graph.h"

#include <glib/gi18n-lib.h>

#include "render/canvas/time-axis.h"
#include "render/tracks/perf-graphs.h"

typedef struct
{
  TsTime known_until;
  double values[];
} Samples;

static TsTime
sample (const TsGraph *graph, TsFrame *frame, guint cap, double *values)
{
  return graph->sample != NULL ? graph->sample (frame, cap, values)
                               : ts_counter_graph_sample (graph, frame, values);
}

/* The frame caches the values of graphs of the whole program, because an overlay mostly repeats
 * graphs that have tracks too. */
TsTime
ts_graph_sample (const TsGraph *graph, TsFrame *frame, guint cap, double *values)
{
  gsize size = sizeof *values * frame->n_columns * graph->n_series;
  Samples *kept = g_hash_table_lookup (frame->samples, graph);

  if (cap != TS_NO_CAP)
    return sample (graph, frame, cap, values);
  if (kept == NULL)
    {
      kept = g_malloc0 (sizeof *kept + size);
      kept->known_until = sample (graph, frame, cap, kept->values);
      g_hash_table_insert (frame->samples, (gpointer) graph, kept);
    }
  memcpy (values, kept->values, size);
  return kept->known_until;
}

TsFormatted
ts_graph_format (const TsGraph *graph, double value)
{
  gboolean is_bytes = graph->unit == TS_GRAPH_BYTES || graph->unit == TS_GRAPH_BYTES_PER_SECOND;
  TsFormatted out = is_bytes ? ts_format_bytes (value) : ts_format_amount (value);

  if (graph->unit == TS_GRAPH_DURATION)
    return ts_format_duration ((TsTime) MIN (value, (double) TS_TIME_MAX));
  if (ts_graph_is_rate (graph))
    g_strlcat (out.text, "/s", sizeof out.text);
  return out;
}

double
ts_graph_ceiling (const TsGraph *graph, const TsFrame *frame, double highest)
{
  return graph->is_up_to_caps && frame->snapshot->n_caps > 0
             ? MAX (ts_filter_count_caps (frame->view.scope.filter, frame->snapshot), 1)
             : ts_axis_round_up (highest);
}

double
ts_graph_shared_ceiling (const TsGraph *graph, guint cap, const TsFrame *frame, double highest)
{
  g_autofree char *which = g_strdup_printf ("%u", cap);

  return ts_shared_scales_ceiling (frame->view.scales, graph->id, which,
                                   ts_graph_ceiling (graph, frame, highest));
}

void
ts_graph_say_when (TsHit *hit, const char *title, TsRange pixel)
{
  ts_hit_say (hit, _ ("%s at %s"), title,
              ts_format_moment (pixel.start, pixel.start, ts_range_length (pixel)).text);
}

void
ts_graph_say_if_incomplete (TsHit *hit, TsRange pixel, TsTime known_until)
{
  if (pixel.end > known_until)
    ts_hit_say (hit, "%s", _ ("Incomplete: not all events are in"));
}

/* Turns nested series, where each includes those before it, into the heights of stacked layers.
 * Returns the height of the highest column. */
static double
stack_up (const TsGraph *graph, double *values, guint n_columns)
{
  double highest = 0;

  for (guint column = 0; column < n_columns; column++)
    {
      double below = 0;

      for (guint series = 0; series < graph->n_series; series++, values++)
        {
          *values = MAX (0, *values - (graph->is_nested ? below : 0));
          below += *values;
        }
      highest = MAX (highest, below);
    }
  return highest;
}

double
ts_graph_build (const TsGraph *graph, guint cap, TsFrame *frame, TsBox box, TsScene *scene)
{
  g_autofree double *values = g_new0 (double, frame->n_columns * graph->n_series);
  TsRange unknown = { ts_graph_sample (graph, frame, cap, values), TS_TIME_MAX };
  double ceiling =
      ts_graph_shared_ceiling (graph, cap, frame, stack_up (graph, values, frame->n_columns));
  double scale = 1 / ceiling;
  float least_share = ts_band_least_share (box.height);
  TsColour colours[TS_GRAPH_MAX_SERIES];
  float *shares;

  for (guint series = 0; series < graph->n_series; series++)
    colours[series] = frame->colours[graph->series[series].colour_id];
  shares = ts_scene_band (scene, box, frame->n_columns, colours, graph->n_series);
  for (guint i = 0; i < frame->n_columns * graph->n_series; i++)
    shares[i] = (float) (values[i] * scale);
  for (guint i = 0; i < frame->n_columns * graph->n_series; i += graph->n_series)
    shares[i] = ts_share_at_least (shares[i], least_share);
  ts_scene_hatch (scene, ts_viewport_box (frame->viewport, unknown, box),
                  frame->colours[TS_COLOUR_UNKNOWN]);
  return ceiling;
}
