/* The timeline as an image for a paper: a title, the ruler with its markers, named rows and a
 * legend. It prepares what its tracks need, which may take a pass over the log. */
#pragma once

#include "export/image.h"
#include "render/tracks/track-list.h"

#define TS_TIMELINE_IMAGE_WIDTH 1200
#define TS_TIMELINE_IMAGE_MIN_WIDTH 320

typedef struct
{
  TsRange range;    /* not empty */
  TsImageSize size; /* with a height of 0, rows take their natural heights */
  TsPalette palette;
  const char *title; /* or NULL; any bytes */
} TsTimelineLook;

/* Checks @size as far as is possible before the log is read. */
gboolean ts_timeline_image_check (TsImageSize size, GError **error);

/* The viewport, theme, fonts and cache of @view are ignored. Fails rather than leave out a row. */
TsImage *ts_timeline_image_new (const TsView *view, const TsTrackList *tracks,
                                const TsTimelineLook *look, GCancellable *cancellable,
                                GError **error);
