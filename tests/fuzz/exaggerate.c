#include "exaggerate.h"

#include "format/writer.h"
#include "index/cursor.h"

guint
ts_longest_stretch (const TsSnapshot *log)
{
  return g_bit_storage (TS_TIME_MAX - 1) - g_bit_storage (log->span.end);
}

static void
inflate_fields (const TsField *fields, TsValue *values, guint n_values, GRand *dice)
{
  for (guint i = 0; i < n_values; i++)
    if (fields[i].type == TS_FIELD_U64 && g_rand_boolean (dice))
      values[i].number = G_MAXUINT64 >> g_rand_int_range (dice, 0, 4);
    else if (fields[i].type == TS_FIELD_U32 && g_rand_int_range (dice, 0, 8) == 0)
      values[i].number = G_MAXUINT32 >> g_rand_int_range (dice, 0, 2);
}

GBytes *
ts_exaggerate (const TsSnapshot *log, guint stretch, GRand *dice)
{
  g_autoptr (TsCursor) cursor =
      ts_cursor_new (log, TS_RANGE_ALL, TS_ALL_KINDS, TS_TIES_IN_FILE_ORDER);
  g_autoptr (TsOutput) output = ts_output_new_in_memory ();
  g_autoptr (TsWriter) writer = ts_writer_new (log->header, output);

  for (const TsEvent *event; (event = ts_cursor_next (cursor)) != NULL;)
    if (event->kind != TS_EVENT_UNKNOWN)
      {
        TsValue values[TS_MAX_FIELDS];
        guint n_values = ts_event_read (event, values);

        if (dice != NULL)
          inflate_fields (ts_event_type (event->kind)->fields, values, n_values, dice);
        ts_writer_add_fields (writer, event->kind, event->time << stretch, event->cap, values,
                              n_values);
      }
  ts_writer_finish (writer);
  return g_bytes_new (output->text->str, output->text->len);
}
