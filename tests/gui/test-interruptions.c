/* Closing, reloading and opening another log during every background task: see interrupter/. */
#include "gui/driver/driver.h"
#include "support/perf-file.h"

static char *
copy_log (const char *source, const char *name)
{
  g_autoptr (GBytes) bytes = ts_test_read_bytes (source);

  return ts_test_write (name, g_bytes_get_data (bytes, NULL), (gssize) g_bytes_get_size (bytes));
}

static char *
save_recording (void)
{
  g_autoptr (TsTestPerf) perf = ts_test_perf_new (100);

  ts_test_perf_event (perf, "cpu-clock");
  ts_test_perf_switch_in (perf, TS_AT (1000, 100));
  ts_test_perf_sample (perf, TS_AT (2000, 100), 1000, (const guint64[]){ 0x1000 }, 1);
  ts_test_perf_exit (perf, TS_AT (3000, 100));
  return ts_test_perf_write (perf, "perf.data");
}

static void
test_scene (gconstpointer scene)
{
  g_autofree char *profiled = ts_test_corpus_path ("ghc-9.6/flushed.eventlog");
  g_autofree char *log = copy_log (profiled, "run.eventlog");
  g_autofree char *perf = save_recording ();

  if (g_str_has_prefix (scene, "exports"))
    ts_gui_expect_file_chooser ();
  ts_gui_run_argv (
      (const char *const[]){ TS_INTERRUPTER, scene, log, TS_TEST_EXAMPLE, perf, NULL });
}

int
main (int argc, char **argv)
{
  static const char *const scenes[] = {
    "files-close",   "files-reload",  "files-open",     "live-close",   "live-reload",
    "live-open",     "exports-close", "exports-reload", "exports-open", "single-close",
    "single-reload", "single-open",   "repeat-16",      "palette",
  };

  ts_test_init (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (scenes); i++)
    {
      g_autofree char *name = g_strconcat ("/interruptions/", scenes[i], NULL);

      g_test_add_data_func (name, scenes[i], test_scene);
    }
  return ts_gui_run_tests ();
}
