/* A flame graph of any profile, with breadcrumbs and a search. Drawing costs only the boxes that
 * are visible. */
#pragma once

#include <gtk/gtk.h>

#include "profile/call-tree.h"

#define TS_TYPE_FLAME_VIEW (ts_flame_view_get_type ())
G_DECLARE_FINAL_TYPE (TsFlameView, ts_flame_view, TS, FLAME_VIEW, GtkBox)

/* Takes references. The zoom and the selection stay on the same stacks, and come back if those have
 * no weight for a while; NULL @calls forgets them. @baseline, or NULL, makes the graph
 * differential: it has a gint64 for each node, as for ts_flame_colour (). */
void ts_flame_view_set (TsFlameView *self, const TsCallTree *calls, GBytes *baseline);
