#include "render/tracks/pause-graph.h"

#include <glib/gi18n-lib.h>

#include "analysis/gc/pauses.h"

#define N_SERIES 2

typedef struct
{
  TsArena *arena;
  TsGauge lengths[N_SERIES];
} Peaks;

static void
peaks_free (gpointer data)
{
  ts_arena_unref (((Peaks *) data)->arena);
  g_free (data);
}

static void
make_peaks (const TsScope *scope, TsCacheEntry *entries, guint n_entries, GCancellable *cancellable)
{
  g_autoptr (GPtrArray) pauses = ts_pauses_list (scope->snapshot, TS_RANGE_ALL);
  Peaks *peaks = g_new (Peaks, 1);

  *peaks = (Peaks){ ts_arena_new (), { ts_gauge_empty (), ts_gauge_empty () } };
  for (guint i = 0; i < pauses->len; i++)
    {
      const TsPause *pause = g_ptr_array_index (pauses, i);

      ts_gauge_append (&peaks->lengths[pause->generation > 0], peaks->arena,
                       (TsSample){ pause->range.start, ts_range_length (pause->range) });
    }
  entries->value = peaks;
  entries->size = ts_arena_get_size (peaks->arena);
}

static const TsProducer producer = { make_peaks, peaks_free };

static void
add_peaks (const TsFrame *frame, const TsGauge *lengths, double *values)
{
  gsize end = ts_array_count_before (&lengths->samples, frame->edges[0], 0);

  for (gsize i = 0; i < frame->n_columns; i++)
    {
      const TsSample *before = end > 0 ? ts_array_at (&lengths->samples, end - 1) : NULL;
      gboolean goes_on = before != NULL && before->time + (TsTime) before->value > frame->edges[i];
      gsize first = goes_on ? end - 1 : end;

      end = ts_array_count_before (&lengths->samples, frame->edges[i + 1], end);
      values[i * N_SERIES] += (double) ts_gauge_peak (lengths, first, end);
    }
}

static TsTime
sample (TsFrame *frame, guint cap, double *values)
{
  const Peaks *peaks = ts_track_cache_get (frame->view.cache, &producer, "");

  if (peaks == NULL)
    return 0;
  for (guint series = 0; series < N_SERIES; series++)
    add_peaks (frame, &peaks->lengths[series], values + series);
  return frame->snapshot->known_until;
}

const TsGraph ts_pause_graph = {
  "gc-pauses",
  N_ ("GC pauses"),
  TS_GRAPH_DURATION,
  N_SERIES,
  { { "minor", N_ ("Generation 0 pause"), TS_COLOUR_GC_WORK },
    { "major", N_ ("Older generation pause"), TS_COLOUR_GC_OLD } },
  sample,
  .is_nested = TRUE,
};
