#include "cli/serve.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <unistd.h>

const TsCommand ts_serve_command = {
  .name = "serve",
  .usage = N_ ("(-- PROGRAM [ARGS] | --follow FILE | --connect ADDRESS | FILE)"),
  .summary = N_ ("Profiles, recent history and metrics of a running program, over HTTP"),
  .max_arguments = G_MAXUINT,
  .flags = TS_TAKES_LOG_NAME | TS_TAKES_PERF | TS_OPENS_PERF,
};

int
ts_serve_hand_over (GStrv arguments)
{
  g_autofree char *self = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *folder = g_path_get_dirname (self != NULL ? self : "/");
  g_autofree char *program = g_build_filename (folder, "threadscope-serve", NULL);
  g_autofree char *name = g_filename_display_name (program);

  arguments[0] = program;
  execv (program, arguments);
  ts_complain (_ ("Cannot start %s: %s"), name, g_strerror (errno));
  return TS_EXIT_FAILED;
}
