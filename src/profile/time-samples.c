#include "profile/time-samples.h"

#include <glib/gi18n-lib.h>

#include "base/bytes.h"
#include "index/cursor.h"
#include "profile/cost-centres.h"

/* In a sample's payload, after the capability and the tick. */
#define DEPTH_OFFSET 12
#define STACK_OFFSET 13

/* Samples whose capability cannot be real still count, in one series. */
static guint
add_series (TsSampling *sampling, guint cap)
{
  if (cap == TS_MAX_CAPS)
    return ts_sampling_add_series (sampling, g_strdup (_ ("Unknown HEC")), TS_NO_CAP, FALSE);
  return ts_sampling_add_series (sampling, g_strdup_printf (_ ("HEC %u"), cap), cap, FALSE);
}

static void
add_sample (TsSampling *sampling, TsCostCentres *centres, guint places[TS_MAX_CAPS + 1],
            const TsEvent *event)
{
  guint32 cap = MIN (ts_load_be32 (event->payload), TS_MAX_CAPS);
  gsize depth = MIN (event->payload[DEPTH_OFFSET], (event->size - STACK_OFFSET) / 4);
  const TsSampleSeries *series;
  guint32 stack;

  if (places[cap] == 0)
    places[cap] = 1 + add_series (sampling, cap);
  series = ts_sampling_series (sampling, places[cap] - 1);
  stack = ts_cost_centres_push (
      centres, (TsText){ (const char *) event->payload + STACK_OFFSET, 4 * depth });
  g_array_append_vals (series->times, &event->time, 1);
  g_array_append_vals (series->stacks, &stack, 1);
}

static int
compare_series (gconstpointer a, gconstpointer b)
{
  return (int) ((const TsSampleSeries *) a)->cap - (int) ((const TsSampleSeries *) b)->cap;
}

static gpointer
make (gconstpointer snapshot, GCancellable *cancellable)
{
  g_autoptr (TsSampling) sampling = ts_sampling_new (TS_WEIGHT_SAMPLES);
  g_autoptr (TsCostCentres) centres = ts_cost_centres_new (snapshot, sampling->stacks);
  g_autoptr (TsCursor) cursor = ts_cursor_new (
      snapshot, TS_RANGE_ALL, TS_KINDS (TS_EVENT_TIME_SAMPLE, TS_EVENT_TIME_PROFILE_BEGIN),
      TS_TIES_IN_FILE_ORDER);
  guint places[TS_MAX_CAPS + 1] = { 0 };
  const TsEvent *events;

  for (guint n; (n = ts_cursor_read (cursor, &events)) > 0;)
    {
      if (g_cancellable_is_cancelled (cancellable))
        return NULL;
      for (guint i = 0; i < n; i++)
        if (events[i].kind == TS_EVENT_TIME_SAMPLE)
          add_sample (sampling, centres, places, &events[i]);
        else
          sampling->interval = (TsTime) MIN (ts_load_be64 (events[i].payload), 3600 * TS_SECOND);
    }
  g_array_sort (sampling->series, compare_series);
  return g_steal_pointer (&sampling);
}

const TsSampling *
ts_time_samples (const TsSnapshot *snapshot, GCancellable *cancellable)
{
  static const TsMemoKind kind = { make, (GDestroyNotify) ts_sampling_free };

  return ts_memo_get (snapshot->memo, &kind, snapshot, cancellable);
}
