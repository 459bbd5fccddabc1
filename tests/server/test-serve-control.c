/* Commands to eventlog-socket, which a mock on a scratch path plays. */
#include <gio/gunixsocketaddress.h>

#include "serving.h"
#include "support/log.h"

typedef struct
{
  TsServing *serving;
  GSocket *client;
  TsTestLog *log;
  gsize n_sent;
} Mock;

static void
flush (Mock *mock)
{
  gssize size;

  ts_test_log_close_block (mock->log);
  size = (gssize) (mock->log->bytes->len - mock->n_sent);
  g_assert_cmpint (g_socket_send (mock->client, (char *) mock->log->bytes->data + mock->n_sent,
                                  size, NULL, NULL),
                   ==, size);
  mock->n_sent += size;
}

/* As in a log that is joined late, nothing announces a profile. */
static void
set_up (Mock *mock, gconstpointer data)
{
  g_autofree char *path = ts_test_scratch_path ("s");
  g_autoptr (GSocketAddress) address = g_unix_socket_address_new (path);
  g_autoptr (GSocket) listener = g_socket_new (G_SOCKET_FAMILY_UNIX, G_SOCKET_TYPE_STREAM, 0, NULL);

  g_assert_true (g_socket_bind (listener, address, FALSE, NULL));
  g_assert_true (g_socket_listen (listener, NULL));
  mock->serving = ts_serve ("--connect", path);
  mock->client = g_socket_accept (listener, NULL, NULL);
  g_socket_set_timeout (mock->client, 30);
  ts_expect (mock->serving, "/prof?control=census", 503, "No log is coming");

  mock->log = ts_test_log_new ();
  ts_test_log_block (mock->log, TS_NO_CAP, 100 * TS_SECOND);
  ts_test_log_event (mock->log, TS_EVENT_COST_CENTRE, 100 * TS_SECOND, 1, "hot", "Main", "", 0);
  flush (mock);
  ts_await (mock->serving, "/metrics", 200, "ghc_eventlog_time_seconds 100\n");
}

/* Every case ends by checking that nothing more was sent. */
static void
tear_down (Mock *mock, gconstpointer data)
{
  char byte;

  g_clear_pointer (&mock->serving, ts_serving_free);
  g_assert_cmpint (g_socket_receive (mock->client, &byte, 1, NULL, NULL), ==, 0);
  g_object_unref (mock->client);
  ts_test_log_free (mock->log);
}

/* The bytes are those of the package's control protocol, version 0. */
static void
expect_command (Mock *mock, guint8 command)
{
  const guint8 expected[] = { 0xf0, 0x9e, 0x97, 0x8c, 0x00, 0x0f, 0x65, 0x76, 0x65, 0x6e, 0x74,
                              0x6c, 0x6f, 0x67, 0x2d, 0x73, 0x6f, 0x63, 0x6b, 0x65, 0x74, command };
  char actual[sizeof expected];
  gssize size = g_socket_receive (mock->client, actual, sizeof actual, NULL, NULL);

  g_assert_cmpmem (actual, size, expected, sizeof expected);
}

static void
assert_reply (GSocketConnection *request, const char *part)
{
  g_autoptr (TsReply) reply = ts_reply_read (request);

  g_assert_cmpint (reply->status, ==, 200);
  ts_assert_contains (reply->body, part);
}

/* The reply does not wait for the end of the window. */
static void
test_census (Mock *mock, gconstpointer data)
{
  GSocketConnection *request =
      ts_serving_ask (mock->serving, "/prof?control=census&output=collapsed&duration=300", NULL);
  TsTime time = 160 * TS_SECOND;

  expect_command (mock, 5);
  ts_test_log_block (mock->log, TS_NO_CAP, time);
  ts_test_log_event (mock->log, TS_EVENT_CENSUS_BEGIN, time, TS_U64 (0));
  ts_test_log_event (mock->log, TS_EVENT_CENSUS_LABEL, time, 0, TS_U64 (4096), "THUNK");
  ts_test_log_event (mock->log, TS_EVENT_CENSUS_END, time + 1, TS_U64 (0));
  flush (mock);
  assert_reply (request, "THUNK 4096\n");
}

static void
test_time_profile (Mock *mock, gconstpointer data)
{
  gint64 began = g_get_monotonic_time ();
  GSocketConnection *request =
      ts_serving_ask (mock->serving, "/prof?control=profile&output=collapsed&duration=2", NULL);

  expect_command (mock, 1);
  expect_command (mock, 2);
  g_assert_cmpint (g_get_monotonic_time () - began, >=, 2 * G_TIME_SPAN_SECOND);
  ts_test_log_block (mock->log, TS_NO_CAP, 101 * TS_SECOND);
  for (TsTime i = 0; i < 3; i++)
    ts_test_log_event_as (mock->log, TS_EVENT_TIME_SAMPLE, 101900 * TS_MS + i * TS_MS, "v4814", 0,
                          TS_U64 (i), 1, 1);
  flush (mock);
  assert_reply (request, "hot 3\n");
}

/* The last request stops the profile, also if its client hangs up. */
static void
test_overlap (Mock *mock, gconstpointer data)
{
  g_autoptr (GSocketConnection) longer =
      ts_serving_ask (mock->serving, "/prof?event=heap&control=profile&duration=300", NULL);

  expect_command (mock, 3);
  ts_expect (mock->serving, "/prof?event=heap&control=profile&duration=1ms&output=flat", 200,
             "Nothing came of the command");
  expect_command (mock, 3);
  g_assert_cmpint (g_socket_get_available_bytes (mock->client), ==, 0);
  g_clear_object (&longer);
  expect_command (mock, 4);
}

static void
test_server_ends (Mock *mock, gconstpointer data)
{
  g_autoptr (GSocketConnection) request =
      ts_serving_ask (mock->serving, "/prof?control=profile&duration=300", NULL);

  expect_command (mock, 1);
  g_clear_pointer (&mock->serving, ts_serving_free);
  expect_command (mock, 2);
}

static void
test_refusals (Mock *mock, gconstpointer data)
{
  g_autofree char *path = ts_test_scratch_path ("absent.eventlog");
  g_autoptr (TsServing) following = ts_serve ("--follow", path);
  g_autoptr (TsReply) reply = ts_reply_read (ts_serving_ask (
      mock->serving, "/prof?control=census", "Host: localhost\r\nSec-Fetch-Site: cross-site\r\n"));

  g_assert_cmpint (reply->status, ==, 403);
  ts_expect (following, "/prof?control=census", 400, "--connect");
  ts_expect (mock->serving, "/prof?control=start", 400, "census or profile");
  ts_expect (mock->serving, "/prof?control=census&event=cpu", 400, "for the event heap");
  ts_expect (mock->serving, "/prof?control=profile&event=wall", 400, "cpu or heap");
  ts_expect (mock->serving, "/prof?control=profile&last=1", 400, "the past");
  ts_expect (mock->serving, "/prof?event=heap&duration=1ms", 400, "-hT");
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add ("/serve-control/census", Mock, NULL, set_up, test_census, tear_down);
  g_test_add ("/serve-control/time-profile", Mock, NULL, set_up, test_time_profile, tear_down);
  g_test_add ("/serve-control/overlap", Mock, NULL, set_up, test_overlap, tear_down);
  g_test_add ("/serve-control/server-ends", Mock, NULL, set_up, test_server_ends, tear_down);
  g_test_add ("/serve-control/refusals", Mock, NULL, set_up, test_refusals, tear_down);
  return g_test_run ();
}
