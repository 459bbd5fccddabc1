#include "gui/widgets/histogram-view.h"

#include <glib/gi18n.h>

#include "gui/widgets/chart-export.h"
#include "gui/widgets/panel.h"
#include "gui/widgets/resources.h"
#include "gui/widgets/widget-theme.h"
#include "render/charts/bars.h"

struct _TsHistogramView
{
  GtkBox parent_instance;

  GtkLabel *caption;
  GtkToggleButton *by_time;
  GtkWidget *area;
  GtkLabel *detail;

  gsize caption_length; /* in bytes, without the note */
  TsColourId colour_id;
  TsHistogram histogram;
  guint marked; /* a bin that is not empty, or TS_NO_BIN */
};

G_DEFINE_FINAL_TYPE (TsHistogramView, ts_histogram_view, GTK_TYPE_BOX)

static TsBars
bars_of (TsHistogramView *self)
{
  const TsChartStyle *style = ts_widget_get_chart_style (self->area);

  return (TsBars){ &self->histogram, &style->theme,   style->fonts,
                   style->box,       self->colour_id, gtk_toggle_button_get_active (self->by_time),
                   self->marked };
}

static gboolean
on_draw (TsHistogramView *self, cairo_t *cr)
{
  TsBars bars = bars_of (self);
  g_autoptr (TsScene) scene = ts_scene_new ();

  ts_bars_build (&bars, scene);
  ts_widget_paint_scene (self->area, cr, scene);
  return GDK_EVENT_STOP;
}

static TsChart *
make_chart (gpointer data)
{
  TsHistogramView *self = data;
  TsBars bars = bars_of (self);
  g_autofree char *caption = g_strndup (gtk_label_get_text (self->caption), self->caption_length);

  return self->histogram.all.count > 0 ? ts_bars_to_chart (
             &bars, atk_object_get_name (gtk_widget_get_accessible (self->area)), caption)
                                       : NULL;
}

static void
mark (TsHistogramView *self, guint bin)
{
  g_autofree char *text = bin != TS_NO_BIN ? ts_bars_describe (&self->histogram, bin)
                                           : g_strdup (_ ("Click a bar to go to its longest."));

  self->marked = bin;
  gtk_label_set_text (self->detail, text);
  atk_object_set_description (gtk_widget_get_accessible (self->area), text);
  gtk_widget_queue_draw (self->area);
}

/* Only the cursor moves. Changing the selection would recompute the histogram that is being
 * used. */
static void
go_to_marked (TsHistogramView *self)
{
  TsSession *session = ts_panel_find_session (self);
  TsInstance longest = self->histogram.bins[self->marked].longest;

  if (longest.thread != 0)
    ts_session_set_thread (session, longest.thread);
  ts_session_set_cursor (session, longest.range.start);
  ts_session_reveal (session, longest.range);
  g_signal_emit_by_name (self, "bar-chosen");
}

static gboolean
on_query_tooltip (TsHistogramView *self, int x, int y, gboolean from_keyboard, GtkTooltip *tooltip)
{
  TsBars bars = bars_of (self);
  guint bin = from_keyboard ? self->marked : ts_bars_find (&bars, x);
  g_autofree char *text = bin != TS_NO_BIN ? ts_bars_describe (&self->histogram, bin) : NULL;

  gtk_tooltip_set_text (tooltip, text);
  return text != NULL;
}

static gboolean
on_press (TsHistogramView *self, const GdkEventButton *event)
{
  TsBars bars = bars_of (self);

  if (event->button != GDK_BUTTON_PRIMARY || event->type != GDK_BUTTON_PRESS)
    return GDK_EVENT_PROPAGATE;
  gtk_widget_grab_focus (self->area);
  mark (self, ts_bars_find (&bars, event->x));
  if (self->marked != TS_NO_BIN)
    go_to_marked (self);
  return GDK_EVENT_STOP;
}

/* Marks the nearest bar beyond @from. */
static void
step (TsHistogramView *self, int from, int direction)
{
  for (int bin = from + direction; bin >= 0 && bin < TS_HISTOGRAM_BINS; bin += direction)
    if (self->histogram.bins[bin].count > 0)
      {
        mark (self, (guint) bin);
        return;
      }
}

static gboolean
on_key (TsHistogramView *self, const GdkEventKey *event)
{
  gboolean has_mark = self->marked != TS_NO_BIN;
  guint key = event->keyval;

  if ((event->state & gtk_accelerator_get_default_mod_mask ()) != 0)
    return GDK_EVENT_PROPAGATE;
  if (key == GDK_KEY_Right || key == GDK_KEY_Home)
    step (self, has_mark && key == GDK_KEY_Right ? (int) self->marked : -1, 1);
  else if (key == GDK_KEY_Left || key == GDK_KEY_End)
    step (self, has_mark && key == GDK_KEY_Left ? (int) self->marked : TS_HISTOGRAM_BINS, -1);
  else if (has_mark && (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter || key == GDK_KEY_space))
    go_to_marked (self);
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

static void
ts_histogram_view_class_init (TsHistogramViewClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  g_signal_new ("bar-chosen", TS_TYPE_HISTOGRAM_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 0);
  gtk_widget_class_set_template_from_resource (widget_class, TS_RESOURCE ("histogram-view.ui"));
  gtk_widget_class_bind_template_child (widget_class, TsHistogramView, caption);
  gtk_widget_class_bind_template_child (widget_class, TsHistogramView, by_time);
  gtk_widget_class_bind_template_child (widget_class, TsHistogramView, area);
  gtk_widget_class_bind_template_child (widget_class, TsHistogramView, detail);
  gtk_widget_class_bind_template_callback (widget_class, gtk_widget_queue_draw);
  gtk_widget_class_bind_template_callback (widget_class, on_draw);
  gtk_widget_class_bind_template_callback (widget_class, on_query_tooltip);
  gtk_widget_class_bind_template_callback (widget_class, on_press);
  gtk_widget_class_bind_template_callback (widget_class, on_key);
}

static void
ts_histogram_view_init (TsHistogramView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  atk_object_set_role (gtk_widget_get_accessible (self->area), ATK_ROLE_CHART);
  ts_chart_export_attach (self->area, make_chart, self);
  mark (self, TS_NO_BIN);
}

GtkWidget *
ts_histogram_view_new (const char *name, TsColourId colour_id)
{
  TsHistogramView *self = g_object_new (TS_TYPE_HISTOGRAM_VIEW, NULL);

  self->colour_id = colour_id;
  atk_object_set_name (gtk_widget_get_accessible (self->area), name);
  return GTK_WIDGET (self);
}

TsInstance
ts_histogram_view_get_chosen (TsHistogramView *self)
{
  return self->histogram.bins[self->marked].longest;
}

void
ts_histogram_view_set (TsHistogramView *self, const TsHistogram *histogram, const char *caption)
{
  gboolean keeps_mark = self->marked != TS_NO_BIN && histogram->bins[self->marked].count > 0;

  self->histogram = *histogram;
  gtk_label_set_text (self->caption, caption);
  self->caption_length = strlen (gtk_label_get_text (self->caption));
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->caption), caption);
  mark (self, keeps_mark ? self->marked : TS_NO_BIN);
}

void
ts_histogram_view_add_note (TsHistogramView *self, const char *note)
{
  g_autofree char *text = g_strjoin ("; ", gtk_label_get_text (self->caption), note, NULL);

  gtk_label_set_text (self->caption, text);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->caption), text);
}
