#include "export/listing.h"

#include "base/order.h"
#include "format/event-text.h"
#include "index/sweep.h"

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
  return TS_COMPARE (((const TsBlock *) b)->opened, ((const TsBlock *) a)->opened);
}

/* The blocks that begin within the scope, as a stack with the earliest on top. */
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

static void
write_with_blocks (const TsScope *scope, TsOutput *output)
{
  g_autoptr (TsCursor) cursor =
      ts_cursor_new (scope->snapshot, scope->range, TS_ALL_KINDS, TS_TIES_IN_FILE_ORDER);
  g_autoptr (GArray) markers = stack_blocks (scope);
  const TsEvent *event;

  while (ts_output_drain (output) && (event = ts_cursor_next (cursor)) != NULL)
    {
      append_blocks_up_to (markers, event->time, ts_cursor_get_sequence (cursor), output->text);
      ts_event_append_line (event, scope->snapshot->header, output->text);
      g_string_append_c (output->text, '\n');
    }
  append_blocks_up_to (markers, TS_TIME_MAX, 0, output->text);
}

typedef struct
{
  const TsHeader *header;
  TsOutput *output;
} Listing;

static void
word_batch (const TsEventBatch *batch, gpointer data)
{
  const Listing *listing = data;

  for (guint i = 0; i < batch->n_events; i++)
    {
      ts_event_append_line (&batch->events[i], listing->header, batch->text);
      g_string_append_c (batch->text, '\n');
    }
}

static gboolean
write_batch (const TsEventBatch *batch, gpointer data)
{
  const Listing *listing = data;

  return ts_output_write (listing->output, batch->text->str, batch->text->len);
}

void
ts_listing_write (const TsScope *scope, gboolean blocks, TsOutput *output)
{
  Listing listing = { scope->snapshot->header, output };

  ts_listing_append_types (listing.header, output->text);
  g_string_append (output->text, "Events:\n");
  if (blocks)
    write_with_blocks (scope, output);
  else
    ts_sweep (&(TsSweep){ scope->snapshot, scope->range, TS_ALL_KINDS, TS_TIES_IN_FILE_ORDER,
                          write_batch, &listing, .prepare = word_batch });
  g_string_append_c (output->text, '\n');
}
