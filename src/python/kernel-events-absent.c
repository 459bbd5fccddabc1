/* With THREADSCOPE_PERF off, this replaces kernel-events.c, which compiles only on Linux. */
#include "python/binding.h"

#include "perf/reader.h"

static PyObject *
refuse (PyObject *module, PyObject *arguments, PyObject *keywords)
{
  g_autoptr (GError) error = NULL;

  ts_perf_check_support (&error);
  return ts_py_raise (error);
}

#define REFUSED(name)                                                                              \
  {                                                                                                \
    name, (PyCFunction) (GCallback) refuse, METH_VARARGS | METH_KEYWORDS, NULL                     \
  }

PyMethodDef ts_py_kernel_event_functions[] = {
  REFUSED ("event_attributes"), REFUSED ("event_open"),
  REFUSED ("event_id"),         REFUSED ("event_redirect"),
  REFUSED ("events_describe"),  REFUSED ("ring_map"),
  REFUSED ("ring_read"),        { NULL },
};
