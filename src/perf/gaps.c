/* Turns lost and throttled records into the gaps of a TsPerf. */
#include "perf/builder.h"

#include <glib/gi18n-lib.h>

#include "base/units.h"

typedef struct
{
  guint64 stream_id; /* first, as the key */
  guint32 tid;
  TsPerfGap *gap;
} Throttle;

static TsPerfGap *
add_gap (TsPerfBuilder *self)
{
  TsPerfGap *gap = ts_array_append (&self->perf->gaps, self->perf->arena);

  gap->range = (TsRange){ self->perf->span.end, self->perf->span.end };
  return gap;
}

/* Sums stay within the signed cells of tables. */
static void
add_loss (TsPerfBuilder *self, guint64 count)
{
  count = MIN (count, G_MAXINT64 - self->n_lost);
  add_gap (self)->n_lost = count;
  self->n_lost += count;
}

static void
follow_throttle (TsPerfBuilder *self, const TsPerfRecord *record)
{
  Throttle *throttle = g_hash_table_lookup (self->throttles, &record->throttle.stream_id);

  if (record->type == TS_PERF_THROTTLE && throttle == NULL)
    {
      throttle = g_new (Throttle, 1);
      *throttle = (Throttle){ record->throttle.stream_id, record->tid, add_gap (self) };
      throttle->gap->is_throttle = TRUE;
      g_hash_table_add (self->throttles, throttle);
      self->n_throttles++;
    }
  else if (record->type == TS_PERF_UNTHROTTLE && throttle != NULL)
    {
      throttle->gap->range.end = self->perf->span.end;
      g_hash_table_remove (self->throttles, throttle);
    }
}

void
ts_gaps_follow (TsPerfBuilder *self, const TsPerfRecord *record)
{
  if (record->type == TS_PERF_LOST_SAMPLES && record->time == 0)
    self->n_lost_in_all += record->lost.count;
  else if (record->type == TS_PERF_LOST || record->type == TS_PERF_LOST_SAMPLES)
    add_loss (self, record->lost.count);
  else if (record->type == TS_PERF_THROTTLE || record->type == TS_PERF_UNTHROTTLE)
    follow_throttle (self, record);
}

void
ts_gaps_finish (TsPerfBuilder *self)
{
  GHashTableIter iter;
  Throttle *throttle;

  g_hash_table_iter_init (&iter, self->throttles);
  while (g_hash_table_iter_next (&iter, (gpointer *) &throttle, NULL))
    {
      TsTime end = ts_os_threads_get_end (self, throttle->tid);

      throttle->gap->range.end = MAX (throttle->gap->range.start, end);
    }
  if (self->n_lost_in_all > self->n_lost)
    add_loss (self, self->n_lost_in_all - self->n_lost);

  if (self->n_lost > 0)
    ts_perf_warn (
        self->perf->warnings,
        _ ("Records that perf lost: %s. Samples are missing, and states near the gaps may be "
           "wrong. Give “perf record” a larger buffer (-m) or a lower rate (-F)"),
        ts_format_count ((gint64) self->n_lost).text);
  if (self->n_throttles > 0)
    ts_perf_warn (self->perf->warnings,
                  _ ("Times that the kernel throttled sampling: %s. Samples are missing. Give "
                     "“perf record” a lower rate (-F)"),
                  ts_format_count ((gint64) self->n_throttles).text);
}
