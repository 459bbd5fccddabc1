/* The list of events, in step with the cursor. */
#pragma once

#include "gui/widgets/panel.h"

G_DECLARE_FINAL_TYPE (TsEventsPanel, ts_events_panel, TS, EVENTS_PANEL, TsPanel)

/* Lists only the events in the selection. The panel is on screen. */
void ts_events_panel_narrow (TsEventsPanel *self);

/* Asks where to save the listed events. */
void ts_events_panel_export (TsEventsPanel *self);
