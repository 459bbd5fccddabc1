#include "server/server.h"

#include <glib/gi18n-lib.h>
#include <libsoup/soup.h>
#include <threadscope/error.h>

#include "server/clients.h"
#include "server/routes.h"

#define MAX_JOBS_PER_ROUTE 4
#define MAX_REPLY_BYTES (32 << 20) /* of a reply that is held in memory */
#define REPLY_PATIENCE (5 * G_TIME_SPAN_SECOND)

typedef struct
{
  const TsAccess *access;
  TsServedLog *served_log;
  const char *title;
  SoupServer *soup;
  TsClients *clients;
  GPtrArray *jobs;
} Server;

typedef struct
{
  Server *server;
  const TsRoute *route;
  SoupServerMessage *message;
  GSocketAddress *client;
  gboolean is_abandoned; /* by libsoup */
  GThread *worker;
  TsRequest request;
  GError *error;
} Job;

static void
set_header (SoupServerMessage *message, const char *name, const char *value)
{
  soup_message_headers_replace (soup_server_message_get_response_headers (message), name, value);
}

static void
set_range_header (SoupServerMessage *message, const char *name, TsRange range)
{
  g_autofree char *value =
      g_strdup_printf ("%" G_GINT64_FORMAT "-%" G_GINT64_FORMAT, range.start, range.end);

  set_header (message, name, value);
}

static void
send_refusal (SoupServerMessage *message, guint status, const char *reason)
{
  g_autoptr (GString) text = g_string_append_c (g_string_new (reason), '\n');

  ts_string_escape_controls (text);
  /* With this, pprof shows the reason. */
  set_header (message, "X-Go-Pprof", "1");
  soup_server_message_set_status (message, status, NULL);
  soup_server_message_set_response (message, TS_PLAIN_TEXT, SOUP_MEMORY_COPY, text->str, text->len);
}

static void
send_error (SoupServerMessage *message, const GError *error)
{
  guint status =
      error->domain == TS_ERROR ? SOUP_STATUS_BAD_REQUEST : SOUP_STATUS_INTERNAL_SERVER_ERROR;

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_NOT_CONNECTED))
    status = SOUP_STATUS_SERVICE_UNAVAILABLE;
  if (g_error_matches (error, TS_REQUEST_ERROR, TS_REQUEST_ERROR_FORBIDDEN))
    status = SOUP_STATUS_FORBIDDEN;
  send_refusal (message, status, error->message);
}

static void
send_window (SoupServerMessage *message, const TsLogWindow *window)
{
  g_autofree char *line = ts_text_to_line (ts_text (window->note), G_MAXSIZE);
  g_autofree char *note = g_str_to_ascii (line, "C");

  set_range_header (message, "ThreadScope-Window-Ns", window->asked);
  set_range_header (message, "ThreadScope-Arrived-Ns", window->arrived);
  set_header (message, "ThreadScope-Note", note);
}

static void
send_reply (SoupServerMessage *message, const TsRequest *request)
{
  soup_server_message_set_status (message, SOUP_STATUS_OK, NULL);
  set_header (message, "Content-Type", request->media_type);
  if (request->window != NULL)
    send_window (message, request->window);
  if (request->file_name != NULL)
    {
      g_autofree char *disposition =
          g_strdup_printf ("attachment; filename=\"%s\"", request->file_name);

      set_header (message, "Content-Disposition", disposition);
    }
  if (g_bytes_get_size (request->body) > 0)
    soup_message_body_append_bytes (soup_server_message_get_response_body (message), request->body);
}

static void
job_free (gpointer data)
{
  Job *job = data;

  g_thread_join (job->worker);
  g_signal_handlers_disconnect_by_data (job->message, job);
  g_object_unref (job->message);
  g_object_unref (job->client);
  g_free (job->request.path);
  g_hash_table_unref (job->request.parameters);
  g_object_unref (job->request.cancellable);
  ts_output_free (job->request.output);
  g_clear_pointer (&job->request.body, g_bytes_unref);
  g_clear_pointer (&job->request.window, ts_log_window_free);
  g_clear_error (&job->error);
  g_free (job);
}

