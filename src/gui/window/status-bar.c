#include "gui/window/bars.h"

#include <glib/gi18n-lib.h>

#include "analysis/gc/cap-account.h"
#include "analysis/run/time-of-day.h"
#include "base/units.h"
#include "gui/widgets/resources.h"
#include "render/canvas/painter.h"
#include "render/canvas/time-axis.h"
#include "render/timeline/legend.h"

#define WHOLE_LEGEND_LINES 30 /* its width */
#define PADDING 4

struct _TsStatusBar
{
  GtkBox parent_instance;
  TsTimeline *timeline;
  GtkWidget *legend;
  GtkWidget *whole_legend;
  GtkLabel *position;
};

G_DEFINE_FINAL_TYPE (TsStatusBar, ts_status_bar, GTK_TYPE_BOX)

static gboolean
is_in_headline (const TsLegendEntry *entry)
{
  for (guint part = 0; part < TS_N_PARTS; part++)
    if (g_str_equal (entry->title, ts_time_part_title (part)))
      return TRUE;
  return FALSE;
}

/* The bar explains only what nothing else in view does. Ticks are left to the Key. */
static GArray *
list_unexplained (TsStatusBar *self)
{
  GArray *legend = ts_timeline_list_legend (self->timeline, FALSE);

  for (guint i = legend->len; i-- > 0;)
    {
      const TsLegendEntry *entry = &g_array_index (legend, TsLegendEntry, i);

      if (entry->swatch == TS_SWATCH_TICK || is_in_headline (entry))
        g_array_remove_index (legend, i);
    }
  return legend;
}

static gboolean
on_draw_legend (TsStatusBar *self, cairo_t *cr, GtkWidget *area)
{
  gboolean is_whole = area == self->whole_legend;
  g_autoptr (GArray) legend =
      is_whole ? ts_timeline_list_legend (self->timeline, TRUE) : list_unexplained (self);
  g_autoptr (TsScene) scene = ts_scene_new ();
  const TsTheme *theme = ts_timeline_get_theme (self->timeline);
  TsFonts *fonts = ts_timeline_get_fonts (self->timeline);
  TsBox box = { 0, 0, gtk_widget_get_allocated_width (area),
                gtk_widget_get_allocated_height (area) };
  double height = is_whole ? box.height - 2 * PADDING : ts_fonts_height (fonts);
  cairo_surface_t *image = ts_paint_background (theme, box, gtk_widget_get_scale_factor (area));

  ts_legend_build (
      legend, fonts, theme->of[TS_COLOUR_TEXT],
      (TsBox){ PADDING, floor ((box.height - height) / 2), box.width - 2 * PADDING, height },
      scene);
  ts_paint_image (scene, theme, fonts, image, box);
  cairo_set_source_surface (cr, image, 0, 0);
  cairo_paint (cr);
  cairo_surface_destroy (image);
  return GDK_EVENT_STOP;
}

static void
on_legend_changed (TsStatusBar *self)
{
  g_autoptr (GArray) legend = ts_timeline_list_legend (self->timeline, TRUE);
  g_autoptr (GString) titles = g_string_new (NULL);
  TsFonts *fonts = ts_timeline_get_fonts (self->timeline);
  TsBox box = { .width = WHOLE_LEGEND_LINES * ts_fonts_height (fonts) };

  if (self->legend == NULL)
    return;
  for (guint i = 0; i < legend->len; i++)
    g_string_append_printf (titles, "%s%s", i > 0 ? ", " : "",
                            g_array_index (legend, TsLegendEntry, i).title);
  atk_object_set_description (gtk_widget_get_accessible (self->legend), titles->str);
  gtk_widget_set_size_request (self->whole_legend, (int) box.width + 2 * PADDING,
                               (int) ts_legend_build (legend, fonts, 0, box, NULL) + 2 * PADDING);
  gtk_widget_queue_draw (self->legend);
  gtk_widget_queue_draw (self->whole_legend);
}

static void
on_position_changed (TsStatusBar *self, TsSession *session)
{
  g_autoptr (GString) text = g_string_new (NULL);
  TsTime selected = ts_range_length (ts_session_get_selection (session));
  TsTime cursor = ts_session_get_cursor (session);
  guint32 thread = ts_session_get_thread (session);
  g_autofree char *name = ts_threads_full_name (ts_session_get_threads (session), thread);
  g_autofree char *time_of_day =
      cursor != TS_TIME_NONE && ts_session_get_snapshot (session) != NULL
          ? ts_time_of_day_format (ts_session_get_snapshot (session), cursor, FALSE)
          : NULL;

  if (cursor != TS_TIME_NONE)
    g_string_append_printf (text, _ ("Cursor at %s"), ts_format_instant (cursor).text);
  if (time_of_day != NULL)
    g_string_append_printf (text, " (%s)", time_of_day);
  if (thread != 0)
    g_string_append_printf (text, "%s%s", text->len > 0 ? " · " : "", name);
  if (text->len > 0 && selected > 0)
    g_string_append (text, " · ");
  if (selected > 0)
    g_string_append_printf (text, _ ("%s selected"), ts_format_duration (selected).text);
  if (self->position != NULL)
    gtk_label_set_text (self->position, text->str);
}

static void
ts_status_bar_class_init (TsStatusBarClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  gtk_widget_class_set_template_from_resource (widget_class, TS_RESOURCE ("status-bar.ui"));
  gtk_widget_class_bind_template_child (widget_class, TsStatusBar, legend);
  gtk_widget_class_bind_template_child (widget_class, TsStatusBar, whole_legend);
  gtk_widget_class_bind_template_child (widget_class, TsStatusBar, position);
  gtk_widget_class_bind_template_callback (widget_class, on_draw_legend);
}

static void
ts_status_bar_init (TsStatusBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
ts_status_bar_new (TsTimeline *timeline)
{
  static const char *const changes[] = { "opened", "selection-changed", "cursor-changed",
                                         "thread-changed" };
  TsStatusBar *self = g_object_new (TS_TYPE_STATUS_BAR, NULL);

  self->timeline = timeline;
  g_signal_connect_object (timeline, "legend-changed", G_CALLBACK (on_legend_changed), self,
                           G_CONNECT_SWAPPED);
  for (gsize i = 0; i < G_N_ELEMENTS (changes); i++)
    ts_session_listen (ts_timeline_get_session (timeline), changes[i],
                       G_CALLBACK (on_position_changed), self);
  return GTK_WIDGET (self);
}
