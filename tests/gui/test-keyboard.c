/* Tab and Shift+Tab go round every view: they reach each control, show it, and leave it again. */
#include "gui/driver/driver.h"
#include "support/log.h"

#define WINDOW "[frame] *"

static void
tour (const char *inside, const char *sign)
{
  ts_gui_wait_for (sign);
  g_test_message ("With %s", sign);
  g_free (ts_gui_tour (inside, "Tab"));
  g_free (ts_gui_tour (inside, "shift+Tab"));
}

/* Forwards only, to save time. */
static void
tour_after (const char *command, const char *sign)
{
  ts_gui_command (command);
  ts_gui_wait_for (sign);
  g_free (ts_gui_tour (WINDOW, "Tab"));
}

/* @pattern is for the stops of two rounds. */
static void
expect_order (const char *pattern)
{
  g_autofree char *stops = ts_gui_tour (WINDOW, "Tab");
  g_autofree char *twice = g_strconcat (stops, stops, NULL);

  g_assert_true (g_pattern_match_simple (pattern, twice));
}

static void
test_start_page (void)
{
  ts_gui_start (NULL);
  tour (WINDOW, "[push button] Record");
  ts_gui_key ("ctrl+shift+r");
  ts_gui_wait_until (ts_gui_has_state ("[text] Program", ATSPI_STATE_FOCUSED));
  tour ("Record a Program", "[text] Program");
  ts_gui_key ("Escape");
  ts_gui_wait_until_gone ("[text] Program");
  ts_gui_quit ();
}

static void
test_panels (void)
{
  ts_gui_open (TS_TEST_EXAMPLE);
  tour (WINDOW, "Summary > Figures");
  expect_order ("*Overlay Graphs…\n[canvas] Timeline\n[page tab list] Panels\n*"
                "[label] 7,798\n[label] 4.06 GB\n*[table] Capabilities\n[toggle button] Key\n*");
  ts_gui_command ("Sidebar: Findings");
  ts_gui_wait_for ("Copy the finding");
  tour_after ("Panel: Threads", "[page tab] Threads > [table] *");
  ts_gui_command ("Sidebar: Bookmarks");
  tour_after ("Panel: GC", "List of pauses");
  ts_gui_command ("Sidebar: Files");
  ts_gui_wait_for ("search-engine.eventlog");
  tour_after ("GC: Utilisation", "The least share*");
  ts_gui_key ("F9");
  tour_after ("GC: Latency", "Longest waits");
  tour_after ("Panel: Sparks", "[page tab] Sparks > *onverted*");
  tour_after ("Panel: Spans", "[page tab] Spans > [table] *");
  tour_after ("Panel: Events", "[page tab] Events > [table] *");
  ts_gui_key ("ctrl+f");
  tour_after ("Panel: Process", "Process > GHC-*");
  ts_gui_quit ();
}

static void
test_profiles (void)
{
  ts_gui_open_corpus ("ghc-9.0/time-profile.eventlog");
  ts_gui_key ("F9");
  tour (WINDOW, "[page tab] Profile > Flame graph*");
  tour_after ("Profile: Call Tree", "Calls from the top > *%");
  ts_gui_click ("Calls from the top > middle");
  ts_gui_wait_for ("Line *");
  tour_after ("Profile: Callers", "Callers of *");
  ts_gui_command ("Source settings");
  tour ("Editor command", "Editor command");
  ts_gui_key ("Escape");
  ts_gui_quit ();
  ts_gui_open_corpus ("ghc-9.0/heap-profile-type.eventlog");
  tour_after ("Panel: Heap", "[page tab] Heap > [table] *");
  ts_gui_quit ();
}

static void
test_popovers (void)
{
  static const struct
  {
    const char *command, *sign;
  } cases[] = {
    { "Filter…", "[text] Capabilities*" },
    { "Group threads", "Expression to group by" },
    { "Tracks: Overlay Graphs", "Graphs to overlay" },
  };

  ts_gui_open (TS_TEST_EXAMPLE);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      ts_gui_command (cases[i].command);
      tour (cases[i].sign, cases[i].sign);
      ts_gui_key ("Escape");
      ts_gui_wait_until_gone (cases[i].sign);
    }
  ts_gui_quit ();
}

