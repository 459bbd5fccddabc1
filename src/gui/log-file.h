/* One reading of one file: the thread that reads it, and a watch for later changes to it. */
#pragma once

#include "index/loader.h"

typedef struct TsLogFile TsLogFile;

/* Both are called from the main loop, and never after ts_log_file_free (). */
typedef struct
{
  void (*finished) (TsLogFile *file, const GError *error, gpointer data);
  void (*changed) (TsLogFile *file, gpointer data);
} TsLogFileSink;

struct TsLogFile
{
  char *path; /* absolute, or "-" */
  TsLoader *loader;
  GCancellable *cancellable; /* stops the reading */
  gboolean is_reading;
  gboolean is_regular;
  gboolean has_changed;

  GFileMonitor *monitor;
  GTask *task;
  const TsLogFileSink *sink;
  gpointer data;
};

TsLogFile *ts_log_file_open (const char *path, const TsLogFileSink *sink, gpointer data);
void ts_log_file_free (TsLogFile *file);
