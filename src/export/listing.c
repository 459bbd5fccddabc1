#include "export/listing.h"

#include "format/event-text.h"
#include "index/cursor.h"

void
ts_listing_append_types (const TsHeader *header, GString *out)
{
  g_string_append (out, "Event Types:\n");
  for (guint i = 0; i < header->declarations->len; i++)
    {
      const TsDeclaration *type = &g_array_index (header->declarations, TsDeclaration, i);

      g_string_append_printf (out, "%u: %s (size ", type->id, type->description);
      if (type->size == TS_VARIABLE_SIZE)
        g_string_append (out, "variable)\n");
      else
        g_string_append_printf (out, "%u)\n", type->size);
    }
  g_string_append_c (out, '\n');
}

static int
compare_blocks (gconstpointer a, gconstpointer b)
{
  TsTime first = ((const TsBlock *) a)->opened;
  TsTime second = ((const TsBlock *) b)->opened;

  return (first < second) - (first > second);
}

/* The blocks opened within the scope, the earliest last. */
static GArray *
stack_blocks (const TsScope *scope)
{
  GArray *blocks = g_array_new (FALSE, FALSE, sizeof (TsBlock));

  for (gsize i = scope->snapshot->blocks.length; i > 0; i--)
    {
      const TsBlock *block = ts_array_at (&scope->snapshot->blocks, i - 1);

      if (ts_range_contains (scope->range, block->opened))
        g_array_append_vals (blocks, block, 1);
    }
  g_array_sort (blocks, compare_blocks);
  return blocks;
}

static void
append_blocks_up_to (GArray *blocks, TsTime time, guint32 sequence, GString *out)
{
  for (; blocks->len > 0; g_array_set_size (blocks, blocks->len - 1))
    {
      const TsBlock *block = &g_array_index (blocks, TsBlock, blocks->len - 1);
      struct __attribute__ ((packed))
      {
        guint32 size;
        guint64 flushed;
        guint16 cap;
      } payload = { GUINT32_TO_BE (block->size), GUINT64_TO_BE (block->flushed),
                    GUINT16_TO_BE (block->cap) };
      TsEvent marker = { .time = block->opened,
                         .payload = (const guint8 *) &payload,
                         .size = sizeof payload,
                         .cap = block->cap,
                         .kind = TS_EVENT_BLOCK };

      if (block->opened > time || (block->opened == time && block->sequence > sequence))
        break;
      ts_event_append_line (&marker, NULL, out);
      g_string_append_c (out, '\n');
    }
}

void
ts_listing_write (const TsScope *scope, gboolean blocks, TsOutput *output)
{
  g_autoptr (TsCursor) cursor =
      ts_cursor_new (scope->snapshot, scope->range, TS_ALL_KINDS, TS_TIES_IN_FILE_ORDER);
  g_autoptr (GArray) markers = blocks ? stack_blocks (scope) : NULL;
  const TsEvent *event;

  ts_listing_append_types (scope->snapshot->header, output->text);
  g_string_append (output->text, "Events:\n");
  while (ts_output_drain (output) && (event = ts_cursor_next (cursor)) != NULL)
    {
      if (blocks)
        append_blocks_up_to (markers, event->time, ts_cursor_get_sequence (cursor), output->text);
      ts_event_append_line (event, scope->snapshot->header, output->text);
      g_string_append_c (output->text, '\n');
    }
  if (blocks)
    append_blocks_up_to (markers, TS_TIME_MAX, 0, output->text);
  g_string_append_c (output->text, '\n');
}
