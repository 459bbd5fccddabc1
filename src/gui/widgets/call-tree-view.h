/* A call tree in a list, whose rows open and close.
 *
 * Signal:
 *   site-chosen (const TsSite *site)   a click or a key has moved to a row
 */
#pragma once

#include <gtk/gtk.h>

#include "profile/call-tree.h"

#define TS_TYPE_CALL_TREE_VIEW (ts_call_tree_view_get_type ())
G_DECLARE_FINAL_TYPE (TsCallTreeView, ts_call_tree_view, TS, CALL_TREE_VIEW, GtkBin)

/* @name is what a screen reader calls it. An inverted tree has no weights of its own to show. */
GtkWidget *ts_call_tree_view_new (const char *name, gboolean is_inverted);

/* Takes a reference. The hot path is open until the user opens or closes a row; from then on the
 * same stacks stay open. NULL forgets them. */
void ts_call_tree_view_set (TsCallTreeView *self, const TsCallTree *calls);
