#include "format/stack-message.h"

#include "base/bytes.h"

#define MAGIC 0xff
#define HEADER_SIZE 12 /* of a part, and of a string */
#define OLD_LOCATION_SIZE 34
#define NEW_LOCATION_SIZE 26

static gboolean
read_location (const guint8 *bytes, gsize size, TsStackMessage *message)
{
  if (size != OLD_LOCATION_SIZE && size != NEW_LOCATION_SIZE)
    return FALSE;
  message->layout = size == OLD_LOCATION_SIZE ? TS_STACK_LAYOUT_OLD : TS_STACK_LAYOUT_NEW;
  message->id = ts_load_be64 (bytes + 2);
  message->line = ts_load_be32 (bytes + 10);
  message->column = ts_load_be32 (bytes + 14);
  message->name = size == OLD_LOCATION_SIZE ? ts_load_be64 (bytes + 18) : 0;
  message->file = ts_load_be64 (bytes + size - 8);
  return TRUE;
}

gboolean
ts_stack_message_read (const TsEvent *event, TsStackMessage *message)
{
  const guint8 *bytes = event->payload;

  if (event->kind != TS_EVENT_USER_BINARY || event->size < HEADER_SIZE || bytes[0] != MAGIC)
    return FALSE;
  *message = (TsStackMessage){ bytes[1],
                               { (const char *) bytes + HEADER_SIZE, event->size - HEADER_SIZE } };
  switch (bytes[1])
    {
    case TS_STACK_LAST_PART:
    case TS_STACK_EARLIER_PART:
      message->cap = ts_load_be32 (bytes + TS_STACK_CAP_OFFSET);
      message->thread = ts_load_be32 (bytes + TS_STACK_THREAD_OFFSET);
      message->n_frames = ts_load_be16 (bytes + 10);
      return TRUE;
    case TS_STACK_STRING:
      /* Its length counts characters, so the text is taken to the end of the payload. */
      message->id = ts_load_be64 (bytes + 2);
      return TRUE;
    case TS_STACK_LOCATION:
      return read_location (bytes, event->size, message);
    default:
      return FALSE;
    }
}

static gboolean
read_frame_type (guint8 tag, TsStackLayout layout, TsStackFrameType *type)
{
  const TsStackFrameType by_tag[] = {
    [1] = TS_FRAME_CODE,
    [2] = TS_FRAME_ANNOTATION,
    [3] = layout == TS_STACK_LAYOUT_OLD ? TS_FRAME_LOCATION_ALONE : TS_FRAME_LOCATED,
  };

  if (tag == 0 || tag >= G_N_ELEMENTS (by_tag))
    return FALSE;
  *type = by_tag[tag];
  return TRUE;
}

gboolean
ts_stack_message_list_frames (const TsStackMessage *part, TsStackLayout layout, GArray *frames)
{
  const guint8 *bytes = (const guint8 *) part->rest.bytes;
  gsize at = 0;

  for (guint i = 0; i < part->n_frames; i++)
    {
      TsStackFrame frame = { .offset = at + 1 };

      if (at == part->rest.length || !read_frame_type (bytes[at], layout, &frame.type))
        return FALSE;
      at = frame.offset + (frame.type == TS_FRAME_LOCATED ? 16 : 8);
      if (at > part->rest.length)
        return FALSE;
      if (frame.type != TS_FRAME_LOCATION_ALONE)
        frame.id = ts_load_be64 (bytes + frame.offset);
      if (frame.type == TS_FRAME_LOCATED || frame.type == TS_FRAME_LOCATION_ALONE)
        frame.location = ts_load_be64 (bytes + at - 8);
      if (frames != NULL)
        g_array_append_val (frames, frame);
    }
  return at == part->rest.length;
}

gboolean
ts_event_is_stack_sample (const TsEvent *event)
{
  TsStackMessage message;

  return ts_stack_message_read (event, &message) && message.type == TS_STACK_LAST_PART
         && (ts_stack_message_list_frames (&message, TS_STACK_LAYOUT_NEW, NULL)
             || ts_stack_message_list_frames (&message, TS_STACK_LAYOUT_OLD, NULL));
}
