/* From a location to its file, its text and the editor's command. */
#include <glib/gstdio.h>
#include <sys/stat.h>
#include <threadscope/error.h>

#include "base/location.h"
#include "base/text-file.h"
#include "gui/source/editor.h"
#include "gui/source/source-search.h"
#include "profile/flat.h"
#include "profile/time-samples.h"
#include "support/files.h"

static void
test_locations (void)
{
  static const char *const cases[][2] = {
    { "F.hs:12:3", "F.hs 12,3 12,3" },
    { "F.hs:12:3-17", "F.hs 12,3 12,17" },
    { "src/A/F.lhs:(12,3)-(14,2)", "src/A/F.lhs 12,3 14,2" },
    { "F.hsc:12", "F.hsc 12,0 12,0" },
    { "rts/Apply.cmm:7", "rts/Apply.cmm 7,0 7,0" },
    { "at 12:30, called at app/Main.hs:9:5 in main:Main", "app/Main.hs 9,5 9,5" },
    { "failed (rts/GC.c:40): why", "rts/GC.c 40,0 40,0" },
    { "in ‘Größe.hs:1:2’", "Größe.hs 1,2 1,2" },
    { "src\\F.hs:3:9-4", "src\\F.hs 3,9 3,9" },
    { "F.hs:3:", "F.hs 3,0 3,0" },
    { "<built-in>" },
    { "<no location info>" },
    { "" },
    { NULL },
    { "F.hs" },
    { "F.hs:" },
    { ".hs:1" },
    { "F.hs:0" },
    { "F.hs:(1,2)-(3" },
    { "F.hs:99999999999999999999999" },
    { "example.com:80" },
  };
  TsLocation at;

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *found =
          ts_location_find (ts_text (cases[i][0]), &at)
              ? g_strdup_printf ("%.*s %u,%u %u,%u", (int) at.file.length, at.file.bytes, at.line,
                                 at.column, at.end_line, at.end_column)
              : NULL;

      g_assert_cmpstr (found, ==, cases[i][1]);
    }
  g_assert_true (ts_location_parse (ts_text ("My Code/F.hs:1:2"), &at));
  g_assert_cmpmem (at.file.bytes, at.file.length, "My Code/F.hs", 12);
  g_assert_false (ts_location_parse (ts_text ("F.hs:1:2 and more"), &at));
}

static void
test_columns (void)
{
  g_assert_cmpuint (ts_location_column_offset ("abc", 1), ==, 0);
  g_assert_cmpuint (ts_location_column_offset ("ab\tc\td", 9), ==, 3);
  g_assert_cmpuint (ts_location_column_offset ("ab\tc\td", 17), ==, 5);
  g_assert_cmpuint (ts_location_column_offset ("λ→x", 3), ==, 5);
  g_assert_cmpuint (ts_location_column_offset ("abc", G_MAXUINT32), ==, 3);
}

static void
touch (const char *name)
{
  g_autofree char *path = ts_test_scratch_path (name);
  g_autofree char *folder = g_path_get_dirname (path);

  g_assert_no_errno (g_mkdir_with_parents (folder, 0700));
  g_assert_true (g_file_set_contents (path, "", 0, NULL));
}

static void
check_search (const char *wanted, const char *log_folder, const char *expected, gboolean is_whole)
{
  g_autofree char *folder = ts_test_scratch_path (log_folder);
  g_autofree char *added = ts_test_scratch_path ("far/away/added");
  g_autofree char *path = expected != NULL ? ts_test_scratch_path (expected) : NULL;
  g_auto (TsSourceMatch) match =
      ts_source_search (wanted, folder, (const char *const[]){ added, NULL }, NULL);

  g_assert_cmpstr (match.path, ==, path);
  g_assert_cmpint (match.is_whole, ==, is_whole);
  g_assert_cmpstr (match.places->pdata[0], ==, folder);
  g_assert_cmpstr (match.places->pdata[match.places->len - 1], ==, added);
}

