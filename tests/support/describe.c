#include "support/describe.h"

#include "analysis/run/summary.h"
#include "export/listing.h"
#include "export/results.h"
#include "format/event-text.h"
#include "index/cursor.h"

char *
ts_test_list_events (const TsSnapshot *snapshot)
{
  g_autoptr (TsCursor) cursor =
      ts_cursor_new (snapshot, TS_RANGE_ALL, TS_ALL_KINDS, TS_TIES_IN_FILE_ORDER);
  GString *text = g_string_new (NULL);

  for (const TsEvent *event; (event = ts_cursor_next (cursor)) != NULL;)
    {
      ts_event_append_line (event, snapshot->header, text);
      g_string_append_c (text, '\n');
    }
  return g_string_free (text, FALSE);
}

static void
append_number (GString *out, guint64 number, char separator)
{
  ts_string_append_decimal (out, number);
  g_string_append_c (out, separator);
}

char *
ts_test_describe (const TsSnapshot *snapshot)
{
  g_autoptr (TsCursor) cursor =
      ts_cursor_new (snapshot, TS_RANGE_ALL, TS_ALL_KINDS, TS_TIES_IN_FILE_ORDER);
  g_autoptr (TsOutput) output = ts_output_new_in_memory ();
  TsScope scope = { .snapshot = snapshot, .range = TS_RANGE_ALL };
  g_autoptr (TsFigures) stats = ts_stats_new (&scope);

  ts_listing_write (&scope, TRUE, output);
  ts_write_figures (stats, TS_STYLE_JSON, output);
  ts_write_figures (stats, TS_STYLE_TEXT, output);
  ts_write_figures (stats, TS_STYLE_CSV, output);
  for (const TsEvent *event; (event = ts_cursor_next (cursor)) != NULL;)
    append_number (output->text, event->thread, '\n');
  for (guint i = 0; i < snapshot->n_caps; i++)
    for (TsStateInterval span = { 0 }; span.range.end < TS_TIME_MAX;)
      {
        span = ts_state_series_interval_at (&snapshot->lanes[i].states, span.range.end);
        append_number (output->text, span.state, ' ');
        append_number (output->text, span.range.end, '\n');
      }
  g_assert_true (g_utf8_validate_len (output->text->str, output->text->len, NULL));
  return g_strdup (output->text->str);
}