static gboolean
finish_job (gpointer data)
{
  Job *job = data;
  Server *server = job->server;

  if (!job->is_abandoned)
    {
      if (job->error != NULL)
        send_error (job->message, job->error);
      else
        send_reply (job->message, &job->request);
      soup_server_unpause_message (server->soup, job->message);
    }
  if (server->clients != NULL)
    ts_clients_set_stage (server->clients, job->client, TS_CLIENT_RECEIVING, NULL);
  g_ptr_array_remove (server->jobs, job);
  return G_SOURCE_REMOVE;
}

static gpointer
work (gpointer data)
{
  Job *job = data;
  TsRequest *request = &job->request;

  if (job->route->answer (request, &job->error) && request->body == NULL)
    {
      /* curl prints such a reply on the terminal as it is. */
      if (g_str_has_prefix (request->media_type, "text/"))
        ts_string_escape_controls (request->output->text);
      if (request->output->text->len > MAX_REPLY_BYTES)
        ts_refuse (&job->error,
                   _ ("The reply would be over %d MiB; ask for a shorter time or fewer frames"),
                   MAX_REPLY_BYTES >> 20);
      else
        request->body = g_bytes_new (request->output->text->str, request->output->text->len);
    }
  g_idle_add_full (G_PRIORITY_DEFAULT, finish_job, job, NULL);
  return NULL;
}

static void
on_abandoned (SoupServerMessage *message, Job *job)
{
  job->is_abandoned = TRUE;
  g_cancellable_cancel (job->request.cancellable);
}

static gboolean
is_trusted (const Server *server, SoupServerMessage *message)
{
  return ts_access_allows_private (server->access, soup_server_message_get_local_address (message),
                                   soup_server_message_get_remote_address (message));
}

static gboolean
is_cross_site (SoupServerMessage *message)
{
  const char *site = soup_message_headers_get_one (
      soup_server_message_get_request_headers (message), "Sec-Fetch-Site");

  return site != NULL && !g_str_equal (site, "none") && !g_str_equal (site, "same-origin");
}

static void
start_job (Server *server, SoupServerMessage *message, const TsRoute *route, const char *path)
{
  g_autoptr (GError) error = NULL;
  GHashTable *parameters = ts_parameters_parse (
      g_uri_get_query (soup_server_message_get_uri (message)), route->parameters, &error);
  Job *job;

  if (parameters == NULL)
    {
      send_error (message, error);
      return;
    }
  job = g_new (Job, 1);
  *job = (Job){ server, route, g_object_ref (message),
                g_object_ref (soup_server_message_get_remote_address (message)),
                .request = { server->served_log, server->title, g_strdup (path), parameters,
                             g_cancellable_new (), is_trusted (server, message),
                             is_cross_site (message), ts_output_new_in_memory () } };
  g_ptr_array_add (server->jobs, job);
  g_signal_connect (message, "finished", G_CALLBACK (on_abandoned), job);
  ts_clients_set_stage (server->clients, job->client, TS_CLIENT_WAITING, job->request.cancellable);
  soup_server_pause_message (server->soup, message);
  job->worker = g_thread_new ("request", work, job);
}

static gboolean
is_busy (const Server *server, const TsRoute *route)
{
  guint count = 0;

  for (guint i = 0; i < server->jobs->len; i++)
    count += ((const Job *) server->jobs->pdata[i])->route == route;
  return count >= MAX_JOBS_PER_ROUTE;
}

