#include "support/picture.h"

TsTestPicture *
ts_test_picture_new (TsSnapshot *snapshot, double gutter, double width)
{
  TsTestPicture *self = g_new (TsTestPicture, 1);

  g_assert_true (ts_tracks_prepare (snapshot, NULL));
  *self = (TsTestPicture){ snapshot,
                           ts_threads_peek (snapshot),
                           ts_theme_for_paper (TS_PALETTE_COLOUR),
                           .tracks = ts_track_list_new (),
                           ts_row_layout_new (),
                           ts_scene_new () };
  self->view = (TsView){ .scope = { snapshot, TS_RANGE_ALL },
                         .viewport = { snapshot->span, gutter, width, 1 },
                         .theme = &self->theme,
                         .fonts = ts_fonts_new_for_paper (),
                         .cache = ts_track_cache_new (G_MAXSIZE) };
  ts_track_list_update (self->tracks, &self->view.scope);
  return self;
}

void
ts_test_picture_free (TsTestPicture *picture)
{
  ts_track_cache_free (picture->view.cache);
  ts_fonts_free (picture->view.fonts);
  ts_scene_free (picture->scene);
  ts_row_layout_free (picture->layout);
  ts_track_list_free (picture->tracks);
  ts_snapshot_unref (picture->snapshot);
  g_free (picture);
}
