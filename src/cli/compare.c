#include <glib/gi18n-lib.h>
#include <threadscope/error.h>

#include "cli/checks.h"
#include "cli/compare-runs.h"
#include "cli/image-options.h"
#include "compare/profile-difference.h"
#include "export/comparison.h"
#include "export/profile-formats.h"
#include "profile/sample-source.h"

static const TsProfileFormat *
flame_format (const char *path)
{
  const TsProfileFormat *format = path != NULL ? ts_profile_format_of_path (path) : NULL;

  return format != NULL
                 && (format->write == ts_write_flame_svg || format->write == ts_write_flame_html)
             ? format
             : NULL;
}

static gboolean
write_flame_graph (const TsInvocation *invocation, const char *const *names, const TsScope *before,
                   const TsScope *after, GError **error)
{
  g_autoptr (TsProfileDifference) difference = ts_profile_difference_new (before, after, NULL);
  g_autofree char *earlier = g_filename_display_basename (names[TS_BEFORE]);
  g_autofree char *later = g_filename_display_basename (names[TS_AFTER]);
  g_autofree char *title = g_strdup_printf (_ ("From %s to %s"), earlier, later);
  g_autoptr (TsOutput) output = NULL;
  TsFlameLook look = TS_FLAME_LOOK_INIT;

  if (difference == NULL)
    {
      g_set_error (error, TS_ERROR, TS_ERROR_NOT_RECORDED,
                   _ ("A flame graph needs a time profile in both logs, both of cost centres or of "
                      "one counter. %s"),
                   ts_need_advise (TS_NEEDS_TIME_PROFILE));
      return FALSE;
    }
  output = ts_invocation_open_output (invocation, error);
  if (output == NULL)
    return FALSE;
  look.subtitle = _ ("Widths are those of the later run. Red has grown, and blue has shrunk.");
  look.baseline = g_bytes_get_data (difference->baseline, NULL);
  flame_format (invocation->output_path)
      ->write (&(TsProfileExport){ difference->profile, title, .scope = after, .look = &look },
               output);
  return ts_output_close (output, error);
}

static gboolean
write_timelines (const TsInvocation *invocation, const char *const *names, const TsScope *before,
                 const TsScope *after, const TsDrawOptions *options, GError **error)
{
  g_autoptr (TsOutput) output = ts_invocation_open_output (invocation, error);
  g_autoptr (TsImage) image = NULL;

  if (output == NULL)
    return FALSE;
  image = ts_draw_comparison ((const TsScope *[]){ before, after }, names, options, NULL, error);
  if (image == NULL || !ts_image_write (image, options->format, output, error))
    return ts_blame_usage (error);
  return ts_output_close (output, error);
}

static gboolean
has_samples (const TsScope *scope)
{
  g_autoptr (GArray) sources = ts_sample_sources (scope->snapshot);

  return sources->len > 0;
}

/* An SVG can be either picture. It is the flame graph if a log has samples, unless an option of the
 * timelines was given. @timelines is NULL if the output is no image. */
static gboolean
write_picture (const TsInvocation *invocation, const char *const *names, const TsScope *before,
               const TsScope *after, const TsDrawOptions *timelines, GError **error)
{
  if (timelines != NULL
      && (flame_format (invocation->output_path) == NULL || ts_image_options_are_given ()
          || !(has_samples (before) || has_samples (after))))
    return write_timelines (invocation, names, before, after, timelines, error);
  return write_flame_graph (invocation, names, before, after, error);
}

static gboolean
run (TsInvocation *invocation, GError **error)
{
  const char *path = invocation->output_path;
  gboolean is_image = ts_image_format_of_path (path) >= 0 || ts_image_options_are_given ();
  g_autoptr (GPtrArray) budgets = NULL;
  g_autoptr (TsScope) before = NULL;
  g_autoptr (TsScope) after = NULL;
  g_autoptr (GPtrArray) parts = NULL;
  g_autofree char *verdict = NULL;
  g_autofree char *qualified = NULL;
  g_autoptr (TsOutput) output = NULL;
  g_autoptr (TsRunSets) sets = NULL;
  const char *const *names = (const char *const *) invocation->arguments;
  TsInvocation for_tables = *invocation;
  TsDrawOptions timelines;

  if (is_image && (path == NULL || g_str_equal (path, "-")))
    return ts_usage_error (error, _ ("The tables go to standard output; name the image with -o"));
  if ((is_image && !ts_image_options_read (path, &timelines, error))
      || (budgets = ts_checks_read_budgets (error)) == NULL
      || (invocation->n_arguments > 2
          && (sets = ts_run_sets_read (invocation, budgets, error)) == NULL))
    return FALSE;
  names = sets != NULL ? sets->medians : names;
  if ((before = ts_invocation_load (invocation, names[TS_BEFORE], error)) == NULL
      || (after = ts_invocation_load (invocation, names[TS_AFTER], error)) == NULL)
    return FALSE;
  if (is_image || flame_format (path) != NULL)
    {
      if (!write_picture (invocation, names, before, after, is_image ? &timelines : NULL, error))
        return FALSE;
      /* The tables still go to standard output. */
      for_tables.output_path = NULL;
    }

  if ((output = ts_invocation_open_output (&for_tables, error)) == NULL)
    return FALSE;
  parts = ts_changes_new_for_all (before, after);
  verdict = ts_verdict_describe (before, after);
  qualified = sets != NULL ? ts_run_sets_qualify (sets, verdict) : NULL;
  ts_write_comparison (qualified != NULL ? qualified : verdict, parts, invocation->style, output);
  if (!ts_output_close (output, error))
    return FALSE;
  if (budgets->len == 0)
    return TRUE;
  if (sets != NULL)
    return ts_run_sets_apply_budgets (sets, invocation, error);

  ts_checks_examine_log (invocation, before, invocation->arguments[0], budgets);
  ts_checks_examine_log (invocation, after, invocation->arguments[1], budgets);
  return ts_checks_apply_budgets (invocation, budgets, parts, error);
}

const TsCommand ts_compare_command = {
  .name = "compare",
  .usage = N_ ("BEFORE AFTER"),
  .summary = N_ ("What changed between two runs, and whether it is within a budget"),
  .min_arguments = 2,
  .max_arguments = G_MAXUINT,
  .flags = TS_TAKES_RANGE | TS_TAKES_FILTER | TS_TAKES_STYLE | TS_TAKES_OUTPUT | TS_TAKES_PREFIXES
           | TS_OPENS_PERF | TS_WRITES_PICTURES | TS_TAKES_CHECKS | TS_OPENS_PROFILES,
  .options = ts_budget_options,
  .more_options = ts_image_options,
  .run = run,
};
