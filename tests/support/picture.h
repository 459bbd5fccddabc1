/* A log's tracks and a view of its whole span, for tests that draw without a window. */
#pragma once

#include "render/tracks/row-layout.h"

typedef struct
{
  TsSnapshot *snapshot;
  const TsThreads *threads;
  TsTheme theme;
  TsView view;
  TsTrackList *tracks;
  TsRowLayout *layout;
  TsScene *scene;
} TsTestPicture;

/* Takes @snapshot. The plot begins at @gutter. */
TsTestPicture *ts_test_picture_new (TsSnapshot *snapshot, double gutter, double width);
void ts_test_picture_free (TsTestPicture *picture);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsTestPicture, ts_test_picture_free)
