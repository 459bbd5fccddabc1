#include "trials/tuning.h"

#include <glib/gi18n-lib.h>
#include <unistd.h>

#include "base/order.h"
#include "findings/finding.h"
#include "trials/measure.h"

#define CONFIRMING_RUNS 5
#define MOST_CONFIRMING_RUNS 15 /* if a few are disturbed, more can still show a gain */
#define SEARCHING_RUNS 3        /* of a candidate that looks better than the best */
#define PROMISING 0.97
#define CLEARLY_BETTER 0.85
#define SLOWEST_FACTOR 3
#define SLOWEST_MARGIN TS_SECOND

/* Scheduler events would slow a program down, and the goals need only the collector's. */
#define LIGHT_LOGGING "-l-ag"

typedef struct
{
  char *flags; /* "" for the defaults */
  GArray *runs;
  gboolean has_failed;
} Candidate;

typedef enum
{
  UNCONFIRMED,
  NO_GAIN,
  GAIN
} Outcome;

struct TsTuning
{
  TsTuningPlan plan;
  const TsRunner *runner;
  GPtrArray *candidates; /* the defaults are first */
  Candidate *best;
  Outcome outcome;
  gint64 deadline; /* monotonic */
  TsTime usual;    /* the time of the first run */
  TsRuntimeSettings settings;
  guint n_caps;
};

static void
candidate_free (gpointer candidate)
{
  g_free (((Candidate *) candidate)->flags);
  g_array_unref (((Candidate *) candidate)->runs);
  g_free (candidate);
}

static Candidate *
obtain_candidate (TsTuning *self, const char *flags)
{
  Candidate *candidate;

  for (guint i = 0; i < self->candidates->len; i++)
    if (g_str_equal (((Candidate *) self->candidates->pdata[i])->flags, flags))
      return self->candidates->pdata[i];
  candidate = g_memdup2 (&(Candidate){ g_strdup (flags), ts_runs_new () }, sizeof (Candidate));
  g_ptr_array_add (self->candidates, candidate);
  return candidate;
}

TsTuningPlan
ts_tuning_usual_plan (void)
{
  return (TsTuningPlan){ TS_GOAL_TIME, 0, 60 * TS_SECOND,
                         (gint64) sysconf (_SC_PHYS_PAGES) * sysconf (_SC_PAGESIZE) / 2 };
}

TsTuning *
ts_tuning_new (const TsTuningPlan *plan)
{
  TsTuning *self = g_new0 (TsTuning, 1);

  self->plan = *plan;
  self->candidates = g_ptr_array_new_with_free_func (candidate_free);
  self->best = obtain_candidate (self, "");
  return self;
}

void
ts_tuning_free (TsTuning *self)
{
  g_ptr_array_unref (self->candidates);
  g_free (self);
}

static const char *
name_of (const Candidate *candidate)
{
  return *candidate->flags != '\0' ? candidate->flags : _ ("the defaults");
}

static gint64
score_of (const TsTuning *self, const Candidate *candidate)
{
  return candidate->runs->len > 0 && !candidate->has_failed
             ? ts_runs_spread (candidate->runs, self->plan.goal).middle
             : G_MAXINT64;
}

static TsTime
time_left (const TsTuning *self)
{
  return g_cancellable_is_cancelled (self->runner->cancellable)
             ? 0
             : (self->deadline - g_get_monotonic_time ()) * TS_US;
}

/* Adds a run to @runs, unless it fails or the time is up. */
static gboolean
measure (const TsTuning *self, Candidate *candidate, GArray *runs)
{
  g_autofree char *flags = g_strchomp (g_strconcat (LIGHT_LOGGING " ", candidate->flags, NULL));
  TsTime patience = SLOWEST_FACTOR * self->usual + SLOWEST_MARGIN;
  TsTrial trial = { self->plan.n_caps, flags, NULL, MIN (patience, time_left (self)),
                    self->plan.heap_limit };
  g_autoptr (GError) error = NULL;
  g_autoptr (TsSnapshot) snapshot = NULL;
  TsMeasure result;
  TsTime wall;

  if (trial.time_limit <= 0 || candidate->has_failed)
    return FALSE;
  ts_runner_report (self->runner, FALSE, _ ("Running with %s; %s left"), name_of (candidate),
                    ts_format_duration (time_left (self)).text);
  if ((snapshot = ts_runner_run (self->runner, &trial, &wall, &error)) == NULL)
    {
      if ((candidate->has_failed = time_left (self) > 0))
        ts_runner_report (self->runner, TRUE, _ ("left out %s: %s"), name_of (candidate),
                          error->message);
      return FALSE;
    }
  result = ts_measure (&(TsScope){ snapshot, TS_RANGE_ALL }, NULL);
  result.elapsed = wall;
  g_array_append_val (runs, result);
  return TRUE;
}

