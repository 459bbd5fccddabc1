#include "gui/export/exports.h"

#include <glib/gi18n-lib.h>

#include "gui/widgets/saving.h"
#include "rewrite/cut.h"

static gboolean
write_cut (gpointer scope, guint format, TsOutput *output, GError **error)
{
  return ts_cut_write (scope, output, NULL);
}

void
ts_eventlog_export_ask (TsTimeline *timeline, const TsScope *scope)
{
  static const char *const extensions[] = { "eventlog", NULL };
  static const TsSaveClass class = {
    .title = N_ ("Save as Eventlog"),
    .extensions = extensions,
    .may_hold_private = TRUE,
    .write = write_cut,
    .free_data = (GDestroyNotify) ts_scope_free,
  };

  ts_save_ask (timeline, ts_timeline_get_session (timeline), &class, ts_scope_copy (scope), "cut",
               NULL);
}
