/* What the driver's files share about widgets. */
#pragma once

#include "gui/driver/desktop.h"

/* Only some versions of libatspi define cleanups, so this is for a name of our own. */
typedef AtspiAccessible Widget;
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Widget, g_object_unref)

Widget *ts_widget_await (const char *selector);
gboolean ts_widget_has_state (Widget *widget, AtspiStateType state);
TsGuiRect ts_widget_get_extents (Widget *widget);
