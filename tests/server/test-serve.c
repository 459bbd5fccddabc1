/* The server on a finished file. Sample counts are those of the runtime's .prof file. */
#include <unistd.h>

#include "platform/peer.h"
#include "server/access.h"
#include "serving.h"
#include "support/log.h"
#include "support/secrets.h"

#define FLUSHED "ghc-9.6/flushed.eventlog"
#define NOBODY "65534"

static TsServing *
serve_corpus (const char *name)
{
  g_autofree char *path = ts_test_corpus_path (name);

  return ts_serve (path);
}

static void
test_routes (void)
{
  static const struct
  {
    const char *target;
    int status;
    const char *part;
  } cases[] = {
    { "/", 200, "href=\"prof?event=wall\"" },
    { "/prof", 200, "<!DOCTYPE html>" },
    { "/prof?event=cpu&duration=300&output=svg", 200, "All of the window of 3.1" },
    { "/prof?output=svg&width=700&height=20&minwidth=0.5", 200, "width=\"700\"" },
    { "/prof?output=flat", 200, "2,352" },
    { "/prof?Output=TREE&seconds=1.5&refreshDelay=1", 200, "warm" },
    { "/prof?output=speedscope", 200, "speedscope.app" },
    { "/prof?output=collapsed", 200, ";hot 2352\n" },
    { "/prof?output=collapsed&reverse", 200, "hot;main.\\;main;MAIN 2352\n" },
    { "/prof?output=collapsed&jstackdepth=1&simple", 200, "\nwarm 772\n" },
    { "/prof?output=collapsed&thread", 200, "main (thread 4);MAIN;main;" },
    { "/prof?output=collapsed&event=wall", 200, ";Running " },
    { "/prof?output=svg&event=alloc", 200, "an estimate" },
    { "/prof?event=heap", 400, "-hT" },
    { "/prof?event=cycles", 400, "--perf" },
    { "/prof?event=itimer", 400, "cpu, wall" },
    { "/prof?output=jfr", 400, "collapsed" },
    { "/prof?duration=301", 400, "at most" },
    { "/prof?duration=0", 400, "at least" },
    { "/prof?duration=-1", 400, "duration" },
    { "/prof?duration=", 400, "duration" },
    { "/prof?duration=1&last=1", 400, "either" },
    { "/prof?duration=1&duration=2", 400, "twice" },
    { "/prof?width=1", 400, "" },
    { "/prof?minwidth=nan", 400, "number" },
    { "/prof?reverse=perhaps", 400, "true" },
    { "/prof?pid=1", 400, "no parameter" },
    { "/prof?event=%ff", 400, "UTF-8" },
    { "/eventlog?last=soon", 400, "last" },
    { "/nothing", 404, "" },
  };
  g_autoptr (TsServing) serving = serve_corpus (FLUSHED);

  for (gsize i = 0; serving != NULL && i < G_N_ELEMENTS (cases); i++)
    ts_expect (serving, cases[i].target, cases[i].status, cases[i].part);
}

/* curl prints a reply as it is. Every name in this log has control characters. */
static void
test_control_characters (void)
{
  static const char *const targets[] = {
    "/prof?output=flat",
    "/prof?output=tree",
    "/prof?output=collapsed&event=wall",
    "/prof?output=svg",
    "/prof?output=speedscope",
    "/prof",
    "/findings",
    "/report",
    "/stats",
    "/table/threads?format=csv",
    "/prof?event=%1b%c2%9bRED",
  };
  g_autofree char *path = ts_test_case_path ("text.eventlog.xz");
  g_autoptr (TsServing) serving = ts_serve (path);

  for (gsize i = 0; i < G_N_ELEMENTS (targets); i++)
    {
      g_autoptr (TsReply) reply = ts_get (serving, targets[i]);

      ts_assert_contains (reply->body, "RED");
      g_assert_false (g_regex_match_simple ("[^\\P{Cc}\\t\\n]", reply->body, 0, 0));
    }
}

static void
test_json (void)
{
  g_autofree char *path = ts_test_corpus_path ("ghc-9.0/gc-heavy.eventlog");
  g_autoptr (TsServing) serving = ts_serve (path);
  g_autofree char *stats = NULL;

  stats = ts_test_cli_output ("stats", "--json", path);
  ts_expect (serving, "/stats", 200, stats);
  ts_expect (serving, "/findings", 200, "\"gc-heavy\"");
  ts_expect (serving, "/prof", 400, "+RTS -p");
}

