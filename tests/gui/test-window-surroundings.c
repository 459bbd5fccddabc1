/* The window in other locales, with odd file names, and with nowhere to write. */
#include "gui/driver/driver.h"
#include "gui/driver/logs.h"
#include "support/comma-locale.h"
#include "support/run.h"

#define NAME_ENTRY "Name of the bookmark"

static void
add_bookmark (void)
{
  ts_gui_key ("ctrl+g");
  ts_gui_wait_until (ts_gui_has_state ("Time to go to", ATSPI_STATE_FOCUSED));
  ts_gui_type ("250.5ms");
  ts_gui_key ("Return");
  ts_gui_wait_for ("[label] Cursor at 250.5*");
  ts_gui_key ("b");
  ts_gui_wait_until (ts_gui_has_state (NAME_ENTRY, ATSPI_STATE_FOCUSED));
  ts_gui_type ("mine");
  ts_gui_key ("Return");
  ts_gui_wait_until_gone (NAME_ENTRY);
}

/* What is saved in @locale is read in the usual one. */
static void
check_locale (const char *locale)
{
  g_autofree char *path = ts_gui_log_save ("λ.eventlog", 2);

  ts_gui_setenv ("LC_ALL", locale);
  ts_gui_start (path);
  ts_gui_wait_for_capabilities (2);
  ts_gui_wait_for ("[frame] λ.eventlog*");
  add_bookmark ();
  ts_gui_quit ();

  ts_gui_open (path);
  ts_gui_click ("Sidebar pages > Bookmarks");
  ts_gui_wait_for ("List of bookmarks > mine");
  ts_gui_key ("braceright");
  ts_gui_wait_for ("[label] Cursor at 250.5*");
  ts_gui_quit ();
}

static void
test_plain_locale (void)
{
  check_locale ("C");
}

static void
test_decimal_comma (void)
{
  g_autofree char *folder = ts_test_make_comma_locale ();

  ts_gui_setenv ("LOCPATH", folder);
  ts_gui_setenv ("LANGUAGE", "en");
  check_locale (TS_TEST_COMMA_LOCALE);
}

static void
test_file_names (void)
{
  const char *name = "-a b\xff<&%s.eventlog";
  g_autofree char *path = ts_gui_log_save (name, 2);

  ts_gui_start ("--", name);
  ts_gui_wait_for_log (path);
  ts_gui_click ("Sidebar pages > Files");
  ts_gui_wait_for ("[table cell] -a b*<&%s*");
  g_free (ts_gui_log_save (name, 3));
  ts_gui_click ("[info bar] Changed on disk > [push button] Reload");
  ts_gui_wait_for_capabilities (3);
  ts_gui_quit ();

  /* Among the recent files. */
  ts_gui_start (NULL);
  ts_gui_wait_for ("-a b*<&%s*");
  ts_gui_quit ();

  ts_gui_start ("--compare", "--", name, name);
  ts_gui_wait_for ("Second timeline > HEC 2");
  ts_gui_quit ();

  ts_gui_start ("missing\xff");
  ts_gui_wait_for ("[info bar] Error > *missing*");
  ts_gui_quit ();
}

/* @script starts the window. GTK warns of the settings and recent files that it cannot save. */
static void
check_unsaved (const char *script, const char *cause)
{
  g_autofree char *path = ts_gui_log_save ("run.eventlog", 2);
  g_autofree char *command = g_strconcat ("unset G_DEBUG; ", script, " 2>/dev/null", NULL);

  ts_gui_start_argv ((const char *const[]){ "bash", "-c", command, TS_TEST_WINDOW, path, NULL });
  ts_gui_wait_for_log (path);
  add_bookmark ();
  ts_gui_wait_for ("[label] Could not save the bookmarks*");
  ts_gui_wait_for (cause);
  ts_gui_click ("Sidebar pages > Bookmarks");
  ts_gui_wait_for ("List of bookmarks > mine");
  ts_gui_quit ();
}

/* Not even root can make a file there. */
static void
test_read_only_home (void)
{
  ts_gui_setenv ("LSAN_OPTIONS", "detect_leaks=0");
  check_unsaved ("HOME=/proc/self exec \"$0\" \"$1\"", "[label] *No such file*");
}

static void
test_full_disk (void)
{
  ts_gui_setenv ("LSAN_OPTIONS", "detect_leaks=0");
  check_unsaved ("ulimit -f 0; exec \"$0\" \"$1\"", "[label] *File too large*");
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/window-surroundings/plain-locale", test_plain_locale);
  g_test_add_func ("/window-surroundings/decimal-comma", test_decimal_comma);
  g_test_add_func ("/window-surroundings/file-names", test_file_names);
  g_test_add_func ("/window-surroundings/read-only-home", test_read_only_home);
  g_test_add_func ("/window-surroundings/full-disk", test_full_disk);
  return ts_gui_run_tests ();
}
