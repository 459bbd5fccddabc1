/* The command palette. */
#include "gui/driver/driver.h"

static void
search (const char *text)
{
  ts_gui_key ("ctrl+shift+p");
  ts_gui_wait_until (ts_gui_has_state ("Command to run", ATSPI_STATE_FOCUSED));
  ts_gui_type (text);
}

static void
leave (const char *key)
{
  ts_gui_key (key);
  ts_gui_wait_until_gone ("Command to run");
  ts_gui_wait_until (ts_gui_has_state ("[frame] *", ATSPI_STATE_ACTIVE));
}

static void
test_run (void)
{
  int height;

  ts_gui_open (TS_TEST_EXAMPLE);
  search ("pnlproc");
  leave ("Return");
  ts_gui_wait_for ("Process > GHC-*");
  ts_gui_wait_for ("Timeline > HEC 0");
  search ("hide hec 0");
  leave ("Return");
  ts_gui_wait_until_gone ("Timeline > HEC 0");
  height = ts_gui_extents ("Timeline > HEC 1").height;
  search ("taller hec 1");
  leave ("Return");
  ts_gui_wait_until (ts_gui_extents ("Timeline > HEC 1").height > height);
  search ("fit selection");
  ts_gui_key ("Return ctrl+a"); /* disabled, so the palette stays */
  ts_gui_type ("reload");
  ts_gui_wait_for ("Commands > Ctrl+R");
  leave ("Escape");
  ts_gui_quit ();
}

static void
test_context_menu (void)
{
  ts_gui_open (TS_TEST_EXAMPLE);
  ts_gui_click ("Timeline > HEC 0");
  ts_gui_key ("ctrl+Down");
  ts_gui_command ("only this capab");
  ts_gui_wait_until_gone ("Timeline > HEC 0");
  ts_gui_wait_for ("Timeline > HEC 1");
  ts_gui_command ("clear filter");
  ts_gui_wait_for ("Timeline > HEC 0");
  ts_gui_key ("ctrl+Up ctrl+Up");
  ts_gui_command ("Activity: Overlay With: Memory");
  ts_gui_wait_for ("Timeline > Activity*Memory*");
  ts_gui_quit ();
}

static void
test_controls (void)
{
  ts_gui_open (TS_TEST_EXAMPLE);
  ts_gui_command ("Panel: GC");
  ts_gui_wait_for ("List of pauses");
  ts_gui_command ("GC: Latency");
  ts_gui_wait_for ("Longest waits");
  ts_gui_command ("Panel: Threads");
  ts_gui_click ("[page tab] Threads > [table] * > [table cell] *");
  ts_gui_command ("List: Select All");
  ts_gui_wait_until (ts_gui_has_state ("[page tab] Threads > [table] * > [table cell] *main*",
                                       ATSPI_STATE_SELECTED));
  ts_gui_quit ();
}

static void
test_choice (void)
{
  ts_gui_start ("--compare", TS_TEST_EXAMPLE, TS_TEST_EXAMPLE);
  ts_gui_wait_for ("Differences > Elapsed");
  ts_gui_command ("Second run: Align");
  ts_gui_click ("[menu item] build index");
  ts_gui_wait_until_gone ("[menu item] build index");
  ts_gui_wait_for ("[combo box] build index");
  ts_gui_quit ();
}

static void
test_without_log (void)
{
  ts_gui_start (NULL);
  search ("search bar");
  ts_gui_key ("Return ctrl+a");
  ts_gui_type ("open the example");
  leave ("Return");
  ts_gui_wait_for ("Timeline > HEC 0");
  ts_gui_quit ();
}

/* An action without a title would be listed under its name, such as win.open. */
static void
test_every_action (void)
{
  static const char *const prefixes[] = { "app.", "win.", "timeline." };

  ts_gui_open (TS_TEST_EXAMPLE);
  for (gsize i = 0; i < G_N_ELEMENTS (prefixes); i++)
    {
      search (prefixes[i]);
      ts_gui_wait_for (prefixes[i]);
      ts_gui_wait_for ("No command matches");
      leave ("Escape");
    }
  ts_gui_quit ();
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/palette/run", test_run);
  g_test_add_func ("/palette/every-action", test_every_action);
  g_test_add_func ("/palette/without-log", test_without_log);
  g_test_add_func ("/palette/context-menu", test_context_menu);
  g_test_add_func ("/palette/controls", test_controls);
  g_test_add_func ("/palette/choice", test_choice);
  return ts_gui_run_tests ();
}
