#include "support/shortcuts.h"

#include "format/writer.h"

TsSnapshot *
ts_load (const char *path, GCancellable *cancellable, GError **error)
{
  g_autoptr (TsLoader) loader = ts_loader_new ();
  g_autofree char *name = g_filename_display_name (path);

  if (ts_loader_read (loader, path, cancellable, error)
      && !g_cancellable_set_error_if_cancelled (cancellable, error))
    return ts_loader_snapshot (loader);
  g_prefix_error (error, "%s: ", name);
  return NULL;
}

TsHeader *
ts_header_new_current (void)
{
  TsHeader *header = ts_header_new ();

  for (guint kind = 0; kind < TS_EVENT_UNKNOWN; kind++)
    if (ts_event_type (kind) != NULL)
      ts_header_declare_kind (header, kind);
  ts_header_declare (header, TS_EVENT_STATUS_FLAG, 0, ts_text ("status-flag"));
  ts_header_finish (header);
  return header;
}
