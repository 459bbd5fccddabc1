/* The timeline as an image, with its tracks chosen by name. */
#pragma once

#include "export/timeline-image.h"

typedef struct
{
  const char *tracks; /* "activity,hec-0", or NULL for the usual ones */
  TsImageLook look;   /* a width or scale of 0 is the usual one */
  TsImageFormat format;
  gboolean labels_events;
  TsColourBy colour_by;
} TsDrawOptions;

/* "state", "thread", "label" or "span", in any case. NULL is the first. Any other name is
 * TS_ERROR_BAD_VALUE. */
gboolean ts_colour_by_parse (const char *name, TsColourBy *colour_by, GError **error);

/* Draws the scope's range. For workers. The scope must have its threads. An unknown track is
 * TS_ERROR_BAD_VALUE. It leaves @output open. */
gboolean ts_draw_timeline (const TsScope *scope, const TsDrawOptions *options, TsOutput *output,
                           GCancellable *cancellable, GError **error);

/* The same, but not yet written. */
TsImage *ts_draw_timeline_image (const TsScope *scope, const TsDrawOptions *options,
                                 GCancellable *cancellable, GError **error);

/* The same for a run before and a run after a change, lined up at the starts of their ranges. The
 * usual tracks are Activity and the capabilities. A chosen track need only be in one run. */
TsImage *ts_draw_comparison (const TsScope *const scopes[2], const char *const paths[2],
                             const TsDrawOptions *options, GCancellable *cancellable,
                             GError **error);
