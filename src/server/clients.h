/* The open connections, each for one request. libsoup neither bounds them, nor times them out, nor
 * notices one that closes while its reply is being made, so this does. For the main thread. */
#pragma once

#include <gio/gio.h>

typedef enum
{
  TS_CLIENT_ASKING,
  TS_CLIENT_WAITING, /* for us */
  TS_CLIENT_RECEIVING,
} TsClientStage;

typedef struct TsClients TsClients;

TsClients *ts_clients_new (void);

/* Hangs up on them all. */
void ts_clients_free (TsClients *clients);

/* If there are too many, it hangs up on the one that is nearest to its time limit. The client is
 * known by the very object @address. */
void ts_clients_add (TsClients *clients, GSocketConnection *connection, GSocketAddress *address);

/* @cancellable, or NULL, is cancelled if the client goes away in this stage. */
void ts_clients_set_stage (TsClients *clients, GSocketAddress *address, TsClientStage stage,
                           GCancellable *cancellable);

/* Whether any has asked, and still lacks some of its reply. */
gboolean ts_clients_are_owed (const TsClients *clients);
