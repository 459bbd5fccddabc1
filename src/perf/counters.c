/* Gathers the counters of a TsPerf and its threads' samples. The counters are the events that have
 * been announced when the first sample comes. */
#include "perf/builder.h"

#include <glib/gi18n-lib.h>
#include <linux/perf_event.h>

#include "base/hash.h"
#include "base/units.h"

#define MODIFIERS "ukhIGHpPSDWeb"

typedef struct TsCountedEvent
{
  TsPerfCounter *counter;     /* or NULL */
  TsArray reads;              /* TsSample */
  struct TsCountedEvent *sum; /* of this event on every kind of core, or NULL */
} Event;

/* Returns the PMU of @event, or NULL if it names none. */
static char *
split_name (const TsPerfEvent *event, char **shared_name)
{
  g_auto (GStrv) parts = g_strsplit (event->name, "/", 3);
  gboolean is_generic = event->type == PERF_TYPE_HARDWARE || event->type == PERF_TYPE_HW_CACHE;

  /* Only the precision (p, P) may differ from one PMU to the next, so it is left out. */
  if (g_strv_length (parts) == 3)
    {
      g_auto (GStrv) inner = g_strsplit (parts[1], ":", 2);
      g_autoptr (GString) modifiers = g_string_new (inner[0] != NULL ? inner[1] : NULL);

      g_string_append (modifiers, parts[2]);
      g_string_replace (modifiers, "p", "", 0);
      g_string_replace (modifiers, "P", "", 0);
      *shared_name = g_strjoin (":", inner[0], modifiers->len > 0 ? modifiers->str : NULL, NULL);
      return g_strdup (parts[0]);
    }
  /* The kernel's generic events have the number of their PMU in the upper half of their config. */
  if (!is_generic || event->config >> 32 == 0)
    return NULL;
  *shared_name = g_strdup (event->name);
  return g_strdup_printf ("%u", (guint) (event->config >> 32));
}

/* Hybrid processors have several kinds of core, each with its own counting unit (PMU). Asked for
 * cycles, perf opens an event on each, and a thread's samples go to whichever core it was on.
 * For each of @events, this gives the name that it shares with its twins on other kinds of core,
 * or NULL if it has none: "cycles:u" for "cpu_atom/cycles/u". */
static GPtrArray *
name_hybrid_events (const GPtrArray *events)
{
  GPtrArray *names = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GHashTable) seen = g_hash_table_new_full (ts_string_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) has_twins =
      g_hash_table_new_full (ts_string_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < events->len; i++)
    {
      g_autofree char *name = NULL;
      g_autofree char *pmu = split_name (events->pdata[i], &name);
      /* An event that was asked for twice on one PMU must not count twice. */
      gboolean joins = pmu != NULL && g_hash_table_add (seen, g_strjoin ("/", pmu, name, NULL));

      if (joins)
        g_hash_table_insert (has_twins, g_strdup (name),
                             GINT_TO_POINTER (g_hash_table_contains (has_twins, name)));
      g_ptr_array_add (names, joins ? g_steal_pointer (&name) : NULL);
    }
  for (guint i = 0; i < names->len; i++)
    if (names->pdata[i] != NULL && !g_hash_table_lookup (has_twins, names->pdata[i]))
      g_clear_pointer (&names->pdata[i], g_free);
  return names;
}

static gboolean
measures_cpu (const TsPerfEvent *event)
{
  return event->is_time
         || (event->type == PERF_TYPE_HARDWARE
             && (guint32) event->config == PERF_COUNT_HW_CPU_CYCLES);
}

