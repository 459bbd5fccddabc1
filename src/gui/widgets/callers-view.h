/* All sites in the middle, with the callers of one on the left and its callees on the right.
 *
 * Signals:
 *   site-chosen (const TsSite *site)   the user has asked for the callers of another site
 *   site-focused (const TsSite *site)  a click or a key has moved to a caller or a callee
 */
#pragma once

#include "gui/widgets/table-view.h"
#include "profile/views.h"

#define TS_TYPE_CALLERS_VIEW (ts_callers_view_get_type ())
G_DECLARE_FINAL_TYPE (TsCallersView, ts_callers_view, TS, CALLERS_VIEW, GtkBox)

/* NULL empties it. */
void ts_callers_view_set (TsCallersView *self, const TsProfileResult *result);
