/* Asks for a time to go to, a range to select, or the number of a span. */
#include <glib/gi18n-lib.h>

#include "analysis/run/time-of-day.h"
#include "analysis/spans/span-tree.h"
#include "base/units.h"
#include "gui/tasks/job.h"
#include "gui/timeline/timeline-private.h"
#include "gui/widgets/resources.h"

#define ENTRY_KEY "entry"
#define HINT_KEY "hint"

static gboolean
read_range (TsTimeline *self, const char *text, TsRange *range, GError **error)
{
  const TsSnapshot *snapshot = ts_session_get_snapshot (self->session);
  g_auto (GStrv) ends = g_strsplit (text, "..", 2);
  TsRange extent = self->navigation.extent;
  TsTime first;
  TsTime second;

  if (!ts_moment_parse (snapshot, ends[0] != NULL ? ends[0] : "", &first, error))
    return FALSE;
  second = first;
  if (g_strv_length (ends) > 1 && !ts_moment_parse (snapshot, ends[1], &second, error))
    return FALSE;
  *range = (TsRange){ MIN (first, second), MAX (first, second) };
  if (range->start < extent.end && range->end >= extent.start)
    return TRUE;
  g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT, _ ("The log runs from %s to %s"),
               ts_format_time (extent.start).text, ts_format_time (extent.end - 1).text);
  return FALSE;
}

static void
complain (TsTimeline *self, const GError *error)
{
  gtk_label_set_text (g_object_get_data (G_OBJECT (self->go_to), HINT_KEY), error->message);
  gtk_style_context_add_class (
      gtk_widget_get_style_context (g_object_get_data (G_OBJECT (self->go_to), ENTRY_KEY)),
      GTK_STYLE_CLASS_ERROR);
}

static void
go_to (TsTimeline *self, TsRange range)
{
  gtk_widget_hide (self->go_to);
  gtk_widget_grab_focus (GTK_WIDGET (self));
  ts_session_set_cursor (self->session, range.start);
  if (ts_range_length (range) > 0)
    ts_session_set_selection (self->session, range);
  ts_session_reveal (self->session, range);
}

static gpointer
find_span (const TsScope *scope, gpointer text, GCancellable *cancellable, GError **error)
{
  TsScope whole = { scope->snapshot, scope->snapshot->extent, NULL, scope->span_prefixes };
  g_autofree char *name = NULL;
  g_autofree char *number = NULL;
  const TsSpan *span;
  guint32 place;

  ts_span_reference_parse (text, &name, &number);
  if ((place = ts_span_find_by_number (&whole, name, number, cancellable, error)) == TS_NO_SPAN)
    return NULL;
  span = ts_spans_at (ts_spans_get_pairs (&whole, NULL), place);
  return g_memdup2 (&(TsItem){ TS_ITEM_SPAN, span->range, span->thread, span->cap, place },
                    sizeof (TsItem));
}

static void
on_span_found (gpointer owner, gpointer result, const GError *error)
{
  TsTimeline *self = owner;
  g_autofree TsItem *item = result;

  if (!gtk_widget_get_visible (self->go_to))
    return;
  if (item != NULL)
    {
      g_action_group_activate_action (gtk_widget_get_action_group (GTK_WIDGET (self), "timeline"),
                                      "show-track", g_variant_new_string ("spans"));
      go_to (self, item->range);
      ts_session_show_item (self->session, item);
    }
  else if (error != NULL)
    complain (self, error);
}

/* "250 ms" could also be the span "ms" with that number, so a time comes first. */
static void
on_activate (GtkEntry *entry, TsTimeline *self)
{
  static const TsJobClass job = { find_span, on_span_found, g_free, g_free };
  const char *text = gtk_entry_get_text (entry);
  TsScope scope = ts_session_get_scope (self->session);
  g_autoptr (GError) error = NULL;
  g_autofree char *name = NULL;
  g_autofree char *number = NULL;
  TsRange range;

  if (scope.snapshot == NULL)
    return;
  if (read_range (self, text, &range, &error))
    go_to (self, range);
  else if (error->domain != G_IO_ERROR && ts_span_reference_parse (text, &name, &number))
    ts_job_start (&self->seeking, &job, self, &scope, g_strdup (text));
  else
    complain (self, error);
}

void
ts_timeline_ask_for_time (TsTimeline *self)
{
  g_autoptr (GtkBuilder) builder = gtk_builder_new_from_resource (TS_RESOURCE ("go-to.ui"));
  GObject *popover = gtk_builder_get_object (builder, "popover");
  GObject *entry = gtk_builder_get_object (builder, "entry");

  ts_job_stop (&self->seeking);
  g_object_set_data (popover, ENTRY_KEY, entry);
  g_object_set_data (popover, HINT_KEY, gtk_builder_get_object (builder, "hint"));
  g_signal_connect (entry, "activate", G_CALLBACK (on_activate), self);
  ts_timeline_pop_up (self, &self->go_to, popover, ts_timeline_areas (self).ruler);
}
