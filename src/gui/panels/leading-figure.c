#include "gui/panels/leading-figure.h"

#include <glib/gi18n.h>

#include "gui/widgets/resources.h"

struct _TsLeadingFigure
{
  GtkButton parent_instance;

  GtkLabel *value;
  GtkLabel *caption;
};

G_DEFINE_FINAL_TYPE (TsLeadingFigure, ts_leading_figure, GTK_TYPE_BUTTON)

static void
ts_leading_figure_class_init (TsLeadingFigureClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  gtk_widget_class_set_template_from_resource (widget_class, TS_RESOURCE ("leading-figure.ui"));
  gtk_widget_class_bind_template_child (widget_class, TsLeadingFigure, value);
  gtk_widget_class_bind_template_child (widget_class, TsLeadingFigure, caption);
}

static void
ts_leading_figure_init (TsLeadingFigure *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
ts_leading_figure_new (const char *caption)
{
  TsLeadingFigure *self = g_object_new (TS_TYPE_LEADING_FIGURE, NULL);

  gtk_label_set_text (self->caption, caption);
  return GTK_WIDGET (self);
}

void
ts_leading_figure_set_value (TsLeadingFigure *self, const char *value)
{
  g_autofree char *name = g_strdup_printf (_ ("%s: %s"), gtk_label_get_text (self->caption), value);
  int width;

  if (g_str_equal (value, gtk_label_get_text (self->value)))
    return;
  gtk_label_set_text (self->value, value);
  atk_object_set_name (gtk_widget_get_accessible (GTK_WIDGET (self)), name);

  /* It never narrows, so its neighbours hold still during a drag. */
  gtk_widget_get_preferred_width (GTK_WIDGET (self->value), &width, NULL);
  gtk_widget_set_size_request (GTK_WIDGET (self->value), width, -1);
}
