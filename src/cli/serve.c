#include "cli/serve.h"

#include <glib/gi18n-lib.h>

const TsCommand ts_serve_command = {
  .name = "serve",
  .usage = N_ ("(-- PROGRAM [ARGS] | --follow FILE | --connect ADDRESS | FILE)"),
  .summary = N_ ("Profiles, recent history and metrics of a running program, over HTTP"),
  .max_arguments = G_MAXUINT,
  .flags = TS_TAKES_LOG_NAME | TS_TAKES_PERF | TS_OPENS_PERF,
};
