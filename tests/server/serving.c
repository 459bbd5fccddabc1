#include "serving.h"

#include <stdio.h>

#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>

#define PATIENCE_S 60

static void
die_with_test (gpointer data)
{
  prctl (PR_SET_PDEATHSIG, SIGKILL);
  (void) signal (SIGINT, SIG_IGN); /* as for a background job of a script */
}

TsServing *
ts_serving_start (const char *variable, const char *value, const char *const *arguments)
{
  g_autoptr (GSubprocessLauncher) launcher =
      g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDOUT_PIPE);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) argv = NULL;
  TsServing *serving = g_new0 (TsServing, 1);

  g_strv_builder_add_many (builder, TS_TEST_CLI, "serve", "--listen", "127.0.0.1:0", NULL);
  g_strv_builder_addv (builder, (const char **) arguments);
  argv = g_strv_builder_end (builder);
  g_subprocess_launcher_set_child_setup (launcher, die_with_test, NULL, NULL);
  g_subprocess_launcher_setenv (launcher, "LC_ALL", "C.UTF-8", TRUE);
  if (variable != NULL)
    g_subprocess_launcher_setenv (launcher, variable, value, TRUE);
  serving->process = g_subprocess_launcher_spawnv (launcher, (const char *const *) argv, NULL);
  serving->out = g_data_input_stream_new (g_subprocess_get_stdout_pipe (serving->process));
  serving->url = g_data_input_stream_read_line (serving->out, NULL, NULL, NULL);
  g_assert_true (g_str_has_prefix (serving->url, "http://127.0.0.1:"));
  return serving;
}

void
ts_serving_free (TsServing *serving)
{
  if (g_subprocess_get_identifier (serving->process) != NULL)
    {
      g_subprocess_send_signal (serving->process, SIGTERM);
      g_assert_true (g_subprocess_wait_check (serving->process, NULL, NULL));
    }
  g_object_unref (serving->out);
  g_object_unref (serving->process);
  g_free (serving->url);
  g_free (serving);
}

GSocketConnection *
ts_serving_send (const TsServing *serving, const char *text)
{
  g_autoptr (GSocketAddress) address = g_inet_socket_address_new_from_string (
      "127.0.0.1", strtoul (strrchr (serving->url, ':') + 1, NULL, 10));
  g_autoptr (GSocket) socket =
      g_socket_new (G_SOCKET_FAMILY_IPV4, G_SOCKET_TYPE_STREAM, G_SOCKET_PROTOCOL_TCP, NULL);

  g_socket_set_timeout (socket, PATIENCE_S);
  g_assert_true (g_socket_connect (socket, address, NULL, NULL));
  g_assert_cmpint (g_socket_send (socket, text, strlen (text), NULL, NULL), ==, strlen (text));
  return g_socket_connection_factory_create_connection (socket);
}

GSocketConnection *
ts_serving_ask (const TsServing *serving, const char *target, const char *headers)
{
  g_autofree char *text = g_strdup_printf ("GET %s HTTP/1.1\r\n%s\r\n", target,
                                           headers != NULL ? headers : "Host: localhost\r\n");

  return ts_serving_send (serving, text);
}

TsReply *
ts_reply_read (GSocketConnection *connection)
{
  g_autoptr (GString) text = g_string_new (NULL);
  TsReply *reply = g_new0 (TsReply, 1);
  char buffer[1 << 16];
  char *gap;
  gssize size;

  while ((size = g_socket_receive (g_socket_connection_get_socket (connection), buffer,
                                   sizeof buffer, NULL, NULL))
         > 0)
    g_string_append_len (text, buffer, size);
  g_object_unref (connection);
  g_assert_cmpint (size, ==, 0);
  gap = strstr (text->str, "\r\n\r\n");
  g_assert_nonnull (gap);
  *gap = '\0';
  reply->status = (int) strtol (text->str + strlen ("HTTP/1.1 "), NULL, 10);
  reply->body = gap + 4;
  reply->size = text->str + text->len - reply->body;
  reply->head = g_string_free (g_steal_pointer (&text), FALSE);
  return reply;
}

void
ts_reply_free (TsReply *reply)
{
  g_free (reply->head);
  g_free (reply);
}

TsRange
ts_reply_get_range (const TsReply *reply, const char *header)
{
  char *rest;
  TsTime start;

  ts_assert_contains (reply->head, header);
  start = strtoll (strchr (strstr (reply->head, header), ' '), &rest, 10);
  return (TsRange){ start, strtoll (rest + 1, NULL, 10) };
}

static gboolean
reply_is (const TsReply *reply, int status, const char *part)
{
  return reply->status == status
         && (strstr (reply->head, part) != NULL || strstr (reply->body, part) != NULL);
}

void
ts_expect (const TsServing *serving, const char *target, int status, const char *part)
{
  g_autoptr (TsReply) reply = ts_get (serving, target);

  if (!reply_is (reply, status, part))
    g_test_fail_printf ("%s lacks %d or “%s”: %s\n%.500s", target, status, part, reply->head,
                        reply->body);
}

void
ts_await (const TsServing *serving, const char *target, int status, const char *part)
{
  gint64 deadline = g_get_monotonic_time () + PATIENCE_S * G_TIME_SPAN_SECOND;

  for (; g_get_monotonic_time () < deadline; g_usleep (20 * G_TIME_SPAN_MILLISECOND))
    {
      g_autoptr (TsReply) reply = ts_get (serving, target);

      if (reply_is (reply, status, part))
        return;
    }
  ts_expect (serving, target, status, part);
}

void
ts_append_part (const char *path, GBytes *log, gsize from, gsize to)
{
  FILE *file = fopen (path, "ab");

  g_assert_nonnull (file);
  g_assert_cmpuint (fwrite ((const char *) g_bytes_get_data (log, NULL) + from, 1, to - from, file),
                    ==, to - from);
  g_assert_cmpint (fclose (file), ==, 0);
}