static void
test_report (void)
{
  g_autofree char *path = ts_test_corpus_path ("ghc-9.0/gc-heavy.eventlog");
  g_autoptr (TsServing) serving = ts_serve (path);
  g_autofree char *page = ts_test_cli_output ("report", path);
  g_autoptr (TsReply) reply = ts_get (serving, "/report");

  /* Cairo numbers the parts of its pictures anew in each process, so those may differ. */
  ts_assert_contains (reply->head, "text/html");
  ts_assert_contains (reply->body, strstr (page, "<script type="));
  ts_expect (serving, "/report?last=100ms", 200, "<p class=\"faint\">From ");
}

static void
test_tables (void)
{
  g_autofree char *path = ts_test_corpus_path ("ghc-9.0/gc-heavy.eventlog");
  g_autoptr (TsServing) serving = ts_serve (path);

  ts_expect (serving, "/", 200, "href=\"table/sparks\"");
  ts_expect (serving, "/table/gc?format=CSV&limit=1", 200, "text/csv");
  ts_expect (serving, "/table/nothing", 404, "/ lists them");
  ts_expect (serving, "/table/gc?format=xml", 400, "json or csv");
  ts_expect (serving, "/table/gc?sort=nothing", 400, "pause_ns");
  ts_expect (serving, "/table/gc?from=2&to=1", 400, "“to” is at least");
  ts_expect (serving, "/table/gc?argument=x", 400, "takes no argument");
  ts_expect (serving, "/table/span-instances", 400, "needs an argument");
  ts_expect (serving, "/table/heap", 400, "+RTS -l -hT");
}

static void
test_private_events (void)
{
  g_autofree char *path = ts_test_save_secrets ("secrets.eventlog");
  g_autoptr (TsServing) serving = ts_serve (path);
  g_autoptr (TsReply) reply = ts_get (serving, "/table/events");

  ts_assert_contains (reply->body, "./service");
  g_assert_null (strstr (reply->body, "SECRET"));
  ts_expect (serving, "/table/events?include-private", 200, "SECRET");
}

static void
test_download (void)
{
  g_autofree char *path = ts_test_corpus_path ("ghc-events/hello-ghc-8.6.5.eventlog");
  g_autoptr (TsSnapshot) original = NULL;
  g_autoptr (TsSnapshot) copy = NULL;
  g_autoptr (TsServing) serving = NULL;
  g_autoptr (TsReply) reply = NULL;

  if (path == NULL)
    return;
  original = ts_test_corpus_load ("ghc-events/hello-ghc-8.6.5.eventlog");
  serving = ts_serve (path);
  reply = ts_get (serving, "/eventlog?last=30s");
  copy = ts_test_load_bytes (reply->body, reply->size);
  g_assert_cmpint (copy->state, ==, TS_TRACE_COMPLETE);
  g_assert_true (ts_snapshot_has (original, TS_EVENT_ENVIRONMENT));
  g_assert_false (ts_snapshot_has (copy, TS_EVENT_ENVIRONMENT));
  g_assert_cmpuint (copy->n_events, ==, original->n_events - 1);
}

static void
test_promtool (void)
{
  g_autoptr (TsServing) serving =
      ts_test_need_program ("promtool") ? serve_corpus ("ghc-9.0/sparks-fizzled.eventlog") : NULL;
  g_autoptr (TsReply) reply = serving != NULL ? ts_get (serving, "/metrics") : NULL;
  g_autofree char *path = NULL;

  if (reply == NULL)
    return;
  ts_assert_contains (reply->body, "ghc_gc_pause_seconds_count");
  path = ts_test_write ("metrics", reply->body, -1);
  g_free (ts_test_take_output (ts_test_shell ("promtool check metrics < \"$1\"", path)));
}

