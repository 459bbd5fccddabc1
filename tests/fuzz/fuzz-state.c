/* A run's stored bookmarks and layout: whatever can be read must survive being saved again. */
#include <glib/gstdio.h>

#include "gui/session/state-file.h"
#include "harness.h"
#include "render/tracks/track-layout.h"

/* This hides the C library's, since waiting for the disk would take all the time. */
__attribute__ ((visibility ("default"))) int
fsync (int fd)
{
  return 0;
}

static GArray *
make_edits (const TsSavedState *state)
{
  g_autoptr (TsTrackList) list = ts_track_list_new ();
  g_autofree char *name = ts_bookmarks_suggest_name (state->bookmarks, TS_RANGE_ALL);
  g_autoptr (GVariant) layout = NULL;
  GArray *edits = ts_edits_new ();

  if (state->layout != NULL)
    ts_track_list_load_layout (list, state->layout);
  ts_track_list_update (list, ts_fuzz_example ());
  layout = g_variant_ref_sink (ts_track_list_save_layout (list));
  ts_edits_add (edits, &(TsEdit){ TS_EDIT_SET_LAYOUT, .layout = layout });
  ts_edits_add (edits, &(TsEdit){ TS_EDIT_PUT_BOOKMARK, { "new", { 1, 2 }, name } });
  for (guint i = 0; i < MIN (state->bookmarks->len, 2); i++)
    ts_edits_add (edits, &(TsEdit){ i == 0 ? TS_EDIT_PUT_BOOKMARK : TS_EDIT_REMOVE_BOOKMARK,
                                    g_array_index (state->bookmarks, TsBookmark, i) });
  return edits;
}

static void
assert_same (const TsSavedState *saved, const TsSavedState *read)
{
  g_assert_true (g_variant_equal (read->layout, saved->layout));
  g_assert_cmpuint (read->bookmarks->len, ==, saved->bookmarks->len);
  for (guint i = 0; i < saved->bookmarks->len; i++)
    {
      const TsBookmark *expected = &g_array_index (saved->bookmarks, TsBookmark, i);
      const TsBookmark *found = &g_array_index (read->bookmarks, TsBookmark, i);

      g_assert_cmpstr (found->name, ==, expected->name);
      g_assert_true (ts_range_equal (found->range, expected->range));
    }
}

int
LLVMFuzzerTestOneInput (const guint8 *bytes, size_t size)
{
  g_autofree char *path = g_strdup_printf ("%s/fuzzed-%d.ini", g_get_tmp_dir (), getpid ());
  g_autoptr (TsSavedState) state = ts_state_file_read (ts_fuzz_file (bytes, size), NULL);
  g_autoptr (GArray) edits = state != NULL ? make_edits (state) : NULL;
  g_autoptr (GError) error = NULL;
  g_autoptr (TsSavedState) saved = NULL;
  g_autoptr (TsSavedState) read = NULL;

  if (state == NULL)
    return 0;
  g_assert_true (g_file_set_contents (path, (const char *) bytes, (gssize) size, NULL));
  saved = ts_state_file_edit (path, edits, &error);
  g_assert_no_error (error);
  read = ts_state_file_read (path, &error);
  g_assert_no_error (error);
  assert_same (saved, read);
  g_unlink (path);
  return 0;
}
