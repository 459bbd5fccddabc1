/* The program under test, of which there is one at a time, and what happens when a test fails. */
#include <locale.h>
#include <unistd.h>

#include "gui/driver/desktop.h"

#define PATIENCE (60 * G_TIME_SPAN_SECOND)
#define SHORTEST_PAUSE (10 * G_TIME_SPAN_MILLISECOND)
#define LONGEST_PAUSE (500 * G_TIME_SPAN_MILLISECOND)

#define LEAK_SUMMARY "SUMMARY: AddressSanitizer: "
#define QUARK_TABLE_SIZE 16384
#define LIST_NODES_SIZE 512

static GSubprocessLauncher *next_launcher;
static GSubprocess *program;
static char *errors_path;
static guint list_nodes_allowed;

static void
leave_evidence (int signal_number)
{
  g_autofree char *name = g_path_get_basename (g_get_prgname ());
  g_autofree char *screenshot = g_strdup_printf ("%s/%s-failure.png", TS_FAILURE_DIR, name);
  g_autofree char *errors = NULL;

  /* An abort from inside malloc () would leave this waiting for its lock. */
  alarm (30);
  if (errors_path != NULL && g_file_get_contents (errors_path, &errors, NULL, NULL) && *errors)
    g_printerr ("The program’s standard error:\n%s\n", errors);
  if (ts_desktop_display () != NULL)
    {
      ts_desktop_save_screenshot (screenshot);
      g_printerr ("Screenshot: %s\n", screenshot);
    }
}

int
ts_gui_run_tests (void)
{
  const struct sigaction action = { .sa_handler = leave_evidence, .sa_flags = SA_RESETHAND };
  int status;

  /* Or GLib would print a question mark for each character beyond ASCII. */
  (void) setlocale (LC_CTYPE, "C.UTF-8");
  sigaction (SIGABRT, &action, NULL);
  status = g_test_run ();
  ts_desktop_stop ();
  return status;
}

static gboolean
has_exited (void)
{
  return g_subprocess_get_identifier (program) == NULL;
}

/* GLib abandons its first table of quarks when it needs a larger one, and GTK's menus and popovers
 * drop a few list nodes. Neither has frame pointers, so LeakSanitizer sees no caller to suppress,
 * and only the size tells those leaks from a widget or a snapshot of ours. */
static gboolean
has_only_toolkit_leaks (const char *errors)
{
  const char *summary = strstr (errors, LEAK_SUMMARY);
  guint64 leaked =
      summary != NULL ? g_ascii_strtoull (summary + strlen (LEAK_SUMMARY), NULL, 10) : 0;

  if (leaked >= QUARK_TABLE_SIZE)
    leaked -= QUARK_TABLE_SIZE;
  return g_regex_match_simple ("^\\s*=+\\n.*LeakSanitizer: detected", errors, 0, 0)
         && summary != NULL && leaked <= list_nodes_allowed;
}

static void
assert_clean_exit (void)
{
  g_autofree char *errors = ts_test_read_text (errors_path);
  g_autoptr (GError) error = NULL;

  if (has_only_toolkit_leaks (errors))
    return;
  g_subprocess_wait_check (program, NULL, &error);
  g_assert_no_error (error);
  g_assert_true (*errors == '\0');
}

void
ts_gui_keep_waiting (gint64 since, const char *where, const char *what)
{
  GTimeSpan waited = g_get_monotonic_time () - since;

  if (program != NULL && has_exited ())
    assert_clean_exit ();
  if (waited > PATIENCE)
    {
      g_autofree char *message = g_strdup_printf ("%s: waited in vain for %s", where, what);

      if (program != NULL)
        ts_desktop_print_widgets ();
      g_assertion_message (G_LOG_DOMAIN, __FILE__, __LINE__, G_STRFUNC, message);
    }

  /* Asking less and less often leaves a slow machine to the program. */
  g_usleep (CLAMP (waited / 4, SHORTEST_PAUSE, LONGEST_PAUSE));
  while (g_main_context_iteration (NULL, FALSE))
    continue;
}

/* So that a warning in a log does not turn the sidebar in the middle of a test. */
static void
choose_sidebar_page (const char *page)
{
  g_autofree char *folder = g_build_filename (ts_test_home (), ".config/glib-2.0/settings", NULL);
  g_autofree char *path = g_build_filename (folder, "keyfile", NULL);
  g_autofree char *text = g_strdup_printf ("[org/haskell/ThreadScope]\nsidebar-page='%s'\n", page);

  if (!g_file_test (path, G_FILE_TEST_EXISTS) && g_mkdir_with_parents (folder, 0700) == 0)
    g_assert_true (g_file_set_contents (path, text, -1, NULL));
}

void
ts_gui_allow_suggestions (void)
{
  choose_sidebar_page ("");
}

