#include "python/records.h"

typedef struct
{
  PyObject base;
  TsPerfRecord *record;
  const TsPerfInfo *info;
} Record;

typedef struct
{
  const char *name;
  guint32 types; /* a bit for each record type that has it */
  gsize offset;
  PyObject *(*read) (gconstpointer member);
} Attribute;

static PyTypeObject *record_type;

static PyObject *
read_u16 (gconstpointer member)
{
  return PyLong_FromLong (*(const guint16 *) member);
}

/* Signed, so that "none" is -1, as perf prints it. */
static PyObject *
read_i32 (gconstpointer member)
{
  return PyLong_FromLong (*(const gint32 *) member);
}

static PyObject *
read_u64 (gconstpointer member)
{
  return PyLong_FromUnsignedLongLong (*(const guint64 *) member);
}

static PyObject *
read_flag (gconstpointer member)
{
  return PyBool_FromLong (*(const gboolean *) member);
}

static PyObject *
read_text (gconstpointer member)
{
  return ts_py_text (ts_text (*(const char *const *) member));
}

static PyObject *
read_path (gconstpointer member)
{
  return PyUnicode_DecodeFSDefault (*(const char *const *) member);
}

static PyObject *
read_event_name (gconstpointer member)
{
  return read_text (&(*(const TsPerfEvent *const *) member)->name);
}

static PyObject *
read_chain (gconstpointer whole)
{
  const TsPerfRecord *record = whole;
  g_autoptr (PyObject) list = PyList_New (0);

  for (guint i = 0; list != NULL && i < record->sample.chain_length; i++)
    if (!ts_perf_is_marker (record->sample.chain[i])
        && !ts_py_append (list, read_u64 (&record->sample.chain[i])))
      return NULL;
  return g_steal_pointer (&list);
}

static PyObject *
read_zero (gconstpointer member)
{
  return PyLong_FromLong (0);
}

#define AT(member) offsetof (TsPerfRecord, member)
#define OF(type) (1U << TS_PERF_##type)
#define ALL G_MAXUINT32
#define MMAPS (OF (MMAP) | OF (MMAP2))
#define TASKS (OF (FORK) | OF (EXIT))
#define SWITCHES (OF (SWITCH) | OF (SWITCH_CPU_WIDE))
#define LOSSES (OF (LOST) | OF (LOST_SAMPLES))
#define THROTTLES (OF (THROTTLE) | OF (UNTHROTTLE))

static const Attribute attributes[] = {
  { "type", ALL, AT (type), read_i32 },
  { "misc", ALL, AT (misc), read_u16 },
  { "event", ALL, AT (event), read_event_name },
  { "sample_time", ALL, AT (time), read_u64 },
  { "sample_pid", ALL, AT (pid), read_i32 },
  { "sample_tid", ALL, AT (tid), read_i32 },
  { "sample_cpu", ALL, AT (cpu), read_i32 },
  { "sample_id", ALL, AT (id), read_u64 },
  { "sample_stream_id", ALL, AT (stream_id), read_u64 },
  { "sample_ip", OF (SAMPLE), AT (sample.ip), read_u64 },
  { "sample_addr", OF (SAMPLE), AT (sample.address), read_u64 },
  { "sample_period", OF (SAMPLE), AT (sample.period), read_u64 },
  { "callchain", OF (SAMPLE), 0, read_chain },
  { "sample_ip", ~OF (SAMPLE), 0, read_zero },
  { "sample_addr", ~OF (SAMPLE), 0, read_zero },
  { "sample_period", ~OF (SAMPLE), 0, read_zero },
  { "pid", MMAPS, AT (mmap.pid), read_i32 },
  { "tid", MMAPS, AT (mmap.tid), read_i32 },
  { "start", MMAPS, AT (mmap.start), read_u64 },
  { "len", MMAPS, AT (mmap.length), read_u64 },
  { "pgoff", MMAPS, AT (mmap.file_offset), read_u64 },
  { "filename", MMAPS, AT (mmap.path), read_path },
  { "pid", OF (COMM), AT (comm.pid), read_i32 },
  { "tid", OF (COMM), AT (comm.tid), read_i32 },
  { "comm", OF (COMM), AT (comm.name), read_text },
  { "pid", TASKS, AT (task.pid), read_i32 },
  { "ppid", TASKS, AT (task.ppid), read_i32 },
  { "tid", TASKS, AT (task.tid), read_i32 },
  { "ptid", TASKS, AT (task.ptid), read_i32 },
  { "time", TASKS, AT (task.time), read_u64 },
  { "next_prev_pid", SWITCHES, AT (context_switch.other_pid), read_i32 },
  { "next_prev_tid", SWITCHES, AT (context_switch.other_tid), read_i32 },
  { "switch_out", SWITCHES, AT (context_switch.is_out), read_flag },
  { "preempted", SWITCHES, AT (context_switch.is_preempted), read_flag },
  { "id", LOSSES, AT (lost.id), read_u64 },
  { "lost", LOSSES, AT (lost.count), read_u64 },
  { "time", THROTTLES, AT (throttle.time), read_u64 },
  { "id", THROTTLES, AT (throttle.id), read_u64 },
  { "stream_id", THROTTLES, AT (throttle.stream_id), read_u64 },
  { "pid", OF (READ), AT (read.pid), read_i32 },
  { "tid", OF (READ), AT (read.tid), read_i32 },
  { "value", OF (READ), AT (read.value), read_u64 },
};

