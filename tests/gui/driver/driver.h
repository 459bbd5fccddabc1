/* Tests the real window as a user would: real keys and clicks in, and what a screen reader and the
 * eye get out. A test program has a desktop of its own, and each case an empty home folder.
 *
 *   ts_gui_open (path);
 *   ts_gui_click ("[push button] Reload");
 *   ts_gui_wait_for ("*4 capabilities*");
 *   ts_gui_quit ();
 *
 * The window answers input in its own time, so never assert on it: wait for it. A failure lists the
 * widgets on screen, and leaves a screenshot beside the test program.
 *
 * A selector names a widget that is showing. It is a pattern with * and ? for the accessible name
 * or the text, after an optional "[role] ". "Timeline > HEC 0" looks inside another widget. */
#pragma once

#include <atspi/atspi.h>

#include "support/files.h"

#define TS_TEST_WINDOW (TS_BIN_DIR "/threadscope")
#define TS_TEST_EXAMPLE (TS_SOURCE_DIR "/tests/fixtures/search-engine.eventlog")

/* In pixels of the screen. */
typedef struct
{
  int x, y;
} TsGuiPoint;

typedef struct
{
  int x, y, width, height;
} TsGuiRect;

/* The program (program.c) */

/* Call it in place of g_test_run (), after ts_test_init (). */
int ts_gui_run_tests (void);

/* For the next program to start. */
void ts_gui_setenv (const char *name, const char *value);

/* Call it before starting a program whose file chooser will be used. GTK's chooser leaks from
 * functions that have no names to suppress, so that run is checked for everything but leaks. */
void ts_gui_expect_file_chooser (void);

/* Call it first, for a user who has not chosen the Tracks page. */
void ts_gui_allow_suggestions (void);

/* Starts a program in the scratch folder, and waits until a window has the focus. */
void ts_gui_start_argv (const char *const *argv);

/* Runs one that opens many windows and ends by itself, as cleanly as for ts_gui_quit (). */
void ts_gui_run_argv (const char *const *argv);

/* Starts threadscope. For no arguments, pass NULL. */
#define ts_gui_start(...)                                                                          \
  ts_gui_start_argv ((const char *const[]){ TS_TEST_WINDOW, __VA_ARGS__, NULL })

/* Starts threadscope on @path, and waits until it shows the log. */
void ts_gui_open (const char *path);

/* The same for a log of tests/corpus. */
void ts_gui_open_corpus (const char *name);

/* Waits until the title names @path, and no bar says that it is loading. */
void ts_gui_wait_for_log (const char *path);

/* Presses Ctrl+Q. The program must exit with 0, and have written nothing to standard error. */
void ts_gui_quit (void);

/* Sends SIGTERM, of which the program must die. */
void ts_gui_terminate (void);

/* Fails the test if @condition takes over a minute to hold, or the program dies first. */
#define ts_gui_wait_until(condition) ts_gui_wait_explained (condition, #condition)
#define ts_gui_wait_explained(condition, what)                                                     \
  for (gint64 since_ = g_get_monotonic_time (); !(condition);)                                     \
  ts_gui_keep_waiting (since_, G_STRLOC, what)
void ts_gui_keep_waiting (gint64 since, const char *where, const char *what);

/* Widgets (widgets.c). Only the first two do not wait for the widget to appear. */

gboolean ts_gui_shows (const char *selector);
gboolean ts_gui_has_state (const char *selector, AtspiStateType state);

void ts_gui_wait_for (const char *selector);
void ts_gui_wait_until_gone (const char *selector);
TsGuiRect ts_gui_extents (const char *selector);

/* The names and texts of the widget and of all that shows inside it, one on each line. */
char *ts_gui_text (const char *selector);
char *ts_gui_description (const char *selector);

/* Fails the test if a control showing inside the widget has no name or cannot take the focus. */
void ts_gui_audit (const char *selector);

/* Presses @key, "Tab" or "shift+Tab", until the focus has gone round, and returns "[role] name" of
 * each stop on a line. Fails the test if the focus sticks, does not show, or misses a control that
 * is inside the widget. (tour.c) */
char *ts_gui_tour (const char *selector, const char *key);

/* Input (input.c) */

/* Runs xdotool. The command is split into words as a shell would. */
void ts_gui_xdotool (const char *format, ...) G_GNUC_PRINTF (1, 2);

/* Such as "ctrl+o", or "Down Down Return". */
void ts_gui_key (const char *keys);
void ts_gui_type (const char *text);

/* Runs the palette's best match for @text. */
void ts_gui_command (const char *text);

/* Drags the file at @path from another program onto the window, until @sign shows. */
void ts_gui_drop (const char *path, const char *sign);

/* Clicks the middle of the widget, once it is enabled. */
void ts_gui_click (const char *selector);
void ts_gui_double_click (const char *selector);

/* Button 1 is the left, 2 the middle and 3 the right. */
void ts_gui_click_at (TsGuiPoint point, int button);
void ts_gui_move_to (TsGuiPoint point);
void ts_gui_drag (TsGuiPoint from, TsGuiPoint to, int button);

/* Turns the wheel down, or up if @notches is negative. @modifier is such as "ctrl", or NULL. */
void ts_gui_wheel (TsGuiPoint point, int notches, const char *modifier);

/* Types @path into the file chooser that is about to appear, and waits for that to close. */
void ts_gui_choose_file (const char *path);

/* Pixels (pixels.c) */

/* Places in @rect, in fractions of its width and height. */
TsGuiPoint ts_gui_point (TsGuiRect rect, double x, double y);
TsGuiRect ts_gui_part (TsGuiRect rect, double left, double right, double top, double bottom);

/* The share of @rect, from 0 to 1, that now has the colour 0xRRGGBB or one very near it. */
double ts_gui_share (TsGuiRect rect, guint32 colour);

/* The share of its columns that have the colour anywhere. */
double ts_gui_column_share (TsGuiRect rect, guint32 colour);

/* How high the colour lies on average, as a share of its height; or -1 if it is not there. */
double ts_gui_mean_height (TsGuiRect rect, guint32 colour);
