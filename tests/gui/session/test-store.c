/* The identity of a run, the file of its bookmarks and layout, and the list of its markers. */
#include <sys/resource.h>

#include "gui/session/state-file.h"
#include "index/loader.h"
#include "index/marker-list.h"
#include "render/tracks/track-layout.h"
#include "support/files.h"
#include "support/log.h"
#include "support/run.h"

#define EXAMPLE (TS_SOURCE_DIR "/tests/fixtures/search-engine.eventlog")
#define FIXTURE (TS_SOURCE_DIR "/tests/fixtures/run-version-1.ini")

/* From Python's hashlib, by the recipe in gui/session/state-file.h. */
#define EXAMPLE_ID "cca7be8a3a589e08ceeaec83eae4dd33"

#define N_WRITERS 4
#define N_WRITES 10

static void
assert_is_example (TsSnapshot *owned)
{
  g_autoptr (TsSnapshot) snapshot = owned;

  g_assert_cmpstr (snapshot->run_id.text, ==, EXAMPLE_ID);
}

static void
test_same_run (void)
{
  g_autoptr (GBytes) bytes = ts_test_read_bytes (EXAMPLE);
  const guint8 *data = g_bytes_get_data (bytes, NULL);
  g_autofree char *packed = ts_test_scratch_path ("other name.gz");
  g_autoptr (TsLoader) loader = ts_loader_new ();

  assert_is_example (ts_load (EXAMPLE, NULL, NULL));
  g_free (ts_test_take_output (ts_test_shell ("gzip <\"$1\" >\"$2\"", EXAMPLE, packed)));
  assert_is_example (ts_load (packed, NULL, NULL));
  assert_is_example (ts_test_load_bytes (data, g_bytes_get_size (bytes) / 2));
  for (gsize i = 0; i < 4096; i++)
    g_assert_true (ts_loader_push (loader, data + i, 1, NULL));
  assert_is_example (ts_loader_snapshot (loader));
}

/* The start-up block is all that the file of a running program may hold for a long time. */
static void
test_short_start (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autoptr (TsSnapshot) early = NULL;
  g_autoptr (TsSnapshot) grown = NULL;

  ts_test_log_block (log, TS_NO_CAP, 100);
  ts_test_log_event (log, TS_EVENT_RTS_NAME, 200, 0, "GHC-9.6.6 rts_thr");
  ts_test_log_event (log, TS_EVENT_WALL_CLOCK, 300, 1, TS_U64 (1700000000), 5);
  ts_test_log_event (log, TS_EVENT_PID, 400, 0, 77);
  ts_test_log_close_block (log);
  early = ts_test_log_load (log);
  ts_test_log_block (log, 0, 500);
  ts_test_log_run (log, 1, 600, 700, TS_STOP_FINISHED);
  ts_test_log_end (log);
  grown = ts_test_log_load (log);
  g_assert_cmpuint (strlen (early->run_id.text), ==, TS_RUN_ID_LENGTH);
  g_assert_cmpstr (early->run_id.text, ==, grown->run_id.text);
}

/* The corpus has runs of the same programs, with the same and with other flags and compilers. */
static void
test_other_runs (void)
{
  g_auto (GStrv) paths = ts_test_corpus_list (".eventlog");
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (gsize i = 0; paths[i] != NULL; i++)
    {
      g_autoptr (TsSnapshot) snapshot =
          strstr (paths[i], "/ghc-9.") != NULL ? ts_load (paths[i], NULL, NULL) : NULL;

      if (snapshot != NULL && snapshot->n_events > 0
          && !g_hash_table_add (seen, g_strdup (snapshot->run_id.text)))
        g_test_fail_printf ("%s has the identity of another run", paths[i]);
    }
  g_assert_cmpuint (g_hash_table_size (seen), >, 20);
}

static void
assert_bookmark (const TsSavedState *state, guint index, const char *name, TsTime start, TsTime end)
{
  g_assert_cmpuint (index, <, state->bookmarks->len);
  g_assert_cmpstr (ts_bookmarks_at (state->bookmarks, index)->name, ==, name);
  g_assert_cmpint (ts_bookmarks_at (state->bookmarks, index)->range.start, ==, start);
  g_assert_cmpint (ts_bookmarks_at (state->bookmarks, index)->range.end, ==, end);
}

