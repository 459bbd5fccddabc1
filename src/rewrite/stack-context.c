#include "rewrite/stack-context.h"

#include "base/hash.h"
#include "index/stack-survey.h"

#define HINT_ID "\xff\xff\xff\xff\xff\xff\xff\xff"
#define HINT_LOCATION "\xff\xcd" HINT_ID "\0\0\0\0\0\0\0\0" HINT_ID

/* The messages before a cut that are still in force. */
typedef struct
{
  GArray *definitions; /* TsEvent: the latest of each id */
  GArray *parts;       /* TsEvent: those of a stack that has not ended */
} Earlier;

static void
keep_latest (GArray *definitions, GHashTable *places, guint64 id, const TsEvent *event)
{
  guint place = GPOINTER_TO_UINT (g_hash_table_lookup (places, &id));

  if (place != 0)
    g_array_index (definitions, TsEvent, place - 1) = *event;
  else
    g_hash_table_insert (places, g_memdup2 (&id, sizeof id),
                         GUINT_TO_POINTER (g_array_append_vals (definitions, event, 1)->len));
}

static void
read_earlier (const Earlier *earlier, const TsSnapshot *snapshot, TsTime end,
              GCancellable *cancellable)
{
  g_autoptr (TsCursor) cursor = ts_stack_cursor_new (snapshot, (TsRange){ 0, end });
  g_autoptr (GHashTable) strings = g_hash_table_new_full (ts_id_hash, g_int64_equal, g_free, NULL);
  g_autoptr (GHashTable) locations =
      g_hash_table_new_full (ts_id_hash, g_int64_equal, g_free, NULL);
  TsStackMessage message;

  for (const TsEvent *event;
       (event = ts_stack_message_next (cursor, &message, cancellable)) != NULL;)
    if (message.type == TS_STACK_LAST_PART)
      g_array_set_size (earlier->parts, 0);
    else if (message.type == TS_STACK_EARLIER_PART)
      g_array_append_vals (earlier->parts, event, 1);
    else if (message.id != TS_STACK_LAYOUT_HINT)
      keep_latest (earlier->definitions, message.type == TS_STACK_STRING ? strings : locations,
                   message.id, event);
}

/* A location may use a string that was defined long before it. */
static void
add_strings_of_locations (const TsStackIds *ids, const TsSnapshot *snapshot, TsTime end,
                          GCancellable *cancellable)
{
  g_autoptr (TsCursor) cursor = ts_stack_cursor_new (snapshot, (TsRange){ 0, end });
  TsStackMessage message;

  while (g_hash_table_size (ids->locations) > 0
         && ts_stack_message_next (cursor, &message, cancellable) != NULL)
    if (message.type == TS_STACK_LOCATION && g_hash_table_contains (ids->locations, &message.id))
      {
        ts_stack_ids_add (ids->strings, message.file);
        if (message.layout == TS_STACK_LAYOUT_OLD)
          ts_stack_ids_add (ids->strings, message.name);
      }
}

static gboolean
is_used (const TsStackIds *ids, const TsEvent *definition)
{
  TsStackMessage message;

  return ts_stack_message_read (definition, &message)
         && g_hash_table_contains (message.type == TS_STACK_STRING ? ids->strings : ids->locations,
                                   &message.id);
}

static void
add_before (TsContextEvents *context, TsEvent event)
{
  event.time = MIN (event.time, MAX (context->copied.start - 1, 0));
  g_array_append_val (context->before, event);
}

/* A few samples may be too few to tell their layout, so the cut defines a location that does. It
 * defines that location's string too, which the profiler's own tools insist on. */
static void
add_layout_hint (TsContextEvents *context, const TsSnapshot *snapshot, TsStackLayout layout)
{
  static const char string[] = "\xff\xcc" HINT_ID "\0\0";
  static const char old_location[] = HINT_LOCATION HINT_ID;
  static const char new_location[] = HINT_LOCATION;
  const TsText payloads[] = { { string, sizeof string - 1 },
                              layout == TS_STACK_LAYOUT_OLD
                                  ? (TsText){ old_location, sizeof old_location - 1 }
                                  : (TsText){ new_location, sizeof new_location - 1 } };
  g_autoptr (TsCursor) cursor = ts_stack_cursor_new (snapshot, TS_RANGE_ALL);
  const TsEvent *first = ts_cursor_next (cursor);

  for (gsize i = 0; first != NULL && i < G_N_ELEMENTS (payloads); i++)
    {
      TsEvent hint = *first;

      hint.payload = (const guint8 *) payloads[i].bytes;
      hint.size = payloads[i].length;
      if (context->copied.start > 0)
        add_before (context, hint);
      else if (context->copied.end <= snapshot->span.end)
        {
          hint.time = context->copied.end;
          g_array_append_val (context->after, hint);
        }
    }
}

void
ts_context_add_stack_messages (TsContextEvents *context, const TsSnapshot *snapshot, TsRange range,
                               GHashTable *tables, GCancellable *cancellable)
{
  g_autoptr (GArray) definitions = g_array_new (FALSE, FALSE, sizeof (TsEvent));
  g_autoptr (GArray) parts = g_array_new (FALSE, FALSE, sizeof (TsEvent));
  TsStackLayout layout = ts_find_stack_layout (snapshot, cancellable);
  gboolean is_continued = context->forgotten != NULL;
  g_auto (TsStackIds) ids = { NULL };
  GHashTableIter iter;

  read_earlier (&(Earlier){ definitions, parts }, snapshot, range.start, cancellable);
  if (!is_continued)
    {
      if (parts->len > 0)
        range.start = g_array_index (parts, TsEvent, 0).time;
      ids = ts_list_stack_ids (snapshot, range, layout, cancellable);
      add_strings_of_locations (&ids, snapshot, range.end, cancellable);
      g_hash_table_iter_init (&iter, ids.tables);
      for (gpointer address; g_hash_table_iter_next (&iter, &address, NULL);)
        ts_stack_ids_add (tables, *(const guint64 *) address);
    }
  if (layout != TS_STACK_LAYOUT_UNKNOWN)
    add_layout_hint (context, snapshot, layout);
  for (guint i = 0; i < definitions->len; i++)
    if (is_continued || is_used (&ids, &g_array_index (definitions, TsEvent, i)))
      add_before (context, g_array_index (definitions, TsEvent, i));
  for (guint i = 0; i < parts->len; i++)
    add_before (context, g_array_index (parts, TsEvent, i));
}
