#include "format/writer.h"

#include "format/declaration.h"
#include "format/privacy.h"

#define BLOCK_SIZE ((gsize) 2 << 20)
#define MAX_PAYLOAD G_MAXUINT16
#define INLINE_SIZE 10
#define NO_ID G_MAXUINT16
#define COPY_MARK "threadscope:copy"

typedef struct
{
  guint8 *bytes;
  gsize size;
  gsize capacity;
  TsRange times; /* of its earliest and latest events */
  guint16 cap;
} Buffer;

struct TsWriter
{
  TsHeader *header;
  TsOutput *output;
  guint16 ids[TS_N_KINDS];
  Buffer *buffers[TS_MAX_CAPS + 1]; /* the last is the global one */
  GPtrArray *pending;               /* the buffers in use since the last flush */
  GString *fields;
  GString *public_payload;
  gboolean omits_private;
};

static inline guint8 *
store (guint8 *bytes, guint64 number, gsize size)
{
  guint64 digits = GUINT64_TO_BE (number << (64 - 8 * size));

  memcpy (bytes, &digits, size);
  return bytes + size;
}

static void
append_number (GString *out, guint64 number, gsize size)
{
  guint8 digits[8];

  store (digits, number, size);
  g_string_append_len (out, (const char *) digits, (gssize) size);
}

static gsize
number_size (TsFieldType type)
{
  return type == TS_FIELD_BLOCK_SIZE ? 2 : (gsize) 1 << type;
}

void
ts_header_declare_kind (TsHeader *header, TsKind kind)
{
  const TsEventType *type = ts_event_type (kind);
  gsize size = TS_VARIABLE_SIZE;

  if (!ts_event_type_is_variable (type))
    {
      size = 0;
      for (const TsField *field = type->fields; field->name != NULL; field++)
        size += number_size (field->type);
    }
  ts_header_declare (header, kind, size, ts_text (type->name));
}

/* declaration.c describes the layout. Readers skip @extension, which may be empty. */
static void
append_declaration (GString *out, const TsDeclaration *declaration, const char *extension)
{
  g_string_append_len (out, "etb", 4);
  append_number (out, (guint32) declaration->id << 16 | declaration->size, 4);
  append_number (out, strlen (declaration->description), 4);
  g_string_append (out, declaration->description);
  append_number (out, strlen (extension), 4);
  g_string_append (out, extension);
  g_string_append_len (out, "ete", 4);
}

static void
append_header (GString *out, const TsHeader *header, const char *extents, gboolean is_copy)
{
  g_autofree char *last = extents != NULL ? g_strconcat (TS_EXTENTS_MARK, extents, NULL) : NULL;

  g_string_append (out, "hdrbhetb");
  for (guint i = 0; i < header->declarations->len; i++)
    {
      const char *extension = is_copy && i == 0 ? COPY_MARK : "";

      if (last != NULL && i + 1 == header->declarations->len)
        extension = last;
      append_declaration (out, &g_array_index (header->declarations, TsDeclaration, i), extension);
    }
  g_string_append (out, "hetehdredatb");
}

gboolean
ts_log_is_copy (const guint8 *bytes, gsize size)
{
  return memmem (bytes, size, COPY_MARK "ete", sizeof COPY_MARK "ete") != NULL;
}

static void
buffer_free (gpointer buffer)
{
  g_free (((Buffer *) buffer)->bytes);
  g_free (buffer);
}

TsWriter *
ts_writer_new_for_cut (TsHeader *header, const char *extents, TsOutput *output)
{
  TsWriter *writer = g_new0 (TsWriter, 1);
  g_autoptr (TsHeader) essentials = ts_header_new ();

  ts_header_declare_kind (essentials, TS_EVENT_RTS_MESSAGE);
  ts_header_declare_kind (essentials, TS_EVENT_BLOCK);
  writer->header = ts_header_combine (header, essentials);
  writer->output = output;
  writer->pending = g_ptr_array_new_with_free_func (buffer_free);
  writer->fields = g_string_new (NULL);
  writer->public_payload = g_string_new (NULL);
  writer->omits_private = extents != NULL && !output->includes_private;
  memset (writer->ids, 0xff, sizeof writer->ids);
  for (guint id = 0; id < TS_N_KINDS; id++)
    if (writer->header->layouts[id].declared)
      writer->ids[writer->header->layouts[id].kind] = id;
  append_header (output->text, writer->header, extents, extents != NULL && output->is_copy);
  return writer;
}

