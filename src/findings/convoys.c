#include "findings/convoys.h"

#define MIN_WAITERS 3
#define MIN_NEWCOMERS 2

/* A waiter that keeps the MVar for longer is a holder in its own right. */
static TsTime
deadline_of (const TsConvoy *convoy)
{
  TsTime deadline = convoy->last_woken;

  ts_time_accumulate (&deadline, ts_range_length (convoy->hold) / 4);
  return deadline;
}

static void
close_convoy (TsConvoys *self, TsConvoy *convoy)
{
  if (convoy->n_waiters >= MIN_WAITERS && convoy->n_newcomers >= MIN_NEWCOMERS && convoy->is_chosen)
    {
      self->idle += convoy->idle;
      if (ts_tally_add (&self->holds, ts_range_length (convoy->hold),
                        (TsRange){ convoy->hold.start, convoy->last_woken }, convoy->holder))
        self->worst = *convoy;
    }
  *convoy = (TsConvoy){ 0 };
}

/* At a barrier, in a pipeline or in a pool of workers, those that wait were there all along. */
static void
join (TsConvoys *self, TsConvoy *convoy, const TsMVarWakeUp *wake_up)
{
  convoy->last = wake_up->waiter;
  convoy->last_woken = wake_up->wait.end;
  convoy->n_waiters++;
  convoy->n_newcomers +=
      wake_up->waiter_arrived > convoy->hold.start + ts_range_length (convoy->hold) / 50;
  convoy->is_chosen |= wake_up->is_chosen;
  self->open_until = MAX (self->open_until, deadline_of (convoy));
}

void
ts_convoys_add (TsConvoys *convoys, const TsMVarWakeUp *wake_up)
{
  TsRange hold = { MAX (wake_up->wait.start, wake_up->waker_unblocked), wake_up->wait.end };
  TsConvoy *shortest = convoys->open;

  for (guint i = 0; i < TS_MAX_OPEN_CONVOYS; i++)
    {
      TsConvoy *convoy = &convoys->open[i];

      if (convoy->n_waiters > 0 && wake_up->wait.end >= deadline_of (convoy))
        close_convoy (convoys, convoy);
      if (convoy->n_waiters > 0 && convoy->last == wake_up->waker
          && wake_up->wait.start < convoy->hold.end)
        {
          join (convoys, convoy, wake_up);
          return;
        }
      if (convoy->n_waiters < shortest->n_waiters)
        shortest = convoy;
    }
  if (ts_range_length (hold) < TS_LONG_HOLD)
    return;
  close_convoy (convoys, shortest);
  *shortest = (TsConvoy){ hold, wake_up->waker, wake_up->waiter,
                          .first_wait = ts_range_length (wake_up->wait), .idle = wake_up->idle };
  join (convoys, shortest, wake_up);
}

void
ts_convoys_finish (TsConvoys *convoys)
{
  for (guint i = 0; i < TS_MAX_OPEN_CONVOYS; i++)
    close_convoy (convoys, &convoys->open[i]);
}