static void
assert_holds_fixture (const char *path, guint n_bookmarks)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (TsSavedState) state = ts_state_file_read (path, &error);
  g_autoptr (TsSnapshot) snapshot = ts_load (EXAMPLE, NULL, NULL);
  g_autoptr (TsTrackList) tracks = ts_track_list_new ();

  g_assert_no_error (error);
  g_assert_cmpuint (state->bookmarks->len, ==, n_bookmarks);
  assert_bookmark (state, 0, " <b>a=b</b> [c] #d \\ \"e\"", 10 * TS_MS, 10 * TS_MS);
  assert_bookmark (state, 1, "Warm-up – 終わり", 20 * TS_MS, 60 * TS_MS);
  ts_track_list_load_layout (tracks, state->layout);
  ts_track_list_update (tracks, &(TsScope){ snapshot, TS_RANGE_ALL });
  g_assert_cmpstr (ts_track_list_at (tracks, 0)->id, ==, "hec-1");
  g_assert_true (ts_track_list_at (tracks, 0)->is_pinned);
  g_assert_cmpint (ts_track_list_at (tracks, 0)->height, ==, 90);
  g_assert_cmpstr (ts_track_list_at (tracks, 1)->id, ==, "hec-0");
  g_assert_false (ts_track_is_shown (ts_track_list_at (tracks, 1)));
  g_assert_cmpstr (ts_track_list_at (tracks, 2)->id, ==, "activity");
}

static gboolean
edit (const char *path, TsEditKind kind, const char *name, GError **error)
{
  g_autoptr (GArray) edits = ts_edits_new ();
  g_autoptr (TsSavedState) state = NULL;

  ts_edits_add (edits,
                &(TsEdit){ kind, { (char *) name, { TS_SECOND, TS_SECOND }, (char *) name } });
  state = ts_state_file_edit (path, edits, error);
  return state != NULL;
}

static char *
copy_fixture (const char *filter)
{
  char *path = ts_test_scratch_path ("run.ini");

  g_free (
      ts_test_take_output (ts_test_shell ("eval \"$1\" <\"$2\" >\"$3\"", filter, FIXTURE, path)));
  return path;
}

static void
test_version_1 (void)
{
  static const char *const filters[] = { "cat", "sed 's/$/\\r/'", "sed '1s/^/\\xef\\xbb\\xbf/'",
                                         "sed 's/^start=\\(.*\\)/start = \\1 /'", "head -c -1" };

  for (gsize i = 0; i < G_N_ELEMENTS (filters); i++)
    {
      g_autofree char *path = copy_fixture (filters[i]);
      g_autofree char *text = NULL;

      assert_holds_fixture (path, 2);
      g_assert_true (edit (path, TS_EDIT_PUT_BOOKMARK, "new", NULL));
      assert_holds_fixture (path, 3);
      g_assert_true (edit (path, TS_EDIT_REMOVE_BOOKMARK, "new", NULL));
      assert_holds_fixture (path, 2);
      text = ts_test_read_text (path);
      ts_assert_contains (text, "# Version 1 of the format");
    }
}

static void
assert_edit_fails (const char *path, const char *message)
{
  g_autoptr (GBytes) before = ts_test_read_bytes (path);
  g_autoptr (GBytes) after = NULL;
  g_autoptr (GError) error = NULL;

  g_assert_false (edit (path, TS_EDIT_PUT_BOOKMARK, "new", &error));
  ts_assert_contains (error->message, message);
  after = ts_test_read_bytes (path);
  g_assert_true (g_bytes_equal (before, after));
}