static void
test_search (void)
{
  static const char *const files[] = { "p/cabal.project",
                                       "p/logs/Types.hs",
                                       "p/app/Main.hs",
                                       "p/core/src/Db/Types.hs",
                                       "p/dist-newstyle/Old.hs",
                                       "p/Folder.hs/x",
                                       "far/away/added/x/Data/Types.hs",
                                       "q/corpus/ghc/log",
                                       "q/one/Only.hs",
                                       "q/one/Twice.hs",
                                       "q/two/Twice.hs",
                                       "q/other/other.cabal",
                                       "q/other/Theirs.hs" };
  g_autofree char *pipe_path = ts_test_scratch_path ("p/Pipe.hs");

  for (gsize i = 0; i < G_N_ELEMENTS (files); i++)
    touch (files[i]);
  g_assert_no_errno (mkfifo (pipe_path, 0600));
  check_search ("./Types.hs", "p/logs", "p/logs/Types.hs", TRUE);
  check_search ("Main.hs", "p/logs", "p/app/Main.hs", TRUE);
  check_search ("src/Db/Types.hs", "p/logs", "p/core/src/Db/Types.hs", TRUE);
  check_search ("src\\Db\\Types.hs", "p/logs", "p/core/src/Db/Types.hs", TRUE);
  check_search ("/build/Db/Types.hs", "p/logs", "p/core/src/Db/Types.hs", FALSE);
  check_search ("Data/Types.hs", "p/logs", "far/away/added/x/Data/Types.hs", TRUE);
  check_search ("Old.hs", "p/logs", NULL, FALSE);
  check_search ("Folder.hs", "p/logs", NULL, FALSE);
  check_search ("Pipe.hs", "p/logs", NULL, FALSE);
  check_search ("Only.hs", "q/corpus/ghc", "q/one/Only.hs", TRUE);
  check_search ("Twice.hs", "q/corpus/ghc", NULL, FALSE);
  check_search ("Theirs.hs", "q/corpus/ghc", NULL, FALSE);
}

static void
check_text (const char *bytes, gssize size, const char *expected)
{
  g_autofree char *path = ts_test_write ("F.hs", bytes, size);
  g_autoptr (GError) error = NULL;
  g_autofree char *text = ts_text_file_read (path, &error);

  g_assert_cmpstr (text, ==, expected);
  g_assert_true ((expected == NULL) == g_error_matches (error, TS_ERROR, TS_ERROR_LIMIT));
}

static void
test_reading (void)
{
  g_autofree char *large = g_strnfill (TS_LARGEST_TEXT_FILE + 1, 'x');

  check_text ("", 0, "");
  check_text ("\xef\xbb\xbfx\r\ny\r\n", -1, "x\ny\n");
  check_text ("λ caf\xe9 \xe9", -1, "λ café é");
  check_text ("x\0y\rz\u2029\n", 9, "x y z \n");
  check_text ("\xff\xfex\0\r\0\n\0", 8, "x\n");
  check_text (large, -1, NULL);
}

static void
test_editor_command (void)
{
  static const char *const cases[][2] = {
    { "code --goto %f:%l:%c", "code|--goto|/a b/-$(x) %l.hs:12:3" },
    { "'my editor' +%l", "my editor|+12|/a b/-$(x) %l.hs" },
    { "ed 100%% %x % \"%f\"", "ed|100%|%x|%|/a b/-$(x) %l.hs" },
    { "%f" },
    { "sh -c 'vim %f'" },
    { "ed 'open" },
    { " " },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;
      g_auto (GStrv) words = ts_editor_command (cases[i][0], "/a b/-$(x) %l.hs", 12, 3, &error);
      g_autofree char *command = words != NULL ? g_strjoinv ("|", words) : NULL;

      g_assert_cmpstr (command, ==, cases[i][1]);
      g_assert_true ((error == NULL) == (words != NULL));
    }
}

/* The samples under setup, hot and warm are those of the workloads' README. */
static void
test_line_weights (void)
{
  g_autoptr (TsSnapshot) snapshot = ts_test_corpus_load ("ghc-9.0/time-profile.eventlog");
  g_autoptr (TsProfile) profile = NULL;
  g_autoptr (GArray) lines = NULL;
  g_autoptr (GArray) others = NULL;

  profile = ts_sampling_fold (ts_time_samples (snapshot, NULL),
                              &(TsScope){ .snapshot = snapshot, .range = TS_RANGE_ALL }, 0);
  lines = ts_line_weights (profile, ts_text ("./time-profile.hs"), 18);
  others = ts_line_weights (profile, ts_text ("time-profile.hsc"), 18);
  g_assert_cmpint (g_array_index (lines, TsWeights, 16).total, ==, 244);
  g_assert_cmpint (g_array_index (lines, TsWeights, 17).total, ==, 519);
  g_assert_cmpint (g_array_index (lines, TsWeights, 17).self, ==, 0);
  g_assert_cmpint (g_array_index (lines, TsWeights, 18).total, ==, 175);
  g_assert_cmpint (g_array_index (others, TsWeights, 17).total, ==, 0);
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/source/locations", test_locations);
  g_test_add_func ("/source/columns", test_columns);
  g_test_add_func ("/source/search", test_search);
  g_test_add_func ("/source/reading", test_reading);
  g_test_add_func ("/source/editor-command", test_editor_command);
  g_test_add_func ("/source/line-weights", test_line_weights);
  return g_test_run ();
}
