/* HTTP in front of a served log; docs/serve.md has the routes and the limits. It runs on the
 * default main context, which only moves bytes: each reply is made on a thread of its own. */
#pragma once

#include "server/access.h"
#include "server/served-log.h"

/* Serves until @is_done is set and the context is woken. Then it stops a live log, gives the
 * replies under way a few seconds, and cancels the rest. @title names the log, in UTF-8. */
gboolean ts_serve (const TsAccess *access, TsServedLog *served_log, const char *title,
                   const _Atomic gboolean *is_done, GError **error);
