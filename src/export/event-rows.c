#include "export/event-rows.h"

#include "export/csv.h"
#include "export/json.h"

#define PIECE 16384 /* rows */

static gboolean
goes_on (const TsEventList *list, guint64 row, TsOutput *output, GCancellable *cancellable)
{
  return row < ts_event_list_count (list) && ts_output_drain (output)
         && ts_event_list_prepare_labels (list, cancellable)
         && !g_cancellable_is_cancelled (cancellable);
}

void
ts_event_list_write_csv (const TsEventList *list, TsOutput *output, GCancellable *cancellable)
{
  g_autoptr (TsTable) header = ts_event_list_table (list, 0, 0, TRUE);

  ts_csv_write_table (header, output);
  for (guint64 row = 0; goes_on (list, row, output, cancellable); row += PIECE)
    {
      g_autoptr (TsTable) piece = ts_event_list_table (list, row, PIECE, output->includes_private);

      ts_csv_write_rows (piece, output);
    }
}

void
ts_event_list_write_json (const TsEventList *list, TsOutput *output, GCancellable *cancellable)
{
  g_autoptr (TsJson) json = ts_json_new (output, TRUE);

  yajl_gen_array_open (json);
  for (guint64 row = 0; goes_on (list, row, output, cancellable); row += PIECE)
    {
      g_autoptr (TsTable) piece = ts_event_list_table (list, row, PIECE, output->includes_private);

      ts_json_rows (json, piece);
    }
  yajl_gen_array_close (json);
}
