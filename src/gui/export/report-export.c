#include "gui/export/exports.h"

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
subject_free (gpointer data)
{
  ts_scope_free (((Subject *) data)->scope);
  g_free (((Subject *) data)->title);
  g_free (data);
}

static gboolean
write_report (gpointer job, guint format, TsOutput *output, GError **error)
{
  const Subject *subject = job;

  return ts_write_report (&(TsReport){ subject->scope, subject->title }, output, error);
}

void
ts_report_export_ask (TsTimeline *timeline)
{
  static const char *const extensions[] = { "html", NULL };
  static const TsSaveClass class = {
    .title = N_ ("Export Report"),
    .extensions = extensions,
    .write = write_report,
    .free_data = subject_free,
  };
  TsSession *session = ts_timeline_get_session (timeline);
  TsScope scope = ts_session_get_scope (session);
  Subject *subject = g_new (Subject, 1);

  *subject =
      (Subject){ ts_scope_copy (&scope), ts_path_display_name (ts_session_get_path (session)) };
  ts_save_ask (timeline, session, &class, subject, "report", NULL);
}
