#include "server/capture.h"

#include <sys/stat.h>
#include <threadscope/error.h>
#include <unistd.h>

#include "perf/load.h"
#include "perf/recorder.h"

#define FREQUENCY 999 /* not a round number, so that samples do not fall in step with timers */

struct TsCapture
{
  int fd;
  char *path; /* a path under /proc, by which perf can open the nameless file */
  TsPerfRecorder *perf;
};

TsCapture *
ts_capture_start (GPid program, const char *event, GCancellable *cancellable, GError **error)
{
  g_autoptr (TsCapture) capture = g_new0 (TsCapture, 1);
  g_autoptr (GError) refusal = NULL;
  g_autofree char *name = NULL;

  capture->fd = g_file_open_tmp ("threadscope-XXXXXX", &name, error);
  if (capture->fd < 0)
    return NULL;
  unlink (name);
  capture->path = g_strdup_printf ("/proc/%d/fd/%d", getpid (), capture->fd);
  capture->perf = ts_perf_recorder_start (&(TsPerfOptions){ .pid = program,
                                                            .events = event,
                                                            .frequency = FREQUENCY,
                                                            .call_chains = TRUE,
                                                            .output = capture->path,
                                                            .is_scratch = TRUE },
                                          cancellable, &refusal);
  if (capture->perf != NULL)
    return g_steal_pointer (&capture);
  g_set_error_literal (error, TS_ERROR, TS_ERROR_NOT_RECORDED, refusal->message);
  return NULL;
}

void
ts_capture_free (TsCapture *capture)
{
  g_clear_pointer (&capture->perf, ts_perf_recorder_free);
  if (capture->fd >= 0)
    close (capture->fd);
  g_free (capture->path);
  g_free (capture);
}

gboolean
ts_capture_is_full (const TsCapture *capture)
{
  struct stat status;

  return fstat (capture->fd, &status) == 0 && status.st_size >> 20 >= TS_CAPTURE_MAX_MIB;
}

gboolean
ts_capture_stop (TsCapture *capture, GCancellable *cancellable, GError **error)
{
  ts_perf_recorder_stop (capture->perf);
  return ts_perf_recorder_wait (capture->perf, cancellable, error);
}

TsSnapshot *
ts_capture_load (const TsCapture *capture, const TsSnapshot *log, GCancellable *cancellable,
                 GError **error)
{
  return ts_perf_load (log, capture->path, NULL, cancellable, error);
}
