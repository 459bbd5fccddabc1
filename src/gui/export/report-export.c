#include "gui/export/report-export.h"

#include <glib/gi18n-lib.h>

#include "gui/widgets/paths.h"
#include "gui/widgets/saving.h"
#include "report/report.h"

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

void
ts_report_export_ask (GtkWindow *window, TsSession *session)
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
  TsScope scope = ts_session_get_scope (session);
  Subject *subject = g_atomic_rc_box_new (Subject);

  *subject =
      (Subject){ ts_scope_copy (&scope), ts_path_display_name (ts_session_get_path (session)) };
  ts_save_ask (window, session, &class, subject, "report", NULL);
}