/* Scripts for perf's module tell records apart with isinstance () and these names. */
static struct
{
  const char *name;
  guint32 types;
  PyTypeObject *type;
} subclasses[] = {
  { "threadscope.perf.sample_event", OF (SAMPLE) }, { "threadscope.perf.switch_event", SWITCHES },
  { "threadscope.perf.mmap_event", MMAPS },         { "threadscope.perf.comm_event", OF (COMM) },
  { "threadscope.perf.task_event", TASKS },         { "threadscope.perf.lost_event", LOSSES },
  { "threadscope.perf.throttle_event", THROTTLES }, { "threadscope.perf.read_event", OF (READ) },
};

static gboolean
is_among (const TsPerfRecord *record, guint32 types)
{
  return (types >> MIN (record->type, 31) & 1) != 0;
}

static PyTypeObject *
class_of (const TsPerfRecord *record)
{
  for (gsize i = 0; i < G_N_ELEMENTS (subclasses); i++)
    if (is_among (record, subclasses[i].types))
      return subclasses[i].type;
  return record_type;
}

PyObject *
ts_py_record_new (TsPerfRecord *record, const TsPerfInfo *info)
{
  Record *self = PyObject_New (Record, class_of (record));

  if (self != NULL)
    *self = (Record){ self->base, record, ts_perf_info_ref (info) };
  else
    g_free (record);
  return (PyObject *) self;
}

static void
record_dealloc (Record *self)
{
  g_free (self->record);
  ts_perf_info_unref (self->info);
  ts_py_free (&self->base);
}

static PyObject *
read_attribute (const TsPerfRecord *record, const Attribute *attribute)
{
  return attribute->read ((const guint8 *) record + attribute->offset);
}

static PyObject *
read_field (const TsPerfField *field)
{
  switch (field->kind)
    {
    case TS_PERF_FIELD_UNSIGNED:
      return PyLong_FromUnsignedLongLong (field->number);
    case TS_PERF_FIELD_SIGNED:
      return PyLong_FromLongLong ((gint64) field->number);
    case TS_PERF_FIELD_TEXT:
      return ts_py_text ((TsText){ (const char *) field->bytes, field->size });
    default:
      return PyBytes_FromStringAndSize ((const char *) field->bytes, (Py_ssize_t) field->size);
    }
}

static gboolean
find_field (const TsPerfRecord *record, const char *name, TsPerfField *field)
{
  return record->type == TS_PERF_SAMPLE && ts_perf_record_get_field (record, name, field);
}

static PyObject *
record_get_attribute (Record *self, PyObject *key)
{
  const char *name = PyUnicode_AsUTF8AndSize (key, NULL);
  TsPerfField field;

  if (name == NULL)
    return NULL;
  for (gsize i = 0; i < G_N_ELEMENTS (attributes); i++)
    if (is_among (self->record, attributes[i].types) && g_str_equal (attributes[i].name, name))
      return read_attribute (self->record, &attributes[i]);
  return find_field (self->record, name, &field) ? read_field (&field)
                                                 : PyObject_GenericGetAttr (&self->base, key);
}