static void
test_dialogs (void)
{
  ts_gui_open (TS_TEST_EXAMPLE);
  ts_gui_key ("ctrl+shift+p");
  ts_gui_wait_until (ts_gui_has_state ("Command to run", ATSPI_STATE_FOCUSED));
  tour ("Command Palette", "Command to run");
  ts_gui_key ("Escape");
  ts_gui_command ("Export Image");
  ts_gui_wait_until (ts_gui_has_state ("[dialog] Export Image", ATSPI_STATE_ACTIVE));
  ts_gui_click ("[dialog] Export Image > [text] Title");
  ts_gui_key ("Tab");
  ts_gui_wait_until (ts_gui_has_state ("[spin button] Width", ATSPI_STATE_FOCUSED));
  ts_gui_key ("Tab");
  ts_gui_wait_until (ts_gui_has_state ("[spin button] Height", ATSPI_STATE_FOCUSED));
  ts_gui_key ("Escape");
  ts_gui_wait_until_gone ("[dialog] Export Image");
  ts_gui_quit ();
}

/* Closing them must not make GTK warn, as it would on behalf of a screen reader. */
static void
test_shortcuts (void)
{
  ts_gui_start (NULL);
  for (int round = 0; round < 2; round++)
    {
      ts_gui_key ("F1");
      ts_gui_wait_until (ts_gui_has_state ("[frame] Shortcuts", ATSPI_STATE_ACTIVE));
      ts_gui_key ("Escape");
      ts_gui_wait_until (ts_gui_has_state ("[frame] ThreadScope", ATSPI_STATE_ACTIVE));
    }
  ts_gui_quit ();
}

static void
test_comparing (void)
{
  ts_gui_start ("--compare", TS_TEST_EXAMPLE, TS_TEST_EXAMPLE);
  tour (WINDOW, "Differences");
  ts_gui_key ("alt+1");
  ts_gui_wait_until_gone ("Differences");
  ts_gui_key ("alt+0");
  ts_gui_wait_for ("Differences");
  ts_gui_quit ();
}

static void
test_ticky (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new_bare ();
  g_autofree char *path = NULL;

  ts_test_log_header_with (log, 210, TS_TEST_VARIABLE, 211, 32);
  ts_test_log_block (log, TS_NO_CAP, 0);
  ts_test_log_event_as (log, 210, 10, "v82ss", TS_U64 (7), 2, "iM", "loop");
  ts_test_log_event_as (log, 211, 20, "8888", TS_U64 (7), TS_U64 (5), TS_U64 (80), TS_U64 (0));
  ts_test_log_end (log);
  path = ts_test_log_save (log, "ticky.eventlog");
  ts_gui_open (path);
  ts_gui_wait_for ("[page tab] Ticky");
  ts_gui_key ("alt+0");
  tour (WINDOW, "Each ticky counter* > loop");
  ts_gui_quit ();
}

static void
test_live (void)
{
  ts_gui_start ("--follow", TS_TEST_EXAMPLE);
  ts_gui_wait_for ("Timeline > HEC 0");
  tour_after ("Panel: Events", "[page tab] Events > [table] *");
  ts_gui_quit ();
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/keyboard/start-page", test_start_page);
  g_test_add_func ("/keyboard/panels", test_panels);
  g_test_add_func ("/keyboard/profiles", test_profiles);
  g_test_add_func ("/keyboard/popovers", test_popovers);
  g_test_add_func ("/keyboard/comparing", test_comparing);
  g_test_add_func ("/keyboard/ticky", test_ticky);
  g_test_add_func ("/keyboard/live", test_live);
  g_test_add_func ("/keyboard/dialogs", test_dialogs);
  g_test_add_func ("/keyboard/shortcuts", test_shortcuts);
  return ts_gui_run_tests ();
}