TsWriter *
ts_writer_new (TsHeader *header, TsOutput *output)
{
  return ts_writer_new_for_cut (header, NULL, output);
}

void
ts_writer_free (TsWriter *writer)
{
  g_ptr_array_unref (writer->pending);
  g_string_free (writer->fields, TRUE);
  g_string_free (writer->public_payload, TRUE);
  ts_header_unref (writer->header);
  g_free (writer);
}

static void
write_marker (TsWriter *writer, guint16 cap, TsRange times, gsize size)
{
  GString *out = writer->output->text;
  const TsLayout *marker = &writer->header->layouts[TS_EVENT_BLOCK];
  gsize marker_size = marker->kind == TS_EVENT_BLOCK ? TS_RECORD_PREFIX + marker->size : 0;

  /* A header may give the id to something else, and then no event has a capability. */
  if (marker_size > 0)
    {
      append_number (out, TS_EVENT_BLOCK, 2);
      append_number (out, times.start, 8);
      append_number (out, marker_size + size, 4);
      append_number (out, MIN (times.end, TS_TIME_MAX - 1), 8);
      append_number (out, cap, 2);
    }
  for (gsize i = TS_BLOCK_MARKER_SIZE; i < marker_size; i++)
    g_string_append_c (out, 0);
}

static void
write_block (TsWriter *writer, Buffer *buffer)
{
  write_marker (writer, buffer->cap, (TsRange){ buffer->times.start, buffer->times.end + 1 },
                buffer->size);
  ts_output_write (writer->output, buffer->bytes, buffer->size);
  buffer->size = 0;
}

gboolean
ts_writer_flush (TsWriter *writer)
{
  for (guint i = 0; i < writer->pending->len; i++)
    {
      Buffer *buffer = writer->pending->pdata[i];

      write_block (writer, buffer);
      writer->buffers[MIN (buffer->cap, TS_MAX_CAPS)] = NULL;
    }
  g_ptr_array_set_size (writer->pending, 0);
  return ts_output_drain (writer->output);
}

void
ts_writer_add_gap (TsWriter *writer, guint16 cap, TsTime time)
{
  ts_writer_flush (writer);
  write_marker (writer, cap, (TsRange){ time, time + 1 }, 0);
}

void
ts_writer_add_divider (TsWriter *writer)
{
  ts_writer_flush (writer);
  write_marker (writer, TS_NO_CAP, (TsRange){ 0, 0 }, 0);
}

void
ts_writer_finish (TsWriter *writer)
{
  ts_writer_flush (writer);
  append_number (writer->output->text, NO_ID, 2);
}

/* Room for a record of @size, and for INLINE_SIZE bytes more. */
static inline guint8 *
reserve (TsWriter *writer, const TsEvent *event, gsize size)
{
  Buffer **place = &writer->buffers[MIN (event->cap, TS_MAX_CAPS)];
  Buffer *buffer = *place;

  if (G_UNLIKELY (buffer == NULL))
    {
      buffer = *place = g_new0 (Buffer, 1);
      buffer->cap = event->cap;
      g_ptr_array_add (writer->pending, buffer);
    }
  if (G_UNLIKELY (buffer->size + size + INLINE_SIZE > BLOCK_SIZE))
    write_block (writer, buffer);
  if (G_UNLIKELY (buffer->size + size + INLINE_SIZE > buffer->capacity))
    {
      buffer->capacity = MIN (4 * (buffer->size + size + INLINE_SIZE), BLOCK_SIZE);
      buffer->bytes = g_realloc (buffer->bytes, buffer->capacity);
    }
  if (G_UNLIKELY (buffer->size == 0))
    buffer->times = (TsRange){ event->time, event->time };
  buffer->times.start = MIN (buffer->times.start, event->time);
  buffer->times.end = MAX (buffer->times.end, event->time);
  buffer->size += size;
  return buffer->bytes + buffer->size - size;
}

