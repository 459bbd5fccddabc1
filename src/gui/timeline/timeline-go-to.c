/* Asks for a time to go to, or a range to select. */
#include <glib/gi18n-lib.h>

#include "base/units.h"
#include "gui/timeline/timeline-private.h"
#include "gui/widgets/resources.h"

static gboolean
read_range (const char *text, TsRange extent, TsRange *range, GError **error)
{
  g_auto (GStrv) ends = g_strsplit (text, "..", 2);
  TsTime first;
  TsTime second;

  if (!ts_time_parse (ends[0] != NULL ? ends[0] : "", &first, error))
    return FALSE;
  second = first;
  if (g_strv_length (ends) > 1 && !ts_time_parse (ends[1], &second, error))
    return FALSE;
  *range = (TsRange){ MIN (first, second), MAX (first, second) };
  if (range->start < extent.end && range->end >= extent.start)
    return TRUE;
  g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT, _ ("The log runs from %s to %s"),
               ts_format_time (extent.start).text, ts_format_time (extent.end - 1).text);
  return FALSE;
}

static void
on_activate (GtkEntry *entry, TsTimeline *self)
{
  g_autoptr (GError) error = NULL;
  TsRange range;

  if (!read_range (gtk_entry_get_text (entry), self->navigation.extent, &range, &error))
    {
      gtk_label_set_text (g_object_get_data (G_OBJECT (entry), "hint"), error->message);
      gtk_style_context_add_class (gtk_widget_get_style_context (GTK_WIDGET (entry)),
                                   GTK_STYLE_CLASS_ERROR);
      return;
    }
  gtk_widget_hide (self->go_to);
  gtk_widget_grab_focus (GTK_WIDGET (self));
  ts_session_set_cursor (self->session, range.start);
  if (ts_range_length (range) > 0)
    ts_session_set_selection (self->session, range);
  ts_session_reveal (self->session, range);
}

void
ts_timeline_ask_for_time (TsTimeline *self)
{
  g_autoptr (GtkBuilder) builder = gtk_builder_new_from_resource (TS_RESOURCE ("go-to.ui"));
  GObject *entry = gtk_builder_get_object (builder, "entry");

  g_object_set_data (entry, "hint", gtk_builder_get_object (builder, "hint"));
  g_signal_connect (entry, "activate", G_CALLBACK (on_activate), self);
  ts_timeline_pop_up (self, &self->go_to, gtk_builder_get_object (builder, "popover"),
                      ts_timeline_areas (self).ruler);
}
