#include <glib/gi18n-lib.h>

#include "cli/charts.h"
#include "cli/trials.h"
#include "export/plain.h"
#include "render/charts/speed-up-plot.h"
#include "trials/scaling.h"

#define MOST_RUNS 1000

static char *capabilities;
static char *runs;
static char *sweep;

static const GOptionEntry options[] = {
  { "capabilities", 0, 0, G_OPTION_ARG_FILENAME, &capabilities,
    N_ ("Run on these numbers of capabilities, in place of 1,2,4… up to the cores"), N_ ("LIST") },
  { "runs", 0, 0, G_OPTION_ARG_FILENAME, &runs, N_ ("Run each setting this many times (3)"),
    N_ ("N") },
  { "sweep", 0, 0, G_OPTION_ARG_FILENAME, &sweep,
    N_ ("Put each of these values in place of {} in the arguments"), N_ ("LIST") },
  G_OPTION_ENTRY_NULL,
};

typedef struct
{
  TsScaling *scaling;
  TsScalingPlan plan;
} Job;

static gboolean
read_caps (GArray *caps, GError **error)
{
  g_auto (GStrv) words = g_strsplit (capabilities, ",", -1);
  gboolean is_chosen[TS_RECORD_MAX_CAPABILITIES + 1] = { 0 };
  guint64 number = 0;

  g_array_set_size (caps, 0);
  for (char **word = words; *word != NULL || word == words; word++)
    if (*word != NULL
        && g_ascii_string_to_unsigned (g_strstrip (*word), 10, 1, TS_RECORD_MAX_CAPABILITIES,
                                       &number, NULL))
      is_chosen[number] = TRUE;
    else
      return ts_usage_error (error, _ ("--capabilities takes numbers from 1 to %d, such as 1,2,4"),
                             TS_RECORD_MAX_CAPABILITIES);
  for (guint n_caps = 1; n_caps <= TS_RECORD_MAX_CAPABILITIES; n_caps++)
    if (is_chosen[n_caps])
      g_array_append_val (caps, n_caps);
  ts_trials_check_cores (g_array_index (caps, guint, caps->len - 1));
  return TRUE;
}

static gboolean
run_job (const TsRunner *runner, gpointer job, GError **error)
{
  return ts_scaling_run (((Job *) job)->scaling, runner, &((Job *) job)->plan, error);
}

static gboolean
run_program (const TsInvocation *invocation, TsScaling *scaling, GError **error)
{
  g_autoptr (GArray) caps = ts_scaling_list_usual_caps ();
  g_auto (GStrv) values = sweep != NULL ? g_strsplit (sweep, ",", -1) : NULL;
  g_autofree char *arguments = g_strjoinv (" ", invocation->arguments + 1);
  guint64 n_runs = TS_USUAL_SCALING_RUNS;

  if (runs != NULL
      && !g_ascii_string_to_unsigned (g_strstrip (runs), 10, 1, MOST_RUNS, &n_runs, NULL))
    return ts_usage_error (error, _ ("--runs takes a number from 1 to %d"), MOST_RUNS);
  if (values != NULL && (*values == NULL || strstr (arguments, "{}") == NULL))
    return ts_usage_error (
        error,
        _ ("--sweep takes values such as 10,100, and needs {} among the program’s arguments"));
  for (char **value = values; value != NULL && *value != NULL; value++)
    g_strstrip (*value);
  return (capabilities == NULL || read_caps (caps, error))
         && ts_invocation_run_trials (
             invocation, run_job,
             &(Job){ scaling, { caps, (const char *const *) values, (guint) n_runs } }, error);
}

static gboolean
read_logs (const TsInvocation *invocation, TsScaling *scaling, GError **error)
{
  if (capabilities != NULL || runs != NULL || sweep != NULL)
    return ts_usage_error (
        error, _ ("--capabilities, --runs and --sweep are for a program: put -- before it"));
  for (guint i = 0; i < invocation->n_arguments; i++)
    {
      g_autoptr (TsScope) scope = ts_invocation_load (invocation, invocation->arguments[i], error);
      g_autofree char *name = g_filename_display_name (invocation->arguments[i]);

      if (scope == NULL)
        return FALSE;
      if (!ts_scaling_add (scaling, scope, NULL, NULL, error))
        {
          g_prefix_error (error, "%s: ", name);
          return FALSE;
        }
    }
  return TRUE;
}

static gboolean
write_results (const TsInvocation *invocation, const TsScaling *scaling, int format, GError **error)
{
  g_autoptr (TsTable) table = ts_scaling_table (scaling);
  g_autofree char *summary = ts_scaling_describe (table);

  if (format >= 0)
    {
      g_autoptr (TsChart) chart = ts_speed_up_chart_new (scaling->prediction, table);

      return ts_invocation_write_chart (invocation, chart, NULL, format, error)
             && ts_output_close (invocation->output, error);
    }
  if (invocation->style == TS_STYLE_TEXT && summary != NULL)
    {
      ts_plain_append_paragraph (invocation->output->text, "", summary);
      g_string_append_c (invocation->output->text, '\n');
    }
  return ts_invocation_print_table (invocation, table, error);
}

static gboolean
run (TsInvocation *invocation, GError **error)
{
  int format = ts_image_format_of_path (invocation->output_path);
  g_autoptr (TsScaling) scaling = ts_scaling_new ();
  g_autoptr (GError) cause = NULL;

  if (format >= 0 && ts_invocation_has_table_options (invocation))
    return ts_usage_error (error, _ ("--json and --csv are for the table, not the plot"));
  if ((invocation->output = ts_invocation_open_output (invocation, error)) == NULL)
    return FALSE;
  if ((invocation->names_program ? run_program : read_logs) (invocation, scaling, &cause))
    return write_results (invocation, scaling, format, error);
  if (g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_CANCELLED) && scaling->points->len > 0
      && !write_results (invocation, scaling, format, error))
    return FALSE;
  g_propagate_error (error, g_steal_pointer (&cause));
  return FALSE;
}

const TsCommand ts_scale_command = {
  .name = "scale",
  .usage = N_ ("-- PROGRAM [ARGS], or FILE…"),
  .summary = N_ ("Measure the speed-up on more capabilities, and where the rest went"),
  .min_arguments = 1,
  .max_arguments = G_MAXUINT,
  .flags = TS_TAKES_STYLE | TS_TAKES_OUTPUT | TS_WRITES_PICTURES,
  .options = options,
  .run = run,
};
