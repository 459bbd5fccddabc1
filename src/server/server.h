/* HTTP in front of a served log; docs/serve.md has the routes and the limits. It runs on the
 * default main context, which only moves bytes: each reply is made on a thread of its own. */
#pragma once

#include "server/access.h"
#include "server/served-log.h"

typedef struct TsServer TsServer;

/* @access and @served_log must outlive it. @title names the log, in UTF-8. */
TsServer *ts_server_new (const TsAccess *access, TsServedLog *served_log, const char *title,
                         GError **error);

/* Stops accepting, and runs the main context until the replies under way are sent, for at most
 * @patience microseconds. */
void ts_server_finish_replies (TsServer *server, GTimeSpan patience);

/* Cancels the requests, and runs the main context until their workers have ended. */
void ts_server_free (TsServer *server);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsServer, ts_server_free)