/* Of four samples, 1 ms apart, three are in "inner", which "outer" calls. */
static void
test_traces (void)
{
  static const char summary[] = "--- Execution profile ---\n"
                                "Total samples       : 4\n"
                                "Program             : 4 (100.00%)\n"
                                "Distinct stacks     : 2\n";
  static const char traces[] = "Distinct stacks     : 2\n\n"
                               "--- 3000000 ns (75.00%), 3 samples\n  [ 0] inner\n  [ 1] outer\n"
                               "  [ 2] MAIN\n\n"
                               "--- 1000000 ns (25.00%), 1 sample\n  [ 0] outer\n  [ 1] MAIN\n";
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autofree char *path = NULL;
  g_autoptr (TsServing) serving = NULL;
  g_autoptr (TsReply) reply = NULL;

  ts_test_log_block (log, TS_NO_CAP, 0);
  ts_test_log_event (log, TS_EVENT_TIME_PROFILE_BEGIN, 1, TS_U64 (TS_MS));
  ts_test_log_event (log, TS_EVENT_COST_CENTRE, 1, 1, "outer", "Main", "", 0);
  ts_test_log_event (log, TS_EVENT_COST_CENTRE, 1, 2, "inner", "Main", "", 0);
  ts_test_log_event_as (log, TS_EVENT_TIME_SAMPLE, TS_MS, "v4814", 0, TS_U64 (1), 1, 1);
  for (TsTime i = 2; i <= 4; i++)
    ts_test_log_event_as (log, TS_EVENT_TIME_SAMPLE, i * TS_MS, "v48144", 0, TS_U64 (i), 2, 2, 1);
  ts_test_log_end (log);
  path = ts_test_log_save (log, "samples.eventlog");
  serving = ts_serve (path);
  reply = ts_get (serving, "/prof?output=SUMMARY");
  g_assert_cmpstr (strchr (reply->body, '\n') + 1, ==, summary);
  ts_expect (serving, "/prof?output=traces", 200, traces);
}

static void
test_pprof (void)
{
  static const char script[] = "PPROF_TMPDIR=\"$2\" go tool pprof -top -sample_index=samples"
                               " -seconds 1 \"$1prof?output=pprof\"";
  g_autoptr (TsServing) serving = ts_test_need_program ("go") ? serve_corpus (FLUSHED) : NULL;
  g_autofree char *top = NULL;

  if (serving == NULL)
    return;
  top = ts_test_take_output (ts_test_shell (script, serving->url, ts_test_home ()));
  g_assert_true (g_regex_match_simple ("^ *2352 .* hot$", top, G_REGEX_MULTILINE, 0));
}

static void
assert_status (GSocketConnection *connection, int status)
{
  g_autoptr (TsReply) reply = ts_reply_read (connection);

  g_assert_cmpint (reply->status, ==, status);
}

static void
test_access (void)
{
  static const struct
  {
    const char *headers;
    int status;
  } cases[] = {
    { "Host: localhost:1\r\nAuthorization: Bearer sesame\r\n", 200 },
    { "Host: [::1]:1\r\nAuthorization: bearer  sesame\r\n", 200 },
    { "Host: localhost\r\nAuthorization: Bearer sesam\r\n", 401 },
    { "Host: localhost\r\nAuthorization: Bearer\r\n", 401 },
    { "Host: localhost\r\n", 401 },
    { "Host: localhost.example\r\nAuthorization: Bearer sesame\r\n", 403 },
    { "Host: 127.0.0.1.example\r\nAuthorization: Bearer sesame\r\n", 403 },
  };
  g_autofree char *token = ts_test_write ("token", "\xef\xbb\xbfsesame\r\n", -1);
  g_autofree char *absent = ts_test_scratch_path ("absent.eventlog");
  g_autoptr (TsServing) serving = ts_serve ("--token-file", token, "--follow", absent);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_status (ts_serving_ask (serving, "/metrics", cases[i].headers), cases[i].status);
  assert_status (
      ts_serving_send (
          serving, "POST / HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer sesame\r\n\r\n"),
      405);
}

static gboolean
need_second_user (void)
{
  g_autoptr (TsTestRun) run =
      ts_test_shell ("setpriv --reuid=$1 --regid=$1 --clear-groups true", NOBODY);

  if (geteuid () == 0 && run->status == 0)
    return TRUE;
  g_test_skip ("Only root can act as a second user");
  return FALSE;
}

/* Returns the printable part of the whole reply. @header is empty, or ends in CRLF. */
static char *
get_as_nobody (const TsServing *serving, const char *target, const char *header)
{
  static const char script[] =
      "setpriv --reuid=$1 --regid=$1 --clear-groups bash -c "
      "'exec 3<>/dev/tcp/127.0.0.1/$0; printf %s \"$1\" >&3; cat <&3' \"$2\" \"$3\" "
      "| tr -cd '[:print:]\\n'";
  g_autofree char *port = g_strdelimit (g_strdup (strrchr (serving->url, ':') + 1), "/", '\0');
  g_autofree char *request =
      g_strdup_printf ("GET %s HTTP/1.1\r\nHost: localhost\r\n%s\r\n", target, header);

  return ts_test_take_output (ts_test_shell (script, NOBODY, port, request));
}