static void
on_request (SoupServer *soup, SoupServerMessage *message, const char *path, GHashTable *query,
            gpointer data)
{
  Server *server = data;
  SoupMessageHeaders *headers = soup_server_message_get_request_headers (message);
  const char *method = soup_server_message_get_method (message);
  const TsRoute *route = ts_route_find (path);

  if (!ts_access_allows_host (server->access, soup_message_headers_get_one (headers, "Host")))
    send_refusal (message, SOUP_STATUS_FORBIDDEN,
                  _ ("The Host header must name loopback, such as localhost"));
  else if (!ts_access_allows_authorization (
               server->access, soup_message_headers_get_one (headers, "Authorization")))
    {
      set_header (message, "WWW-Authenticate", "Bearer");
      send_refusal (message, SOUP_STATUS_UNAUTHORIZED,
                    _ ("Send the token as “Authorization: Bearer TOKEN”"));
    }
  else if (method != SOUP_METHOD_GET && method != SOUP_METHOD_HEAD)
    {
      set_header (message, "Allow", "GET, HEAD");
      send_refusal (message, SOUP_STATUS_METHOD_NOT_ALLOWED, _ ("Only GET and HEAD are answered"));
    }
  else if (route == NULL)
    send_refusal (message, SOUP_STATUS_NOT_FOUND, _ ("There is no such page; / lists them"));
  else if (!route->holds_only_names && !is_trusted (server, message))
    send_refusal (
        message, SOUP_STATUS_FORBIDDEN,
        _ ("This page is only for the user who started the server. To let others read it, "
           "start the server with --token-file"));
  else if (is_busy (server, route))
    {
      set_header (message, "Retry-After", "1");
      send_refusal (message, SOUP_STATUS_CONFLICT,
                    _ ("Too many requests for this page are under way"));
    }
  else
    start_job (server, message, route, path);
}

static void
on_request_started (SoupServer *soup, SoupServerMessage *message, gpointer data)
{
  soup_message_body_set_accumulate (soup_server_message_get_request_body (message), FALSE);
  set_header (message, "Connection", "close");
  set_header (message, "Cache-Control", "no-store");
  set_header (message, "X-Content-Type-Options", "nosniff");
}

static gboolean
on_incoming (GSocketService *service, GSocketConnection *connection, GObject *source,
             Server *server)
{
  g_autoptr (GSocketAddress) local = g_socket_connection_get_local_address (connection, NULL);
  g_autoptr (GSocketAddress) remote = g_socket_connection_get_remote_address (connection, NULL);

  if (local != NULL && remote != NULL)
    {
      ts_clients_add (server->clients, connection, remote);
      soup_server_accept_iostream (server->soup, G_IO_STREAM (connection), local, remote, NULL);
    }
  return TRUE;
}

/* While there are clients, the timer that checks their time limits wakes the context. */
static void
finish (Server *server)
{
  gint64 deadline = g_get_monotonic_time () + REPLY_PATIENCE;

  if (server->served_log->live != NULL)
    ts_live_stop (server->served_log->live);
  while (ts_clients_are_owed (server->clients) && g_get_monotonic_time () < deadline)
    g_main_context_iteration (NULL, TRUE);

  soup_server_remove_handler (server->soup, NULL);
  g_clear_pointer (&server->clients, ts_clients_free);
  while (server->jobs->len > 0 || g_main_context_pending (NULL))
    g_main_context_iteration (NULL, TRUE);
}

gboolean
ts_serve (const TsAccess *access, TsServedLog *served_log, const char *title,
          const _Atomic gboolean *is_done, GError **error)
{
  g_autoptr (GPtrArray) jobs = g_ptr_array_new_with_free_func (job_free);
  g_autoptr (SoupServer) soup = soup_server_new (NULL, NULL);
  g_autoptr (GSocketService) service = g_socket_service_new ();
  Server server = { access, served_log, title, soup, .jobs = jobs };

  if (!g_socket_listener_add_socket (G_SOCKET_LISTENER (service), access->socket, NULL, error))
    return FALSE;
  server.clients = ts_clients_new ();
  soup_server_add_handler (soup, NULL, on_request, &server, NULL);
  g_signal_connect (soup, "request-started", G_CALLBACK (on_request_started), NULL);
  g_signal_connect (service, "incoming", G_CALLBACK (on_incoming), &server);
  while (!*is_done)
    g_main_context_iteration (NULL, TRUE);

  g_signal_handlers_disconnect_by_data (service, &server);
  g_socket_service_stop (service);
  finish (&server);
  return TRUE;
}
