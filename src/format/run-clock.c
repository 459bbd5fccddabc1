#include "format/run-clock.h"

void
ts_run_clock_add_block (TsRunClock *clock, const TsBlock *block)
{
  if (clock->first_flush == 0)
    clock->first_flush = block->flushed;
  clock->last_flush = MAX (clock->last_flush, block->flushed);
  clock->flushed[MIN (block->cap, TS_MAX_CAPS)] = block->flushed;
}

/* Within a run, blocks are written in order, and each buffer opens after its last flush. A stream
 * that was cut may never have shown this buffer, but a restart would have flushed it. */
gboolean
ts_run_clock_goes_back (const TsRunClock *clock, const TsBlock *first, gboolean is_cut)
{
  TsTime flushed =
      MAX (clock->flushed[MIN (first->cap, TS_MAX_CAPS)], is_cut ? clock->first_flush : 0);

  return first->flushed < clock->last_flush || first->opened < flushed - 1;
}

void
ts_run_clock_report_gaps (const TsRunClock *clock, void (*gap) (guint16 cap, gpointer data),
                          gpointer data)
{
  for (guint cap = 0; cap < TS_MAX_CAPS; cap++)
    if (clock->flushed[cap] > 0)
      gap (cap, data);
}
