/* Every control of every view has a name for a screen reader, and takes the keyboard's focus. */
#include "gui/driver/driver.h"

#define WINDOW "[frame] *"

/* Audits @inside once @sign shows that its view is complete. */
static void
audit (const char *inside, const char *sign)
{
  ts_gui_wait_for (sign);
  g_test_message ("With %s", sign);
  ts_gui_audit (inside);
}

static void
audit_after_click (const char *button, const char *sign)
{
  ts_gui_click (button);
  audit (WINDOW, sign);
}

/* For a dialog or a popover that has just been asked for. */
static void
audit_and_dismiss (const char *inside, const char *sign)
{
  audit (inside, sign);
  ts_gui_key ("Escape");
  ts_gui_wait_until_gone (sign);
  ts_gui_wait_until (ts_gui_has_state (WINDOW, ATSPI_STATE_ACTIVE));
}

static void
test_start_page (void)
{
  ts_gui_start (NULL);
  audit (WINDOW, "[push button] Record");
  ts_gui_key ("ctrl+f F3 shift+F3 ctrl+shift+f ctrl+shift+e F9 F10");
  audit (WINDOW, "Sidebar");
  g_assert_false (ts_gui_has_state ("Sidebar", ATSPI_STATE_SENSITIVE));
  audit_and_dismiss (WINDOW, "About ThreadScope");
  g_assert_false (ts_gui_shows ("There is no table to export"));
  ts_gui_key ("ctrl+shift+r");
  audit_and_dismiss ("Record a Program", "[text] Program");
  ts_gui_quit ();
}

static void
test_panels (void)
{
  ts_gui_open (TS_TEST_EXAMPLE);
  audit (WINDOW, "Summary > Figures");
  audit_after_click ("[page tab] Threads", "[page tab] Threads > [table] *");
  audit_after_click ("[page tab] GC", "List of pauses");
  audit_after_click ("[radio button] Utilisation", "The least share*");
  audit_after_click ("[radio button] Latency", "Longest waits");
  audit_after_click ("[page tab] Events", "[page tab] Events > [table] *");
  audit_after_click ("[page tab] Process", "Process > GHC-*");
  audit_after_click ("Sidebar pages > Findings", "All * of the run");
  audit_after_click ("Sidebar pages > Bookmarks", "*ookmark*");
  audit_after_click ("Sidebar pages > Files", "search-engine.eventlog");
  ts_gui_quit ();
}

static void
test_panels_of_other_logs (void)
{
  static const struct
  {
    const char *log, *tab, *sign;
  } cases[] = {
    { "ghc-9.0/sparks-gcd.eventlog", "Sparks", "*onverted*" },
    { "ghc-9.0/spans.eventlog", "Spans", "[table] *" },
    { "ghc-9.0/heap-profile-type.eventlog", "Heap", "[table] *" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *tab = g_strconcat ("[page tab] ", cases[i].tab, NULL);
      g_autofree char *sign = g_strconcat (tab, " > ", cases[i].sign, NULL);

      ts_gui_open_corpus (cases[i].log);
      audit_after_click (tab, sign);
      ts_gui_quit ();
    }
}

static void
test_dialogs (void)
{
  static const struct
  {
    const char *keys, *inside, *sign;
  } cases[] = {
    { "ctrl+f", WINDOW, "[text] Query" },
    { "ctrl+shift+f", WINDOW, "[text] Capabilities*" },
    { "ctrl+g", WINDOW, "Time to go to" },
    { "ctrl+b", WINDOW, "Name of the bookmark" },
    { "ctrl+shift+p", "Command Palette", "Command to run" },
  };

  ts_gui_open (TS_TEST_EXAMPLE);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      ts_gui_key (cases[i].keys);
      audit_and_dismiss (cases[i].inside, cases[i].sign);
    }
  ts_gui_command ("thread view");
  audit (WINDOW, "Timeline > main*");
  ts_gui_quit ();
}

static void
test_profile (void)
{
  static const char *const views[] = { "Call Tree", "Inverted", "Flat", "Callers" };

  ts_gui_open_corpus ("ghc-9.0/time-profile.eventlog");
  audit_after_click ("[page tab] Profile", "[page tab] Profile > Flame graph*");
  for (gsize i = 0; i < G_N_ELEMENTS (views); i++)
    {
      g_autofree char *button = g_strconcat ("[radio button] ", views[i], NULL);

      ts_gui_click (button);
      ts_gui_wait_until (ts_gui_has_state (button, ATSPI_STATE_CHECKED));
      audit ("[page tab] Profile", "[page tab] Profile > [*table] *");
    }
  ts_gui_quit ();
}

static void
test_popovers (void)
{
  ts_gui_open (TS_TEST_EXAMPLE);
  ts_gui_click ("Group threads");
  audit_and_dismiss (WINDOW, "Expression to group by");
  ts_gui_click ("Overlay Graphs…");
  audit_and_dismiss (WINDOW, "Graphs to overlay");
  ts_gui_quit ();
}

static void
test_comparing (void)
{
  ts_gui_start ("--compare", TS_TEST_EXAMPLE, TS_TEST_EXAMPLE);
  audit (WINDOW, "Differences");
  ts_gui_quit ();
}

static void
test_live (void)
{
  ts_gui_start ("--follow", TS_TEST_EXAMPLE);
  audit (WINDOW, "Timeline > HEC 0");
  ts_gui_quit ();
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/accessible/start-page", test_start_page);
  g_test_add_func ("/accessible/panels", test_panels);
  g_test_add_func ("/accessible/panels-of-other-logs", test_panels_of_other_logs);
  g_test_add_func ("/accessible/dialogs", test_dialogs);
  g_test_add_func ("/accessible/profile", test_profile);
  g_test_add_func ("/accessible/popovers", test_popovers);
  g_test_add_func ("/accessible/comparing", test_comparing);
  g_test_add_func ("/accessible/live", test_live);
  return ts_gui_run_tests ();
}
