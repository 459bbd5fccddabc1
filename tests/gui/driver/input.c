#include <X11/extensions/XTest.h>

#include "gui/driver/desktop.h"

#define WHEEL_UP 4
#define WHEEL_DOWN 5
#define DRAG_STEPS 4

void
ts_gui_xdotool (const char *format, ...)
{
  g_autoptr (GSubprocessLauncher) launcher =
      ts_desktop_launcher (G_SUBPROCESS_FLAGS_STDOUT_SILENCE);
  g_autoptr (GString) command = g_string_new ("xdotool ");
  g_autoptr (GSubprocess) xdotool = NULL;
  g_autoptr (GError) error = NULL;
  g_auto (GStrv) argv = NULL;
  va_list arguments;

  va_start (arguments, format);
  g_string_append_vprintf (command, format, arguments);
  va_end (arguments);
  g_shell_parse_argv (command->str, NULL, &argv, &error);
  g_assert_no_error (error);
  xdotool = ts_desktop_spawn (launcher, (const char *const *) argv);
  g_subprocess_wait_check (xdotool, NULL, &error);
  g_assert_no_error (error);
}

void
ts_gui_key (const char *keys)
{
  ts_gui_xdotool ("key %s", keys);
}

void
ts_gui_type (const char *text)
{
  g_autofree char *quoted = g_shell_quote (text);

  ts_gui_xdotool ("type --delay 2 -- %s", quoted);
}

void
ts_gui_move_to (TsGuiPoint point)
{
  ts_gui_xdotool ("mousemove %d %d", point.x, point.y);
}

static void
click_repeatedly (TsGuiPoint point, int button, int times)
{
  ts_gui_xdotool ("mousemove %d %d click --repeat %d --delay 1 %d", point.x, point.y, times,
                  button);
}

void
ts_gui_click_at (TsGuiPoint point, int button)
{
  click_repeatedly (point, button, 1);
}

static TsGuiPoint
aim_at (const char *selector)
{
  /* A tooltip left by the last click could lie over the widget. */
  ts_gui_move_to ((TsGuiPoint){ 0, 0 });
  ts_gui_wait_explained (ts_gui_has_state (selector, ATSPI_STATE_SENSITIVE), selector);
  return ts_gui_point (ts_gui_extents (selector), 0.5, 0.5);
}

void
ts_gui_click (const char *selector)
{
  click_repeatedly (aim_at (selector), 1, 1);
}

/* In one message to the server: a busy machine could hold xdotool up between the two clicks. */
void
ts_gui_double_click (const char *selector)
{
  ts_gui_move_to (aim_at (selector));
  for (int i = 0; i < 4; i++)
    XTestFakeButtonEvent (ts_desktop_display (), 1, i % 2 == 0, CurrentTime);
  XSync (ts_desktop_display (), False);
}

void
ts_gui_drag (TsGuiPoint from, TsGuiPoint to, int button)
{
  ts_gui_xdotool ("mousemove %d %d mousedown %d", from.x, from.y, button);
  for (int step = 1; step <= DRAG_STEPS; step++)
    ts_gui_move_to ((TsGuiPoint){ from.x + (to.x - from.x) * step / DRAG_STEPS,
                                  from.y + (to.y - from.y) * step / DRAG_STEPS });
  ts_gui_xdotool ("mouseup %d", button);
}

void
ts_gui_wheel (TsGuiPoint point, int notches, const char *modifier)
{
  if (modifier != NULL)
    ts_gui_xdotool ("keydown %s", modifier);
  click_repeatedly (point, notches < 0 ? WHEEL_UP : WHEEL_DOWN, ABS (notches));
  if (modifier != NULL)
    ts_gui_xdotool ("keyup %s", modifier);
}

void
ts_gui_choose_file (const char *path)
{
  g_autofree char *typed = g_strconcat ("[file chooser] * > [text] ", path, NULL);

  ts_gui_wait_until (ts_gui_has_state ("[file chooser] *", ATSPI_STATE_ACTIVE));
  ts_gui_key ("ctrl+l ctrl+a");
  ts_gui_type (path);
  ts_gui_wait_for (typed);

  /* The chooser ignores Return until it has noticed the name. */
  ts_gui_wait_until (
      ts_gui_has_state ("[file chooser] * > [push button] Open", ATSPI_STATE_SENSITIVE)
      || ts_gui_has_state ("[file chooser] * > [push button] Add", ATSPI_STATE_SENSITIVE)
      || ts_gui_shows ("[file chooser] * > [push button] Save"));
  ts_gui_key ("Return");
  ts_gui_wait_until_gone ("[file chooser] *");
}

void
ts_gui_command (const char *text)
{
  ts_gui_wait_until (ts_gui_has_state ("[frame] *", ATSPI_STATE_ACTIVE));
  ts_gui_key ("ctrl+shift+p");
  ts_gui_wait_until (ts_gui_has_state ("Command to run", ATSPI_STATE_FOCUSED));
  ts_gui_type (text);
  ts_gui_key ("Return");
  ts_gui_wait_until_gone ("Command to run");
  ts_gui_wait_until (ts_desktop_has_active_window ());
}

/* A drop is lost if the button comes up before the two programs have agreed on it. */
static gboolean
try_to_drop (const char *sign)
{
  ts_gui_drag ((TsGuiPoint){ 20, 20 }, (TsGuiPoint){ 600, 500 }, 1);
  return ts_gui_shows (sign);
}

void
ts_gui_drop (const char *path, const char *sign)
{
  g_autoptr (GSubprocessLauncher) launcher = ts_desktop_launcher (G_SUBPROCESS_FLAGS_STDOUT_PIPE);
  g_autoptr (GSubprocess) source =
      ts_desktop_spawn (launcher, (const char *[]){ TS_DRAG_SOURCE, path, NULL });

  g_assert_cmpint (g_input_stream_skip (g_subprocess_get_stdout_pipe (source), 1, NULL, NULL), ==,
                   1);
  ts_gui_wait_explained (try_to_drop (sign), sign);
  g_subprocess_force_exit (source);
  g_subprocess_wait (source, NULL, NULL);
}
