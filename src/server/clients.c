#include "server/clients.h"

#include "platform/files.h"

#define MAX_CLIENTS 64
#define SWEEP_MS 100

static const GTimeSpan time_limits[] = {
  [TS_CLIENT_ASKING] = 10 * G_TIME_SPAN_SECOND,
  [TS_CLIENT_WAITING] = G_TIME_SPAN_HOUR,
  [TS_CLIENT_RECEIVING] = 5 * G_TIME_SPAN_MINUTE,
};

typedef struct
{
  GSocket *socket;
  GSocketAddress *address;
  TsClientStage stage;
  gint64 deadline;
  GCancellable *cancellable;
} Client;

struct TsClients
{
  GArray *all; /* Client */
  guint sweeper;
};

/* libsoup then meets the end of the stream, and closes it. */
static void
hang_up (gpointer data)
{
  Client *client = data;

  g_socket_shutdown (client->socket, TRUE, TRUE, NULL);
  g_cancellable_cancel (client->cancellable);
  g_clear_object (&client->cancellable);
  g_object_unref (client->socket);
  g_object_unref (client->address);
}

static Client *
client_at (const TsClients *clients, guint index)
{
  return &g_array_index (clients->all, Client, index);
}

TsClients *
ts_clients_new (void)
{
  TsClients *clients = g_new0 (TsClients, 1);

  clients->all = g_array_new (FALSE, FALSE, sizeof (Client));
  g_array_set_clear_func (clients->all, hang_up);
  return clients;
}

void
ts_clients_free (TsClients *clients)
{
  g_clear_handle_id (&clients->sweeper, g_source_remove);
  g_array_unref (clients->all);
  g_free (clients);
}

static gboolean
is_gone (const Client *client)
{
  return g_socket_is_closed (client->socket) || g_get_monotonic_time () > client->deadline
         || (client->stage == TS_CLIENT_WAITING
             && ts_socket_has_ended (g_socket_get_fd (client->socket)));
}

static void
remove_gone (TsClients *clients)
{
  for (guint i = clients->all->len; i > 0; i--)
    if (is_gone (client_at (clients, i - 1)))
      g_array_remove_index (clients->all, i - 1);
}

static gboolean
sweep (gpointer data)
{
  TsClients *clients = data;

  remove_gone (clients);
  if (clients->all->len == 0)
    clients->sweeper = 0;
  return clients->sweeper != 0;
}

static void
remove_most_overdue (TsClients *clients)
{
  guint chosen = 0;

  for (guint i = 1; i < clients->all->len; i++)
    if (client_at (clients, i)->deadline < client_at (clients, chosen)->deadline)
      chosen = i;
  g_array_remove_index (clients->all, chosen);
}

void
ts_clients_add (TsClients *clients, GSocketConnection *connection, GSocketAddress *address)
{
  Client client = { g_object_ref (g_socket_connection_get_socket (connection)),
                    g_object_ref (address), TS_CLIENT_ASKING,
                    g_get_monotonic_time () + time_limits[TS_CLIENT_ASKING] };

  remove_gone (clients);
  if (clients->all->len >= MAX_CLIENTS)
    remove_most_overdue (clients);
  g_array_append_val (clients->all, client);
  if (clients->sweeper == 0)
    clients->sweeper = g_timeout_add (SWEEP_MS, sweep, clients);
}

void
ts_clients_set_stage (TsClients *clients, GSocketAddress *address, TsClientStage stage,
                      GCancellable *cancellable)
{
  for (guint i = 0; i < clients->all->len; i++)
    {
      Client *client = client_at (clients, i);

      if (client->address != address)
        continue;
      client->stage = stage;
      client->deadline = g_get_monotonic_time () + time_limits[stage];
      g_set_object (&client->cancellable, cancellable);
      return;
    }
  g_cancellable_cancel (cancellable);
}

gboolean
ts_clients_are_owed (const TsClients *clients)
{
  for (guint i = 0; i < clients->all->len; i++)
    if (client_at (clients, i)->stage != TS_CLIENT_ASKING)
      return TRUE;
  return FALSE;
}
