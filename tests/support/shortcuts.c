#include "support/shortcuts.h"

#include "api/open.h"
#include "format/writer.h"

TsSnapshot *
ts_load (const char *path, GCancellable *cancellable, GError **error)
{
  return ts_open (&(TsRunFiles){ path }, NULL, cancellable, error);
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
