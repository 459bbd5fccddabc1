#include "gui/widgets/chart-export.h"

#include <glib/gi18n-lib.h>

#include "export/chart-image.h"
#include "gui/tasks/release.h"
#include "gui/widgets/actions.h"
#include "gui/widgets/image-dialog.h"
#include "gui/widgets/menus.h"
#include "gui/widgets/panel.h"
#include "gui/widgets/paths.h"

#define MAKER_KEY "ts-chart-maker"

typedef struct
{
  TsChartFunc make_chart;
  gpointer data;
  GtkWidget *menu; /* made on first use */
} Maker;

/* It never changes, so the dialog and its jobs share it. */
typedef struct
{
  TsChart *chart;
  char *log_name; /* or NULL */
} Subject;

static void
subject_clear (gpointer data)
{
  Subject *subject = data;

  ts_release_in_background (subject->chart, (GDestroyNotify) ts_chart_unref);
  g_free (subject->log_name);
}

static void
subject_unref (gpointer subject)
{
  g_atomic_rc_box_release_full (subject, subject_clear);
}

static TsImage *
draw (gconstpointer job, const TsImageLook *look, GCancellable *cancellable, GError **error)
{
  const Subject *subject = job;

  return ts_chart_image_new (subject->chart, look, subject->log_name, error);
}

static const TsImageSource source = {
  .make_job = g_atomic_rc_box_acquire,
  .draw = draw,
  .free_job = subject_unref,
  .free_data = subject_unref,
};

/* Reports an empty chart, and returns NULL. While runs are compared, a chart may be about both, so
 * it names neither. */
static Subject *
subject_new (GtkWidget *area)
{
  const Maker *maker = g_object_get_data (G_OBJECT (area), MAKER_KEY);
  TsSession *session = ts_panel_find_session (area);
  Subject subject = { maker->make_chart (maker->data) };

  if (subject.chart == NULL)
    {
      ts_session_report_error (session, _ ("There is no chart to export"),
                               _ ("This one has nothing to show"));
      return NULL;
    }
  if (ts_session_get_compared (session) == NULL && ts_session_can_reload (session))
    subject.log_name = ts_path_display_name (ts_session_get_path (session));
  return g_atomic_rc_box_dup (sizeof subject, &subject);
}

static TsImageLook
usual_look (const Subject *subject, int scale)
{
  return (
      TsImageLook){ { TS_CHART_IMAGE_WIDTH, 0, scale }, TS_PALETTE_COLOUR, subject->chart->title };
}

/* The title, without what it has in brackets. */
static char *
name_file (const TsChart *chart)
{
  return g_strchomp (g_utf8_strdown (chart->title, (gssize) strcspn (chart->title, "(")));
}

void
ts_chart_export_ask (GtkWidget *area)
{
  static TsImageSize last_size;
  Subject *subject = subject_new (area);
  g_autofree char *suffix = subject != NULL ? name_file (subject->chart) : NULL;

  if (subject != NULL)
    ts_image_dialog_show (area, ts_panel_find_session (area),
                          &(TsImageRequest){ .heading = _ ("Export Chart"),
                                             .source = &source,
                                             .data = subject,
                                             .look = usual_look (subject, 1),
                                             .last_size = &last_size,
                                             .suffix = suffix });
}

void
ts_chart_export_copy (GtkWidget *area)
{
  Subject *subject = subject_new (area);
  TsImageLook look;

  if (subject == NULL)
    return;
  look = usual_look (subject, gtk_widget_get_scale_factor (area));
  ts_image_copy (ts_panel_find_session (area), &source, subject, &look);
  subject_unref (subject);
}

static GtkMenu *
get_menu (GtkWidget *area)
{
  Maker *maker = g_object_get_data (G_OBJECT (area), MAKER_KEY);
  g_autoptr (GSimpleActionGroup) actions = NULL;

  if (maker->menu != NULL)
    return GTK_MENU (maker->menu);
  actions = g_simple_action_group_new ();
  ts_action_add (actions, "export", NULL, G_CALLBACK (ts_chart_export_ask), area);
  ts_action_add (actions, "copy", NULL, G_CALLBACK (ts_chart_export_copy), area);
  maker->menu = gtk_menu_new_from_model (ts_menu_get ("chart-menu"));
  gtk_widget_insert_action_group (maker->menu, "chart", G_ACTION_GROUP (actions));
  gtk_menu_attach_to_widget (GTK_MENU (maker->menu), area, NULL);
  g_signal_connect_object (area, "destroy", G_CALLBACK (gtk_widget_destroy), maker->menu,
                           G_CONNECT_SWAPPED);
  return GTK_MENU (maker->menu);
}

static gboolean
on_press (GtkWidget *area, GdkEvent *event)
{
  if (!gdk_event_triggers_context_menu (event))
    return GDK_EVENT_PROPAGATE;
  gtk_menu_popup_at_pointer (get_menu (area), event);
  return GDK_EVENT_STOP;
}

static gboolean
on_menu_key (GtkWidget *area)
{
  gtk_menu_popup_at_widget (get_menu (area), area, GDK_GRAVITY_CENTER, GDK_GRAVITY_NORTH_WEST,
                            NULL);
  return GDK_EVENT_STOP;
}

void
ts_chart_export_attach (GtkWidget *area, TsChartFunc make_chart, gpointer data)
{
  g_object_set_data_full (G_OBJECT (area), MAKER_KEY,
                          g_memdup2 (&(Maker){ make_chart, data }, sizeof (Maker)), g_free);
  gtk_widget_add_events (area, GDK_BUTTON_PRESS_MASK);
  g_signal_connect (area, "button-press-event", G_CALLBACK (on_press), NULL);
  g_signal_connect (area, "popup-menu", G_CALLBACK (on_menu_key), NULL);
}

static void
find_first (GtkWidget *widget, gpointer data)
{
  GtkWidget **found = data;

  if (*found != NULL || !gtk_widget_get_mapped (widget))
    return;
  if (g_object_get_data (G_OBJECT (widget), MAKER_KEY) != NULL)
    *found = widget;
  else if (GTK_IS_CONTAINER (widget))
    gtk_container_foreach (GTK_CONTAINER (widget), find_first, data);
}

GtkWidget *
ts_chart_export_find (GtkWindow *window)
{
  GtkWidget *focus = gtk_window_get_focus (window);
  GtkWidget *found = NULL;

  for (GtkWidget *around = focus != NULL ? focus : GTK_WIDGET (window);
       around != NULL && found == NULL; around = gtk_widget_get_parent (around))
    find_first (around, (gpointer) &found);
  return found;
}
