/* Finds widgets as a screen reader does. Every question is a round trip to the program, and a
 * widget may go away between two of them, so an error only means "not there". */
#include "gui/driver/widgets.h"

/* A list may have millions of rows. Only the cells at its top are searched. */
#define MOST_CHILDREN 600
#define INSIDE " > "

typedef AtspiComponent Component;
typedef AtspiStateSet States;
typedef AtspiText Text;
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Component, g_object_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (States, g_object_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Text, g_object_unref)

/* Returns TRUE to end the walk. */
typedef gboolean (*Visitor) (Widget *widget, int depth, gpointer data);

typedef struct
{
  char *role; /* NULL for any */
  char *pattern;
  const char *inner; /* the rest of the selector, or NULL */
  Widget *found;
} Search;

gboolean
ts_widget_has_state (Widget *widget, AtspiStateType state)
{
  g_autoptr (States) states = atspi_accessible_get_state_set (widget);

  /* atspi_state_set_contains () would ask the program again. */
  return states != NULL && (states->states & ((gint64) 1 << state)) != 0;
}

static gboolean
walk (Widget *parent, int depth, Visitor visit, gpointer data)
{
  int n_children = atspi_accessible_get_child_count (parent, NULL);

  for (int i = 0; i < MIN (n_children, MOST_CHILDREN); i++)
    {
      g_autoptr (Widget) child = atspi_accessible_get_child_at_index (parent, i, NULL);

      if (child != NULL && ts_widget_has_state (child, ATSPI_STATE_SHOWING)
          && (visit (child, depth, data) || walk (child, depth + 1, visit, data)))
        return TRUE;
    }
  return FALSE;
}

/* Walks what shows inside @root, or with NULL in every program. */
static gboolean
walk_inside (Widget *root, Visitor visit, gpointer data)
{
  g_autoptr (Widget) desktop = atspi_get_desktop (0);

  if (root != NULL)
    return walk (root, 0, visit, data);
  for (int i = 0; i < atspi_accessible_get_child_count (desktop, NULL); i++)
    {
      g_autoptr (Widget) program = atspi_accessible_get_child_at_index (desktop, i, NULL);

      if (program != NULL && walk (program, 0, visit, data))
        return TRUE;
    }
  return FALSE;
}

static char *
get_contents (Widget *widget)
{
  g_autoptr (Text) text = atspi_accessible_get_text_iface (widget);

  return text != NULL ? atspi_text_get_text (text, 0, -1, NULL) : NULL;
}

static gboolean
matches (const char *pattern, char *owned_text)
{
  g_autofree char *text = owned_text;

  return text != NULL && g_pattern_match_simple (pattern, text);
}

/* Newer versions of AT-SPI call a push button just a button. */
static gboolean
has_role (Widget *widget, const char *pattern)
{
  g_autofree char *role = atspi_accessible_get_role_name (widget, NULL);

  return role != NULL
         && (g_pattern_match_simple (pattern, role)
             || (g_str_equal (pattern, "push button") && g_str_equal (role, "button")));
}

static Widget *find_inside (Widget *root, const char *selector);

static gboolean
try_widget (Widget *widget, int depth, gpointer data)
{
  Search *search = data;

  if ((search->role == NULL || has_role (widget, search->role))
      && (matches (search->pattern, atspi_accessible_get_name (widget, NULL))
          || matches (search->pattern, get_contents (widget))))
    search->found =
        search->inner != NULL ? find_inside (widget, search->inner) : g_object_ref (widget);
  return search->found != NULL;
}

static Widget *
find_inside (Widget *root, const char *selector)
{
  g_auto (GStrv) steps = g_strsplit (selector, INSIDE, 2);
  char *role_end = steps[0][0] == '[' ? strstr (steps[0], "] ") : NULL;
  Search search = { .pattern = steps[0], .inner = steps[1] };

  if (role_end != NULL)
    {
      *role_end = '\0';
      search.role = steps[0] + 1;
      search.pattern = role_end + 2;
    }
  walk_inside (root, try_widget, &search);
  return search.found;
}

Widget *
ts_widget_await (const char *selector)
{
  Widget *widget;

  ts_gui_wait_explained ((widget = find_inside (NULL, selector)) != NULL, selector);
  return widget;
}

gboolean
ts_gui_shows (const char *selector)
{
  g_autoptr (Widget) widget = find_inside (NULL, selector);

  return widget != NULL;
}

gboolean
ts_gui_has_state (const char *selector, AtspiStateType state)
{
  g_autoptr (Widget) widget = find_inside (NULL, selector);

  return widget != NULL && ts_widget_has_state (widget, state);
}

void
ts_gui_wait_for (const char *selector)
{
  g_object_unref (ts_widget_await (selector));
}

void
ts_gui_wait_until_gone (const char *selector)
{
  g_autofree char *what = g_strconcat ("the end of ", selector, NULL);

  ts_gui_wait_explained (!ts_gui_shows (selector), what);
}

TsGuiRect
ts_widget_get_extents (Widget *widget)
{
  g_autoptr (Component) component = atspi_accessible_get_component_iface (widget);
  g_autofree AtspiRect *rect =
      component != NULL ? atspi_component_get_extents (component, ATSPI_COORD_TYPE_SCREEN, NULL)
                        : NULL;

  return rect != NULL ? (TsGuiRect){ rect->x, rect->y, rect->width, rect->height }
                      : (TsGuiRect){ 0 };
}

/* A widget shows a moment before it is given its place, and may move as its neighbours appear. */
static gboolean
has_settled (const char *selector, TsGuiRect *rect)
{
  g_autoptr (Widget) widget = ts_widget_await (selector);
  TsGuiRect before = *rect;

  *rect = ts_widget_get_extents (widget);
  return rect->width > 1 && rect->x > G_MININT && memcmp (rect, &before, sizeof before) == 0;
}

