/* Every log of the corpus, and every odd one, opens and zooms without a warning. To save starting
 * the program for each, they are linked into one folder and opened from the Files sidebar. */
#include <glib/gstdio.h>

#include "analysis/run/process.h"
#include "gui/driver/driver.h"
#include "support/log.h"
#include "support/shortcuts.h"

/* As many as the sidebar shows without scrolling. */
#define BATCH 15

static void
look_at (const char *path)
{
  g_autoptr (TsSnapshot) whole = ts_load (path, NULL, NULL);
  g_autofree char *subtitle = NULL;

  /* The subtitle counts the events, so it tells when they are all in. */
  g_assert_nonnull (whole);
  subtitle = ts_process_describe (whole);
  ts_gui_wait_for_log (path);
  ts_gui_wait_for (subtitle);
  g_assert_false (ts_gui_shows ("[info bar] Error"));

  /* Not +, for which GTK leaks a path while a list has the focus. */
  ts_gui_key ("w w w w w w w w w w w w w w w w");
}

static void
open_batch (char *const *paths)
{
  g_autoptr (GPtrArray) links = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < BATCH && paths[i] != NULL; i++)
    {
      g_autofree char *base = g_path_get_basename (paths[i]);
      g_autofree char *name = g_strdup_printf ("%02u-%s", i, base);

      g_ptr_array_add (links, ts_test_scratch_path (name));
      g_assert_no_errno (symlink (paths[i], links->pdata[i]));
    }

  ts_gui_open (links->pdata[0]);
  ts_gui_click ("[radio button] Files");
  for (guint i = 0; i < links->len; i++)
    {
      g_test_message ("%s", paths[i]);
      if (i > 0)
        ts_gui_click (strrchr (links->pdata[i], '/') + 1);
      look_at (links->pdata[i]);
    }
  ts_gui_quit ();
  for (guint i = 0; i < links->len; i++)
    g_assert_no_errno (g_remove (links->pdata[i]));
}

static void
test_corpus (void)
{
  g_auto (GStrv) paths = ts_test_corpus_list (".eventlog");

  g_assert_nonnull (paths[0]);
  for (guint i = 0; i < g_strv_length (paths); i += BATCH)
    open_batch (paths + i);
  ts_test_need_public_corpus ();
}

/* Saves the log and begins another. */
static void
keep (TsTestLog **log, const char *name, GStrvBuilder *paths)
{
  g_autofree char *path = NULL;

  ts_test_log_end (*log);
  path = ts_test_log_save (*log, name);
  g_strv_builder_add (paths, path);
  ts_test_log_free (*log);
  *log = ts_test_log_new ();
  ts_test_log_block (*log, 0, 0);
}

static void
test_odd (void)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_auto (GStrv) paths = NULL;

  keep (&log, "header-only.eventlog", builder);

  ts_test_log_event (log, TS_EVENT_CREATE_THREAD, 5, 1);
  keep (&log, "one-event.eventlog", builder);

  ts_test_log_run (log, 1, 7, 7, 3);
  ts_test_log_run (log, 2, 7, 7, 3);
  keep (&log, "equal-times.eventlog", builder);

  ts_test_log_event (log, TS_EVENT_GC_END, 900);
  ts_test_log_event (log, TS_EVENT_RUN_THREAD, 500, 1);
  ts_test_log_event (log, TS_EVENT_RUN_THREAD, 100, 2);
  ts_test_log_event (log, TS_EVENT_GC_START, 1000);
  keep (&log, "unpaired.eventlog", builder);

  ts_test_log_event (log, TS_EVENT_THREAD_LABEL, 10, 1, "\xff<b>\xc3");
  ts_test_log_event (log, TS_EVENT_MARKER, 20, "\xfe&\x80");
  ts_test_log_run (log, 1, 30, 1000, 3);
  keep (&log, "not-utf-8.eventlog", builder);

  paths = g_strv_builder_end (builder);
  open_batch (paths);
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/every-log/corpus", test_corpus);
  g_test_add_func ("/every-log/odd", test_odd);
  return ts_gui_run_tests ();
}
