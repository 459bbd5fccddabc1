/* A copy of all that a timeline shows, from which a worker can draw an image. */
#pragma once

#include "export/timeline-image.h"
#include "gui/timeline/timeline.h"

typedef struct TsImageJob TsImageJob;

/* The timeline has a log. Copies @look too. */
TsImageJob *ts_image_job_new (TsTimeline *timeline, const TsTimelineLook *look);
void ts_image_job_free (TsImageJob *job);

/* On a worker. A vector format gets at least its usual scale. */
gboolean ts_image_job_write (TsImageJob *job, TsImageFormat format, TsOutput *output,
                             GError **error);

/* Takes @job. The result is a GdkPixbuf, by g_task_propagate_pointer (), shrunk to fit @frame
 * unless that is NULL. */
void ts_image_job_paint_async (TsImageJob *job, const GtkRequisition *frame,
                               GCancellable *cancellable, GAsyncReadyCallback callback,
                               gpointer data);
