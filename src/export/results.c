#include "export/results.h"

#include "export/csv.h"
#include "export/json.h"
#include "export/plain.h"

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
