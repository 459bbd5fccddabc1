#include "gui/export/exports.h"

#include <glib/gi18n-lib.h>

#include "export/results.h"
#include "gui/tasks/release.h"
#include "gui/widgets/panel.h"
#include "gui/widgets/saving.h"

#define RUNNING_KEY "running-export"

typedef struct
{
  GtkButton *button;
  TsEventList *list;
  GCancellable *cancellable;
} Export;

static Export *
export_new (GtkButton *button, const TsEventList *list)
{
  Export export = { g_object_ref (button), ts_event_list_ref (list), g_cancellable_new () };

  return g_memdup2 (&export, sizeof export);
}

static void
export_free (gpointer data)
{
  Export *export = data;

  g_object_unref (export->button);
  g_object_unref (export->cancellable);
  ts_release_in_background (export->list, (GDestroyNotify) ts_event_list_unref);
  g_free (export);
}

static gpointer
begin (gpointer data)
{
  Export *export = export_new (((Export *) data)->button, ((Export *) data)->list);

  g_object_set_data (G_OBJECT (export->button), RUNNING_KEY, export);
  gtk_button_set_label (export->button, _ ("Stop Exporting"));
  return export;
}

static gboolean
write_events (gpointer job, guint format, TsOutput *output, GError **error)
{
  const Export *export = job;

  ts_write_event_list (export->list, format == 0 ? TS_STYLE_CSV : TS_STYLE_JSON, output,
                       export->cancellable);
  return !g_cancellable_set_error_if_cancelled (export->cancellable, error);
}

static gboolean
on_ended (gpointer job)
{
  GtkButton *button = ((Export *) job)->button;

  g_object_set_data (G_OBJECT (button), RUNNING_KEY, NULL);
  if (gtk_widget_get_realized (GTK_WIDGET (button)))
    gtk_button_set_label (button, _ ("Export Events…"));
  return G_SOURCE_REMOVE;
}

/* On the worker. */
static void
end (gpointer job)
{
  g_idle_add_full (G_PRIORITY_HIGH, on_ended, job, export_free);
}

static const TsSaveClass saver = {
  .title = N_ ("Export Events"),
  .extensions = (const char *const[]){ "csv", "json", NULL },
  .may_hold_private = TRUE,
  .make_job = begin,
  .write = write_events,
  .free_job = end,
  .free_data = export_free,
};

void
ts_events_export_ask (GtkButton *button, const TsEventList *list)
{
  TsSession *session = ts_panel_find_session (button);

  if (g_object_get_data (G_OBJECT (button), RUNNING_KEY) != NULL)
    ts_session_report_error (session, _ ("Events are already being exported"),
                             _ ("Wait for that to end, or stop it"));
  else
    ts_save_ask (button, session, &saver, export_new (button, list), "events", NULL);
}

gboolean
ts_events_export_stop (GtkButton *button)
{
  const Export *export = g_object_get_data (G_OBJECT (button), RUNNING_KEY);

  if (export != NULL)
    g_cancellable_cancel (export->cancellable);
  return export != NULL;
}
