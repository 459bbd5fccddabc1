/* The open connections, each of which carries one request. libsoup does not limit their number,
 * time them out, or notice one that closes while its reply is being made, so this file does. For
 * the main thread. */
#pragma once

#include <gio/gio.h>

typedef enum
{
  TS_CLIENT_ASKING,
  TS_CLIENT_WAITING, /* for our worker to make its reply */
  TS_CLIENT_RECEIVING,
} TsClientStage;

typedef struct TsClients TsClients;

TsClients *ts_clients_new (void);

/* Hangs up on them all. */
void ts_clients_free (TsClients *clients);

/* Adds a client. If there are too many, it hangs up on the one that is nearest to its time limit.
 * Later calls find the client by the pointer @address, not by its value. */
void ts_clients_add (TsClients *clients, GSocketConnection *connection, GSocketAddress *address);

/* @cancellable, or NULL, is cancelled if the client goes away in this stage. */
void ts_clients_set_stage (TsClients *clients, GSocketAddress *address, TsClientStage stage,
                           GCancellable *cancellable);

/* Whether any client has sent a request and not yet received all of the reply. */
gboolean ts_clients_are_owed (const TsClients *clients);