static GSubprocessLauncher *
new_launcher (void)
{
  const char *const settings[][2] = {
    { "HOME", ts_test_home () },
    { "G_DEBUG", "fatal-warnings" },
    { "G_SLICE", "always-malloc" },
    { "GSETTINGS_BACKEND", "keyfile" },
    { "GIO_USE_VFS", "local" },
    { "GIO_USE_VOLUME_MONITOR", "unix" },
    { "LSAN_OPTIONS",
      "print_suppressions=0:suppressions='" TS_SOURCE_DIR "/tests/support/leaks.supp'" },
    { "ASAN_OPTIONS", g_getenv ("ASAN_OPTIONS") },
    { "UBSAN_OPTIONS", g_getenv ("UBSAN_OPTIONS") },
  };
  g_autofree char *folder = ts_test_scratch_path (".");
  GSubprocessLauncher *launcher;

  choose_sidebar_page ("tracks");
  ts_desktop_start ();
  launcher = ts_desktop_launcher (G_SUBPROCESS_FLAGS_STDOUT_SILENCE);
  g_subprocess_launcher_set_cwd (launcher, folder);
  for (gsize i = 0; i < G_N_ELEMENTS (settings); i++)
    if (settings[i][1] != NULL)
      g_subprocess_launcher_setenv (launcher, settings[i][0], settings[i][1], TRUE);
  return launcher;
}

/* A case that is skipped never uses it. */
static void
forget_next_launcher (gpointer unused)
{
  g_clear_object (&next_launcher);
}

void
ts_gui_setenv (const char *name, const char *value)
{
  if (next_launcher == NULL)
    {
      next_launcher = new_launcher ();
      g_test_queue_destroy (forget_next_launcher, NULL);
    }
  g_subprocess_launcher_setenv (next_launcher, name, value, TRUE);
}

void
ts_gui_expect_file_chooser (void)
{
  ts_gui_setenv ("LSAN_OPTIONS", "detect_leaks=0");
}

/* libatspi warns when a widget or a program goes away while it is asking about it. */
static gboolean
is_our_own_warning (const char *domain, GLogLevelFlags level, const char *message, gpointer unused)
{
  return g_strcmp0 (domain, "dbind") != 0;
}

static void
spawn (const char *const *argv)
{
  g_autoptr (GSubprocessLauncher) launcher =
      next_launcher != NULL ? g_steal_pointer (&next_launcher) : new_launcher ();

  g_assert_null (program);
  list_nodes_allowed = LIST_NODES_SIZE;
  g_test_log_set_fatal_handler (is_our_own_warning, NULL);
  errors_path = g_build_filename (ts_test_home (), ".errors", NULL);
  (void) unlink (errors_path);
  g_subprocess_launcher_set_stderr_file_path (launcher, errors_path);

  /* A pointer left over the window would bring up tooltips and highlights. */
  ts_gui_move_to ((TsGuiPoint){ 0, 0 });
  program = ts_desktop_spawn (launcher, argv);
}

static void
end (void)
{
  assert_clean_exit ();
  g_clear_object (&program);
  g_clear_pointer (&errors_path, g_free);
}

void
ts_gui_start_argv (const char *const *argv)
{
  spawn (argv);
  ts_gui_wait_until (ts_desktop_has_active_window ());
}

void
ts_gui_run_argv (const char *const *argv)
{
  spawn (argv);
  list_nodes_allowed = 4 * LIST_NODES_SIZE;
  g_subprocess_wait (program, NULL, NULL);
  end ();
}

void
ts_gui_wait_for_log (const char *path)
{
  g_autofree char *name = g_filename_display_basename (path);
  g_autofree char *window = g_strdup_printf ("[frame] %s - ThreadScope", name);

  ts_gui_wait_for (window);
  ts_gui_wait_until_gone ("[info bar] Loading");
}

void
ts_gui_open (const char *path)
{
  ts_gui_start (path);
  ts_gui_wait_for_log (path);
}

void
ts_gui_open_corpus (const char *name)
{
  g_autofree char *path = ts_test_corpus_path (name);

  ts_gui_open (path);
}

void
ts_gui_quit (void)
{
  ts_gui_wait_until (ts_desktop_has_active_window ());
  ts_gui_key ("ctrl+q");
  ts_gui_wait_until (has_exited () && !ts_desktop_has_programs ());
  end ();
}

void
ts_gui_terminate (void)
{
  g_autoptr (GSubprocess) ending = g_steal_pointer (&program);

  g_subprocess_send_signal (ending, SIGTERM);
  ts_gui_wait_until (g_subprocess_get_identifier (ending) == NULL && !ts_desktop_has_programs ());
  g_assert_cmpint (g_subprocess_get_term_sig (ending), ==, SIGTERM);
  g_clear_pointer (&errors_path, g_free);
}
