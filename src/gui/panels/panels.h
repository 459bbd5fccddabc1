/* The tabs under the timeline. */
#pragma once

#include "gui/widgets/panel.h"

GtkWidget *ts_panels_new (TsSession *session);

/* Brings a tab such as "summary" to the front and returns its panel; NULL if there is none. */
TsPanel *ts_panels_show (GtkWidget *panels, const char *name);