static void
test_other_user (void)
{
  static const char *const pages[][2] = {
    { "/eventlog", "403" },
    { "/eventlog?include-private", "403" },
    { "/stats", "403" },
    { "/table/threads", "403" },
    { "/findings", "403" },
    { "/report", "403" },
    { "/", "200" },
    { "/metrics", "200" },
    { "/prof", "400" },
    { "/prof?control=census", "403" },
    { "/prof?event=heap", "200" },
    { "/prof?event=wall&thread", "200" },
    { "/prof?event=wall&thread&output=svg", "200" },
    { "/prof?event=wall&thread&output=collapsed", "200" },
    { "/prof?event=wall&thread&output=flat", "200" },
    { "/prof?event=wall&thread&output=tree", "200" },
    { "/prof?event=wall&thread&output=speedscope", "200" },
  };
  g_autofree char *path = ts_test_save_secrets ("service.eventlog");
  g_autoptr (TsServing) serving = need_second_user () ? ts_serve (path) : NULL;

  for (gsize i = 0; serving != NULL && i < G_N_ELEMENTS (pages); i++)
    {
      g_autofree char *reply = get_as_nobody (serving, pages[i][0], "");
      g_autofree char *status = g_strconcat ("HTTP/1.1 ", pages[i][1], NULL);

      ts_assert_contains (reply, status);
      g_assert_null (strstr (reply, "SECRET"));
      g_assert_null (strstr (reply, TS_TEST_MESSAGE));
    }
}

/* The names of spans are messages. */
static void
test_other_user_spans (void)
{
  g_autofree char *path = ts_test_case_path ("service/pool.eventlog.xz");
  g_autoptr (TsServing) serving = need_second_user () ? ts_serve (path) : NULL;
  g_autofree char *reply = serving != NULL ? get_as_nobody (serving, "/metrics", "") : NULL;

  if (reply == NULL)
    return;
  ts_assert_contains (reply, "ghc_scheduler_latency_seconds_count");
  g_assert_null (strstr (reply, "/order"));
  ts_expect (serving, "/metrics", 200, "/order");
}

static void
test_other_user_with_token (void)
{
  g_autofree char *token = ts_test_write ("token", "sesame", -1);
  g_autofree char *path = ts_test_save_secrets ("service.eventlog");
  g_autoptr (TsServing) serving =
      need_second_user () ? ts_serve ("--token-file", token, path) : NULL;
  g_autofree char *without = NULL;
  g_autofree char *with = NULL;

  if (serving == NULL)
    return;
  without = get_as_nobody (serving, "/eventlog", "");
  with = get_as_nobody (serving, "/eventlog", "Authorization: Bearer sesame\r\n");
  ts_assert_contains (without, "HTTP/1.1 401");
  ts_assert_contains (with, TS_TEST_MESSAGE);
}

static gboolean
reply_has (const TsServing *serving, const char *target, const char *text)
{
  g_autoptr (TsReply) reply = ts_get (serving, target);

  g_assert_cmpint (reply->status, ==, 200);
  return memmem (reply->body, reply->size, text, strlen (text)) != NULL;
}

static void
test_private_download (void)
{
  g_autofree char *path = ts_test_save_secrets ("service.eventlog");
  g_autoptr (TsServing) serving = ts_serve (path);
  g_autoptr (TsReply) download = ts_get (serving, "/eventlog");
  g_autofree char *saved =
      ts_test_write ("recent.eventlog", download->body, (gssize) download->size);
  g_autoptr (TsTestRun) run = ts_test_cli ("cut", path, "-o", saved);

  g_assert_true (reply_has (serving, "/eventlog", TS_TEST_MESSAGE));
  g_assert_false (reply_has (serving, "/eventlog", "SECRET"));
  g_assert_true (reply_has (serving, "/eventlog?include-private", "--password=SECRET"));
  g_assert_true (reply_has (serving, "/eventlog?include-private", "TOKEN=SECRET"));
  /* A download may be all that is left of a run. */
  ts_assert_contains (run->err, "recorded eventlog");
}

