/* What the files of the extension share. It uses only Python's stable ABI, and the package in the
 * folder threadscope wraps it. Everything here needs the GIL, and a NULL result means that an
 * exception is set. */
#pragma once

#include <Python.h>
#include <gio/gio.h>

#include "base/text.h"

/* Python code cannot instantiate our types, and their objects form no cycles, so they need no
 * support from Python's garbage collector. */
#define TS_PY_TYPE_FLAGS                                                                           \
  (Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION | Py_TPFLAGS_IMMUTABLETYPE)

extern PyMethodDef ts_py_follow_functions[], ts_py_log_functions[], ts_py_perf_functions[];
extern PyMethodDef ts_py_kernel_event_functions[];

/* Each adds a file's types to the module. */
gboolean ts_py_columns_init (PyObject *module);
gboolean ts_py_events_init (PyObject *module);
gboolean ts_py_records_init (PyObject *module);

PyTypeObject *ts_py_add_type (PyObject *module, PyType_Spec *spec);

/* The last step of a type's destructor. */
void ts_py_free (PyObject *self);

/* Raises the built-in exception that suits @error. */
PyObject *ts_py_raise (const GError *error);

/* Bytes that are not UTF-8 become U+FFFD, as in JSON. Text with no bytes is None. */
PyObject *ts_py_text (TsText text);

/* A list of the strings in @strings. */
PyObject *ts_py_strings (const GPtrArray *strings);

/* These take @item, which may be NULL. */
gboolean ts_py_append (PyObject *list, PyObject *item);
gboolean ts_py_set_item (PyObject *dict, const char *key, PyObject *item);

/* For __dir__: the attributes of the type of @self, and the keys of its as_dict (). */
PyObject *ts_py_list_attributes (PyObject *self, PyObject *unused);

/* An opaque object that owns @pointer. @name must be static. */
PyObject *ts_py_wrap (gpointer pointer, const char *name, GDestroyNotify release);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PyObject, Py_DecRef)
