#include "python/events.h"

#include "base/bytes.h"
#include "format/event-table.h"
#include "format/event-text.h"
#include "query/names.h"

#define BATCH 4096

typedef struct
{
  PyObject base;
  TsEvent event;
  const TsHeader *header;
  PyObject *owner;
} Event;

typedef struct
{
  PyObject base;
  const TsEventList *list;
  const TsHeader *header;
  PyObject *owner; /* of the list */
  GArray *batch;   /* TsEvent */
  guint n_taken;   /* of the batch */
  guint64 n_read;  /* of the list */
} Iterator;

/* The attributes of every event. Below these are the positions of a type's own fields. */
enum
{
  ATTRIBUTE_TIME = TS_MAX_FIELDS,
  ATTRIBUTE_CAP,
  ATTRIBUTE_THREAD,
  ATTRIBUTE_TYPE,
};

static PyTypeObject *event_type;
static PyTypeObject *iterator_type;
static PyObject *type_names[TS_N_KINDS];
static PyObject *attributes[TS_N_KINDS]; /* dicts from a name to one of the above */
static PyObject *status_names[TS_N_STOP_STATUSES];

PyObject *
ts_py_event_new (const TsEvent *event, const TsHeader *header, PyObject *owner)
{
  Event *self = PyObject_New (Event, event_type);

  if (self != NULL)
    {
      self->event = *event;
      self->header = header;
      self->owner = Py_NewRef (owner);
    }
  return (PyObject *) self;
}

static void
event_dealloc (Event *self)
{
  Py_DECREF (self->owner);
  ts_py_free (&self->base);
}

static PyObject *
read_sequence (TsFieldType type, TsValue value)
{
  g_autoptr (PyObject) list = PyList_New (0);
  gboolean is_good = list != NULL;

  if (type == TS_FIELD_STACK)
    for (gsize i = 0; is_good && i < value.number; i++)
      is_good = ts_py_append (
          list, PyLong_FromUnsignedLong (ts_load_be32 ((const guint8 *) value.text.bytes + 4 * i)));
  else
    while (is_good && value.text.length > 0)
      is_good = ts_py_append (list, ts_py_text (ts_text_take_string (&value.text)));
  return is_good ? g_steal_pointer (&list) : NULL;
}

static PyObject *
name_status (guint status)
{
  if (status < TS_N_STOP_STATUSES && status_names[status] != NULL)
    return Py_NewRef (status_names[status]);
  return PyUnicode_FromFormat ("%u", status);
}

static PyObject *
read_field (const TsEvent *event, guint position)
{
  const TsField *field = &ts_event_type (event->kind)->fields[position];
  TsValue values[TS_MAX_FIELDS];

  if (position >= ts_event_read (event, values))
    Py_RETURN_NONE;
  if (event->kind == TS_EVENT_STOP_THREAD && field->type == TS_FIELD_U16)
    return name_status (event->status);
  if (ts_field_is_number (field))
    return PyLong_FromUnsignedLongLong (values[position].number);
  if (field->type == TS_FIELD_STACK || field->type == TS_FIELD_STRINGS)
    return read_sequence (field->type, values[position]);
  if (event->kind == TS_EVENT_USER_BINARY)
    return PyBytes_FromStringAndSize ((const char *) event->payload, event->size);
  return ts_py_text (values[position].text);
}

static PyObject *
read_attribute (Event *self, void *attribute)
{
  const TsEvent *event = &self->event;

  switch (GPOINTER_TO_SIZE (attribute))
    {
    case ATTRIBUTE_TIME:
      return PyLong_FromLongLong (event->time);
    case ATTRIBUTE_CAP:
      return event->cap != TS_NO_CAP ? PyLong_FromLong (event->cap) : Py_NewRef (Py_None);
    case ATTRIBUTE_THREAD:
      return event->thread != 0 || ts_kind_names_thread (event->kind)
                 ? PyLong_FromUnsignedLong (event->thread)
                 : Py_NewRef (Py_None);
    case ATTRIBUTE_TYPE:
      return Py_NewRef (type_names[event->kind]);
    default:
      return read_field (event, GPOINTER_TO_UINT (attribute));
    }
}

static PyGetSetDef common_attributes[] = {
  { "time", (getter) read_attribute, NULL, "Nanoseconds on the log's clock.",
    GSIZE_TO_POINTER (ATTRIBUTE_TIME) },
  { "cap", (getter) read_attribute, NULL, "The capability that posted it, or None.",
    GSIZE_TO_POINTER (ATTRIBUTE_CAP) },
  { "thread", (getter) read_attribute, NULL,
    "The thread that it names, or else the one that was running, or None.",
    GSIZE_TO_POINTER (ATTRIBUTE_THREAD) },
  { "type", (getter) read_attribute, NULL, "Its name in queries, such as 'stop-thread'.",
    GSIZE_TO_POINTER (ATTRIBUTE_TYPE) },
  { NULL },
};

static PyObject *
event_get_attribute (Event *self, PyObject *name)
{
  PyObject *attribute = PyDict_GetItem (attributes[self->event.kind], name);

  return attribute != NULL ? read_attribute (self, PyLong_AsVoidPtr (attribute))
                           : PyObject_GenericGetAttr (&self->base, name);
}

