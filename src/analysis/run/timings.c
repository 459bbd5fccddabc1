#include "analysis/run/timings.h"

#include "analysis/scope/label-pattern.h"
#include "analysis/scope/needs.h"
#include "analysis/spans/spans.h"
#include "analysis/threads/latency.h"

#define MAX_NAME 100

const TsTime ts_duration_bounds[] = { TS_US,       3 * TS_US,     10 * TS_US,     30 * TS_US,
                                      100 * TS_US, 300 * TS_US,   TS_MS,          3 * TS_MS,
                                      10 * TS_MS,  30 * TS_MS,    100 * TS_MS,    300 * TS_MS,
                                      TS_SECOND,   3 * TS_SECOND, 10 * TS_SECOND, 30 * TS_SECOND };

/* All stages of a run share these, so a name keeps the place that any of them gave it. */
typedef struct TsTimedNames
{
  GMutex lock;
  char *names[TS_MAX_TIMED_NAMES];
} Names;

static void
names_clear (gpointer data)
{
  Names *names = data;

  for (guint i = 0; i < TS_MAX_TIMED_NAMES; i++)
    g_free (names->names[i]);
  g_mutex_clear (&names->lock);
}

static guint
place_name (Names *names, TsText text)
{
  g_autoptr (GString) blanked = g_string_new (NULL);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&names->lock);
  g_autofree char *name = NULL;
  guint place = 0;

  ts_name_without_numbers (text, blanked);
  name = ts_text_to_line ((TsText){ blanked->str, blanked->len }, MAX_NAME);
  while (place < TS_MAX_TIMED_NAMES && names->names[place] != NULL
         && !g_str_equal (names->names[place], name))
    place++;
  if (place < TS_MAX_TIMED_NAMES && names->names[place] == NULL)
    names->names[place] = g_steal_pointer (&name);
  return place;
}

const char *
ts_timings_get_name (const TsTimings *timings, guint index)
{
  return timings->names->names[index];
}

TsTimings *
ts_timings_new (void)
{
  TsTimings *timings = g_atomic_rc_box_new0 (TsTimings);

  timings->start = TS_TIME_NONE;
  timings->open_waits = g_array_new (FALSE, FALSE, sizeof (TsOpenWait));
  timings->names = g_atomic_rc_box_new0 (Names);
  g_mutex_init (&timings->names->lock);
  return timings;
}

TsTimings *
ts_timings_ref (const TsTimings *timings)
{
  return g_atomic_rc_box_acquire ((TsTimings *) timings);
}

static void
timings_clear (gpointer data)
{
  TsTimings *timings = data;

  g_array_unref (timings->open_waits);
  g_atomic_rc_box_release_full (timings->names, names_clear);
}

void
ts_timings_unref (TsTimings *timings)
{
  g_atomic_rc_box_release_full (timings, timings_clear);
}

static void
add_duration (TsTime duration, gpointer data)
{
  TsDurations *durations = data;

  durations->count++;
  ts_time_accumulate (&durations->total, duration);
  for (gsize i = 0; i < TS_N_DURATION_BOUNDS; i++)
    durations->within[i] += duration <= ts_duration_bounds[i];
}

static gboolean
count_spans (TsTimings *timings, const TsSnapshot *snapshot, TsRange stage,
             GCancellable *cancellable)
{
  TsScope scope = { snapshot, ts_snapshot_narrow (snapshot, TS_RANGE_ALL) };
  const TsSpans *spans = ts_spans_get_pairs (&scope, cancellable);
  g_autofree guint8 *places = NULL; /* by name, and one more than the place; 0 until it is needed */

  if (spans == NULL)
    return FALSE;
  places = g_new0 (guint8, spans->names->len);
  for (guint32 i = 0; i < spans->spans->len; i++)
    {
      const TsSpan *span = ts_spans_at (spans, i);
      gboolean was_open =
          ts_range_contains ((TsRange){ timings->start, stage.start }, span->range.start);

      if (span->kind != TS_SPAN_MATCHED || !ts_range_contains (stage, span->range.end)
          || !(was_open || ts_span_is_in (span, &scope)))
        continue;
      if (places[span->name] == 0)
        places[span->name] = 1 + place_name (timings->names, ts_spans_name (spans, span));
      add_duration (ts_range_length (span->range), &timings->spans[places[span->name] - 1]);
    }
  return TRUE;
}