static gboolean
may_search (const TsTuning *self)
{
  TsTime for_confirming =
      MIN (self->usual * 2 * (CONFIRMING_RUNS + 1), self->plan.time_limit * 2 / 3);

  return time_left (self) > for_confirming + self->usual;
}

/* Returns whether @flags are now the best, which takes a score below @factor of the best's. */
static gboolean
try_flags (TsTuning *self, const char *flags, double factor)
{
  Candidate *candidate = obtain_candidate (self, flags);
  double to_beat = factor * (double) score_of (self, self->best);

  while (candidate->runs->len < SEARCHING_RUNS && may_search (self)
         && (candidate->runs->len == 0 || (double) score_of (self, candidate) < to_beat))
    if (!measure (self, candidate, candidate->runs))
      break;
  if ((double) score_of (self, candidate) >= to_beat)
    return FALSE;
  self->best = candidate;
  return TRUE;
}

static gboolean
is_free (const TsTuning *self, const TsKnob *knob)
{
  return knob != NULL
         && ts_knob_is_free (knob, &self->settings, self->n_caps,
                             (const char *const *) self->runner->command);
}

static gboolean
turn (TsTuning *self, const TsKnob *knob, const char *flag)
{
  g_autofree char *flags =
      is_free (self, knob) ? ts_flags_turn (self->best->flags, knob, flag) : NULL;

  return flags != NULL && try_flags (self, flags, PROMISING);
}

/* Each knob is also tried at its default, as a flag that helped may be of no use after a later one.
 */
static void
search (TsTuning *self, char **advised)
{
  gboolean has_improved = TRUE;

  for (; *advised != NULL; advised++)
    turn (self, ts_knob_of (*advised), *advised);
  while (has_improved && may_search (self))
    {
      has_improved = FALSE;
      for (const TsKnob *knob = ts_knobs; knob->prefix != NULL; knob++)
        {
          for (guint i = 0; i < TS_MAX_KNOB_VALUES && knob->values[self->plan.goal][i] != NULL; i++)
            has_improved |= turn (self, knob, knob->values[self->plan.goal][i]);
          has_improved |= turn (self, knob, NULL);
        }
    }
}

/* A flag that makes no clear difference is not worth pasting. */
static void
drop_idle_flags (TsTuning *self)
{
  for (const TsKnob *knob = ts_knobs; knob->prefix != NULL; knob++)
    {
      g_autofree char *without = ts_flags_turn (self->best->flags, knob, NULL);

      if (*without != '\0')
        try_flags (self, without, 1 / PROMISING);
    }
}

static void
confirm (TsTuning *self)
{
  Candidate *sides[] = { self->best, self->candidates->pdata[0] };
  GArray *fresh[] = { ts_runs_new (), ts_runs_new () };

  for (guint step = 0; step < 2 * MOST_CONFIRMING_RUNS; step++)
    {
      guint side = ts_side_in_turn (step);

      if (step % (2 * CONFIRMING_RUNS) == 0
          && ts_runs_are_lower (fresh[0], fresh[1], self->plan.goal))
        break;
      if (!measure (self, sides[side], fresh[side]))
        break;
    }
  if (MIN (fresh[0]->len, fresh[1]->len) >= TS_FEWEST_RUNS)
    self->outcome = !sides[0]->has_failed && ts_runs_are_lower (fresh[0], fresh[1], self->plan.goal)
                        ? GAIN
                        : NO_GAIN;
  for (guint side = 0; side < 2; side++)
    {
      if (self->outcome != UNCONFIRMED)
        g_array_set_size (sides[side]->runs, 0);
      g_array_append_vals (sides[side]->runs, fresh[side]->data, fresh[side]->len);
      g_array_unref (fresh[side]);
    }
}

/* The winner may have won by luck, while another is clearly better than the defaults. */
static void
confirm_runner_up (TsTuning *self)
{
  double to_beat = CLEARLY_BETTER * (double) score_of (self, self->candidates->pdata[0]);
  Candidate *next = NULL;

  for (guint i = 1; i < self->candidates->len; i++)
    {
      Candidate *each = self->candidates->pdata[i];

      if (each != self->best && each->runs->len >= SEARCHING_RUNS
          && (double) score_of (self, each) < to_beat)
        {
          next = each;
          to_beat = (double) score_of (self, each);
        }
    }
  if (next == NULL || !may_search (self))
    return;
  self->best = next;
  confirm (self);
}