static PyObject *
event_as_dict (Event *self, PyObject *unused)
{
  g_autoptr (PyObject) dict = PyDict_New ();
  PyObject *name, *attribute;

  for (Py_ssize_t i = 0;
       dict != NULL && PyDict_Next (attributes[self->event.kind], &i, &name, &attribute);)
    {
      g_autoptr (PyObject) value = read_attribute (self, PyLong_AsVoidPtr (attribute));

      if (value == NULL || PyDict_SetItem (dict, name, value) < 0)
        return NULL;
    }
  return g_steal_pointer (&dict);
}

static PyObject *
event_str (Event *self)
{
  g_autoptr (GString) line = g_string_new (NULL);

  ts_event_append_line (&self->event, self->header, line);
  return ts_py_text ((TsText){ line->str, line->len });
}

static PyObject *
event_repr (Event *self)
{
  g_autoptr (PyObject) text = PyObject_Str ((PyObject *) self);
  const char *utf8 = text != NULL ? PyUnicode_AsUTF8AndSize (text, NULL) : NULL;
  /* Python's prompt prints this on the terminal as it is. */
  g_autofree char *line = ts_text_to_line (ts_text (utf8), G_MAXSIZE);

  return utf8 != NULL
             ? PyUnicode_FromFormat ("<Event %U at %s>", type_names[self->event.kind], line)
             : NULL;
}

PyObject *
ts_py_event_iterator_new (TsEventList *list, const TsHeader *header)
{
  g_autoptr (PyObject) owner =
      ts_py_wrap (list, "event list", (GDestroyNotify) ts_event_list_unref);
  Iterator *self = owner != NULL ? PyObject_New (Iterator, iterator_type) : NULL;

  if (self != NULL)
    *self = (Iterator){ self->base, list, header, g_steal_pointer (&owner),
                        g_array_new (FALSE, FALSE, sizeof (TsEvent)) };
  return (PyObject *) self;
}

static void
iterator_dealloc (Iterator *self)
{
  g_array_unref (self->batch);
  Py_DECREF (self->owner);
  ts_py_free (&self->base);
}

static PyObject *
iterator_next (Iterator *self)
{
  /* Loops in C, such as that of list (), do not look for signals themselves. */
  if (self->n_taken == self->batch->len && PyErr_CheckSignals () < 0)
    return NULL;
  if (self->n_taken == self->batch->len)
    {
      g_array_unref (self->batch);
      self->batch = ts_event_list_read (self->list, self->n_read, BATCH);
      self->n_read += self->batch->len;
      self->n_taken = 0;
      if (self->batch->len == 0)
        return NULL;
    }
  return ts_py_event_new (&g_array_index (self->batch, TsEvent, self->n_taken++), self->header,
                          self->owner);
}

static gboolean
describe_kind (guint kind, const TsEventType *type)
{
  gboolean is_good = (type_names[kind] = PyUnicode_InternFromString (type->name)) != NULL
                     && (attributes[kind] = PyDict_New ()) != NULL;

  for (const PyGetSetDef *common = common_attributes; is_good && common->name != NULL; common++)
    is_good = ts_py_set_item (attributes[kind], common->name, PyLong_FromVoidPtr (common->closure));
  for (int i = 0; is_good && type->fields[i].name != NULL; i++)
    if (PyDict_GetItemString (attributes[kind], type->fields[i].name) == NULL)
      is_good = ts_py_set_item (attributes[kind], type->fields[i].name, PyLong_FromLong (i));
  return is_good;
}

static gboolean
learn_names (void)
{
  for (guint kind = 0; kind < TS_N_KINDS; kind++)
    if (ts_event_type (kind) != NULL && !describe_kind (kind, ts_event_type (kind)))
      return FALSE;
  /* A status can have several names, and the last is the most specific. */
  for (const TsName *status = ts_status_names; status->name != NULL; status++)
    {
      Py_XDECREF (status_names[status->number]);
      status_names[status->number] = PyUnicode_InternFromString (status->name);
      if (status_names[status->number] == NULL)
        return FALSE;
    }
  return TRUE;
}

gboolean
ts_py_events_init (PyObject *module)
{
  static PyMethodDef methods[] = {
    { "as_dict", (PyCFunction) event_as_dict, METH_NOARGS,
      "as_dict($self, /)\n--\n\nEvery attribute, by name." },
    { "__dir__", ts_py_list_attributes, METH_NOARGS, NULL },
    { NULL },
  };
  static PyType_Slot event_slots[] = {
    { Py_tp_doc, "An event of an eventlog. The fields of its type are further attributes.\n\n"
                 "str() gives the line that 'threadscope-cli show' prints." },
    { Py_tp_dealloc, event_dealloc },
    { Py_tp_getattro, event_get_attribute },
    { Py_tp_getset, common_attributes },
    { Py_tp_methods, methods },
    { Py_tp_str, event_str },
    { Py_tp_repr, event_repr },
    { 0 },
  };
  static PyType_Slot iterator_slots[] = {
    { Py_tp_dealloc, iterator_dealloc },
    { Py_tp_iter, PyObject_SelfIter },
    { Py_tp_iternext, iterator_next },
    { 0 },
  };
  static PyType_Spec event = { "threadscope.Event", sizeof (Event), 0, TS_PY_TYPE_FLAGS,
                               event_slots };
  static PyType_Spec iterator = { "threadscope._EventIterator", sizeof (Iterator), 0,
                                  TS_PY_TYPE_FLAGS, iterator_slots };

  return learn_names () && (event_type = ts_py_add_type (module, &event)) != NULL
         && (iterator_type = ts_py_add_type (module, &iterator)) != NULL;
}
