#include "cli/inputs.h"

#include <glib/gi18n-lib.h>
#include <threadscope/error.h>

#include "cli/progress.h"

static void
warn (const TsSnapshot *snapshot, const TsRunFiles *files)
{
  g_autoptr (GPtrArray) warnings = ts_list_warnings (snapshot);

  for (guint i = 0; i < warnings->len; i++)
    {
      gboolean is_beside = i >= snapshot->problems.length && files->perf_path != NULL;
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

TsSnapshot *
ts_invocation_load_files (const TsInvocation *invocation, const char *path, GError **error)
{
  const char *beside = invocation->n_arguments > 0 && path == invocation->arguments[0]
                           ? invocation->perf_path
                           : NULL;
  TsRunFiles files = { path, beside,
                       beside != NULL && invocation->has_perf_offset ? &invocation->perf_offset
                                                                     : NULL,
                       (invocation->flags & TS_ONLY_PROFILES) != 0 };
  TsSnapshot *snapshot;

  if ((beside != NULL || !(invocation->flags & TS_OPENS_PERF)) && ts_input_is_perf (path, NULL))
    return refuse_perf (invocation, path, error);
  snapshot = ts_load_showing_progress (&files, error);
  if (snapshot != NULL)
    warn (snapshot, &files);
  return snapshot;
}
