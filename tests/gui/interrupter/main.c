/* The real window, closed or given another log while its background tasks are held up. Other scenes
 * look for leaks, and for what the palette lacks.
 *
 *   interrupter SCENE LOG OTHER-LOG PERF-DATA
 */
#include <glib/gstdio.h>

#include "gui/interrupter/chores.h"
#include "gui/interrupter/gate.h"
#include "gui/interrupter/palette.h"
#include "gui/session/search.h"
#include "gui/window/application.h"
#include "gui/window/comparing.h"
#include "support/footprint.h"
#include "support/shortcuts.h"

/* Each wave is the tasks that the results of the last give rise to: the log, its threads, perf and
 * the panels, and what is done with their tables. */
#define N_WAVES 4

/* For each round. A window that read the main menu again would keep over 40 kB. */
#define WINDOW_ALLOWANCE (16 << 10)
#define MENU_ALLOWANCE (2 << 10)
#define MENU_ROUNDS 40

typedef void (*Interruption) (TsWindow *window);

static const char *log_path;
static const char *other_path;
static const char *perf_path;
static TsWindow *kept_window;

static TsWindow *
window_new (void)
{
  g_autoptr (TsSession) session = ts_session_new ();
  GtkWidget *window = ts_window_new (GTK_APPLICATION (g_application_get_default ()), session);

  gtk_widget_show (window);
  return TS_WINDOW (window);
}

/* Whatever still held the session would hold its log. */
static void
close_window (TsWindow *window)
{
  gpointer session = ts_window_get_session (window);

  g_object_add_weak_pointer (session, &session);
  gtk_widget_destroy (GTK_WIDGET (window));
  ts_gate_settle ();
  TS_RUN_UNTIL (session == NULL);
}

static void
wait_for_log (TsSession *session)
{
  TS_RUN_UNTIL (ts_session_get_loading_path (session) == NULL
                && ts_session_get_threads (session) != NULL);
}

/* The old tasks end after the new log has come, and must leave no mark on it. */
static void
expect_log (TsWindow *window, const char *path)
{
  TsSession *session = ts_window_get_session (window);
  g_autoptr (TsSnapshot) expected = ts_load (path, NULL, NULL);
  const TsMatches *matches;

  wait_for_log (session);
  ts_gate_settle ();
  matches = ts_search_get_matches (ts_search_of (session));
  g_assert_cmpstr (ts_session_get_path (session), ==, path);
  g_assert_cmpuint (ts_session_get_snapshot (session)->n_events, ==, expected->n_events);
  g_assert_null (ts_session_get_filter (session));
  g_assert_true (matches == NULL
                 || ts_matches_get_snapshot (matches) == ts_session_get_snapshot (session));
  close_window (window);
}

static void
open_other (TsWindow *window)
{
  ts_session_open (ts_window_get_session (window), other_path);
  expect_log (window, other_path);
}

/* There may be nothing to reload yet, and then the user opens the file again. */
static void
reload (TsWindow *window)
{
  TsSession *session = ts_window_get_session (window);

  if (ts_session_can_reload (session))
    ts_session_reload (session);
  else
    ts_session_open (session, log_path);
  expect_log (window, log_path);
}

static void
interrupt_after (TsWindow *window, guint n_waves, Interruption interrupt)
{
  for (guint wave = 0; wave < n_waves; wave++)
    {
      ts_gate_wait ();
      ts_gate_release ();
      ts_gate_wait ();
      ts_chores_begin (window);
    }
  g_assert_cmpuint (ts_gate_wait (), >, 0);
  ts_gate_set (TS_GATE_OPEN);
  interrupt (window);
}

static void
play_files (TsGate gate, Interruption interrupt)
{
  for (guint n_waves = 0; n_waves <= N_WAVES; n_waves++)
    {
      TsWindow *window = window_new ();

      ts_gate_set (gate);
      ts_session_open (ts_window_get_session (window), log_path);
      ts_session_add_perf (ts_window_get_session (window), perf_path, NULL);
      ts_comparing_open (window, other_path);
      interrupt_after (window, n_waves, interrupt);
    }
}

