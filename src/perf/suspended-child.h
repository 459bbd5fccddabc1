/* A child process that is forked, but waits to be released before it executes its program, so that
 * perf can attach before the first instruction. It inherits everything, as if this process had
 * become the program. */
#pragma once

#include <gio/gio.h>

typedef struct
{
  GPid pid; /* 0 if there is none */
  int gate;
  gboolean has_ended;
  int status; /* the exit code, or minus the signal */
} TsSuspendedChild;

typedef struct
{
  const char *program; /* the file to run, or NULL to look for argv[0] as a shell would */
  const char *const *argv;
  const char *const *environment; /* NULL for ours */
  /* Runs in the child, so it must be async-signal-safe. It may be NULL; if it fails, it sets errno.
   */
  gboolean (*set_up) (gpointer data);
  gpointer data;
} TsChildCommand;

gboolean ts_suspended_child_start (TsSuspendedChild *child, const TsChildCommand *command,
                                   GError **error);
gboolean ts_suspended_child_release (TsSuspendedChild *child, GError **error);

/* Returns whether it has ended. */
gboolean ts_suspended_child_reap (TsSuspendedChild *child, gboolean waits);

/* Kills it if it is still running. */
void ts_suspended_child_clear (TsSuspendedChild *child);
