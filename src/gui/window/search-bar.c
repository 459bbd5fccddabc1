#include "gui/window/bars.h"

#include <glib/gi18n-lib.h>

#include "base/units.h"
#include "gui/session/search.h"
#include "gui/widgets/actions.h"
#include "gui/widgets/resources.h"
#include "gui/widgets/widget-theme.h"
#include "gui/window/search-completion.h"

struct _TsSearchBar
{
  GtkBox parent;

  GtkEntry *entry;
  GtkWidget *steppers;
  GtkLabel *status;

  TsSearch *search;
  GtkWidget *home;
};

G_DEFINE_FINAL_TYPE (TsSearchBar, ts_search_bar, GTK_TYPE_BOX)

static char *
describe_matches (TsSearch *search)
{
  const TsMatches *matches = ts_search_get_matches (search);
  gint64 count = matches != NULL ? (gint64) ts_matches_count (matches) : 0;
  gint64 current = ts_search_get_current (search);

  if (count == 0)
    return g_strdup (ts_search_is_busy (search) ? _ ("Searching…")
                     : matches != NULL          ? _ ("No matches")
                                                : "");
  if (current >= 0)
    return g_strdup_printf (_ ("%s of %s"), ts_format_count (current + 1).text,
                            ts_format_count (count).text);
  if (ts_matches_get_snapshot (matches)->state == TS_TRACE_LOADING)
    return g_strdup_printf (_ ("%s so far"), ts_format_count (count).text);
  return g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%s match", "%s matches", count),
                          ts_format_count (count).text);
}

static void
underline (GtkEntry *entry, TsQueryPlace place)
{
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();
  PangoAttribute *parts[] = { pango_attr_underline_new (PANGO_UNDERLINE_ERROR),
                              pango_attr_weight_new (PANGO_WEIGHT_BOLD) };

  for (gsize i = 0; i < G_N_ELEMENTS (parts); i++)
    {
      parts[i]->start_index = place.start;
      parts[i]->end_index = place.end;
      pango_attr_list_insert (attributes, parts[i]);
    }
  gtk_entry_set_attributes (entry, attributes);
}

static void
update (TsSearchBar *self)
{
  const TsMatches *matches = ts_search_get_matches (self->search);
  TsQueryPlace fault;
  const char *error = ts_search_get_error (self->search, &fault);
  g_autofree char *status = NULL;

  if (error != NULL)

    status = g_strdup_printf (
        _ ("At character %ld: %s"),
        g_utf8_strlen (gtk_entry_get_text (self->entry), (gssize) fault.start) + 1, error);
  else
    status = describe_matches (self->search);
  ts_widget_set_class (self->entry, GTK_STYLE_CLASS_ERROR, error != NULL);
  underline (self->entry, error != NULL ? fault : (TsQueryPlace){ 0, 0 });
  gtk_label_set_text (self->status, status);
  gtk_widget_set_sensitive (self->steppers, matches != NULL && ts_matches_count (matches) > 0);
}

static void
submit (TsSearchBar *self)
{
  ts_search_set_text (self->search, gtk_widget_get_visible (GTK_WIDGET (self))
                                        ? gtk_entry_get_text (self->entry)
                                        : "");
}

static void
step (TsSearchBar *self, gboolean backwards)
{
  gtk_widget_show (GTK_WIDGET (self));
  submit (self);
  ts_search_step (self->search, backwards);
}

static gboolean
on_key (TsSearchBar *self, GdkEventKey *event)
{
  if (event->keyval != GDK_KEY_Return && event->keyval != GDK_KEY_KP_Enter)
    return GDK_EVENT_PROPAGATE;
  step (self, (event->state & GDK_SHIFT_MASK) != 0);
  return GDK_EVENT_STOP;
}

static void
on_visible (TsSearchBar *self)
{
  submit (self);
  gtk_widget_grab_focus (gtk_widget_get_visible (GTK_WIDGET (self)) ? GTK_WIDGET (self->entry)
                                                                    : self->home);
}

static void
on_find (TsSearchBar *self)
{
  if (!gtk_widget_get_mapped (self->home))
    return;
  gtk_widget_show (GTK_WIDGET (self));
  gtk_widget_grab_focus (GTK_WIDGET (self->entry));
}

static void
on_next (TsSearchBar *self)
{
  step (self, FALSE);
}

static void
on_previous (TsSearchBar *self)
{
  step (self, TRUE);
}

static void
ts_search_bar_dispose (GObject *object)
{
  TsSearchBar *self = TS_SEARCH_BAR (object);

  g_signal_handlers_disconnect_by_func (self, on_visible, NULL);
  if (self->search != NULL)
    {
      g_signal_handlers_disconnect_by_data (self->search, self);
      ts_search_set_text (g_steal_pointer (&self->search), "");
    }
  G_OBJECT_CLASS (ts_search_bar_parent_class)->dispose (object);
}

static void
ts_search_bar_class_init (TsSearchBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ts_search_bar_dispose;
  gtk_widget_class_set_template_from_resource (widget_class, TS_RESOURCE ("search-bar.ui"));
  gtk_widget_class_bind_template_child (widget_class, TsSearchBar, entry);
  gtk_widget_class_bind_template_child (widget_class, TsSearchBar, steppers);
  gtk_widget_class_bind_template_child (widget_class, TsSearchBar, status);
}

/* The list of completions gets to see Enter first. */
static void
ts_search_bar_init (TsSearchBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  ts_search_completion_attach (self->entry);
  g_signal_connect_swapped (self->entry, "key-press-event", G_CALLBACK (on_key), self);
  g_signal_connect_swapped (self->entry, "search-changed", G_CALLBACK (submit), self);
  g_signal_connect_swapped (self->entry, "stop-search", G_CALLBACK (gtk_widget_hide), self);
  g_signal_connect (self, "notify::visible", G_CALLBACK (on_visible), NULL);
}

GtkWidget *
ts_search_bar_new (TsWindow *window, GtkWidget *home)
{
  TsSearchBar *self = g_object_new (TS_TYPE_SEARCH_BAR, NULL);

  self->home = home;
  self->search = ts_search_of (ts_window_get_session (window));
  g_signal_connect_swapped (self->search, "changed", G_CALLBACK (update), self);
  g_signal_connect_swapped (self->search, "stepped", G_CALLBACK (update), self);
  ts_action_add_property (window, "search-bar", self, "visible");
  ts_action_add (window, "find", NULL, G_CALLBACK (on_find), self);
  ts_action_add (window, "find-next", NULL, G_CALLBACK (on_next), self);
  ts_action_add (window, "find-previous", NULL, G_CALLBACK (on_previous), self);
  update (self);
  return GTK_WIDGET (self);
}
