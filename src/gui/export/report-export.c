#include "gui/export/report-export.h"

#include <glib/gi18n-lib.h>

#include "export/report.h"
#include "gui/export/saving.h"
#include "gui/widgets/actions.h"
#include "gui/widgets/paths.h"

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

static gboolean
has_threads (TsSession *session)
{
  return ts_session_get_threads (session) != NULL;
}

void
ts_report_export_attach (TsWindow *window)
{
  static const TsScopeAction action = { "export-report", on_export, has_threads };

  ts_scope_action_attach (window, &action);
}
