#include "gui/widgets/widget-theme.h"

#include <math.h>

static TsColour
named_colour (GtkStyleContext *style, const char *name, TsColour otherwise)
{
  GdkRGBA colour;

  if (!gtk_style_context_lookup_color (style, name, &colour))
    return otherwise;
  return 0xff000000U | (guint32) lround (colour.red * 255) << 16
         | (guint32) lround (colour.green * 255) << 8 | (guint32) lround (colour.blue * 255);
}

TsTheme
ts_widget_read_theme (GtkWidget *widget, TsPalette palette)
{
  GtkStyleContext *style = gtk_widget_get_style_context (widget);
  TsTheme paper = ts_theme_for_paper (TS_PALETTE_COLOUR);

  return ts_theme_new (palette, named_colour (style, "theme_text_color", paper.of[TS_COLOUR_TEXT]),
                       named_colour (style, "theme_base_color", paper.of[TS_COLOUR_BACKGROUND]),
                       named_colour (style, "theme_selected_bg_color", paper.of[TS_COLOUR_ACCENT]));
}

static void
forget_fonts (TsChartStyle *style)
{
  g_clear_pointer (&style->fonts, ts_fonts_free);
}

static void
chart_style_free (gpointer style)
{
  forget_fonts (style);
  g_free (style);
}

const TsChartStyle *
ts_widget_get_chart_style (GtkWidget *widget)
{
  TsChartStyle *style = g_object_get_data (G_OBJECT (widget), "ts-chart-style");

  if (style == NULL)
    {
      style = g_new0 (TsChartStyle, 1);
      g_object_set_data_full (G_OBJECT (widget), "ts-chart-style", style, chart_style_free);
      g_signal_connect_swapped (widget, "style-updated", G_CALLBACK (forget_fonts), style);
    }
  if (style->fonts == NULL)
    {
      style->fonts = ts_fonts_new (gtk_widget_get_pango_context (widget));
      style->theme = ts_widget_read_theme (widget, TS_PALETTE_COLOUR);
    }
  style->box.width = gtk_widget_get_allocated_width (widget);
  style->box.height = gtk_widget_get_allocated_height (widget);
  return style;
}

TsChartArea
ts_widget_get_chart_area (GtkWidget *widget)
{
  const TsChartStyle *style = ts_widget_get_chart_style (widget);

  return (TsChartArea){ &style->theme, style->fonts, style->box,
                        gtk_widget_get_scale_factor (widget) };
}

void
ts_widget_paint_scene (GtkWidget *widget, cairo_t *cr, const TsScene *scene)
{
  const TsChartStyle *style = ts_widget_get_chart_style (widget);
  TsBox box = style->box;
  cairo_surface_t *image =
      ts_paint_background (&style->theme, box, gtk_widget_get_scale_factor (widget));

  ts_paint_image (scene, &style->theme, style->fonts, image, box);
  cairo_set_source_surface (cr, image, 0, 0);
  cairo_paint (cr);
  cairo_surface_destroy (image);
  if (gtk_widget_has_visible_focus (widget))
    gtk_render_focus (gtk_widget_get_style_context (widget), cr, 0, 0, box.width, box.height);
}

void
ts_widget_set_class (gpointer widget, const char *name, gboolean has_it)
{
  GtkStyleContext *style = gtk_widget_get_style_context (widget);

  if (has_it)
    gtk_style_context_add_class (style, name);
  else
    gtk_style_context_remove_class (style, name);
}

void
ts_container_clear (gpointer container)
{
  g_list_free_full (gtk_container_get_children (container), (GDestroyNotify) gtk_widget_destroy);
}
