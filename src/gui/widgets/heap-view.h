/* The graph of a range of a heap profile, beside its legend.
 *
 * Signals:
 *   band-clicked (guint band)   in the graph or the legend; TS_NO_BAND for anything else
 *   pointed (const char *text)   one line on what is under the pointer, or NULL
 */
#pragma once

#include <gtk/gtk.h>

#include "render/charts/heap-graph.h"

#define TS_TYPE_HEAP_VIEW (ts_heap_view_get_type ())
G_DECLARE_FINAL_TYPE (TsHeapView, ts_heap_view, TS, HEAP_VIEW, GtkDrawingArea)

/* Borrows @stack, which may be NULL, until the next call. */
void ts_heap_view_set (TsHeapView *self, const TsHeapStack *stack, TsRange range,
                       TsHeapStyle style);

/* Highlights a band of that stack's heap, or with TS_NO_BAND none. */
void ts_heap_view_mark (TsHeapView *self, guint band);
