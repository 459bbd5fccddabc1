/* The page's timeline that zooms. One thread at a time may use it. */
#pragma once

#include "report/section.h"

typedef struct TsTimelineChart TsTimelineChart;

/* Prepares all that needs no other section, which may take a pass over the log. NULL if there is
 * nothing to draw, or if cancelled. It borrows @scope. */
TsTimelineChart *ts_timeline_chart_new (const TsScope *scope, GCancellable *cancellable);
void ts_timeline_chart_free (TsTimelineChart *self);

/* Appends as much detail as fits what is left of the @section's budget. @findings and @path may be
 * NULL. */
void ts_timeline_chart_append (const TsTimelineChart *self, const TsFindings *findings,
                               const TsPath *path, TsSection *section);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsTimelineChart, ts_timeline_chart_free)
