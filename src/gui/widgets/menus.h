/* The menus in ui/. Each is read once and shared: a window would leak a main menu of its own. */
#pragma once

#include <gio/gio.h>

/* By its file's name, such as "timeline-menu". Borrowed: leave it as it is. */
GMenuModel *ts_menu_get (const char *name);
