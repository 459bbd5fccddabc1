/* The timeline as an image, with its tracks chosen by name. */
#pragma once

#include "export/timeline-image.h"

typedef struct
{
  const char *tracks;  /* "activity,hec-0", or NULL for the usual ones */
  TsTimelineLook look; /* a width or scale of 0 is the usual one, and an empty range the scope's */
  TsImageFormat format;
  gboolean labels_events;
  TsColourBy colour_by;
} TsDrawOptions;

/* For workers. The scope must have its threads. An unknown track is TS_ERROR_BAD_VALUE. It leaves
 * @output open. */
gboolean ts_draw_timeline (const TsScope *scope, const TsDrawOptions *options, TsOutput *output,
                           GCancellable *cancellable, GError **error);
