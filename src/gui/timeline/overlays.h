/* The menu and the popover with which the user makes an overlay. */
#pragma once

#include "gui/timeline/timeline.h"

/* If @track is a graph or an overlay, adds "Overlay With" to @menu, and its actions to @actions,
 * which the menu must know as "item". */
void ts_overlays_extend_menu (TsTimeline *timeline, const TsTrack *track, GMenu *menu,
                              GActionMap *actions);

/* It opens a popover with a check box for each layer. */
GtkWidget *ts_overlays_button_new (TsTimeline *timeline);
