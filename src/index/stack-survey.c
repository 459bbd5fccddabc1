#include "index/stack-survey.h"

#include "base/hash.h"

/* A frame of code or an annotation, which is the same in both layouts. */
#define PLAIN_FRAME_SIZE 9

/* The evidence for a layout, the strongest first. Positive numbers are for the new one. */
typedef struct
{
  gint64 hinted;
  gint64 by_size;
  gint64 by_order;
  GHashTable *latest; /* from a thread to the frames (TsText) of its last plain sample */
} Votes;

TsCursor *
ts_stack_cursor_new (const TsSnapshot *snapshot, TsRange range)
{
  return ts_cursor_new (snapshot, range, TS_KINDS (TS_EVENT_USER_BINARY), TS_TIES_IN_FILE_ORDER);
}

const TsEvent *
ts_stack_message_next (TsCursor *cursor, TsStackMessage *message, GCancellable *cancellable)
{
  for (const TsEvent *event;
       !g_cancellable_is_cancelled (cancellable) && (event = ts_cursor_next (cursor)) != NULL;)
    if (ts_stack_message_read (event, message))
      return event;
  return NULL;
}

/* Two samples of a thread share their outermost frames far more often than their innermost. */
static int
vote_on_order (TsText a, TsText b)
{
  gsize size = PLAIN_FRAME_SIZE;

  if (a.length < size || b.length < size)
    return 0;
  return (memcmp (a.bytes, b.bytes, size) == 0)
         - (memcmp (a.bytes + a.length - size, b.bytes + b.length - size, size) == 0);
}

static void
vote (Votes *votes, const TsStackMessage *part, gboolean is_whole)
{
  gboolean fits_new = ts_stack_message_list_frames (part, TS_STACK_LAYOUT_NEW, NULL);
  gboolean fits_old = ts_stack_message_list_frames (part, TS_STACK_LAYOUT_OLD, NULL);
  TsText *latest;

  votes->by_size += fits_new - fits_old;
  if (!fits_new || !fits_old || !is_whole)
    return;
  latest = g_hash_table_lookup (votes->latest, GUINT_TO_POINTER (part->thread));
  if (latest == NULL)
    g_hash_table_insert (votes->latest, GUINT_TO_POINTER (part->thread),
                         latest = g_new0 (TsText, 1));
  votes->by_order += vote_on_order (*latest, part->rest);
  *latest = part->rest;
}

/* The size of a location settles it. Most programs have no annotations, and so define none. */
TsStackLayout
ts_find_stack_layout (const TsSnapshot *snapshot, GCancellable *cancellable)
{
  g_autoptr (TsCursor) cursor = ts_stack_cursor_new (snapshot, TS_RANGE_ALL);
  g_autoptr (GHashTable) latest = g_hash_table_new_full (ts_number_hash, NULL, NULL, g_free);
  Votes votes = { .latest = latest };
  gboolean follows_part = FALSE;
  TsStackMessage message;
  gint64 verdict;

  while (ts_stack_message_next (cursor, &message, cancellable) != NULL)
    if (ts_stack_message_is_part (&message))
      {
        vote (&votes, &message, message.type == TS_STACK_LAST_PART && !follows_part);
        follows_part = message.type == TS_STACK_EARLIER_PART;
      }
    else if (message.type == TS_STACK_LOCATION && message.id != TS_STACK_LAYOUT_HINT)
      return message.layout;
    else if (message.type == TS_STACK_LOCATION)
      votes.hinted = message.layout == TS_STACK_LAYOUT_NEW ? 1 : -1;
  verdict = votes.hinted != 0 ? votes.hinted : votes.by_size != 0 ? votes.by_size : votes.by_order;
  return verdict > 0   ? TS_STACK_LAYOUT_NEW
         : verdict < 0 ? TS_STACK_LAYOUT_OLD
                       : TS_STACK_LAYOUT_UNKNOWN;
}

static GHashTable *
new_set (void)
{
  return g_hash_table_new_full (ts_id_hash, g_int64_equal, g_free, NULL);
}

void
ts_stack_ids_add (GHashTable *set, guint64 id)
{
  if (!g_hash_table_contains (set, &id))
    g_hash_table_add (set, g_memdup2 (&id, sizeof id));
}

static void
add_frame (const TsStackIds *ids, const TsStackFrame *frame)
{
  if (frame->type != TS_FRAME_LOCATION_ALONE)
    ts_stack_ids_add (frame->type == TS_FRAME_CODE ? ids->tables : ids->strings, frame->id);
  if (frame->type == TS_FRAME_LOCATED || frame->type == TS_FRAME_LOCATION_ALONE)
    ts_stack_ids_add (ids->locations, frame->location);
}

TsStackIds
ts_list_stack_ids (const TsSnapshot *snapshot, TsRange range, TsStackLayout layout,
                   GCancellable *cancellable)
{
  g_autoptr (TsCursor) cursor = ts_stack_cursor_new (snapshot, range);
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (TsStackFrame));
  TsStackIds ids = { new_set (), new_set (), new_set () };
  TsStackMessage message;

  while (ts_stack_message_next (cursor, &message, cancellable) != NULL)
    if (ts_stack_message_is_part (&message)
        && ts_stack_message_list_frames (&message, layout, g_array_set_size (frames, 0)))
      for (guint i = 0; i < frames->len; i++)
        add_frame (&ids, &g_array_index (frames, TsStackFrame, i));
  return ids;
}

void
ts_stack_ids_clear (TsStackIds *ids)
{
  g_clear_pointer (&ids->tables, g_hash_table_unref);
  g_clear_pointer (&ids->strings, g_hash_table_unref);
  g_clear_pointer (&ids->locations, g_hash_table_unref);
}