static Event
add_counter (TsPerfBuilder *self, const TsPerfEvent *event, const char *name)
{
  TsPerfCounter *counter = &self->perf->counters[self->perf->n_counters++];

  counter->name = ts_arena_strdup (self->perf->arena, name);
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
add_event (TsPerfBuilder *self, const TsPerfEvent *event, const char *sum_name, GHashTable *sums)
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
settle (TsPerfBuilder *self)
{
  g_autoptr (GPtrArray) sum_names = NULL;
  g_autoptr (GHashTable) sums = NULL;
  gsize most;

  if (self->events != NULL)
    return;
  sum_names = name_hybrid_events (self->info->events);
  sums = g_hash_table_new (ts_string_hash, g_str_equal);
  self->n_events = self->info->events->len;
  most = self->n_events + self->n_events / 2;
  self->events = g_new0 (Event, most + 1);
  self->perf->counters = ts_arena_alloc (self->perf->arena, most * sizeof (TsPerfCounter));
  for (int pass = 0; pass < 2; pass++)
    for (guint i = 0; i < self->n_events; i++)
      {
        const TsPerfEvent *event = self->info->events->pdata[i];

        if (!event->is_dummy && measures_cpu (event) == (pass == 0))
          add_event (self, event, sum_names->pdata[i], sums);
      }
}

static Event *
find_event (TsPerfBuilder *self, const TsPerfRecord *record)
{
  guint index = record->event->index;

  settle (self);
  return index < self->n_events && self->events[index].counter != NULL ? &self->events[index]
                                                                       : NULL;
}

/* Returns what it added, for totals stop short of overflowing. */
static guint64
add_to_totals (TsPerfBuilder *self, TsArray *totals, guint64 amount)
{
  const TsSample *last = totals->length > 0 ? ts_array_at (totals, totals->length - 1) : NULL;
  guint64 before = last != NULL ? last->value : 0;

  amount = MIN (amount, TS_TIME_MAX - before);
  *(TsSample *) ts_array_append (totals, self->perf->arena) =
      (TsSample){ self->perf->span.end, before + amount };
  return amount;
}

static TsArray *
get_samples (TsPerfBuilder *self, guint32 thread, guint counter)
{
  gpointer pair = GSIZE_TO_POINTER ((gsize) thread * self->perf->n_counters + counter);
  TsPerfSeries *series = g_hash_table_lookup (self->by_pair, pair);

  if (series == NULL)
    {
      series = ts_array_append (&self->series, self->perf->arena);
      *series = (TsPerfSeries){ thread, counter, TS_ARRAY_OF (TsPerfSample) };
      g_hash_table_insert (self->by_pair, pair, series);
    }
  return &series->samples;
}

static void
add_sample (TsPerfBuilder *self, const Event *event, const TsPerfRecord *record, guint32 thread,
            guint32 chain)
{
  TsArray *samples = get_samples (self, thread, (guint) (event->counter - self->perf->counters));
  guint64 total = add_to_totals (self, &event->counter->totals, record->sample.period);

  if (samples->length > 0)
    total += ((const TsPerfSample *) ts_array_at (samples, samples->length - 1))->total;
  *(TsPerfSample *) ts_array_append (samples, self->perf->arena) =
      (TsPerfSample){ self->perf->span.end, total, chain, ts_perf_record_cpu (record) };
  event->counter->n_samples++;
}

void
ts_perf_counters_add_sample (TsPerfBuilder *self, const TsPerfRecord *record, guint32 thread,
                             guint32 chain)
{
  const Event *event = find_event (self, record);

  self->n_strays += event == NULL;
  for (; event != NULL; event = event->sum)
    add_sample (self, event, record, thread, chain);
}

void
ts_perf_counters_add_read (TsPerfBuilder *self, const TsPerfRecord *record)
{
  for (Event *event = find_event (self, record); event != NULL; event = event->sum)
    add_to_totals (self, &event->reads, record->read.value);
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
give_keys (TsPerfBuilder *self)
{
  g_autoptr (GHashTable) counts = g_hash_table_new_full (ts_string_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < self->perf->n_counters; i++)
    {
      char *name = plain_name (&self->perf->counters[i]);
      guint number = GPOINTER_TO_UINT (g_hash_table_lookup (counts, name)) + 1;
      g_autofree char *key =
          number > 1 || *name == '\0' ? g_strdup_printf ("%s-%u", name, number) : g_strdup (name);

      self->perf->counters[i].key = ts_arena_strdup (self->perf->arena, key);
      g_hash_table_insert (counts, name, GUINT_TO_POINTER (number));
    }
}

static void
publish_series (TsPerfBuilder *self)
{
  TsPerf *perf = self->perf;

  perf->n_series = self->series.length;
  perf->series = ts_arena_alloc (self->perf->arena, perf->n_series * sizeof (TsPerfSeries));
  for (guint i = 0; i < perf->n_series; i++)
    perf->series[i] = *(const TsPerfSeries *) ts_array_at (&self->series, i);
  if (perf->n_series > 1)
    qsort (perf->series, perf->n_series, sizeof (TsPerfSeries), ts_perf_series_compare);
  for (guint i = 0; i < perf->n_series; i++)
    *(TsPerfSeries *) ts_array_append (&perf->counters[perf->series[i].counter].series,
                                       self->perf->arena) = perf->series[i];
}

void
ts_perf_counters_finish (TsPerfBuilder *self)
{
  TsPerf *perf = self->perf;

  settle (self);
  give_keys (self);
  publish_series (self);
  for (guint i = 0; i < self->n_events + self->n_sums; i++)
    if (self->events[i].counter != NULL && self->events[i].counter->n_samples == 0)
      self->events[i].counter->totals = self->events[i].reads;
  if (self->n_strays > 0)
    ts_perf_warn (perf->warnings,
                  _ ("Samples left out because their event was not announced as taking any: %s"),
                  ts_format_count ((gint64) self->n_strays).text);
}
