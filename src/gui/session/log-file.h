/* A TsLogFile is one load of one file: the thread that reads it and indexes its threads, and a
 * monitor for later changes to it. */
#pragma once

#include "analysis/scope/scope.h"
#include "index/loader.h"

typedef struct TsLogFile TsLogFile;

/* All are called from the main loop, and never after ts_log_file_free (). */
typedef struct
{
  void (*finished) (TsLogFile *file, const GError *error, gpointer data);
  void (*changed) (TsLogFile *file, gpointer data);

  /* Follows finished, but not for a recording beside a log. The run now has what the tracks need.
   */
  void (*indexed) (gpointer data);
} TsLogFileSink;

struct TsLogFile
{
  char *path;                /* absolute, or "-" */
  TsLoader *loader;          /* NULL for a perf recording */
  GCancellable *cancellable; /* stops the reading */
  guint run;                 /* the run that the user chose, or 0 */
  gboolean is_reading;
  gboolean is_regular;
  gboolean has_changed;

  char *wanted_perf;        /* a perf recording to read once this log is loaded */
  gboolean has_perf_offset; /* applies to wanted_perf, or to this recording */
  gint64 perf_offset;

  GFileMonitor *monitor;
  GTask *task;
  GCancellable *indexing;
  const TsLogFileSink *sink;
  gpointer data;
};

/* @run is as for ts_loader_new_for_run (). */
TsLogFile *ts_log_file_open (const char *path, guint run, const TsLogFileSink *sink, gpointer data);

/* The arguments are as for ts_perf_load (). */
TsLogFile *ts_log_file_open_perf (const char *path, const TsSnapshot *log, const gint64 *offset,
                                  const TsLogFileSink *sink, gpointer data);
void ts_log_file_free (TsLogFile *file);

/* Returns what has been read so far. A perf recording has a snapshot only once it has been read
 * without error. */
TsSnapshot *ts_log_file_snapshot (const TsLogFile *file);

void ts_log_file_want_perf (TsLogFile *file, const char *path, const gint64 *offset);

static inline const gint64 *
ts_log_file_get_perf_offset (const TsLogFile *file)
{
  return file->has_perf_offset ? &file->perf_offset : NULL;
}