static void
check_peer (const char *listen_host, const char *connect_host)
{
  g_autofree char *listen = g_strconcat (listen_host, ":0", NULL);
  g_autoptr (TsAccess) access = ts_access_new (listen, NULL, NULL);
  g_autoptr (GSocketAddress) local = NULL;
  g_autoptr (GSocketAddress) target = NULL;
  g_autoptr (GSocketAddress) remote = NULL;
  g_autoptr (GSocket) client = NULL;
  g_autoptr (GSocket) accepted = NULL;
  uid_t looked_up;

  if (access != NULL)
    {
      local = g_socket_get_local_address (access->socket, NULL);
      target = g_inet_socket_address_new_from_string (
          connect_host, g_inet_socket_address_get_port (G_INET_SOCKET_ADDRESS (local)));
      client = g_socket_new (g_socket_address_get_family (target), G_SOCKET_TYPE_STREAM,
                             G_SOCKET_PROTOCOL_TCP, NULL);
    }
  if (client == NULL || !g_socket_connect (client, target, NULL, NULL))
    {
      g_test_skip ("Loopback lacks IPv6");
      return;
    }
  accepted = g_socket_accept (access->socket, NULL, NULL);
  remote = g_socket_get_remote_address (accepted, NULL);
  looked_up = ts_peer_look_up_user (local, remote);
  if (looked_up == TS_NO_USER)
    g_test_skip ("The kernel lacks sock_diag");
  g_assert_true (looked_up == TS_NO_USER || looked_up == geteuid ());
  g_assert_cmpuint (ts_peer_scan_for_user (local, remote), ==, geteuid ());

  /* The kernel lists a closed socket as root's. */
  g_assert_true (g_socket_close (client, NULL));
  g_assert_cmpuint (ts_peer_look_up_user (local, remote), ==, TS_NO_USER);
  g_assert_cmpuint (ts_peer_scan_for_user (local, remote), ==, TS_NO_USER);
}

static void
test_peer (void)
{
  check_peer ("127.0.0.1", "127.0.0.1");
  check_peer ("127.0.0.1", "::ffff:127.0.0.1");
  check_peer ("[::1]", "::1");
}

/* A test listens only on loopback, so this one pretends afterwards that it is elsewhere. */
static void
test_beyond_loopback (void)
{
  g_autofree char *token = ts_test_write ("token", "sesame", -1);
  g_autoptr (TsAccess) access = ts_access_new ("127.0.0.1:0", token, NULL);

  g_assert_false (ts_access_allows_host (access, "server.example:6060"));
  access->is_loopback = FALSE;
  g_assert_true (ts_access_allows_host (access, "server.example:6060"));
  g_assert_true (ts_access_allows_authorization (access, "Bearer sesame"));
  g_assert_false (ts_access_allows_authorization (access, "Bearer sesam"));
  g_assert_false (ts_access_allows_authorization (access, NULL));
}

static void
test_usage (void)
{
  g_autofree char *blank = ts_test_write ("token", " \n", -1);
  const char *const cases[][4] = {
    { "--listen", "0.0.0.0:0", "x", "--token-file" },
    { "--listen", "localhost:65536", "x", "HOST:PORT" },
    { "--token-file", blank, "x", "one word" },
    { "--follow", "x", "y", "one of" },
    { "--keep", "1M", "x", "live" },
    { "--perf=y", "--follow", "x", "finished" },
    { "-o", "y", "x", "after “--”" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (TsTestRun) run = ts_test_cli ("serve", cases[i][0], cases[i][1], cases[i][2]);

      g_assert_cmpint (run->status, ==, 2);
      ts_assert_contains (run->err, cases[i][3]);
    }
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/serve/routes", test_routes);
  g_test_add_func ("/serve/control-characters", test_control_characters);
  g_test_add_func ("/serve/json", test_json);
  g_test_add_func ("/serve/report", test_report);
  g_test_add_func ("/serve/tables", test_tables);
  g_test_add_func ("/serve/private-events", test_private_events);
  g_test_add_func ("/serve/download", test_download);
  g_test_add_func ("/serve/promtool", test_promtool);
  g_test_add_func ("/serve/pprof", test_pprof);
  g_test_add_func ("/serve/access", test_access);
  g_test_add_func ("/serve/other-user", test_other_user);
  g_test_add_func ("/serve/other-user-with-token", test_other_user_with_token);
  g_test_add_func ("/serve/private-download", test_private_download);
  g_test_add_func ("/serve/peer", test_peer);
  g_test_add_func ("/serve/usage", test_usage);
  g_test_add_func ("/serve/beyond-loopback", test_beyond_loopback);
  g_test_add_func ("/serve/traces", test_traces);
  g_test_add_func ("/serve/other-user-spans", test_other_user_spans);
  return g_test_run ();
}