static gboolean
count_waits (TsTimings *timings, const TsSnapshot *snapshot, TsRange stage,
             GCancellable *cancellable)
{
  GArray *open = ts_latency_visit (snapshot, stage, timings->open_waits, add_duration,
                                   &timings->latency, cancellable);

  if (open == NULL)
    return FALSE;
  g_array_unref (timings->open_waits);
  timings->open_waits = open;
  return TRUE;
}

static gboolean
add_threads (const TsTransitions *batch, gpointer data)
{
  guint64 *threads = data;

  for (guint i = 0; batch->type == TS_BATCH_START && i < batch->length; i++)
    if (batch->transitions[i].number != 0 && ts_thread_state_is_alive (batch->transitions[i].to))
      threads[batch->transitions[i].to]++;
  return TRUE;
}

static gboolean
count_threads (TsTimings *timings, const TsSnapshot *snapshot, TsTime time,
               GCancellable *cancellable)
{
  memset (timings->threads, 0, sizeof timings->threads);
  return ts_replay (snapshot, (TsRange){ time, time },
                    &(TsConsumer){ add_threads, timings->threads }, 1, cancellable);
}

TsTimings *
ts_timings_advance (const TsTimings *earlier, const TsSnapshot *snapshot, TsTime until,
                    GCancellable *cancellable)
{
  g_autoptr (TsTimings) timings = (TsTimings *) g_atomic_rc_box_dup (sizeof *earlier, earlier);
  TsRange stage = { earlier->counted_until, until };

  g_array_ref (timings->open_waits);
  timings->names = g_atomic_rc_box_acquire (timings->names);
  if (snapshot->n_events == 0 || stage.end <= stage.start)
    return g_steal_pointer (&timings);
  if (timings->start == TS_TIME_NONE)
    timings->start = snapshot->extent.start;
  timings->counted_until = until;
  timings->has_scheduler |= ts_need_is_met (TS_NEEDS_SCHEDULER_EVENTS, snapshot);
  if (ts_need_is_met (TS_NEEDS_SPANS, snapshot)
      && !count_spans (timings, snapshot, stage, cancellable))
    return NULL;
  if (timings->has_scheduler
      && !(count_waits (timings, snapshot, stage, cancellable)
           && count_threads (timings, snapshot, MIN (until, snapshot->span.end), cancellable)))
    return NULL;
  return g_steal_pointer (&timings);
}

TsTimings *
ts_timings_complete (const TsTimings *earlier, const TsSnapshot *snapshot,
                     GCancellable *cancellable)
{
  return ts_timings_advance (
      earlier, snapshot, snapshot->state == TS_TRACE_LOADING ? snapshot->known_until : TS_TIME_MAX,
      cancellable);
}

static void
keep_rising (TsDurations *durations, const TsDurations *earlier)
{
  durations->count = MAX (durations->count, earlier->count);
  durations->total = MAX (durations->total, earlier->total);
  for (gsize i = 0; i < TS_N_DURATION_BOUNDS; i++)
    durations->within[i] = MAX (durations->within[i], earlier->within[i]);
}

void
ts_timings_keep_rising (TsTimings *timings, const TsTimings *earlier)
{
  keep_rising (&timings->latency, &earlier->latency);
  for (gsize i = 0; i < G_N_ELEMENTS (timings->spans); i++)
    keep_rising (&timings->spans[i], &earlier->spans[i]);
}
