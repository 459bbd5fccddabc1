#include "perf/counters.h"

#include <glib/gi18n-lib.h>
#include <linux/perf_event.h>

#include "base/hash.h"
#include "base/units.h"
#include "perf/hybrid.h"
#include "perf/os-threads.h"

#define MODIFIERS "ukhIGHpPSDWeb"

typedef struct Event
{
  TsPerfCounter *counter; /* or NULL */
  TsArray reads;          /* TsSample */
  struct Event *sum;      /* of this event on every kind of core, or NULL */
} Event;

struct TsPerfCounters
{
  TsPerf *perf;
  TsArena *arena;
  const TsPerfInfo *info;
  Event *events; /* NULL until they are settled; perf's own, and then the sums */
  guint n_events;
  guint n_sums;
  TsArray series;      /* TsPerfSeries */
  GHashTable *by_pair; /* of those, by thread and counter */
  guint64 n_strays;
};

TsPerfCounters *
ts_perf_counters_new (TsPerf *perf, TsArena *arena, const TsPerfInfo *info)
{
  return g_memdup2 (&(TsPerfCounters){ .perf = perf,
                                       .arena = arena,
                                       .info = info,
                                       .series = TS_ARRAY_OF (TsPerfSeries),
                                       .by_pair = g_hash_table_new (NULL, NULL) },
                    sizeof (TsPerfCounters));
}

void
ts_perf_counters_free (TsPerfCounters *counters)
{
  g_hash_table_unref (counters->by_pair);
  g_free (counters->events);
  g_free (counters);
}

static gboolean
measures_cpu (const TsPerfEvent *event)
{
  return event->is_time
         || (event->type == PERF_TYPE_HARDWARE
             && (guint32) event->config == PERF_COUNT_HW_CPU_CYCLES);
}

static Event
add_counter (TsPerfCounters *self, const TsPerfEvent *event, const char *name)
{
  TsPerfCounter *counter = &self->perf->counters[self->perf->n_counters++];

  counter->name = ts_arena_strdup (self->arena, name);
  counter->is_time = event->is_time;
  if (event->frequency > 0)
    counter->interval = (TsTime) (TS_SECOND / event->frequency);
  else if (event->is_time && event->period < TS_TIME_MAX)
    counter->interval = (TsTime) event->period;
  counter->totals = TS_ARRAY_OF (TsSample);
  counter->series = TS_ARRAY_OF (TsPerfSeries);
  return (Event){ counter, TS_ARRAY_OF (TsSample) };
}

/* @sums has the Event of each sum that has been added, by name. */
static void
add_event (TsPerfCounters *self, const TsPerfEvent *event, const char *sum_name, GHashTable *sums)
{
  Event *sum = sum_name != NULL ? g_hash_table_lookup (sums, sum_name) : NULL;

  if (sum_name != NULL && sum == NULL)
    {
      sum = &self->events[self->n_events + self->n_sums++];
      *sum = add_counter (self, event, sum_name);
      sum->counter->is_sum = TRUE;
      g_hash_table_insert (sums, (gpointer) sum_name, sum);
    }
  self->events[event->index] = add_counter (self, event, event->name);
  self->events[event->index].sum = sum;
  self->events[event->index].counter->is_part = sum != NULL;
}

static void
settle (TsPerfCounters *self)
{
  g_autoptr (GPtrArray) sum_names = NULL;
  g_autoptr (GHashTable) sums = NULL;
  gsize most;

  if (self->events != NULL)
    return;
  sum_names = ts_perf_name_hybrid_events (self->info->events);
  sums = g_hash_table_new (ts_string_hash, g_str_equal);
  self->n_events = self->info->events->len;
  most = self->n_events + self->n_events / 2;
  self->events = g_new0 (Event, most + 1);
  self->perf->counters = ts_arena_alloc (self->arena, most * sizeof (TsPerfCounter));
  for (int pass = 0; pass < 2; pass++)
    for (guint i = 0; i < self->n_events; i++)
      {
        const TsPerfEvent *event = self->info->events->pdata[i];

        if (!event->is_dummy && measures_cpu (event) == (pass == 0))
          add_event (self, event, sum_names->pdata[i], sums);
      }
}

static Event *
find_event (TsPerfCounters *self, const TsPerfRecord *record)
{
  settle (self);
  if (record->event->index < self->n_events && self->events[record->event->index].counter != NULL)
    return &self->events[record->event->index];
  return NULL;
}

static guint64
last_total (const TsArray *totals)
{
  return totals->length > 0 ? ((const TsSample *) ts_array_at (totals, totals->length - 1))->value
                            : 0;
}

