/* The list of events, in step with the cursor. */
#pragma once

#include "gui/widgets/panel.h"

G_DECLARE_FINAL_TYPE (TsEventsPanel, ts_events_panel, TS, EVENTS_PANEL, TsPanel)

/* Asks where to save the listed events. */
void ts_events_panel_export (TsEventsPanel *self);