static void
play_live (TsGate gate, Interruption interrupt)
{
  for (guint n_waves = 0; n_waves <= 1; n_waves++)
    {
      g_autoptr (TsLive) live = ts_live_follow (log_path, NULL, NULL);
      TsWindow *window = window_new ();
      TsSession *session = ts_window_get_session (window);

      ts_gate_set (gate);
      ts_session_watch (session, live, log_path);
      TS_RUN_UNTIL (ts_session_get_snapshot (session) != NULL);
      interrupt_after (window, n_waves, interrupt);
    }
}

static TsWindow *
window_new_with_log (void)
{
  TsWindow *window = window_new ();

  ts_session_open (ts_window_get_session (window), log_path);
  wait_for_log (ts_window_get_session (window));
  ts_gate_settle ();
  return window;
}

static void
play_exports (Interruption interrupt)
{
  TsWindow *window = window_new_with_log ();

  ts_gate_set (TS_GATE_BEFORE_WORK);
  ts_chores_export (window);
  interrupt_after (window, 0, interrupt);
  for (const char *const *name = ts_chores_exported; *name != NULL; name++)
    g_assert_no_errno (g_remove (*name));
}

static void
open_and_close (void)
{
  TsWindow *window = window_new_with_log ();

  ts_chores_begin (window);
  ts_gate_settle ();
  close_window (window);
}

static void
play_single_tasks (TsGate gate, Interruption interrupt)
{
  void (*const chores[]) (TsWindow *) = { ts_chores_sort, ts_chores_search_flames,
                                          ts_chores_record };

  for (gsize i = 0; i < G_N_ELEMENTS (chores); i++)
    {
      TsWindow *window = window_new_with_log ();

      ts_gate_set (gate);
      chores[i](window);
      interrupt_after (window, 0, interrupt);
    }
}

static void
use_menus (void)
{
  ts_palette_use_menus (kept_window);
}

static void
play_palette (void)
{
  kept_window = window_new_with_log ();
  ts_test_assert_levels_off (use_menus, MENU_ROUNDS, MENU_ALLOWANCE);
  ts_comparing_open (kept_window, other_path);
  ts_palette_check_reach (kept_window);
  close_window (g_steal_pointer (&kept_window));
}

/* @name is such as "files-close". */
static void
play (const char *name)
{
  Interruption interrupt = g_str_has_suffix (name, "close")    ? close_window
                           : g_str_has_suffix (name, "reload") ? reload
                                                               : open_other;

  if (g_str_has_prefix (name, "repeat-"))
    ts_test_assert_levels_off (open_and_close, g_ascii_strtoull (strchr (name, '-') + 1, NULL, 10),
                               WINDOW_ALLOWANCE);
  else if (g_str_equal (name, "palette"))
    play_palette ();
  else if (g_str_has_prefix (name, "exports"))
    play_exports (interrupt);
  else
    for (TsGate gate = TS_GATE_BEFORE_WORK; gate <= TS_GATE_BEFORE_RESULT; gate++)
      (g_str_has_prefix (name, "live")     ? play_live
       : g_str_has_prefix (name, "single") ? play_single_tasks
                                           : play_files) (gate, interrupt);
}

static void
on_activate (GApplication *application, const char *scene)
{
  play (scene);
  g_action_group_activate_action (G_ACTION_GROUP (application), "quit", NULL);
}

int
main (int argc, char **argv)
{
  g_autoptr (TsApplication) application = ts_application_new ();

  g_assert_cmpint (argc, ==, 5);
  log_path = argv[2];
  other_path = argv[3];
  perf_path = argv[4];
  g_signal_connect_after (application, "activate", G_CALLBACK (on_activate), argv[1]);
  return g_application_run (G_APPLICATION (application), 1, argv);
}
