/* “Where the time went”: a stacked bar above its legend. */
#pragma once

#include <gtk/gtk.h>

#include "analysis/run/breakdown.h"

GtkWidget *ts_breakdown_view_new (const TsTimeBreakdown *breakdown);