static PyObject *
record_as_dict (Record *self, PyObject *unused)
{
  g_auto (GStrv) names = ts_perf_event_list_fields (self->record->event);
  g_autoptr (PyObject) dict = PyDict_New ();
  gboolean is_good = dict != NULL;
  TsPerfField field;

  for (gsize i = 0; is_good && i < G_N_ELEMENTS (attributes); i++)
    if (is_among (self->record, attributes[i].types))
      is_good =
          ts_py_set_item (dict, attributes[i].name, read_attribute (self->record, &attributes[i]));
  for (char **name = names; is_good && *name != NULL; name++)
    if (PyDict_GetItemString (dict, *name) == NULL && find_field (self->record, *name, &field))
      is_good = ts_py_set_item (dict, *name, read_field (&field));
  return is_good ? g_steal_pointer (&dict) : NULL;
}

static PyObject *
record_repr (Record *self)
{
  const TsPerfRecord *record = self->record;
  const char *type = ts_perf_type_name (record->type);

  return PyUnicode_FromFormat ("<Record %s at %llu: tid %d>", type != NULL ? type : "UNKNOWN",
                               (unsigned long long) record->time, (int) record->tid);
}

/* Scripts print a record to see what is particular to its type, in the braces of perf's module. */
static PyObject *
record_str (Record *self)
{
  const char *type = ts_perf_type_name (self->record->type);
  g_autofree char *lower = g_ascii_strdown (type != NULL ? type : "unknown", -1);
  g_autoptr (PyObject) text = PyUnicode_FromFormat ("{ type: %s", lower);

  for (gsize i = 0; text != NULL && i < G_N_ELEMENTS (attributes); i++)
    if (is_among (self->record, attributes[i].types) && attributes[i].types != ALL
        && attributes[i].read != read_zero)
      {
        g_autoptr (PyObject) value = read_attribute (self->record, &attributes[i]);
        g_autoptr (PyObject) before = g_steal_pointer (&text);

        if (value != NULL && PyBool_Check (value))
          text = PyUnicode_FromFormat ("%U, %s: %d", before, attributes[i].name, value == Py_True);
        else if (value != NULL)
          text = PyUnicode_FromFormat ("%U, %s: %S", before, attributes[i].name, value);
      }
  return text != NULL ? PyUnicode_FromFormat ("%U }", text) : NULL;
}

static gboolean
add_subclasses (PyObject *module)
{
  for (gsize i = 0; i < G_N_ELEMENTS (subclasses); i++)
    {
      PyType_Slot slots[] = { { Py_tp_base, record_type },
                              { Py_tp_dealloc, record_dealloc },
                              { 0 } };
      PyType_Spec spec = { subclasses[i].name, sizeof (Record), 0, TS_PY_TYPE_FLAGS, slots };

      if ((subclasses[i].type = ts_py_add_type (module, &spec)) == NULL)
        return FALSE;
    }
  return TRUE;
}

gboolean
ts_py_records_init (PyObject *module)
{
  static PyMethodDef methods[] = {
    { "as_dict", (PyCFunction) record_as_dict, METH_NOARGS,
      "as_dict($self, /)\n--\n\nEvery attribute, by name." },
    { "__dir__", ts_py_list_attributes, METH_NOARGS, NULL },
    { NULL },
  };
  static PyType_Slot slots[] = {
    { Py_tp_doc, "A record of perf's, with the attribute names of perf's own Python module.\n\n"
                 "'type' is one of the RECORD_ constants. The fields of a tracepoint are further\n"
                 "attributes of its samples." },
    { Py_tp_dealloc, record_dealloc },
    { Py_tp_getattro, record_get_attribute },
    { Py_tp_methods, methods },
    { Py_tp_repr, record_repr },
    { Py_tp_str, record_str },
    { 0 },
  };
  static PyType_Spec spec = { "threadscope.perf.Record", sizeof (Record), 0,
                              TS_PY_TYPE_FLAGS | Py_TPFLAGS_BASETYPE, slots };

  record_type = ts_py_add_type (module, &spec);
  return record_type != NULL && add_subclasses (module);
}