static void
test_unreadable (void)
{
  static const char *const cases[][2] = {
    { "sed s/version=1/version=2/", "newer ThreadScope" },
    { "sed 's/version=1/version=3\\n{ other syntax/'", "newer ThreadScope" },
    { "true", "damaged" },
    { "gzip", "damaged" },
    { "head -c -20", "damaged" },
    { "sed /^version/d", "damaged" },
    { "sed /^name/d", "damaged" },
    { "sed s/^start=1/start=x/", "damaged" },
    { "sed s/^end=.*/end=5/", "damaged" },
    { "sed s/^start=1/start=99999999999999/", "damaged" },
    { "sed 's/^layout=.*/layout=[1]/'", "damaged" },
    { "head -c 9000000 /dev/zero", "at most 8 MB" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = copy_fixture (cases[i][0]);

      g_assert_null (ts_state_file_read (path, NULL));
      assert_edit_fails (path, cases[i][1]);
    }
}

/* A limit on the size of files fails a write as a full disk does. */
static void
test_full_disk (void)
{
  g_autofree char *path = copy_fixture ("cat");
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *files = NULL;
  struct rlimit limit;

  g_assert_cmpint (getrlimit (RLIMIT_FSIZE, &limit), ==, 0);
  (void) signal (SIGXFSZ, SIG_IGN);
  setrlimit (RLIMIT_FSIZE, &(struct rlimit){ 100, limit.rlim_max });
  assert_edit_fails (path, g_strerror (EFBIG));
  setrlimit (RLIMIT_FSIZE, &limit);
  files = ts_test_take_output (ts_test_shell ("cd \"$1\" && echo run*", folder));
  g_assert_cmpstr (files, ==, "run.ini\n");
}

static gpointer
write_bookmarks (gpointer path)
{
  for (guint i = 0; i < N_WRITES; i++)
    {
      g_autofree char *name = g_uuid_string_random ();

      g_assert_true (edit (path, TS_EDIT_PUT_BOOKMARK, name, NULL));
    }
  return NULL;
}

static void
test_writers (void)
{
  g_autofree char *path = copy_fixture ("cat");
  GThread *writers[N_WRITERS];

  for (guint i = 0; i < N_WRITERS; i++)
    writers[i] = g_thread_new ("writer", write_bookmarks, path);
  for (guint i = 0; i < N_WRITERS; i++)
    g_thread_join (writers[i]);
  assert_holds_fixture (path, 2 + N_WRITERS * N_WRITES);
}

/* Many markers share a time, within a lane and across lanes. */
static void
test_marker_list (void)
{
  enum
  {
    N_CAPS = 3,
    N_TIMES = 40
  };
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autoptr (TsSnapshot) snapshot = NULL;
  g_autoptr (GPtrArray) expected = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < N_CAPS * N_TIMES; i++)
    {
      ts_test_log_block (log, i % N_CAPS, i / N_CAPS);
      for (int n = g_test_rand_int_range (0, 3); n > 0; n--)
        {
          g_ptr_array_add (expected, g_strdup_printf ("%u", expected->len));
          ts_test_log_event (log, TS_EVENT_MARKER, i / N_CAPS + 1,
                             expected->pdata[expected->len - 1]);
        }
    }
  ts_test_log_end (log);
  snapshot = ts_test_log_load (log);
  g_assert_cmpuint (ts_markers_count (snapshot), ==, expected->len);
  for (guint first = 0; first < expected->len; first++)
    {
      const TsEvent *markers[5];
      guint n = MIN (G_N_ELEMENTS (markers), expected->len - first);

      ts_markers_read (snapshot, first, n, markers);
      for (guint i = 0; i < n; i++)
        {
          g_autofree char *text = ts_text_to_utf8 (ts_event_payload_text (markers[i]));

          g_assert_cmpstr (text, ==, expected->pdata[first + i]);
        }
    }
}

/* Editing by hand can leave a key twice. */
static void
test_range_becomes_moment (void)
{
  g_autofree char *path = ts_test_write (
      "run.ini", "[ThreadScope]\nversion=1\n[Bookmark a]\nname=a\nstart=1\nend=3\nend=2\n", -1);
  g_autoptr (TsSavedState) state = NULL;

  g_assert_true (edit (path, TS_EDIT_PUT_BOOKMARK, "a", NULL));
  state = ts_state_file_read (path, NULL);
  g_assert_nonnull (state);
  g_assert_cmpint (g_array_index (state->bookmarks, TsBookmark, 0).range.end, ==, TS_SECOND);
}

static void
test_line_ends_converted_twice (void)
{
  g_autofree char *path = copy_fixture ("sed '/^name/s/$/\\r\\r/'");

  assert_holds_fixture (path, 2);
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/store/line-ends-converted-twice", test_line_ends_converted_twice);
  g_test_add_func ("/store/same-run", test_same_run);
  g_test_add_func ("/store/short-start", test_short_start);
  g_test_add_func ("/store/other-runs", test_other_runs);
  g_test_add_func ("/store/version-1", test_version_1);
  g_test_add_func ("/store/unreadable", test_unreadable);
  g_test_add_func ("/store/full-disk", test_full_disk);
  g_test_add_func ("/store/writers", test_writers);
  g_test_add_func ("/store/marker-list", test_marker_list);
  g_test_add_func ("/store/range-becomes-moment", test_range_becomes_moment);
  return g_test_run ();
}
