/* What a program's GHC runtime can do, read from its file without running it. */
#pragma once

#include <glib.h>

typedef struct
{
  gboolean logs;
  gboolean is_threaded;
  gboolean profiles;
  gboolean is_9_2; /* or later */
  gboolean has_eras;
  gboolean can_fork; /* forkProcess is linked in, or may be */
} TsRuntime;

/* Fails unless @path is a program built by GHC. Messages leave out the path. */
gboolean ts_runtime_read (const char *path, TsRuntime *runtime, GError **error);
