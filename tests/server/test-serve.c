/* The server on a finished file. Sample counts are those of the runtime's .prof file. */
#include "server/access.h"
#include "serving.h"

#define FLUSHED "ghc-9.6/flushed.eventlog"

static TsServing *
serve_corpus (const char *name)
{
  g_autofree char *path = ts_test_corpus_path (name);

  return path != NULL ? ts_serve (path) : NULL;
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
    { "/prof?output=collapsed&thread", 200, "thread_4;MAIN;main;" },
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
    "/stats",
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
  g_autoptr (TsServing) serving = path != NULL ? ts_serve (path) : NULL;
  g_autofree char *stats = NULL;

  if (serving == NULL)
    return;
  stats = ts_test_cli_output ("stats", "--json", path);
  ts_expect (serving, "/stats", 200, stats);
  ts_expect (serving, "/findings", 200, "\"gc-heavy\"");
  ts_expect (serving, "/prof", 400, "+RTS -p");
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
  g_test_add_func ("/serve/download", test_download);
  g_test_add_func ("/serve/promtool", test_promtool);
  g_test_add_func ("/serve/pprof", test_pprof);
  g_test_add_func ("/serve/access", test_access);
  g_test_add_func ("/serve/usage", test_usage);
  g_test_add_func ("/serve/beyond-loopback", test_beyond_loopback);
  return g_test_run ();
}
