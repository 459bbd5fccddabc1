/* The timeline as an image for a talk or a paper: a title, the headline, the ruler, named rows and
 * a legend. Two runs stand one above the other, and share their time scale, axes and colours. It
 * prepares what its tracks need, which may take a pass over each log. */
#pragma once

#include "export/image.h"
#include "render/tracks/track-list.h"

#define TS_TIMELINE_IMAGE_WIDTH 1200
#define TS_TIMELINE_IMAGE_MAX_RUNS 2

typedef struct
{
  TsView view; /* of its viewport only the range counts; its theme, fonts, cache and scales don't */
  const TsTrackList *tracks;
  const char *name;  /* or NULL; any bytes */
  TsRange selection; /* for the headline to describe, or empty */
} TsTimelineRun;

/* The runs' ranges are of one length, which is not 0. The verdict on two runs is about the ranges
 * of their scopes. Fails rather than leave out a row. */
TsImage *ts_timeline_image_new (const TsTimelineRun *runs, guint n_runs, const TsImageLook *look,
                                GCancellable *cancellable, GError **error);

/* "Before: a.eventlog". It includes the folder if the file names of both runs are the same. */
char *ts_timeline_image_name_run (const char *path, const char *other_path, gboolean is_after);
