#include "support/files.h"

#include <ftw.h>
#include <stdio.h>

#define PUBLIC_CORPUS TS_SOURCE_DIR "/../shared/corpus"

static char *home; /* of the running case, once it has asked for one */

void
ts_test_init (int *argc, char ***argv)
{
  static const char *const user_folders[] = {
    "HOME",          "XDG_CACHE_HOME", "XDG_CONFIG_DIRS", "XDG_CONFIG_HOME",
    "XDG_DATA_DIRS", "XDG_DATA_HOME",  "XDG_RUNTIME_DIR", "XDG_STATE_HOME"
  };
  /* Static, because GLib keeps pointers into it. A later --seed wins. */
  static char **arguments;

  arguments = g_new0 (char *, *argc + 2);
  arguments[0] = (*argv)[0];
  arguments[1] = "--seed=R02S00000001000000020000000300000004";
  memcpy (arguments + 2, *argv + 1, (*argc - 1) * sizeof *arguments);
  ++*argc;
  *argv = arguments;
  /* GLib's own isolation leaks, and telling that from our leaks would take the slow unwinder. */
  for (gsize i = 0; i < G_N_ELEMENTS (user_folders); i++)
    g_setenv (user_folders[i], "/dev/null", TRUE);
  g_test_init (argc, argv, NULL);
}

static int
remove_entry (const char *path, const struct stat *status, int type, struct FTW *place)
{
  (void) remove (path);
  return 0;
}

static void
remove_home (gpointer data)
{
  nftw (home, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
  g_clear_pointer (&home, g_free);
}

const char *
ts_test_home (void)
{
  if (home == NULL)
    {
      home = g_dir_make_tmp ("threadscope-test-XXXXXX", NULL);
      g_assert_nonnull (home);
      g_test_queue_destroy (remove_home, NULL);
    }
  return home;
}

gboolean
ts_test_has_public_corpus (void)
{
  return g_file_test (PUBLIC_CORPUS "/ghc-events", G_FILE_TEST_IS_DIR);
}

gboolean
ts_test_need_public_corpus (void)
{
  if (ts_test_has_public_corpus ())
    return TRUE;
  if (g_getenv ("CI") != NULL)
    g_test_fail_printf ("CI is set, but there is no public corpus at %s", PUBLIC_CORPUS);
  else
    g_test_skip ("There is no public corpus at " PUBLIC_CORPUS);
  return FALSE;
}

char *
ts_test_corpus_path (const char *name)
{
  g_autofree char *path = g_canonicalize_filename (name, TS_CORPUS_DIR);

  if (!g_str_has_prefix (path, TS_CORPUS_DIR "/ghc-events/")
      && !g_str_has_prefix (path, TS_CORPUS_DIR "/many-cores/"))
    return g_steal_pointer (&path);
  return ts_test_need_public_corpus () ? g_canonicalize_filename (name, PUBLIC_CORPUS) : NULL;
}

static TsSnapshot *
load (const char *path)
{
  g_autoptr (GError) error = NULL;
  TsSnapshot *snapshot = ts_load (path, NULL, &error);

  g_assert_no_error (error);
  return snapshot;
}

TsSnapshot *
ts_test_corpus_load (const char *name)
{
  g_autofree char *path = ts_test_corpus_path (name);

  return path != NULL ? load (path) : NULL;
}

char *
ts_test_case_path (const char *name)
{
  return g_build_filename (TS_SOURCE_DIR, "tests", "cases", name, NULL);
}

TsSnapshot *
ts_test_case_load (const char *name)
{
  g_autofree char *path = ts_test_case_path (name);

  return load (path);
}

static void
find_files (const char *folder, const char *suffix, GPtrArray *found)
{
  g_autoptr (GDir) entries = g_dir_open (folder, 0, NULL);

  for (const char *name; entries != NULL && (name = g_dir_read_name (entries)) != NULL;)
    {
      g_autofree char *path = g_canonicalize_filename (name, folder);

      if (g_file_test (path, G_FILE_TEST_IS_DIR))
        find_files (path, suffix, found);
      else if (g_str_has_suffix (name, suffix))
        g_ptr_array_add (found, g_steal_pointer (&path));
    }
}

static int
compare_paths (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

GStrv
ts_test_corpus_list (const char *suffix)
{
  GPtrArray *found = g_ptr_array_new ();

  find_files (TS_CORPUS_DIR, suffix, found);
  find_files (PUBLIC_CORPUS "/ghc-events", suffix, found);
  find_files (PUBLIC_CORPUS "/many-cores", suffix, found);
  g_ptr_array_sort (found, compare_paths);
  g_ptr_array_add (found, NULL);
  return (GStrv) g_ptr_array_free (found, FALSE);
}

static void
report_no_files (gconstpointer suffix)
{
  if (ts_test_need_public_corpus ())
    g_test_fail_printf ("The corpus has no %s file", (const char *) suffix);
}

void
ts_test_add_for_corpus (const char *prefix, const char *suffix, GTestDataFunc test)
{
  g_auto (GStrv) paths = ts_test_corpus_list (suffix);
  g_autofree char *absent = g_strconcat (prefix, "/public", NULL);

  /* The public corpus adds only logs to the kinds of file that ours has. */
  if (paths[0] == NULL || (g_str_equal (suffix, ".eventlog") && !ts_test_has_public_corpus ()))
    g_test_add_data_func (absent, suffix, report_no_files);
  for (char **path = paths; *path != NULL; path++)
    {
      g_autofree char *name =
          g_strconcat (prefix, g_strrstr (*path, "/corpus/") + strlen ("/corpus"), NULL);

      /* In the report, a # would begin a directive. */
      g_test_add_data_func (g_strdelimit (name, "#", '-'), g_intern_string (*path), test);
    }
}

char *
ts_test_sibling (const char *path, const char *extension)
{
  return g_strdup_printf ("%.*s%s", (int) (strrchr (path, '.') - path), path, extension);
}

char *
ts_test_scratch_path (const char *name)
{
  g_autofree char *folder = g_build_filename (ts_test_home (), "scratch", NULL);

  g_assert_no_errno (g_mkdir_with_parents (folder, 0700));
  return g_build_filename (folder, name, NULL);
}

char *
ts_test_write (const char *name, gconstpointer bytes, gssize size)
{
  char *path = ts_test_scratch_path (name);
  gsize length = size < 0 ? strlen (bytes) : (gsize) size;
  /* In place, as a runtime does. GLib 2.74 would leave the tail of a longer file. */
  FILE *file = fopen (path, "wb");

  g_assert_nonnull (file);
  g_assert_true (length == 0 || fwrite (bytes, length, 1, file) == 1);
  g_assert_no_errno (fclose (file));
  return path;
}

GBytes *
ts_test_read_bytes (const char *path)
{
  g_autoptr (GError) error = NULL;
  char *contents;
  gsize size;

  g_file_get_contents (path, &contents, &size, &error);
  g_assert_no_error (error);
  return g_bytes_new_take (contents, size);
}

char *
ts_test_read_text (const char *path)
{
  g_autoptr (GError) error = NULL;
  char *contents;

  g_file_get_contents (path, &contents, NULL, &error);
  g_assert_no_error (error);
  return contents;
}

TsSnapshot *
ts_test_load_bytes (gconstpointer bytes, gsize size)
{
  g_autoptr (TsLoader) loader = ts_loader_new ();
  g_autoptr (GError) error = NULL;

  if (ts_loader_push (loader, bytes, size, &error))
    ts_loader_finish (loader, NULL, &error);
  g_assert_no_error (error);
  return ts_loader_snapshot (loader);
}