static guint16
stop_status_to_782 (guint16 status)
{
  if (status == TS_STOP_MVAR_READ)
    return TS_STOP_BLACK_HOLE;
  return status >= TS_STOP_BLACK_HOLE && status < TS_STOP_MVAR_READ ? status + 1 : status;
}

static inline void
store_inline (const TsHeader *header, const TsEvent *event, guint8 *payload, gsize size)
{
  gboolean is_782 = header->has_782_statuses && event->kind == TS_EVENT_STOP_THREAD;

  payload = store (payload, event->thread, 4);
  payload = store (payload, is_782 ? stop_status_to_782 (event->status) : event->status, 2);
  payload = store (payload, event->info, 4);
  if (G_UNLIKELY (size > INLINE_SIZE))
    memset (payload, 0, size - INLINE_SIZE);
}

static inline void
add_record (TsWriter *writer, const TsEvent *event)
{
  guint id = event->kind == TS_EVENT_UNKNOWN ? event->info : writer->ids[event->kind];
  const TsLayout *layout = ts_header_layout (writer->header, id);
  gsize lead = event->kind == TS_EVENT_THREAD_LABEL ? 4 : 0;
  gboolean is_variable;
  gsize size;
  guint8 *at;

  /* A restarted log may declare one id in two ways, and a header has room for only the first. */
  if (G_UNLIKELY (layout == NULL || id == NO_ID || layout->kind == TS_EVENT_BLOCK))
    return;
  is_variable = layout->size == TS_VARIABLE_SIZE;
  size = is_variable ? MIN (lead + event->size, MAX_PAYLOAD) : layout->size;
  at = reserve (writer, event, TS_RECORD_PREFIX + (is_variable ? 2 : 0) + size);
  at = store (store (at, id, 2), event->time, 8);
  if (G_LIKELY (ts_kind_is_inline (event->kind)))
    {
      store_inline (writer->header, event, at, size);
      return;
    }
  if (is_variable)
    at = store (at, size, 2);
  if (lead > 0)
    at = store (at, event->thread, 4);
  size -= lead;
  if (event->size > 0)
    memcpy (at, event->payload, MIN (size, event->size));
  if (size > event->size)
    memset (at + event->size, 0, size - event->size);
}

void
ts_writer_add (TsWriter *writer, const TsEvent *event)
{
  TsEvent public_event;

  if (G_UNLIKELY (ts_kind_has_private_data (event->kind) && writer->omits_private))
    {
      public_event = *event;
      if (!ts_event_remove_private_data (&public_event, writer->public_payload))
        return;
      event = &public_event;
    }
  add_record (writer, event);
}

static void
append_field (GString *out, TsFieldType type, const TsValue *value, gboolean has_log_sizes)
{
  if (type == TS_FIELD_BLOCK_SIZE && has_log_sizes)
    append_number (out, g_bit_storage (value->number) - 1, 1);
  else if (type <= TS_FIELD_BLOCK_SIZE)
    append_number (out, value->number, number_size (type));
  else
    {
      if (type == TS_FIELD_STACK)
        append_number (out, value->text.length / 4, 1);
      g_string_append_len (out, value->text.bytes, (gssize) value->text.length);
      if (type == TS_FIELD_STRING)
        g_string_append_c (out, 0);
    }
}

void
ts_writer_add_fields (TsWriter *writer, TsKind kind, TsTime time, guint16 cap,
                      const TsValue *values, guint n_values)
{
  const TsField *fields = ts_event_type (kind)->fields;
  const TsLayout *layout = &writer->header->layouts[kind];
  TsEvent event = { .time = time, .cap = cap, .kind = kind };
  guint first = ts_kind_names_thread (kind);

  event.thread = first > 0 ? (guint32) values[0].number : 0;
  if (ts_kind_is_inline (kind))
    {
      event.status = n_values > 1 ? (guint16) values[1].number : 0;
      event.info = n_values > 2 ? (guint32) values[2].number : 0;
    }
  else
    {
      g_string_truncate (writer->fields, 0);
      for (guint i = first; i < n_values; i++)
        append_field (writer->fields, fields[i].type, &values[i], layout->size == layout->min_size);
      event.payload = (const guint8 *) writer->fields->str;
      event.size = MIN (writer->fields->len, MAX_PAYLOAD);
    }
  ts_writer_add (writer, &event);
}
