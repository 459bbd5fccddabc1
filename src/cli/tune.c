#include <glib/gi18n-lib.h>

#include "base/choices.h"
#include "base/size.h"
#include "cli/trials.h"
#include "export/plain.h"
#include "trials/tuning.h"

static char *goal;
static char *max_heap;
static char *time_limit;
static char *capabilities;

static const GOptionEntry options[] = {
  { "for", 0, 0, G_OPTION_ARG_FILENAME, &goal,
    N_ ("What to make smaller: time, pause or memory (time)"), N_ ("GOAL") },
  { "max-heap", 0, 0, G_OPTION_ARG_FILENAME, &max_heap,
    N_ ("End a run that takes more memory than this (half the machine’s)"), N_ ("SIZE") },
  { "time-limit", 0, 0, G_OPTION_ARG_FILENAME, &time_limit, N_ ("Take this long at most (60s)"),
    N_ ("TIME") },
  { "capabilities", 0, 0, G_OPTION_ARG_FILENAME, &capabilities,
    N_ ("Run on this many capabilities"), N_ ("N") },
  G_OPTION_ENTRY_NULL,
};

static gboolean
read_plan (TsTuningPlan *plan, GError **error)
{
  static const char *const goals[TS_N_GOALS] = { "time", "pause", "memory" };
  const char *const *chosen =
      goal != NULL ? ts_choices_find ((TsChoices){ goals, TS_N_GOALS, sizeof *goals }, goal)
                   : goals;
  double bytes = (double) ts_tuning_usual_plan ().heap_limit;
  guint64 n_caps = 0;
  TsTime limit = ts_tuning_usual_plan ().time_limit;

  if (chosen == NULL)
    return ts_usage_error (error, _ ("--for takes time, pause or memory"));
  if (max_heap != NULL && (!ts_size_parse (max_heap, &bytes) || bytes < 1))
    return ts_usage_error (error, _ ("--max-heap takes a size, such as 500MB"));
  if (time_limit != NULL && (!ts_time_parse (time_limit, &limit, NULL) || limit < TS_MS))
    return ts_usage_error (error, _ ("--time-limit takes a time, such as 90s"));
  if (capabilities != NULL
      && !g_ascii_string_to_unsigned (g_strstrip (capabilities), 10, 1, TS_RECORD_MAX_CAPABILITIES,
                                      &n_caps, NULL))
    return ts_usage_error (error, _ ("--capabilities takes a number from 1 to %d"),
                           TS_RECORD_MAX_CAPABILITIES);
  ts_trials_check_cores ((guint) n_caps);
  *plan = (TsTuningPlan){ (TsGoal) (chosen - goals), (guint) n_caps, MIN (limit, TS_TIME_MAX / 4),
                          (gint64) MIN (bytes, 0x1p62) };
  return TRUE;
}

static gboolean
run_job (const TsRunner *runner, gpointer tuning, GError **error)
{
  return ts_tuning_run (tuning, runner, error);
}

static gboolean
write_results (const TsInvocation *invocation, const TsTuning *tuning, GError **error)
{
  g_autoptr (TsTable) table = ts_tuning_table (tuning);
  g_autofree char *outcome = ts_tuning_describe (tuning);
  g_autofree char *line = ts_tuning_format_options (tuning);
  GString *text = invocation->output->text;

  ts_write_table (table, invocation->style, invocation->output);
  if (invocation->style == TS_STYLE_TEXT)
    {
      g_string_append_c (text, '\n');
      ts_plain_append_paragraph (text, "", outcome);
      if (line != NULL)
        g_string_append_printf (text, "\n  %s\n", line);
    }
  return ts_output_close (invocation->output, error);
}

static gboolean
run (TsInvocation *invocation, GError **error)
{
  g_autoptr (TsTuning) tuning = NULL;
  g_autoptr (GError) cause = NULL;
  TsTuningPlan plan;

  if (!read_plan (&plan, error)
      || (invocation->output = ts_invocation_open_output (invocation, error)) == NULL)
    return FALSE;
  tuning = ts_tuning_new (&plan);
  if (ts_invocation_run_trials (invocation, run_job, tuning, &cause))
    return write_results (invocation, tuning, error);
  if (g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_CANCELLED)
      && !write_results (invocation, tuning, error))
    return FALSE;
  g_propagate_error (error, g_steal_pointer (&cause));
  return FALSE;
}

const TsCommand ts_tune_command = {
  .name = "tune",
  .usage = N_ ("-- PROGRAM [ARGS]"),
  .summary = N_ ("Run a program many times to find its best runtime flags"),
  .min_arguments = 1,
  .max_arguments = G_MAXUINT,
  .flags = TS_TAKES_STYLE | TS_TAKES_OUTPUT,
  .options = options,
  .run = run,
};
