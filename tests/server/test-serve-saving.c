/* The logs that the server saves when something is slow. */
#include <glob.h>
#include <sys/stat.h>

#include "serving.h"
#include "support/log.h"

/* In each second from 1 to 9 there is a span "job-N" of N × 10 ms, and later a pause of N ms. */
static char *
save_log (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();

  ts_test_log_block (log, TS_NO_CAP, 0);
  ts_test_log_event_as (log, TS_EVENT_ARGUMENTS, 1, "v4ss", 0, "./service", "--password=SECRET");
  for (TsTime n = 1; n <= 9; n++)
    {
      g_autofree char *start = g_strdup_printf ("START job-%d", (int) n);
      g_autofree char *stop = g_strdup_printf ("STOP job-%d", (int) n);
      TsTime time = n * TS_SECOND;

      ts_test_log_block (log, 0, time);
      ts_test_log_event (log, TS_EVENT_USER_MESSAGE, time, start);
      ts_test_log_event (log, TS_EVENT_USER_MESSAGE, time + n * 10 * TS_MS, stop);
      ts_test_log_event (log, TS_EVENT_REQUEST_SEQ_GC, time + 500 * TS_MS);
      ts_test_log_event (log, TS_EVENT_GC_START, time + 500 * TS_MS);
      ts_test_log_event (log, TS_EVENT_GC_END, time + (500 + n) * TS_MS);
      ts_test_log_event (log, TS_EVENT_GC_STATS, time + (500 + n) * TS_MS, 0, 0, TS_U64 (0),
                         TS_U64 (0), TS_U64 (0), 1, TS_U64 (0), TS_U64 (0), TS_U64 (0));
    }
  ts_test_log_end (log);
  return ts_test_log_save (log, "service.eventlog");
}

/* Serves that log with more @arguments until it has those counts, and lists the saved logs. */
static GStrv
serve_until (guint saved, guint skipped, const char *const *arguments)
{
  g_autofree char *path = save_log ();
  g_autofree char *folder = ts_test_scratch_path ("");
  g_autofree char *pattern = ts_test_scratch_path ("slow-*");
  g_autofree char *saves = g_strdup_printf ("\nthreadscope_saved_logs_total %u\n", saved);
  g_autofree char *skips = g_strdup_printf ("\nthreadscope_skipped_saves_total %u\n", skipped);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) all = NULL;
  g_autoptr (TsServing) serving = NULL;
  glob_t found = { 0 };
  GStrv files;

  g_strv_builder_add_many (builder, "--follow", path, "--save-dir", folder, NULL);
  g_strv_builder_addv (builder, (const char **) arguments);
  all = g_strv_builder_end (builder);
  serving = ts_serving_start (NULL, NULL, (const char *const *) all);
  ts_await (serving, "/metrics", 200, saves);
  ts_await (serving, "/metrics", 200, skips);
  g_clear_pointer (&serving, ts_serving_free);
  g_assert_cmpint (glob (pattern, 0, NULL, &found), ==, 0);
  files = g_strdupv (found.gl_pathv);
  globfree (&found);
  return files;
}

#define SERVE_UNTIL(saved, skipped, ...)                                                           \
  serve_until (saved, skipped, (const char *const[]){ __VA_ARGS__, NULL })

static gboolean
has_secret (const char *path)
{
  g_autoptr (GBytes) bytes = ts_test_read_bytes (path);

  return memmem (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), "SECRET", 6) != NULL;
}

static void
test_span (void)
{
  g_auto (GStrv) files = SERVE_UNTIL (1, 2, "--save-if", "span:job-#>60ms", "--save-last=1.5s");
  g_autoptr (TsTestJson) spans = ts_test_cli_json ("spans", files[0], "--sort=name");
  g_autoptr (TsTestJson) stats = ts_test_cli_json ("stats", files[0]);
  struct stat status;

  g_assert_cmpuint (g_strv_length (files), ==, 1);
  g_assert_cmpuint (ts_test_json_length (spans, ""), ==, 2);
  g_assert_cmpstr (ts_test_json_string (spans, "1.name"), ==, "job-7");
  g_assert_cmpint (ts_test_json_int (spans, "1.total_ns"), ==, 70 * TS_MS);
  g_assert_cmpint (ts_test_json_int (stats, "elapsed_ns"), ==, 1500 * TS_MS + 1);
  g_free (ts_test_cli_output ("validate", files[0]));
  g_assert_false (has_secret (files[0]));
  g_assert_no_errno (stat (files[0], &status));
  g_assert_cmpint (status.st_mode & 0777, ==, 0600);
}

static void
test_pause (void)
{
  g_auto (GStrv) files =
      SERVE_UNTIL (3, 0, "--save-if", "pause > 7ms", "--save-if", "span:job-2>1ms", "--save-if",
                   "span:other>1ms", "--save-interval=0s", "--save-last=1ms", "--include-private");
  g_autoptr (TsTestJson) pauses = ts_test_cli_json ("gc", files[2]);

  g_assert_cmpuint (g_strv_length (files), ==, 3);
  g_assert_true (g_str_has_suffix (files[0], "-span.eventlog"));
  g_assert_true (g_str_has_suffix (files[2], "-pause.eventlog"));
  g_assert_cmpint (ts_test_json_int (pauses, "0.pause_ns"), ==, 9 * TS_MS);
  g_assert_true (has_secret (files[2]));
}

/* Files that are there already count towards the limit, and stay as they are. */
static void
test_limit (void)
{
  g_autofree char *mine = ts_test_write ("slow-mine.eventlog", "mine", -1);
  g_auto (GStrv) files =
      SERVE_UNTIL (2, 7, "--save-if", "span>1ms", "--save-interval=0s", "--save-max=3");
  g_auto (GStrv) again = SERVE_UNTIL (0, 9, "--save-if", "span>1ms", "--save-max=3");
  g_autofree char *text = ts_test_read_text (mine);

  g_assert_cmpuint (g_strv_length (files), ==, 3);
  g_assert_cmpstrv (again, files);
  g_assert_cmpstr (text, ==, "mine");
}

static void
test_bad_options (void)
{
  static const char *const cases[][3] = {
    { "--save-if=pause", "--save-max=1", "needs the quotes" },
    { "--save-if=span:>1s", "--save-max=1", "is not a condition" },
    { "--save-if=gc>1s", "--save-max=1", "is not a condition" },
    { "--save-if=pause>soon", "--save-max=1", "is not a condition" },
    { "--save-if=pause>1s", "--save-max=0", "above 0" },
    { "--save-if=pause>1s", "--save-last=long", "--save-last takes a time" },
    { "--save-if=pause>1s", "--save-dir=no-such", "No such file" },
    { "--save-last=1s", "--save-max=1", "need --save-if" },
  };
  g_autofree char *path = save_log ();
  g_autoptr (TsTestRun) finished = ts_test_cli ("serve", path, "--save-if=pause>1s");

  ts_assert_contains (finished->err, "is for a live log");
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (TsTestRun) run = ts_test_cli ("serve", "--follow", path, cases[i][0], cases[i][1]);

      g_assert_cmpint (run->status, ==, 2);
      ts_assert_contains (run->err, cases[i][2]);
    }
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/serve-saving/span", test_span);
  g_test_add_func ("/serve-saving/pause", test_pause);
  g_test_add_func ("/serve-saving/limit", test_limit);
  g_test_add_func ("/serve-saving/bad-options", test_bad_options);
  return g_test_run ();
}
