#include "gui/sidebar/breakdown-view.h"

#include <glib/gi18n-lib.h>

#include "gui/widgets/widget-theme.h"
#include "render/canvas/part-colours.h"

#define BAR_HEIGHT 18
#define SWATCH_SIZE 10

static gboolean
on_draw (GtkWidget *bar, cairo_t *cr, const TsTimeBreakdown *breakdown)
{
  TsTheme theme = ts_widget_read_theme (bar, TS_PALETTE_COLOUR);
  int width = gtk_widget_get_allocated_width (bar);
  guint64 before = 0;

  for (guint part = 0; part < TS_N_PARTS; before += breakdown->ns[part++])
    {
      double left = round (width * ts_time_breakdown_share (breakdown, before));
      double right =
          round (width * ts_time_breakdown_share (breakdown, before + breakdown->ns[part]));

      ts_colour_set_source (ts_time_part_colour (part, &theme), cr);
      cairo_rectangle (cr, left, 0, right - left, gtk_widget_get_allocated_height (bar));
      cairo_fill (cr);
    }
  return GDK_EVENT_STOP;
}

static GtkWidget *
bar_new (const TsTimeBreakdown *breakdown, int width, int height, const char *name)
{
  GtkWidget *bar = g_object_new (GTK_TYPE_DRAWING_AREA, "width-request", width, "height-request",
                                 height, "valign", GTK_ALIGN_CENTER, NULL);
  gpointer copy = g_memdup2 (breakdown, sizeof *breakdown);

  g_object_set_data_full (G_OBJECT (bar), "ts-breakdown", copy, g_free);
  g_signal_connect (bar, "draw", G_CALLBACK (on_draw), copy);
  atk_object_set_name (gtk_widget_get_accessible (bar), name);
  atk_object_set_role (gtk_widget_get_accessible (bar), ATK_ROLE_IMAGE);
  return bar;
}

static void
add_legend_entry (GtkGrid *grid, const TsTimeBreakdown *breakdown, TsTimePart part, int row)
{
  TsTimeBreakdown swatch = { .total = 1 };
  TsFormatted share = ts_format_share (ts_time_breakdown_share (breakdown, breakdown->ns[part]));

  swatch.ns[part] = 1;
  gtk_grid_attach (grid, bar_new (&swatch, SWATCH_SIZE, SWATCH_SIZE, ts_time_part_title (part)), 0,
                   row, 1, 1);
  gtk_grid_attach (grid,
                   g_object_new (GTK_TYPE_LABEL, "label", ts_time_part_title (part), "xalign", 0.0,
                                 "hexpand", TRUE, "ellipsize", PANGO_ELLIPSIZE_END, NULL),
                   1, row, 1, 1);
  gtk_grid_attach (grid,
                   g_object_new (GTK_TYPE_LABEL, "label", share.text, "xalign", 1.0, "tooltip-text",
                                 ts_format_duration ((TsTime) breakdown->ns[part]).text, NULL),
                   2, row, 1, 1);
}

GtkWidget *
ts_breakdown_view_new (const TsTimeBreakdown *breakdown)
{
  GtkGrid *grid = g_object_new (GTK_TYPE_GRID, "column-spacing", 6, "row-spacing", 1, NULL);
  GtkWidget *bar = bar_new (breakdown, -1, BAR_HEIGHT, _ ("Where the time went"));
  g_autofree char *flushing = ts_time_breakdown_describe_flushing (breakdown);
  int row = 0;

  gtk_widget_set_margin_bottom (bar, 4);
  gtk_grid_attach (grid, bar, 0, row++, 3, 1);
  for (guint part = 0; part < TS_N_PARTS; part++)
    if (ts_time_breakdown_lists (breakdown, part))
      add_legend_entry (grid, breakdown, part, row++);
  if (flushing != NULL)
    gtk_grid_attach (grid,
                     g_object_new (GTK_TYPE_LABEL, "label", flushing, "xalign", 0.0, "wrap", TRUE,
                                   "max-width-chars", 1, NULL),
                     0, row, 3, 1);
  return GTK_WIDGET (grid);
}
