/* Lays its children out like words: each at its own width, wrapping to a new line. GtkFlowBox
 * would align them in columns as wide as the widest. */
#pragma once

#include <gtk/gtk.h>

#define TS_TYPE_FLOW (ts_flow_get_type ())
G_DECLARE_FINAL_TYPE (TsFlow, ts_flow, TS, FLOW, GtkBox)
