/* GTK takes Tab through a container by the middles of its children. That puts the smaller half of
 * a GtkPaned first, and a short column before the long one to its left. */
#pragma once

#include <gtk/gtk.h>

/* From now on Tab visits the children of @container in their own order. */
void ts_focus_in_order (gpointer container);