/* The first run has every event, for the diagnosis, and warms the caches. Its time does not count.
 */
static GStrv
diagnose (TsTuning *self, GError **error)
{
  TsTrial trial = { self->plan.n_caps, .time_limit = self->plan.time_limit, self->plan.heap_limit };
  g_autoptr (TsSnapshot) snapshot = NULL;
  g_autoptr (TsFindings) findings = NULL;
  g_autofree char *flags = NULL;

  ts_runner_report (self->runner, FALSE, "%s", _ ("Running it for the diagnosis"));
  if ((snapshot = ts_runner_run (self->runner, &trial, &self->usual, error)) == NULL)
    return NULL;
  self->settings = ts_runtime_settings_read (snapshot);
  self->n_caps = snapshot->n_caps;
  findings = ts_diagnose (&(TsScope){ snapshot, TS_RANGE_ALL }, self->runner->cancellable);
  for (guint i = 0; findings != NULL && i < findings->items->len; i++)
    if (ts_findings_at (findings, i)->flags != NULL)
      ts_words_append (&flags, ts_findings_at (findings, i)->flags);
  return g_strsplit (flags != NULL ? flags : "", " ", -1);
}

gboolean
ts_tuning_run (TsTuning *self, const TsRunner *runner, GError **error)
{
  Candidate *defaults = self->candidates->pdata[0];
  g_auto (GStrv) advised = NULL;

  self->runner = runner;
  self->deadline = g_get_monotonic_time () + self->plan.time_limit / TS_US;
  if ((advised = diagnose (self, error)) == NULL)
    return FALSE;
  while (measure (self, defaults, defaults->runs) && defaults->runs->len < SEARCHING_RUNS
         && may_search (self))
    continue;
  if (defaults->has_failed)
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_FAILED,
                           _ ("The program does not run alike each time, so it cannot be tuned"));
      return FALSE;
    }
  search (self, advised);
  drop_idle_flags (self);
  if (self->best != defaults)
    confirm (self);
  else if (may_search (self))
    self->outcome = NO_GAIN;
  if (self->outcome == NO_GAIN)
    confirm_runner_up (self);
  return !g_cancellable_set_error_if_cancelled (runner->cancellable, error);
}

char *
ts_tuning_format_options (const TsTuning *self)
{
  return self->outcome == GAIN
             ? g_strdup_printf ("ghc-options: -rtsopts \"-with-rtsopts=%s\"", self->best->flags)
             : NULL;
}

static int
compare_candidates (gconstpointer a, gconstpointer b, gpointer data)
{
  const TsTuning *self = data;
  const Candidate *chosen = self->outcome == GAIN ? self->best : self->candidates->pdata[0];
  const Candidate *first = *(Candidate *const *) a;
  const Candidate *second = *(Candidate *const *) b;

  if (first == chosen || second == chosen)
    return (second == chosen) - (first == chosen);
  return TS_COMPARE (score_of (self, first), score_of (self, second));
}

TsTable *
ts_tuning_table (const TsTuning *self)
{
  TsTable *table = ts_runs_table_new ();
  g_autoptr (GPtrArray) sorted = g_ptr_array_new ();

  g_ptr_array_extend (sorted, self->candidates, NULL, NULL);
  g_ptr_array_sort_with_data (sorted, compare_candidates, (gpointer) self);
  for (guint i = 0; i < sorted->len; i++)
    {
      const Candidate *each = sorted->pdata[i];

      if (score_of (self, each) != G_MAXINT64)
        ts_runs_table_add (table, each->flags, each->runs,
                           each == self->best && self->outcome == GAIN);
    }
  return table;
}

char *
ts_tuning_describe (const TsTuning *self)
{
  const Candidate *defaults = self->candidates->pdata[0];

  if (self->outcome == GAIN)
    {
      g_autofree char *change =
          ts_runs_describe_change (defaults->runs, self->best->runs, self->plan.goal);

      return g_strdup_printf (_ ("+RTS %s takes %s."), self->best->flags, change);
    }
  return g_strdup (self->outcome == NO_GAIN
                       ? _ ("No gain: no flags beat the defaults by more than the noise.")
                       : _ ("The search ended before any gain was confirmed. Give it more time, or "
                            "the program a smaller input."));
}
