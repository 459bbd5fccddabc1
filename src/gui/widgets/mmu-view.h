/* The minimum mutator utilisation: a list of windows beside their curve. Choosing one in either
 * shows its worst place on the timeline. It goes in a panel. */
#pragma once

#include <gtk/gtk.h>

#include "analysis/table/table.h"

#define TS_TYPE_MMU_VIEW (ts_mmu_view_get_type ())
G_DECLARE_FINAL_TYPE (TsMmuView, ts_mmu_view, TS, MMU_VIEW, GtkPaned)

/* Takes a reference to a table from ts_mmu_table_new (). NULL empties the view. */
void ts_mmu_view_set_curve (TsMmuView *self, const TsTable *curve);
