#include "perf/gaps.h"

#include <glib/gi18n-lib.h>

#include "base/hash.h"
#include "base/units.h"

typedef struct
{
  guint64 stream_id; /* first, as the key */
  guint32 tid;
  TsPerfGap *gap;
} Throttle;

struct TsGaps
{
  TsPerf *perf;
  TsArena *arena;
  GHashTable *throttles; /* those that have not ended */
  guint64 n_throttles;
  guint64 n_lost;
  guint64 n_lost_in_all; /* by the totals that perf adds at the end, which repeat the above */
};

TsGaps *
ts_gaps_new (TsPerf *perf, TsArena *arena)
{
  TsGaps *gaps = g_new0 (TsGaps, 1);

  gaps->perf = perf;
  gaps->arena = arena;
  gaps->throttles = g_hash_table_new_full (ts_id_hash, g_int64_equal, g_free, NULL);
  return gaps;
}

void
ts_gaps_free (TsGaps *gaps)
{
  g_hash_table_unref (gaps->throttles);
  g_free (gaps);
}

static TsPerfGap *
add_gap (TsGaps *gaps)
{
  TsPerfGap *gap = ts_array_append (&gaps->perf->gaps, gaps->arena);

  gap->range = (TsRange){ gaps->perf->span.end, gaps->perf->span.end };
  return gap;
}

/* Sums stay within the signed cells of tables. */
static void
add_loss (TsGaps *gaps, guint64 count)
{
  count = MIN (count, G_MAXINT64 - gaps->n_lost);
  add_gap (gaps)->n_lost = count;
  gaps->n_lost += count;
}

static void
follow_throttle (TsGaps *gaps, const TsPerfRecord *record)
{
  Throttle *throttle = g_hash_table_lookup (gaps->throttles, &record->throttle.stream_id);

  if (record->type == TS_PERF_THROTTLE && throttle == NULL)
    {
      throttle = g_new (Throttle, 1);
      *throttle = (Throttle){ record->throttle.stream_id, record->tid, add_gap (gaps) };
      throttle->gap->is_throttle = TRUE;
      g_hash_table_add (gaps->throttles, throttle);
      gaps->n_throttles++;
    }
  else if (record->type == TS_PERF_UNTHROTTLE && throttle != NULL)
    {
      throttle->gap->range.end = gaps->perf->span.end;
      g_hash_table_remove (gaps->throttles, throttle);
    }
}

void
ts_gaps_follow (TsGaps *gaps, const TsPerfRecord *record)
{
  if (record->type == TS_PERF_LOST_SAMPLES && record->time == 0)
    gaps->n_lost_in_all += record->lost.count;
  else if (record->type == TS_PERF_LOST || record->type == TS_PERF_LOST_SAMPLES)
    add_loss (gaps, record->lost.count);
  else if (record->type == TS_PERF_THROTTLE || record->type == TS_PERF_UNTHROTTLE)
    follow_throttle (gaps, record);
}

void
ts_gaps_finish (TsGaps *gaps, const TsOsThreads *threads)
{
  GHashTableIter iter;
  Throttle *throttle;

  g_hash_table_iter_init (&iter, gaps->throttles);
  while (g_hash_table_iter_next (&iter, (gpointer *) &throttle, NULL))
    {
      TsTime end = ts_os_threads_get_end (threads, throttle->tid);

      throttle->gap->range.end = MAX (throttle->gap->range.start, end);
    }
  if (gaps->n_lost_in_all > gaps->n_lost)
    add_loss (gaps, gaps->n_lost_in_all - gaps->n_lost);

  if (gaps->n_lost > 0)
    g_ptr_array_add (
        gaps->perf->warnings,
        g_strdup_printf (
            _ ("Records that perf lost: %s. Samples are missing, and states near the gaps may be "
               "wrong. Give “perf record” a larger buffer (-m) or a lower rate (-F)"),
            ts_format_count ((gint64) gaps->n_lost).text));
  if (gaps->n_throttles > 0)
    g_ptr_array_add (
        gaps->perf->warnings,
        g_strdup_printf (
            _ ("Times that the kernel throttled sampling: %s. Samples are missing. Give "
               "“perf record” a lower rate (-F)"),
            ts_format_count ((gint64) gaps->n_throttles).text));
}
