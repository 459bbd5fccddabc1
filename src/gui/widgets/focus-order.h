/* Fixes the order in which Tab visits widgets. GTK sorts them by their centres, which puts the
 * smaller half of a GtkPaned first, and a short column before the long one to its left. */
#pragma once

#include <gtk/gtk.h>

/* From now on Tab visits the children of @container in their own order. */
void ts_focus_in_order (gpointer container);
