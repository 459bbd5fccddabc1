/* A child that waits to become a program, so that perf can attach before its first instruction. It
 * inherits everything, as if this process had become the program. */
#pragma once

#include <gio/gio.h>

typedef struct
{
  GPid pid; /* 0 if there is none */
  int gate;
  gboolean has_ended;
  int status; /* the exit code, or minus the signal */
} TsHeld;

/* @program is the file to run, or NULL to look for @argv[0] as a shell would. */
gboolean ts_held_start (TsHeld *held, const char *program, const char *const *argv, GError **error);
gboolean ts_held_release (TsHeld *held, GError **error);

/* Returns whether it has ended. */
gboolean ts_held_reap (TsHeld *held, gboolean waits);

/* Kills it if it is still running. */
void ts_held_clear (TsHeld *held);
