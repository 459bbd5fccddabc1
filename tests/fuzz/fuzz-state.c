/* A run's stored bookmarks and layout. */
#include "harness.h"
#include "render/track-layout.h"
#include "store/run-file.h"

int
LLVMFuzzerTestOneInput (const guint8 *bytes, size_t size)
{
  g_autoptr (TsRunState) state = ts_run_file_read (ts_fuzz_file (bytes, size), NULL);
  g_autoptr (TsTrackList) list = ts_track_list_new ();

  if (state == NULL)
    return 0;
  g_free (ts_bookmarks_suggest_name (state->bookmarks, TS_RANGE_ALL));
  if (state->layout != NULL)
    {
      ts_track_list_load_layout (list, state->layout);
      ts_track_list_update (list, ts_fuzz_example ());
      g_variant_unref (g_variant_ref_sink (ts_track_list_save_layout (list)));
    }
  return 0;
}
