#include "gui/report-export.h"

#include <glib/gi18n-lib.h>

#include "export/report.h"
#include "gui/paths.h"
#include "gui/saving.h"

typedef struct
{
  TsScope *scope;
  char *title;
} Subject;

static void
subject_clear (gpointer data)
{
  ts_scope_free (((Subject *) data)->scope);
  g_free (((Subject *) data)->title);
}

static void
subject_unref (gpointer subject)
{
  g_atomic_rc_box_release_full (subject, subject_clear);
}

static gboolean
write_report (gpointer job, guint format, TsOutput *output, GError **error)
{
  const Subject *subject = job;

  ts_write_report (subject->scope, subject->title, output);
  return TRUE;
}

static void
on_export (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  static const char *const extensions[] = { "html", NULL };
  static const TsSaveClass class = {
    .title = N_ ("Export Report"),
    .extensions = extensions,
    .make_job = g_atomic_rc_box_acquire,
    .write = write_report,
    .free_job = subject_unref,
    .free_data = subject_unref,
  };
  TsSession *session = ts_window_get_session (window);
  TsScope scope = ts_session_get_scope (session);
  Subject *subject = g_atomic_rc_box_new (Subject);

  *subject =
      (Subject){ ts_scope_copy (&scope), ts_path_display_name (ts_session_get_path (session)) };
  ts_save_ask (window, &class, subject, "report", NULL);
}

static void
update_action (GSimpleAction *action, TsSession *session)
{
  g_simple_action_set_enabled (action, ts_session_get_threads (session) != NULL);
}

void
ts_report_export_attach (TsWindow *window)
{
  g_autoptr (GSimpleAction) action = g_simple_action_new ("export-report", NULL);
  TsSession *session = ts_window_get_session (window);

  g_signal_connect (action, "activate", G_CALLBACK (on_export), window);
  g_signal_connect_object (session, "scope-changed", G_CALLBACK (update_action), action,
                           G_CONNECT_SWAPPED);
  update_action (action, session);
  g_action_map_add_action (G_ACTION_MAP (window), G_ACTION (action));
}
