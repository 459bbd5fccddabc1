/* The recorder, and the reader on what the real perf writes. */
#include <glib/gstdio.h>
#include <signal.h>
#include <sys/wait.h>

#include "perf/recorder.h"
#include "support/files.h"
#include "support/perf-run.h"
#include "support/run.h"

#define WORK "i=0; while [ $i -lt 40000 ]; do i=$((i+1)); done; sleep 0.01"

/* Reads until the end, or until @n_samples have come. */
static guint
read_samples (TsPerfReader *reader, guint n_samples)
{
  guint64 time = 0;
  guint n = 0;

  while (n < n_samples)
    {
      const TsPerfRecord *record;
      TsPerfRead outcome = ts_perf_reader_next (reader, &record, NULL);

      g_assert_cmpint (outcome, !=, TS_PERF_READ_ERROR);
      if (outcome == TS_PERF_READ_END)
        break;
      if (outcome == TS_PERF_READ_AGAIN)
        g_poll (&(GPollFD){ ts_perf_reader_get_fd (reader), G_IO_IN }, 1, -1);
      else if (record->type == TS_PERF_SAMPLE)
        {
          g_assert_cmpuint (record->time, >=, time);
          time = record->time;
          n++;
        }
    }
  return n;
}

static void
test_counts_equal_perfs (gconstpointer flags)
{
  static const char script[] =
      "cd \"$1\" && perf record -q -N --no-bpf-event -k CLOCK_MONOTONIC --switch-events $2 -- sh "
      "-c \"$3\" >piped &&"
      "{ test -e perf.data || mv piped perf.data; } && perf report --stats |"
      "awk '/ stats:/ && n++ { exit } / events:/ && $1 != \"TOTAL\" { print $1, $3 }'";
  g_autofree char *folder = ts_test_scratch_path ("");
  g_autofree char *path = ts_test_scratch_path ("perf.data");
  g_autoptr (GString) counts = g_string_new (NULL);
  g_autoptr (TsPerfReader) reader = NULL;
  g_autofree char *expected = NULL;
  guint n_samples;

  if (!ts_test_need_perf ())
    return;
  expected = ts_test_take_output (ts_test_shell (script, folder, flags, WORK));
  reader = ts_perf_reader_open (path, NULL, NULL);
  n_samples = read_samples (reader, G_MAXUINT);
  for (guint type = 0; type < TS_PERF_N_TYPES; type++)
    if (ts_perf_reader_get_info (reader)->counts[type] > 0)
      g_string_append_printf (counts, "%s %" G_GUINT64_FORMAT "\n", ts_perf_type_name (type),
                              ts_perf_reader_get_info (reader)->counts[type]);
  ts_assert_same_lines (counts->str, expected);
  g_assert_cmpuint (n_samples, >, 0);
  g_assert_cmpuint (n_samples, ==, ts_perf_reader_get_info (reader)->counts[TS_PERF_SAMPLE]);
  g_assert_true (ts_perf_reader_get_info (reader)->has_clock);
  g_assert_cmpstr (ts_perf_reader_get_info (reader)->host, ==, g_get_host_name ());
}

static void
test_streams_a_program (void)
{
  TsPerfOptions options = { .argv = (const char *[]){ "sh", "-c", WORK "; exit 3", NULL } };
  g_autoptr (TsPerfRecorder) recorder = NULL;
  g_autoptr (GError) error = NULL;
  TsPerfReader *reader;
  siginfo_t ending;

  if (!ts_test_need_perf ())
    return;
  recorder = ts_perf_recorder_start (&options, NULL, &error);
  g_assert_no_error (error);
  reader = ts_perf_recorder_get_reader (recorder);
  g_assert_cmpuint (read_samples (reader, G_MAXUINT), >, 0);
  g_assert_true (ts_perf_recorder_wait (recorder, NULL, NULL));
  g_assert_cmpint (waitid (P_PID, ts_perf_recorder_get_pid (recorder), &ending, WEXITED | WNOWAIT),
                   ==, 0);
  g_assert_cmpint (ending.si_status, ==, 3);
  g_assert_true (ts_perf_reader_get_info (reader)->has_clock);
  g_assert_cmpuint (ts_perf_reader_get_info (reader)->counts[TS_PERF_EXIT], >=, 1);
}

