#include "cli/inputs.h"

#include <glib/gi18n-lib.h>
#include <threadscope/error.h>

#include "cli/progress.h"
#include "format/run-picker.h"

static void
warn (const TsSnapshot *snapshot, const TsRunFiles *files)
{
  g_autoptr (GPtrArray) warnings = ts_list_warnings (snapshot);

  for (guint i = 0; i < warnings->len; i++)
    {
      gboolean is_beside = i >= snapshot->problems.length + (snapshot->other_runs != NULL)
                           && files->perf_path != NULL;
      g_autofree char *name = g_filename_display_name (is_beside ? files->perf_path : files->path);

      ts_complain (_ ("%s: warning: %s"), name, (const char *) warnings->pdata[i]);
    }
}

static TsSnapshot *
refuse_perf (const TsInvocation *invocation, const char *path, GError **error)
{
  g_autofree char *name = g_filename_display_name (path);

  g_set_error (error, TS_ERROR, TS_ERROR_NOT_A_LOG, "%s: %s", name,
               invocation->flags & TS_TAKES_PERF
                   ? _ ("This is a perf.data file, not an eventlog. Give the eventlog as FILE, and "
                        "this file with --perf")
                   : _ ("This is a perf.data file, not an eventlog, which this command needs. Try "
                        "“perf”, “stats” or “profile”"));
  return NULL;
}

static guint
find_first_file (const TsInvocation *invocation)
{
  return invocation->flags & TS_TAKES_OUTPUT_FIRST ? 1 : 0;
}

gboolean
ts_invocation_parse_runs (TsInvocation *invocation, const char *text, GError **error)
{
  g_auto (GStrv) numbers = g_strsplit (*text != '\0' ? text : "0", ",", -1);
  guint n_numbers = g_strv_length (numbers);

  if (n_numbers > 1 && n_numbers != invocation->n_arguments - find_first_file (invocation))
    return ts_usage_error (error, _ ("--run takes one number, or one for each file"));
  invocation->runs = g_new0 (guint, n_numbers);
  invocation->n_runs = n_numbers;
  for (guint i = 0; i < n_numbers; i++)
    if (!ts_run_number_parse (numbers[i], &invocation->runs[i], error))
      return FALSE;
  return TRUE;
}

/* @path is one of the arguments. They are told apart by address, as one file may be named twice. */
static guint
find_run (const TsInvocation *invocation, const char *path)
{
  for (guint i = 1; i < invocation->n_runs; i++)
    if (invocation->arguments[find_first_file (invocation) + i] == path)
      return invocation->runs[i];
  return invocation->n_runs > 0 ? invocation->runs[0] : 0;
}

TsSnapshot *
ts_invocation_load_files (const TsInvocation *invocation, const char *path, GError **error)
{
  const char *beside = invocation->n_arguments > 0 && path == invocation->arguments[0]
                           ? invocation->perf_path
                           : NULL;
  TsRunFiles files = { path, beside,
                       beside != NULL && invocation->has_perf_offset ? &invocation->perf_offset
                                                                     : NULL,
                       (invocation->flags & TS_ONLY_PROFILES) != 0, find_run (invocation, path) };
  TsSnapshot *snapshot;

  if ((beside != NULL || !(invocation->flags & TS_OPENS_PERF)) && ts_input_is_perf (path, NULL))
    return refuse_perf (invocation, path, error);
  snapshot = ts_load_showing_progress (&files, error);
  if (snapshot != NULL)
    warn (snapshot, &files);
  return snapshot;
}
