#include "gui/window/start-page.h"

#include "gui/widgets/resources.h"
#include "gui/window/recent-list.h"

struct _TsStartPage
{
  GtkScrolledWindow parent;

  GtkWidget *open_button;
};

G_DEFINE_FINAL_TYPE (TsStartPage, ts_start_page, GTK_TYPE_SCROLLED_WINDOW)

static void
ts_start_page_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (ts_start_page_parent_class)->map (widget);
  gtk_widget_grab_focus (TS_START_PAGE (widget)->open_button);
}

static void
ts_start_page_class_init (TsStartPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->map = ts_start_page_map;
  g_type_ensure (TS_TYPE_RECENT_LIST);
  gtk_widget_class_set_template_from_resource (widget_class, TS_RESOURCE ("start-page.ui"));
  gtk_widget_class_bind_template_child (widget_class, TsStartPage, open_button);
}

static void
ts_start_page_init (TsStartPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
