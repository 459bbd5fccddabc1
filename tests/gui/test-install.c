/* After an install, the desktop opens logs with ThreadScope. */
#include "gui/driver/driver.h"
#include "support/run.h"

#define run(...) g_free (ts_test_take_output (ts_test_run ((const char *[]){ __VA_ARGS__, NULL })))

/* Returns the prefix, which is not on PATH and which the desktop entry has to quote. */
static char *
install (void)
{
  char *prefix = ts_test_scratch_path ("my $prefix");
  g_autofree char *mime = g_build_filename (prefix, "share/mime", NULL);
  g_autofree char *applications = g_build_filename (prefix, "share/applications", NULL);
  g_autofree char *entry = g_build_filename (applications, "org.haskell.ThreadScope.desktop", NULL);

  /* Naming the component spares the manifest of a real install from this build. */
  g_unsetenv ("DESTDIR");
  run (TS_CMAKE, "--install", TS_BUILD_DIR, "--prefix", prefix, "--component", "cli");
  run (TS_CMAKE, "--install", TS_BUILD_DIR, "--prefix", prefix, "--component", "gui");
  run ("desktop-file-validate", entry);
  run ("update-mime-database", mime);
  run ("update-desktop-database", applications);
  return prefix;
}

static void
test_files (void)
{
  static const char *const files[] = {
    "bin/threadscope",
    "bin/threadscope-cli",
    "share/icons/hicolor/scalable/apps/org.haskell.ThreadScope.svg",
    "share/icons/hicolor/symbolic/apps/org.haskell.ThreadScope-symbolic.svg",
    "share/glib-2.0/schemas/org.haskell.ThreadScope.gschema.xml",
    "share/glib-2.0/schemas/gschemas.compiled",
    "share/metainfo/org.haskell.ThreadScope.metainfo.xml",
    "share/bash-completion/completions/threadscope",
    "share/zsh/site-functions/_threadscope",
    "share/man/man1/threadscope.1",
    "share/man/man1/threadscope-cli.1",
    "share/threadscope/examples/example.eventlog",
  };
  g_autofree char *prefix = install ();

  for (gsize i = 0; i < G_N_ELEMENTS (files); i++)
    {
      g_autofree char *path = g_build_filename (prefix, files[i], NULL);

      if (!g_file_test (path, G_FILE_TEST_IS_REGULAR))
        g_test_fail_printf ("%s was not installed", files[i]);
    }
}

static void
open_file_from_desktop (const char *name, const char *filter, const char *original)
{
  g_autofree char *prefix = install ();
  g_autofree char *data_dirs = g_strconcat (prefix, "/share:/usr/share", NULL);
  g_autofree char *path = ts_test_scratch_path (name);

  g_free (ts_test_take_output (ts_test_shell ("$1 <\"$2\" >\"$3\"", filter, original, path)));
  ts_gui_setenv ("XDG_DATA_DIRS", data_dirs);
  ts_gui_start_argv ((const char *[]){ "gio", "open", name, NULL });
  ts_gui_wait_for_log (path);
  ts_gui_quit ();
}

static void
open_from_desktop (const char *name, const char *filter)
{
  open_file_from_desktop (name, filter, TS_TEST_EXAMPLE);
}

static void
test_profiles (void)
{
  open_file_from_desktop ("job.hp", "cat", TS_SOURCE_DIR "/tests/cases/profiles/sent.hp");
  open_file_from_desktop ("job.prof", "cat", TS_SOURCE_DIR "/tests/cases/profiles/sent.prof");
  open_file_from_desktop ("json.prof", "cat", TS_SOURCE_DIR "/tests/cases/profiles/sent.json");
}

static void
test_by_name (void)
{
  open_from_desktop ("my run.eventlog", "cat");
}

static void
test_by_magic (void)
{
  open_from_desktop ("trace", "cat");
}

static void
test_compressed (void)
{
  open_from_desktop ("foo.eventlog.gz", "gzip");
  open_from_desktop ("foo.eventlog.xz", "xz");
  open_from_desktop ("foo.eventlog.zst", "zstd");
}

/* Nothing tells the program where its prefix is. */
static void
test_settings (void)
{
  g_autofree char *prefix = install ();
  g_autofree char *program = g_build_filename (prefix, "bin/threadscope", NULL);

  ts_gui_start_argv ((const char *[]){ program, TS_TEST_EXAMPLE, NULL });
  ts_gui_click ("Sidebar pages > Bookmarks");
  ts_gui_wait_for ("[label] Markers (*");
  ts_gui_quit ();
  ts_gui_start_argv ((const char *[]){ program, TS_TEST_EXAMPLE, NULL });
  ts_gui_wait_for ("[label] Markers (*");
  ts_gui_quit ();
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/install/files", test_files);
  g_test_add_func ("/install/open-by-name", test_by_name);
  g_test_add_func ("/install/open-profiles", test_profiles);
  g_test_add_func ("/install/open-by-magic", test_by_magic);
  g_test_add_func ("/install/open-compressed", test_compressed);
  g_test_add_func ("/install/settings", test_settings);
  return ts_gui_run_tests ();
}
