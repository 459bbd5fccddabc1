#include "gui/window/bars.h"

#include <glib/gi18n-lib.h>

#include "base/units.h"
#include "gui/widgets/actions.h"
#include "gui/widgets/paths.h"
#include "gui/widgets/resources.h"
#include "gui/window/notices.h"
#include "gui/window/opening.h"
#include "perf/load.h"
#include "perf/perf.h"

#define MOST_WARNINGS 3 /* the rest are in a tooltip, so that the timeline keeps its room */

struct _TsPerfBar
{
  GtkInfoBar parent_instance;
  GtkLabel *label;
  GtkWidget *align;
  char *told; /* so that the bar, once closed, stays closed */
};

G_DEFINE_FINAL_TYPE (TsPerfBar, ts_perf_bar, GTK_TYPE_INFO_BAR)

static char *
list_warnings (const TsPerf *perf, guint most)
{
  guint n_warnings = perf != NULL ? perf->warnings->len : 0;
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < MIN (n_warnings, most); i++)
    g_string_append_printf (text, "%s%s", i > 0 ? "\n" : "",
                            (const char *) perf->warnings->pdata[i]);
  if (n_warnings > most)
    g_string_append_printf (text,
                            ngettext ("\nPoint here for %u more warning.",
                                      "\nPoint here for %u more warnings.", n_warnings - most),
                            n_warnings - most);
  return g_string_free (text, FALSE);
}

static void
on_snapshot_changed (TsPerfBar *self, TsSession *session)
{
  const TsPerf *perf = ts_session_get_snapshot (session)->perf;
  g_autofree char *text = list_warnings (perf, MOST_WARNINGS);
  g_autofree char *all = list_warnings (perf, G_MAXUINT);

  if (self->label == NULL || g_strcmp0 (all, self->told) == 0)
    return;
  gtk_label_set_text (self->label, text);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->label), g_str_equal (all, text) ? NULL : all);
  atk_object_set_description (gtk_widget_get_accessible (GTK_WIDGET (self)), all);
  gtk_widget_set_visible (self->align, perf != NULL && perf->alignment == TS_PERF_UNALIGNED);
  gtk_widget_set_visible (GTK_WIDGET (self), *all != '\0');
  g_free (self->told);
  self->told = g_steal_pointer (&all);
}

static void
on_opened (TsPerfBar *self)
{
  g_clear_pointer (&self->told, g_free);
}

static void
on_chosen (GtkFileChooser *chooser, int response, TsWindow *window)
{
  g_autofree char *uri =
      response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_uri (chooser) : NULL;
  g_autofree char *path = uri != NULL ? ts_opening_path_of (window, uri) : NULL;

  if (path != NULL)
    ts_session_add_perf (ts_window_get_session (window), path, NULL);
}

static void
on_add (TsWindow *window)
{
  ts_opening_choose (window, _ ("Add a perf Recording"), ts_perf_filter_new (), FALSE,
                     G_CALLBACK (on_chosen));
}

static void
on_offset_response (GtkDialog *dialog, int response, GtkBuilder *parts)
{
  TsSession *session =
      ts_window_get_session (TS_WINDOW (gtk_window_get_transient_for (GTK_WINDOW (dialog))));
  GtkWidget *entry = GTK_WIDGET (gtk_builder_get_object (parts, "entry"));
  g_autofree char *text = g_strstrip (g_strdup (gtk_entry_get_text (GTK_ENTRY (entry))));
  g_autofree char *path = g_strdup (ts_session_get_perf_path (session));
  g_autoptr (GError) error = NULL;
  gint64 offset = 0;

  if (response == GTK_RESPONSE_OK && *text != '\0' && !ts_perf_offset_parse (text, &offset, &error))
    {
      gtk_label_set_text (GTK_LABEL (gtk_builder_get_object (parts, "hint")), error->message);
      gtk_style_context_add_class (gtk_widget_get_style_context (entry), GTK_STYLE_CLASS_ERROR);
      return;
    }
  if (response == GTK_RESPONSE_OK && path != NULL)
    ts_session_add_perf (session, path, *text != '\0' ? &offset : NULL);
  gtk_widget_destroy (GTK_WIDGET (dialog));
}

static void
show_offset (GtkEntry *entry, const gint64 *offset)
{
  g_autofree char *text = offset != NULL ? g_strconcat (*offset < 0 ? "-" : "",
                                                        ts_format_time (ABS (*offset)).text, NULL)
                                         : g_strdup ("");

  gtk_entry_set_text (entry, text);
}

/* Asks where the recording begins on the eventlog's clock, and then reads it again. */
static void
on_offset (TsWindow *window)
{
  GtkBuilder *parts = gtk_builder_new_from_resource (TS_RESOURCE ("perf-offset.ui"));
  GtkWindow *dialog = GTK_WINDOW (gtk_builder_get_object (parts, "dialog"));

  show_offset (GTK_ENTRY (gtk_builder_get_object (parts, "entry")),
               ts_session_get_perf_offset (ts_window_get_session (window)));
  gtk_window_set_transient_for (dialog, GTK_WINDOW (window));
  g_signal_connect (dialog, "response", G_CALLBACK (on_offset_response), parts);
  g_signal_connect_swapped (dialog, "destroy", G_CALLBACK (g_object_unref), parts);
  gtk_widget_show (GTK_WIDGET (dialog));
}

static void
update_actions (GActionMap *window, TsSession *session)
{
  gboolean can_add = ts_session_can_add_perf (session);

  ts_action_enable (window, "add-perf", can_add);
  ts_action_enable (window, "perf-offset", can_add && ts_session_get_perf_path (session) != NULL);
}

static void
ts_perf_bar_finalize (GObject *object)
{
  g_free (TS_PERF_BAR (object)->told);
  G_OBJECT_CLASS (ts_perf_bar_parent_class)->finalize (object);
}

static void
ts_perf_bar_class_init (TsPerfBarClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = ts_perf_bar_finalize;
  gtk_widget_class_set_template_from_resource (widget_class, TS_RESOURCE ("perf-bar.ui"));
  gtk_widget_class_bind_template_child (widget_class, TsPerfBar, label);
  gtk_widget_class_bind_template_child (widget_class, TsPerfBar, align);
  gtk_widget_class_bind_template_callback (widget_class, gtk_widget_hide);
}

static void
ts_perf_bar_init (TsPerfBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  ts_notices_name_close_button (GTK_WIDGET (self), NULL);
}

GtkWidget *
ts_perf_bar_new (TsWindow *window)
{
  /* These are not set in the template, because GtkInfoBar's construct properties would reset them,
   * and the accessible name too. */
  TsPerfBar *self = g_object_new (TS_TYPE_PERF_BAR, "message-type", GTK_MESSAGE_WARNING,
                                  "show-close-button", TRUE, NULL);
  TsSession *session = ts_window_get_session (window);

  atk_object_set_name (gtk_widget_get_accessible (GTK_WIDGET (self)),
                       _ ("Warnings about the perf recording"));
  ts_action_add (window, "add-perf", NULL, G_CALLBACK (on_add), window);
  ts_action_add (window, "perf-offset", NULL, G_CALLBACK (on_offset), window);
  update_actions (G_ACTION_MAP (window), session);
  ts_session_listen (session, "loading-changed", G_CALLBACK (update_actions), window);
  ts_session_listen (session, "opened", G_CALLBACK (on_opened), self);
  ts_session_listen (session, "snapshot-changed", G_CALLBACK (on_snapshot_changed), self);
  return GTK_WIDGET (self);
}
