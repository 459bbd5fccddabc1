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

void
ts_widget_paint_scene (GtkWidget *widget, cairo_t *cr, const TsScene *scene, const TsTheme *theme,
                       TsFonts *fonts)
{
  TsBox page = { 0, 0, gtk_widget_get_allocated_width (widget),
                 gtk_widget_get_allocated_height (widget) };
  cairo_surface_t *image = ts_paint_background (theme, page, gtk_widget_get_scale_factor (widget));

  ts_paint_image (scene, theme, fonts, image, page);
  cairo_set_source_surface (cr, image, 0, 0);
  cairo_paint (cr);
  cairo_surface_destroy (image);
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
