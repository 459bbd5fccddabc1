/* A trace that is trimmed whenever it outgrows the time or the size to keep. One thread uses it at
 * a time. */
#pragma once

#include "live/live.h"
#include "live/trim.h"

typedef struct
{
  TsTrace *trace;
  TsTotals *totals; /* of what has been dropped */
  guint n_trims;
  guint64 n_late_blocks; /* of capabilities, that began in history which was already dropped */
  TsTime newest;         /* the latest time at which a whole block was flushed */
  /*< private >*/
  TsKeep keep;
  TsTime dropped_until;
  TsTime trimmed_until; /* by the latest trim, which may still be at work */
  TsTrim *trim;
  guint64 bytes;
  guint64 bytes_at_trim;
  GArray *marks; /* the time and size at the end of each block that is kept */
} TsHistory;

TsHistory *ts_history_new (TsKeep keep);
void ts_history_free (TsHistory *history);
void ts_history_apply (TsHistory *history, const TsCall *call);

/* Events are missing before @time, so it is trimmed to there after the next block. */
void ts_history_note_missing (TsHistory *history, TsTime time);

/* Puts a trimmed trace in place, if one is ready. TRUE if it did. */
gboolean ts_history_poll (TsHistory *history);

/* Waits until it is within its limits. */
void ts_history_complete (TsHistory *history);
