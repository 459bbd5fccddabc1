#include "export/results.h"

#include "export/csv.h"
#include "export/json.h"
#include "export/plain.h"

#define PIECE 16384 /* rows */

void
ts_write_table (const TsTable *table, TsResultStyle style, TsOutput *output)
{
  g_autoptr (TsJson) json = style == TS_STYLE_JSON ? ts_json_new (output, TRUE) : NULL;

  if (json != NULL)
    ts_json_table (json, table);
  else if (style == TS_STYLE_CSV)
    ts_csv_write_table (table, output);
  else
    ts_plain_write_table (table, "", output);
}

void
ts_write_figures (const TsFigures *figures, TsResultStyle style, TsOutput *output)
{
  g_autoptr (TsJson) json = style == TS_STYLE_JSON ? ts_json_new (output, TRUE) : NULL;

  if (json != NULL)
    ts_json_figures (json, figures);
  else if (style == TS_STYLE_CSV)
    ts_csv_write_figures (figures, output);
  else
    ts_plain_write_figures (figures, output);
}

void
ts_write_event_list (const TsEventList *list, TsResultStyle style, TsOutput *output,
                     GCancellable *cancellable)
{
  g_autoptr (TsJson) json = style == TS_STYLE_JSON ? ts_json_new (output, TRUE) : NULL;
  g_autoptr (TsTable) header = ts_event_list_table (list, 0, 0, TRUE);

  if (json != NULL)
    yajl_gen_array_open (json);
  else
    ts_csv_write_table (header, output);
  for (guint64 row = 0; row < ts_event_list_count (list) && ts_output_drain (output)
                        && ts_event_list_prepare_labels (list, cancellable)
                        && !g_cancellable_is_cancelled (cancellable);
       row += PIECE)
    {
      g_autoptr (TsTable) piece = ts_event_list_table (list, row, PIECE, output->includes_private);

      if (json != NULL)
        ts_json_rows (json, piece);
      else
        ts_csv_write_rows (piece, output);
    }
  if (json != NULL)
    yajl_gen_array_close (json);
}
