#include "public.h"

#include "format/event-table.h"
#include "format/event-text.h"

#define PIECE 16384 /* events */

struct _TsEventReader
{
  GObject parent_instance;
  TsEventList *list;
  TsSnapshot *snapshot;
  GArray *piece; /* TsEvent */
  guint64 n_read;
  const TsEvent *event; /* in the piece; NULL before the first and after the last */
};

G_DEFINE_FINAL_TYPE (TsEventReader, ts_event_reader, G_TYPE_OBJECT)

#define IS_AT_EVENT(self) (TS_IS_EVENT_READER (self) && (self)->event != NULL)

static void
ts_event_reader_finalize (GObject *object)
{
  TsEventReader *self = TS_EVENT_READER (object);

  g_clear_pointer (&self->piece, g_array_unref);
  g_clear_pointer (&self->list, ts_event_list_unref);
  g_clear_pointer (&self->snapshot, ts_snapshot_unref);
  G_OBJECT_CLASS (ts_event_reader_parent_class)->finalize (object);
}

static void
ts_event_reader_class_init (TsEventReaderClass *class)
{
  G_OBJECT_CLASS (class)->finalize = ts_event_reader_finalize;
}

static void
ts_event_reader_init (TsEventReader *self)
{
}

TsEventReader *
ts_event_reader_new (const TsEventList *list, const TsSnapshot *snapshot)
{
  TsEventReader *self = g_object_new (TS_TYPE_EVENT_READER, NULL);

  self->list = ts_event_list_ref (list);
  self->snapshot = ts_snapshot_ref (snapshot);
  return self;
}

guint64
ts_event_reader_get_n_events (TsEventReader *self)
{
  g_return_val_if_fail (TS_IS_EVENT_READER (self), 0);

  return ts_event_list_count (self->list);
}

gboolean
ts_event_reader_next (TsEventReader *self)
{
  g_return_val_if_fail (TS_IS_EVENT_READER (self), FALSE);

  self->event = NULL;
  if (self->n_read == ts_event_list_count (self->list))
    return FALSE;
  if (self->n_read % PIECE == 0)
    {
      g_clear_pointer (&self->piece, g_array_unref);
      self->piece = ts_event_list_read (self->list, self->n_read, PIECE);
    }
  self->event = &g_array_index (self->piece, TsEvent, self->n_read++ % PIECE);
  return TRUE;
}

const char *
ts_event_reader_get_name (TsEventReader *self)
{
  g_return_val_if_fail (IS_AT_EVENT (self), NULL);

  return ts_event_type (self->event->kind)->name;
}

gint64
ts_event_reader_get_time (TsEventReader *self)
{
  g_return_val_if_fail (IS_AT_EVENT (self), 0);

  return self->event->time;
}

int
ts_event_reader_get_cap (TsEventReader *self)
{
  g_return_val_if_fail (IS_AT_EVENT (self), -1);

  return self->event->cap == TS_NO_CAP ? -1 : self->event->cap;
}

guint32
ts_event_reader_get_thread (TsEventReader *self)
{
  g_return_val_if_fail (IS_AT_EVENT (self), 0);

  return self->event->thread;
}

const char *
ts_event_reader_get_field (TsEventReader *self, guint index)
{
  TsValue values[TS_MAX_FIELDS];

  g_return_val_if_fail (IS_AT_EVENT (self), NULL);

  if (index >= ts_event_read (self->event, values))
    return NULL;
  return ts_event_type (self->event->kind)->fields[index].name;
}

/* NULL if the event lacks it. */
static const TsField *
read_field (TsEventReader *self, const char *name, TsValue *value)
{
  TsValue values[TS_MAX_FIELDS];
  const TsEventType *type;
  int position;

  g_return_val_if_fail (IS_AT_EVENT (self) && name != NULL, NULL);

  type = ts_event_type (self->event->kind);
  position = ts_event_type_find_field (type, name);
  if (position < 0 || (guint) position >= ts_event_read (self->event, values))
    return NULL;
  *value = values[position];
  return &type->fields[position];
}

gboolean
ts_event_reader_get_integer (TsEventReader *self, const char *field, guint64 *value)
{
  TsValue read;
  const TsField *found = read_field (self, field, &read);

  if (found == NULL || !ts_field_is_number (found))
    return FALSE;
  *value = read.number;
  return TRUE;
}

char *
ts_event_reader_dup_text (TsEventReader *self, const char *field)
{
  TsValue read;
  const TsField *found = read_field (self, field, &read);

  if (found == NULL || (found->type != TS_FIELD_TEXT && found->type != TS_FIELD_STRING))
    return NULL;
  return ts_text_to_utf8 (read.text);
}

const guint8 *
ts_event_reader_get_bytes (TsEventReader *self, const char *field, gsize *size)
{
  TsValue read;
  const TsField *found = read_field (self, field, &read);

  *size = 0;
  if (found == NULL || ts_field_is_number (found))
    return NULL;
  *size = read.text.length;
  return (const guint8 *) (*size > 0 ? read.text.bytes : "");
}

char *
ts_event_reader_describe (TsEventReader *self)
{
  GString *text;

  g_return_val_if_fail (IS_AT_EVENT (self), NULL);

  text = g_string_new (NULL);
  ts_event_append_text (self->event, self->snapshot->header, text);
  return g_string_free (text, FALSE);
}