static void
test_attaches_and_stops (void)
{
  g_autoptr (GSubprocess) busy = NULL;
  g_autoptr (TsPerfRecorder) recorder = NULL;
  g_autoptr (GError) error = NULL;
  TsPerfOptions options = { .call_chains = TRUE };

  if (!ts_test_need_perf ())
    return;
  busy = g_subprocess_new (G_SUBPROCESS_FLAGS_NONE, NULL, "sh", "-c",
                           "while kill -0 $PPID; do :; done", NULL);
  options.pid = (GPid) g_ascii_strtoll (g_subprocess_get_identifier (busy), NULL, 10);
  recorder = ts_perf_recorder_start (&options, NULL, &error);
  g_assert_no_error (error);
  g_assert_cmpuint (read_samples (ts_perf_recorder_get_reader (recorder), 10), ==, 10);
  ts_perf_recorder_stop (recorder);
  read_samples (ts_perf_recorder_get_reader (recorder), G_MAXUINT);
  g_assert_true (ts_perf_recorder_wait (recorder, NULL, NULL));
  g_assert_no_errno (kill (options.pid, 0));
  g_subprocess_force_exit (busy);
  g_subprocess_wait (busy, NULL, NULL);
}

static void
test_free_ends_the_program (void)
{
  TsPerfOptions options = { .argv = (const char *[]){ "sleep", "600", NULL } };
  TsPerfRecorder *recorder;
  GPid pid;

  if (!ts_test_need_perf ())
    return;
  recorder = ts_perf_recorder_start (&options, NULL, NULL);
  pid = ts_perf_recorder_get_pid (recorder);
  g_assert_cmpint (waitpid (pid, NULL, WNOHANG), ==, 0);
  ts_perf_recorder_free (recorder);
  g_assert_cmpint (kill (pid, 0), ==, -1);
}

static void
assert_refused (const char *program, const char *events, int code, const char *part)
{
  g_autofree char *trace = ts_test_scratch_path ("ran");
  TsPerfOptions options = { .argv = (const char *[]){ program, trace, NULL }, .events = events };
  g_autoptr (GError) error = NULL;

  g_assert_null (ts_perf_recorder_start (&options, NULL, &error));
  g_assert_error (error, G_IO_ERROR, code);
  ts_assert_contains (error->message, part);
  g_assert_false (g_file_test (trace, G_FILE_TEST_EXISTS));
}

static void
test_refusals (void)
{
  if (!ts_test_need_perf ())
    return;
  assert_refused ("touch", "nonsense", G_IO_ERROR_NOT_SUPPORTED, "nonsense");
  assert_refused ("no-such-program", NULL, G_IO_ERROR_NOT_FOUND, "Could not start");
  assert_refused ("./no-such-program", NULL, G_IO_ERROR_NOT_FOUND, "Could not start");
}

static void
test_absent_or_not_permitted (void)
{
  g_autofree char *old_path = g_strdup (g_getenv ("PATH"));
  g_autofree char *folder = ts_test_scratch_path ("");
  g_autofree char *mock = NULL;

  g_setenv ("PATH", folder, TRUE);
  assert_refused ("/bin/touch", NULL, G_IO_ERROR_NOT_FOUND, "not installed");
  mock = ts_test_write (
      "perf", "#!/bin/sh\nprintf 'Error:\\nperf_event_paranoid is 4\\n' >&2; exit 255", -1);
  g_chmod (mock, 0700);
  assert_refused ("/bin/touch", NULL, G_IO_ERROR_PERMISSION_DENIED,
                  "record: perf_event_paranoid is 4");
  g_setenv ("PATH", old_path, TRUE);
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/perf-recorder/absent-or-not-permitted", test_absent_or_not_permitted);
  g_test_add_data_func ("/perf-recorder/counts/file", "-e cpu-clock,page-faults -g -s",
                        test_counts_equal_perfs);
  g_test_add_data_func ("/perf-recorder/counts/pipe", "-e cpu-clock,page-faults -o -",
                        test_counts_equal_perfs);
  g_test_add_data_func ("/perf-recorder/counts/compressed",
                        "-e cpu-clock -z --call-graph dwarf,512", test_counts_equal_perfs);
  g_test_add_func ("/perf-recorder/streams-a-program", test_streams_a_program);
  g_test_add_func ("/perf-recorder/attaches-and-stops", test_attaches_and_stops);
  g_test_add_func ("/perf-recorder/free-ends-the-program", test_free_ends_the_program);
  g_test_add_func ("/perf-recorder/refusals", test_refusals);
  return g_test_run ();
}
