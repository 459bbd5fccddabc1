/* What the driver's files share. */
#pragma once

#include <X11/Xlib.h>
#include <gio/gio.h>

#include "gui/driver/driver.h"

#define TS_GUI_CONFIG_DIR TS_SOURCE_DIR "/tests/gui/config"

/* An X server, a window manager, and the session and accessibility buses. */
void ts_desktop_start (void);
void ts_desktop_stop (void);

/* NULL unless the desktop is running. */
Display *ts_desktop_display (void);

/* Its processes see this desktop and none of the user's, and end if the test program dies. */
GSubprocessLauncher *ts_desktop_launcher (GSubprocessFlags flags);
GSubprocess *ts_desktop_spawn (GSubprocessLauncher *launcher, const char *const *argv);

gboolean ts_desktop_has_programs (void);
gboolean ts_desktop_has_active_window (void);
void ts_desktop_print_widgets (void);
void ts_desktop_save_screenshot (const char *path);
