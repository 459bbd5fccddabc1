/* Events opened in the kernel, and their rings, for threadscope/_evlist.py. */
#include "python/records.h"

#include "perf/info.h"
#include "perf/kernel-event.h"
#include "perf/ring.h"
#include "perf/tracepoints.h"

#define ATTRIBUTES "perf attributes"
#define INFO "perf events"
#define RING "perf ring"

/* The arguments of an evsel, in the order of perf's module. Each sets the member of its name. */
/* clang-format off */
#define ARGUMENTS(X)                                                                               \
  X (type) X (config) X (sample_freq) X (sample_period) X (sample_type) X (read_format)            \
  X (disabled) X (inherit) X (pinned) X (exclusive) X (exclude_user) X (exclude_kernel)            \
  X (exclude_hv) X (exclude_idle) X (mmap) X (context_switch) X (comm) X (freq) X (inherit_stat)   \
  X (enable_on_exec) X (task) X (watermark) X (precise_ip) X (mmap_data) X (sample_id_all)         \
  X (wakeup_events) X (bp_type) X (bp_addr) X (bp_len)
/* clang-format on */
#define DECLARE(name) unsigned long long name;
#define KEYWORD(name) #name,
#define FORMAT(name) "K"
#define ADDRESS(name) , &given.name
#define ASSIGN(name) attr.name = given.name;

static PyObject *
event_attributes (PyObject *module, PyObject *arguments, PyObject *keywords)
{
  static char *names[] = { ARGUMENTS (KEYWORD) NULL };
  struct
  {
    ARGUMENTS (DECLARE)
  } given = { .sample_type = PERF_SAMPLE_PERIOD | PERF_SAMPLE_TID, .freq = 1 };
  struct perf_event_attr attr = { 0 };

  if (!PyArg_ParseTupleAndKeywords (arguments, keywords, "|" ARGUMENTS (FORMAT) ":evsel",
                                    names ARGUMENTS (ADDRESS)))
    return NULL;
  if (given.sample_freq != 0 && given.sample_period != 0)
    return PyErr_Format (PyExc_ValueError, "give sample_freq or sample_period, not both");
  given.sample_period |= given.sample_freq; /* they share one member */
  ARGUMENTS (ASSIGN)

  /* Every record then names its event, so events with different fields can share a ring. */
  attr.sample_type |= PERF_SAMPLE_IDENTIFIER;
  attr.sample_id_all = 1;
  return Py_BuildValue ("NIK", ts_py_wrap (g_memdup2 (&attr, sizeof attr), ATTRIBUTES, g_free),
                        attr.type, attr.config);
}

/* An inherit of -1 keeps that of the attributes. */
static PyObject *
event_open (PyObject *module, PyObject *arguments)
{
  struct perf_event_attr *attr;
  PyObject *handle;
  int tid, cpu, inherit, fd;

  if (!PyArg_ParseTuple (arguments, "Oiii", &handle, &tid, &cpu, &inherit)
      || (attr = PyCapsule_GetPointer (handle, ATTRIBUTES)) == NULL)
    return NULL;
  if (inherit >= 0)
    attr->inherit = inherit;
  fd = ts_perf_kernel_event_open (attr, tid, cpu);
  return fd >= 0 ? PyLong_FromLong (fd) : PyErr_SetFromErrno (PyExc_OSError);
}

static PyObject *
event_id (PyObject *module, PyObject *argument)
{
  guint64 id;
  int fd;

  if (!PyArg_Parse (argument, "i", &fd))
    return NULL;
  return ts_perf_kernel_event_get_id (fd, &id) == 0 ? PyLong_FromUnsignedLongLong (id)
                                                    : PyErr_SetFromErrno (PyExc_OSError);
}

static PyObject *
event_redirect (PyObject *module, PyObject *arguments)
{
  int fd, owner;

  if (!PyArg_ParseTuple (arguments, "ii", &fd, &owner))
    return NULL;
  return ts_perf_kernel_event_redirect (fd, owner) == 0 ? Py_NewRef (Py_None)
                                                        : PyErr_SetFromErrno (PyExc_OSError);
}

/* @event is its attributes, its ids as packed integers, and a tracepoint's format or None. */
static gboolean
describe_event (TsPerfInfo *info, PyObject *event)
{
  const struct perf_event_attr *attr;
  Py_ssize_t ids_size, format_size;
  const guint8 *ids, *format;
  PyObject *handle;

  if (!PyArg_Parse (event, "(Oy#z#)", &handle, &ids, &ids_size, &format, &format_size)
      || (attr = PyCapsule_GetPointer (handle, ATTRIBUTES)) == NULL)
    return FALSE;
  if (format != NULL
      && !ts_tracepoints_add (&info->tracepoints, (TsPerfSlice){ format, format_size }))
    PyErr_Format (PyExc_OSError, "the format of tracepoint %llu could not be read", attr->config);
  else if (!ts_perf_info_add_event (info, (TsPerfSlice){ (const guint8 *) attr, sizeof *attr },
                                    (TsPerfSlice){ ids, ids_size }))
    PyErr_Format (PyExc_ValueError, "an evlist holds at most %d events", TS_PERF_MAX_EVENTS);
  return PyErr_Occurred () == NULL;
}

static PyObject *
events_describe (PyObject *module, PyObject *events)
{
  TsPerfInfo *info = ts_perf_info_new ();
  g_autoptr (PyObject) handle = ts_py_wrap (info, INFO, (GDestroyNotify) ts_perf_info_unref);

  if (handle == NULL || PyList_Size (events) < 0)
    return NULL;
  for (Py_ssize_t i = 0; i < PyList_Size (events); i++)
    if (!describe_event (info, PyList_GetItem (events, i)))
      return NULL;
  return g_steal_pointer (&handle);
}

static PyObject *
ring_map (PyObject *module, PyObject *arguments)
{
  TsPerfRing *ring;
  int fd, n_pages;

  if (!PyArg_ParseTuple (arguments, "ii", &fd, &n_pages))
    return NULL;
  ring = ts_perf_ring_new (fd, n_pages);
  return ring != NULL ? ts_py_wrap (ring, RING, (GDestroyNotify) ts_perf_ring_free)
                      : PyErr_SetFromErrno (PyExc_OSError);
}

static PyObject *
ring_read (PyObject *module, PyObject *arguments)
{
  g_autoptr (GError) error = NULL;
  PyObject *ring_handle, *info_handle;
  const TsPerfInfo *info;
  TsPerfRecord record;
  TsPerfRing *ring;

  if (!PyArg_ParseTuple (arguments, "OO", &ring_handle, &info_handle)
      || (ring = PyCapsule_GetPointer (ring_handle, RING)) == NULL
      || (info = PyCapsule_GetPointer (info_handle, INFO)) == NULL)
    return NULL;
  if (ts_perf_ring_next (ring, info, &record, &error) == TS_PERF_READ_RECORD)
    return ts_py_record_new (ts_perf_record_copy (&record), info);
  return error != NULL ? ts_py_raise (error) : Py_NewRef (Py_None);
}

PyMethodDef ts_py_kernel_event_functions[] = {
  { "event_attributes", (PyCFunction) (GCallback) event_attributes, METH_VARARGS | METH_KEYWORDS,
    NULL },
  { "event_open", event_open, METH_VARARGS, NULL },
  { "event_id", event_id, METH_O, NULL },
  { "event_redirect", event_redirect, METH_VARARGS, NULL },
  { "events_describe", events_describe, METH_O, NULL },
  { "ring_map", ring_map, METH_VARARGS, NULL },
  { "ring_read", ring_read, METH_VARARGS, NULL },
  { NULL },
};
