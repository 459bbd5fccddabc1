#include "gui/export/eventlog-export.h"

#include <glib/gi18n-lib.h>

#include "gui/widgets/saving.h"
#include "rewrite/cut.h"

static gpointer
copy_scope (gpointer scope)
{
  return ts_scope_copy (scope);
}

static gboolean
write_cut (gpointer scope, guint format, TsOutput *output, GError **error)
{
  return ts_cut_write (scope, output, NULL);
}

void
ts_eventlog_export_ask (GtkWindow *window, TsSession *session, const TsScope *scope)
{
  static const char *const extensions[] = { "eventlog", NULL };
  static const TsSaveClass class = {
    .title = N_ ("Save as Eventlog"),
    .extensions = extensions,
    .may_hold_private = TRUE,
    .make_job = copy_scope,
    .write = write_cut,
    .free_job = (GDestroyNotify) ts_scope_free,
    .free_data = (GDestroyNotify) ts_scope_free,
  };

  ts_save_ask (window, session, &class, ts_scope_copy (scope), "cut", NULL);
}
