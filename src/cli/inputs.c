#include "cli/inputs.h"

#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <threadscope/error.h>
#include <unistd.h>

#include "cli/progress.h"
#include "perf/load.h"
#include "perf/reader.h"

/* It looks without taking anything: tee () copies what a pipe holds. */
static gboolean
input_is_perf (void)
{
  guint8 magic[8];
  gssize size = pread (STDIN_FILENO, magic, sizeof magic, 0);
  int copy[2];

  if (size < 0 && pipe2 (copy, O_CLOEXEC) == 0)
    {
      if (tee (STDIN_FILENO, copy[1], sizeof magic, 0) > 0)
        size = read (copy[0], magic, sizeof magic);
      close (copy[0]);
      close (copy[1]);
    }
  return size > 0 && ts_perf_has_magic (magic, size);
}

static TsSnapshot *
load_perf (const TsSnapshot *log, const char *path, const gint64 *offset, GError **error)
{
  g_autofree char *name = g_filename_display_name (path);
  TsSnapshot *snapshot = ts_perf_load (log, path, offset, NULL, error);

  for (guint i = 0; snapshot != NULL && i < snapshot->perf->warnings->len; i++)
    ts_complain (_ ("%s: warning: %s"), name, (const char *) snapshot->perf->warnings->pdata[i]);
  return snapshot;
}

static TsSnapshot *
load_log (const char *path, GError **error)
{
  g_autofree char *name = g_filename_display_name (path);
  TsSnapshot *snapshot = ts_load_showing_progress (path, error);

  if (snapshot == NULL)
    g_prefix_error (error, "%s: ", name);
  for (gsize i = 0; snapshot != NULL && i < snapshot->problems.length; i++)
    ts_complain (_ ("%s: warning: %s"), name,
                 ((const TsProblem *) ts_array_at (&snapshot->problems, i))->message);
  return snapshot;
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
  g_autoptr (TsSnapshot) log = NULL;

  if (g_str_equal (path, "-") ? input_is_perf () : ts_is_perf_file (path))
    return beside == NULL && (invocation->flags & TS_OPENS_PERF)
               ? load_perf (NULL, path, NULL, error)
               : refuse_perf (invocation, path, error);
  log = load_log (path, error);
  if (log == NULL || beside == NULL)
    return g_steal_pointer (&log);
  return load_perf (log, beside, invocation->has_perf_offset ? &invocation->perf_offset : NULL,
                    error);
}