/* Returns what it added, for totals stop short of overflowing. */
static guint64
add_to_totals (TsPerfCounters *self, TsArray *totals, guint64 amount)
{
  guint64 before = last_total (totals);

  amount = MIN (amount, TS_TIME_MAX - before);
  *(TsSample *) ts_array_append (totals, self->arena) =
      (TsSample){ self->perf->span.end, before + amount };
  return amount;
}

static TsArray *
get_samples (TsPerfCounters *self, guint32 thread, guint counter)
{
  gpointer pair = GSIZE_TO_POINTER ((gsize) thread * self->perf->n_counters + counter);
  TsPerfSeries *series = g_hash_table_lookup (self->by_pair, pair);

  if (series == NULL)
    {
      series = ts_array_append (&self->series, self->arena);
      *series = (TsPerfSeries){ thread, counter, TS_ARRAY_OF (TsPerfSample) };
      g_hash_table_insert (self->by_pair, pair, series);
    }
  return &series->samples;
}

static void
add_sample (TsPerfCounters *counters, const Event *event, const TsPerfRecord *record,
            guint32 thread, guint32 chain)
{
  TsArray *samples;
  guint64 total;

  samples = get_samples (counters, thread, (guint) (event->counter - counters->perf->counters));
  total = add_to_totals (counters, &event->counter->totals, record->sample.period);
  if (samples->length > 0)
    total += ((const TsPerfSample *) ts_array_at (samples, samples->length - 1))->total;
  *(TsPerfSample *) ts_array_append (samples, counters->arena) =
      (TsPerfSample){ counters->perf->span.end, total, chain, ts_perf_record_cpu (record) };
  event->counter->n_samples++;
}

void
ts_perf_counters_add_sample (TsPerfCounters *counters, const TsPerfRecord *record, guint32 thread,
                             guint32 chain)
{
  const Event *event = find_event (counters, record);

  counters->n_strays += event == NULL;
  for (; event != NULL; event = event->sum)
    add_sample (counters, event, record, thread, chain);
}

void
ts_perf_counters_add_read (TsPerfCounters *counters, const TsPerfRecord *record)
{
  for (Event *event = find_event (counters, record); event != NULL; event = event->sum)
    add_to_totals (counters, &event->reads, record->read.value);
}

/* "page-faults:u" gives "page-faults", and "sched:sched_switch" gives "sched-sched-switch". */
static char *
plain_name (const TsPerfCounter *counter)
{
  const char *colon = strrchr (counter->name, ':');
  gboolean has_modifiers = colon != NULL && colon[1 + strspn (colon + 1, MODIFIERS)] == '\0';

  return g_strcanon (g_ascii_strdown (counter->name, has_modifiers ? colon - counter->name : -1),
                     TS_PERF_KEY_CHARACTERS, '-');
}

/* Keys go by name, so that a layout suits another recording. A repeated name gets a number. */
static void
give_keys (TsPerfCounters *self)
{
  g_autoptr (GHashTable) counts = g_hash_table_new_full (ts_string_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < self->perf->n_counters; i++)
    {
      char *name = plain_name (&self->perf->counters[i]);
      guint number = GPOINTER_TO_UINT (g_hash_table_lookup (counts, name)) + 1;
      g_autofree char *key =
          number > 1 || *name == '\0' ? g_strdup_printf ("%s-%u", name, number) : g_strdup (name);

      self->perf->counters[i].key = ts_arena_strdup (self->arena, key);
      g_hash_table_insert (counts, name, GUINT_TO_POINTER (number));
    }
}

static void
publish_series (TsPerfCounters *self)
{
  TsPerf *perf = self->perf;

  perf->n_series = self->series.length;
  perf->series = ts_arena_alloc (self->arena, perf->n_series * sizeof (TsPerfSeries));
  for (guint i = 0; i < perf->n_series; i++)
    perf->series[i] = *(const TsPerfSeries *) ts_array_at (&self->series, i);
  if (perf->n_series > 1)
    qsort (perf->series, perf->n_series, sizeof (TsPerfSeries), ts_perf_series_compare);
  for (guint i = 0; i < perf->n_series; i++)
    *(TsPerfSeries *) ts_array_append (&perf->counters[perf->series[i].counter].series,
                                       self->arena) = perf->series[i];
}

void
ts_perf_counters_finish (TsPerfCounters *counters)
{
  TsPerf *perf = counters->perf;

  settle (counters);
  give_keys (counters);
  publish_series (counters);
  for (guint i = 0; i < counters->n_events + counters->n_sums; i++)
    if (counters->events[i].counter != NULL && counters->events[i].counter->n_samples == 0)
      counters->events[i].counter->totals = counters->events[i].reads;
  if (counters->n_strays > 0)
    g_ptr_array_add (
        perf->warnings,
        g_strdup_printf (
            _ ("Samples left out because their event was not announced as taking any: %s"),
            ts_format_count ((gint64) counters->n_strays).text));
}
