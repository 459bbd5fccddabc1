#include "findings/idle-ledger.h"

#include "base/hot.h"

#define PERIOD_GAP TS_MS
#define SHORT_PERIOD (20 * TS_MS)
#define LONG_PERIOD (100 * TS_MS)
#define SELDOM_QUIET 0.05
#define OFTEN_QUIET 0.2
#define STRETCH_GAP (5 * TS_MS)
#define SOME_PARALLELISM (2 * TS_MS)

void
ts_idle_ledger_init (TsIdleLedger *self, TsIdleTimes *out, const GArray *stops, TsTime start)
{
  *self = (TsIdleLedger){ .out = out, .now = start, .stops = stops, .period_start = start };
  self->n_edges = 2 * (MAX (ts_stops_count_before (stops, start, 0), 1) - 1);
  self->next_edge = ts_stops_edge (self->stops, self->n_edges);
}

/* The main thread both takes a share of parallel work and runs the sequential parts. It is a
 * straggler if it has worked beside the others for a good part of the time that it then runs alone,
 * and it takes more to believe that if it goes on to start more parallel work. */
static gboolean
main_straggles (const TsIdleLedger *self, const TsStretch *stretch)
{
  double beside = stretch->main_beside / MAX (stretch->idle[TS_IDLE_BESIDE_MAIN], 1);
  gboolean is_followed = self->out->parallel - stretch->end_parallel >= SOME_PARALLELISM;

  return beside >= SOME_PARALLELISM && beside * (is_followed ? 4 : 16) >= (double) stretch->length;
}

static void
add_stretch (TsStretches *stretches, const TsStretch *stretch)
{
  ts_tally_add (&stretches->all, stretch->length, stretch->range, stretch->thread);
  stretches->running += stretch->running;
}

static void
end_stretch (TsIdleLedger *self)
{
  TsStretch *stretch = &self->stretch;
  double *idle = stretch->idle;

  idle[main_straggles (self, stretch) ? TS_IDLE_STRAGGLING : TS_IDLE_SERIAL] +=
      idle[TS_IDLE_BESIDE_MAIN];
  for (guint reason = 0; reason < TS_N_IDLE_REASONS; reason++)
    self->period[reason] += idle[reason];
  if (idle[TS_IDLE_SERIAL] + idle[TS_IDLE_STRAGGLING] > 0)
    add_stretch (idle[TS_IDLE_SERIAL] > idle[TS_IDLE_STRAGGLING] ? &self->out->serial
                                                                 : &self->out->straggling,
                 stretch);
  *stretch = (TsStretch){ { self->now, self->now } };
}

static void
end_queue (TsIdleLedger *self)
{
  if (self->queue.length > 0)
    add_stretch (&self->out->queued, &self->queue);
  self->queue = (TsStretch){ { self->now, self->now } };
}

static double
ramp (double value, double none, double all)
{
  return CLAMP ((value - none) / (all - none), 0, 1);
}

/* A period that the range cuts off may be much longer than it looks. */
static void
end_period (TsIdleLedger *self, gboolean is_whole_range)
{
  double length = (double) MAX (self->now - self->gap - self->period_start, 1);
  double weight = (is_whole_range ? 1 : ramp (length, SHORT_PERIOD, LONG_PERIOD))
                  * ramp ((double) self->period_quiet / length, OFTEN_QUIET, SELDOM_QUIET);

  end_stretch (self);
  for (guint reason = 0; reason < TS_N_IDLE_REASONS; reason++)
    {
      self->out->idle[reason] += weight * self->period[reason];
      if (reason < TS_IDLE_FOR_MVAR)
        self->out->idle[TS_IDLE_WAITING] += (1 - weight) * self->period[reason];
      self->period[reason] = 0;
    }
  self->period_start = self->now;
  self->period_quiet = 0;
  self->n_periods++;
}

G_GNUC_NO_INLINE static void
end_gap (TsIdleLedger *self)
{
  if (self->gap >= PERIOD_GAP)
    end_period (self, FALSE);
  else
    self->period_quiet += self->gap;
  self->gap = 0;
}

