/* Follows the focus as Tab takes it round a window, by the events that a screen reader gets. */
#include <X11/Xutil.h>
#include <X11/extensions/XTest.h>

#include "gui/driver/widgets.h"

#define FOCUS_EVENT "object:state-changed:focused"
#define MOST_STOPS 200
#define RING 2 /* how far a focus ring may lie outside its widget */

static Widget *focus;

static gboolean
has_role (Widget *widget, AtspiRole role)
{
  return atspi_accessible_get_role (widget, NULL) == role;
}

static void
on_focus_event (AtspiEvent *event, gpointer unused)
{
  /* Their parents have the keyboard, and may or may not say so too. */
  g_autoptr (Widget) source = has_role (event->source, ATSPI_ROLE_PAGE_TAB)
                                  ? atspi_accessible_get_parent (event->source, NULL)
                                  : g_object_ref (event->source);

  if (event->detail1 != 0 && source != NULL && !has_role (source, ATSPI_ROLE_TABLE_CELL))
    g_set_object (&focus, source);
  g_boxed_free (ATSPI_TYPE_EVENT, event);
}

static char *
describe (Widget *widget)
{
  g_autofree char *role = atspi_accessible_get_role_name (widget, NULL);
  g_autofree char *name = atspi_accessible_get_name (widget, NULL);

  return g_strdup_printf ("[%s] %s", role, name);
}

static XImage *
capture (void)
{
  Screen *screen = DefaultScreenOfDisplay (ts_desktop_display ());

  return XGetImage (ts_desktop_display (), RootWindowOfScreen (screen), 0, 0,
                    WidthOfScreen (screen), HeightOfScreen (screen), AllPlanes, ZPixmap);
}

static gboolean
looks_different (Widget *widget, XImage *before)
{
  TsGuiRect rect = ts_widget_get_extents (widget);
  XImage *now = capture ();
  gboolean differs = FALSE;

  /* GTK takes the headers of a table in a scrolled page to be off the screen. */
  if (rect.x == G_MININT)
    {
      g_autoptr (Widget) parent = atspi_accessible_get_parent (widget, NULL);

      if (parent != NULL && has_role (parent, ATSPI_ROLE_TABLE))
        rect = ts_widget_get_extents (parent);
    }
  if (rect.x > G_MININT)
    for (int y = MAX (0, rect.y - RING);
         !differs && y < MIN (now->height, rect.y + rect.height + RING); y++)
      for (int x = MAX (0, rect.x - RING); x < MIN (now->width, rect.x + rect.width + RING); x++)
        differs |= XGetPixel (now, x, y) != XGetPixel (before, x, y);
  XDestroyImage (now);
  return differs;
}

/* Starting xdotool for each would take most of the time. */
static void
send_tab (gboolean with_shift)
{
  Display *display = ts_desktop_display ();

  if (with_shift)
    XTestFakeKeyEvent (display, XKeysymToKeycode (display, XK_Shift_L), True, CurrentTime);
  XTestFakeKeyEvent (display, XKeysymToKeycode (display, XK_Tab), True, CurrentTime);
  XTestFakeKeyEvent (display, XKeysymToKeycode (display, XK_Tab), False, CurrentTime);
  if (with_shift)
    XTestFakeKeyEvent (display, XKeysymToKeycode (display, XK_Shift_L), False, CurrentTime);
  XSync (display, False);
}

static void
press (const char *key)
{
  g_autoptr (Widget) from = focus != NULL ? g_object_ref (focus) : NULL;
  g_autofree char *name = from != NULL ? describe (from) : g_strdup ("the start");
  g_autofree char *moving = g_strdup_printf ("%s to leave %s", key, name);
  g_autofree char *showing = g_strdup_printf ("the focus to show after %s", name);
  XImage *before = capture ();

  send_tab (g_str_has_prefix (key, "shift+"));
  ts_gui_wait_explained (focus != from, moving);
  ts_gui_wait_explained (looks_different (focus, before), showing);
  XDestroyImage (before);
}

/* The stops of one round, from the next on. */
static GPtrArray *
go_round (const char *key)
{
  GPtrArray *stops = g_ptr_array_new_with_free_func (g_object_unref);

  for (press (key); !g_ptr_array_find (stops, focus, NULL); press (key))
    {
      g_assert_cmpuint (stops->len, <, MOST_STOPS);
      g_ptr_array_add (stops, g_object_ref (focus));
    }
  return stops;
}

/* The arrows move among a widget's parts and in a group of radio buttons, and F8 to a divider. */
static void
list_missed (Widget *widget, GPtrArray *stops, GString *missed)
{
  static const char *const others[] = { "radio button", "page tab", "split pane", "scroll pane",
                                        "list item",    "label",    NULL };
  g_autofree char *role = atspi_accessible_get_role_name (widget, NULL);

  if (role == NULL || !ts_widget_has_state (widget, ATSPI_STATE_SHOWING))
    return;
  if (ts_widget_has_state (widget, ATSPI_STATE_FOCUSABLE)
      && ts_widget_has_state (widget, ATSPI_STATE_SENSITIVE)
      && !g_ptr_array_find (stops, widget, NULL) && !g_strv_contains (others, role))
    {
      g_autofree char *name = describe (widget);

      g_string_append_printf (missed, "%s\n", name);
    }
  if (g_str_has_suffix (role, "table"))
    return;
  for (int i = 0, n = atspi_accessible_get_child_count (widget, NULL); i < n; i++)
    {
      g_autoptr (Widget) child = atspi_accessible_get_child_at_index (widget, i, NULL);

      if (child != NULL)
        list_missed (child, stops, missed);
    }
}

char *
ts_gui_tour (const char *selector, const char *key)
{
  AtspiEventListener *listener = atspi_event_listener_new (on_focus_event, NULL, NULL);
  g_autoptr (GString) missed = g_string_new (NULL);
  g_autoptr (GPtrArray) stops = NULL;
  g_autoptr (Widget) root = NULL;
  GString *names = g_string_new (NULL);

  g_assert_true (atspi_event_listener_register (listener, FOCUS_EVENT, NULL));
  root = ts_widget_await (selector);
  stops = go_round (key);
  for (guint i = 0; i < stops->len; i++)
    {
      g_autofree char *name = describe (stops->pdata[i]);

      g_string_append_printf (names, "%s\n", name);
    }
  g_test_message ("%s goes to:\n%s", key, names->str);
  list_missed (root, stops, missed);
  g_assert_cmpstr (missed->str, ==, "");
  atspi_event_listener_deregister (listener, FOCUS_EVENT, NULL);
  g_object_unref (listener);
  g_clear_object (&focus);
  return g_string_free (names, FALSE);
}
