#include "trials/attempt.h"

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

#include "findings/finding.h"

TsAttempt *
ts_attempt_new (const char *flags, GError **error)
{
  char *folder = g_dir_make_tmp ("threadscope-tried-XXXXXX", error);
  TsAttempt *self;

  if (folder == NULL)
    return NULL;
  self = g_new (TsAttempt, 1);
  *self = (TsAttempt){ g_strdup (flags), folder };
  for (guint side = 0; side < 2; side++)
    {
      g_autofree char *name = g_strdup_printf (side == 0 ? _ ("without %s") : _ ("with %s"), flags);

      self->logs[side] = g_strconcat (folder, "/", name, TS_LOG_SUFFIX, NULL);
      self->runs[side] = ts_runs_new ();
    }
  return self;
}

void
ts_attempt_free (TsAttempt *self)
{
  for (guint side = 0; side < 2; side++)
    {
      (void) g_unlink (self->logs[side]);
      g_free (self->logs[side]);
      g_array_unref (self->runs[side]);
    }
  (void) g_rmdir (self->folder);
  g_free (self->folder);
  g_free (self->flags);
  g_free (self);
}

/* Logs may be large, so a side keeps only one: the nearest to its median so far, of length @kept.
 */
static gboolean
run_side (TsAttempt *self, const TsRunner *runner, guint side, TsTrial *trial, TsTime *kept,
          GError **error)
{
  TsTime wall;
  g_autoptr (TsSnapshot) snapshot = ts_runner_run (runner, trial, &wall, error);
  TsMeasure measure;
  TsTime median;

  if (snapshot == NULL)
    return FALSE;
  trial->time_limit = MAX (trial->time_limit, ts_hung_after (wall));
  measure = ts_measure (&(TsScope){ snapshot, TS_RANGE_ALL }, runner->cancellable);
  g_array_append_val (self->runs[side], measure);
  median = ts_runs_spread (self->runs[side], TS_GOAL_TIME).middle;
  if (ABS (measure.elapsed - median) <= ABS (*kept - median)
      && g_rename (trial->keep_as, self->logs[side]) == 0)
    *kept = measure.elapsed;
  return TRUE;
}

gboolean
ts_attempt_run (TsAttempt *self, const TsRunner *runner, guint n_caps, GError **error)
{
  g_autofree char *newest = g_build_filename (self->folder, "newest", NULL);
  TsTrial trial = { n_caps, .keep_as = newest };
  TsTime kept[2] = { 0 };
  gboolean is_well = TRUE;

  for (guint step = 0; is_well && step < 2 * TS_ATTEMPT_RUNS; step++)
    {
      guint side = ts_side_in_turn (step);

      trial.flags = side == 1 ? self->flags : NULL;
      ts_runner_report (runner, FALSE,
                        side == 0 ? _ ("Run %u of %u: without %s") : _ ("Run %u of %u: with %s"),
                        step + 1, 2 * TS_ATTEMPT_RUNS, self->flags);
      is_well = run_side (self, runner, side, &trial, &kept[side], error);
      (void) g_unlink (newest);
    }
  return is_well;
}

TsTable *
ts_attempt_table (const TsAttempt *self)
{
  TsTable *table = ts_runs_table_new ();

  for (guint side = 0; side < 2 && self->runs[side]->len > 0; side++)
    ts_runs_table_add (table, side == 1 ? self->flags : "", self->runs[side], FALSE);
  return table;
}

char *
ts_attempt_describe (const TsAttempt *self)
{
  g_autofree char *text = NULL;

  for (TsGoal goal = 0; goal < TS_N_GOALS; goal++)
    {
      gboolean is_better = ts_runs_are_lower (self->runs[1], self->runs[0], goal);
      g_autofree char *change = ts_runs_describe_change (self->runs[0], self->runs[1], goal);
      g_autofree char *sentence =
          g_strdup_printf (is_better ? _ ("It lowers %s.") : _ ("It raises %s."), change);

      if (is_better || ts_runs_are_lower (self->runs[0], self->runs[1], goal))
        ts_words_append (&text, sentence);
      else if (goal == TS_GOAL_TIME)
        ts_words_append (&text, _ ("The time did not change by more than the noise."));
    }
  return g_strdup_printf (_ ("Tried +RTS %s. %s"), self->flags, text);
}