static inline void
extend (TsIdleLedger *self, TsStretch *stretch, TsTime passed)
{
  if (stretch->length == 0)
    stretch->range.start = self->now;
  stretch->range.end = self->now + passed;
  stretch->length += passed;
  stretch->running += (double) passed * self->n_running;
  stretch->end_clock = self->clock + passed;
  stretch->end_parallel = self->out->parallel;
}

/* Books @n_spare capabilities that have no work while some thread runs or is about to. */
static inline void
book_spare (TsIdleLedger *self, TsTime passed, guint n_spare, const TsLoneThread *lone)
{
  double idle = (double) passed * n_spare;
  TsIdleReason reason = self->n_running == 1 ? lone->reason : TS_IDLE_STRAGGLING;

  if (self->n_on_thunks > 0 || self->n_running == 0)
    {
      self->period[self->n_on_thunks > 0 ? TS_IDLE_BLACK_HOLE : TS_IDLE_BETWEEN] += idle;
      return;
    }
  if (G_UNLIKELY (self->clock - self->stretch.end_clock > STRETCH_GAP))
    end_stretch (self);
  extend (self, &self->stretch, passed);
  self->stretch.idle[reason] += idle;
  self->spare_share += idle / self->n_running;
  if (reason == TS_IDLE_BESIDE_MAIN)
    self->stretch.main_beside += idle * (double) lone->beside_others;
  if (self->n_running == 1 && (passed >= TS_MS || passed * 100 >= self->stretch.length))
    self->stretch.thread = lone->id;
}

static inline void
book_queued (TsIdleLedger *self, TsTime passed, guint n_queued)
{
  guint n_lingering = MIN (self->n_lingering, n_queued);
  double idle = (double) passed * (n_queued - n_lingering);

  self->period[TS_IDLE_LINGERING] += (double) passed * n_lingering;
  self->period[TS_IDLE_QUEUED] += idle;
  self->queued += idle;
  if (G_UNLIKELY (self->clock - self->queue.end_clock > STRETCH_GAP))
    end_queue (self);
  extend (self, &self->queue, passed);
}

static inline void
book_unstopped (TsIdleLedger *self, TsTime passed, guint n_idle, const TsLoneThread *lone)
{
  guint n_queued = MIN (n_idle, self->n_runnable);

  if (G_UNLIKELY (self->n_lingering > n_queued))
    self->out->lingering_spare += (double) passed * (self->n_lingering - n_queued);
  if (self->n_running + self->n_runnable == 0)
    {
      self->out->idle[TS_IDLE_WAITING] += (double) passed * n_idle;
      self->gap += passed;
    }
  else
    {
      if (G_UNLIKELY (self->gap > 0))
        end_gap (self);
      if (n_queued > 0)
        book_queued (self, passed, n_queued);
      if (n_idle > n_queued)
        book_spare (self, passed, n_idle - n_queued, lone);
      self->out->crowded += n_idle == 0 && self->n_runnable > 0 ? passed : 0;
    }
  self->clock += passed;
}

TS_HOT void
ts_idle_ledger_advance (TsIdleLedger *self, TsTime time, const TsLoneThread *lone)
{
  guint n_idle = self->n_caps - MIN (self->n_running, self->n_caps);

  while (self->now < time)
    {
      TsTime passed;

      while (G_UNLIKELY (self->next_edge <= self->now))
        {
          self->n_edges++;
          self->next_edge = ts_stops_edge (self->stops, self->n_edges);
        }
      passed = MIN (time, self->next_edge) - self->now;
      self->out->active += self->n_running > 0 ? passed : 0;
      self->out->parallel += self->n_running > 1 ? passed : 0;
      if (G_LIKELY (self->n_edges % 2 == 0))
        book_unstopped (self, passed, n_idle, lone);
      else if (g_array_index (self->stops, TsStop, self->n_edges / 2).is_wait)
        self->out->in_syncs += (double) passed * n_idle;
      else
        self->out->in_pauses += (double) passed * n_idle;
      self->now += passed;
    }
}

void
ts_idle_ledger_finish (TsIdleLedger *self)
{
  end_period (self, self->n_periods == 0 && self->gap < PERIOD_GAP);
  end_queue (self);
}