TsGuiRect
ts_gui_extents (const char *selector)
{
  TsGuiRect rect = { 0 };

  ts_gui_wait_explained (has_settled (selector, &rect), selector);
  return rect;
}

static gboolean
append_text (Widget *widget, int depth, gpointer lines)
{
  g_autofree char *name = atspi_accessible_get_name (widget, NULL);
  g_autofree char *contents = get_contents (widget);

  if (name != NULL && *name != '\0')
    g_string_append_printf (lines, "%s\n", name);
  if (contents != NULL && *contents != '\0' && g_strcmp0 (name, contents) != 0)
    g_string_append_printf (lines, "%s\n", contents);
  return FALSE;
}

char *
ts_gui_text (const char *selector)
{
  g_autoptr (Widget) widget = ts_widget_await (selector);
  GString *lines = g_string_new (NULL);

  append_text (widget, 0, lines);
  walk_inside (widget, append_text, lines);
  return g_string_free (lines, FALSE);
}

char *
ts_gui_description (const char *selector)
{
  g_autoptr (Widget) widget = ts_widget_await (selector);
  char *description = atspi_accessible_get_description (widget, NULL);

  return description != NULL ? description : g_strdup ("");
}

static gboolean
is_named (Widget *widget)
{
  g_autofree char *name = atspi_accessible_get_name (widget, NULL);
  g_autoptr (GArray) relations = atspi_accessible_get_relation_set (widget, NULL);
  gboolean is_labelled = FALSE;

  for (guint i = 0; relations != NULL && i < relations->len; i++)
    {
      AtspiRelation *relation = g_array_index (relations, AtspiRelation *, i);

      is_labelled |= atspi_relation_get_relation_type (relation) == ATSPI_RELATION_LABELLED_BY;
      g_object_unref (relation);
    }
  return is_labelled || name == NULL || *name != '\0';
}

/* The title bar's own buttons are left to the window manager's keys. */
static gboolean
lacks_focus (Widget *widget, const char *name)
{
  static const char *const exempt[] = { "Minimize", "Maximize", "Restore", "Close", NULL };

  return ts_widget_has_state (widget, ATSPI_STATE_SENSITIVE)
         && !ts_widget_has_state (widget, ATSPI_STATE_FOCUSABLE) && !g_strv_contains (exempt, name);
}

static void
audit (Widget *widget, gboolean is_in_focusable, GString *faults)
{
  static const char *const controls[] = { "push button", "button",        "toggle button",
                                          "check box",   "radio button",  "text",
                                          "spin button", "slider",        "table",
                                          "tree table",  "page tab list", "drawing area",
                                          "canvas",      "chart",         NULL };
  /* The keyboard reaches these through a parent or a child, or has nothing to do there. */
  static const char *const parts[] = { "combo box", "list box",        "page tab",
                                       "menu item", "check menu item", "radio menu item",
                                       "dialog",    "image",           NULL };
  g_autofree char *role = atspi_accessible_get_role_name (widget, NULL);
  g_autofree char *name = atspi_accessible_get_name (widget, NULL);
  gboolean is_focusable = ts_widget_has_state (widget, ATSPI_STATE_FOCUSABLE);
  gboolean is_control;
  gboolean is_track;

  if (name == NULL || role == NULL || !ts_widget_has_state (widget, ATSPI_STATE_SHOWING))
    return;
  is_control = g_strv_contains (controls, role);
  is_track = is_in_focusable && g_str_equal (role, "chart");
  if ((is_control || g_strv_contains (parts, role)) && !is_named (widget))
    g_string_append_printf (faults, "[%s] at %d, %d has no name\n", role,
                            ts_widget_get_extents (widget).x, ts_widget_get_extents (widget).y);
  if (is_control && !is_track && lacks_focus (widget, name))
    g_string_append_printf (faults, "[%s] %s cannot take the focus\n", role, name);
  if (g_str_has_suffix (role, "table"))
    return;
  for (int i = 0, n = atspi_accessible_get_child_count (widget, NULL); i < n; i++)
    {
      g_autoptr (Widget) child = atspi_accessible_get_child_at_index (widget, i, NULL);

      if (child != NULL)
        audit (child, is_focusable, faults);
    }
}

void
ts_gui_audit (const char *selector)
{
  g_autoptr (Widget) widget = ts_widget_await (selector);
  g_autoptr (GString) faults = g_string_new (NULL);

  audit (widget, FALSE, faults);
  g_assert_cmpstr (faults->str, ==, "");
}

gboolean
ts_desktop_has_programs (void)
{
  g_autoptr (Widget) desktop = atspi_get_desktop (0);

  return atspi_accessible_get_child_count (desktop, NULL) > 0;
}

static gboolean
is_active_window (Widget *widget, int depth, gpointer unused)
{
  return depth == 0 && ts_widget_has_state (widget, ATSPI_STATE_ACTIVE);
}

gboolean
ts_desktop_has_active_window (void)
{
  return walk_inside (NULL, is_active_window, NULL);
}

static gboolean
print_widget (Widget *widget, int depth, gpointer unused)
{
  g_autofree char *role = atspi_accessible_get_role_name (widget, NULL);
  g_autofree char *description = atspi_accessible_get_description (widget, NULL);
  g_autoptr (GString) text = g_string_new (NULL);

  append_text (widget, depth, text);
  if (description != NULL && *description != '\0')
    g_string_append_printf (text, "(%s)", description);
  g_printerr ("%*s[%s] %s\n", depth, "", role, g_strdelimit (text->str, "\n", ' '));
  return FALSE;
}

void
ts_desktop_print_widgets (void)
{
  walk_inside (NULL, print_widget, NULL);
}
