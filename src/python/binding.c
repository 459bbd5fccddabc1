#include "python/binding.h"

#include <errno.h>

PyTypeObject *
ts_py_add_type (PyObject *module, PyType_Spec *spec)
{
  g_autoptr (PyObject) type = PyType_FromSpec (spec);

  if (type == NULL || PyModule_AddType (module, (PyTypeObject *) type) < 0)
    return NULL;
  return (PyTypeObject *) g_steal_pointer (&type);
}

void
ts_py_free (PyObject *self)
{
  PyObject *type = (PyObject *) Py_TYPE (self);

  PyObject_Free (self);
  Py_DECREF (type);
}

/* The errno that corresponds to @error, or 0 if there is none. */
static int
errno_of (const GError *error)
{
  static const int numbers[] = { ENOENT,       EACCES, EISDIR, ENOTDIR,
                                 ENAMETOOLONG, ELOOP,  EMFILE, ENOSPC };

  for (gsize i = 0; i < G_N_ELEMENTS (numbers); i++)
    if (g_error_matches (error, G_IO_ERROR, g_io_error_from_errno (numbers[i])))
      return numbers[i];
  return 0;
}

static gboolean
is_about_the_system (const GError *error)
{
  if (error->domain == G_IO_ERROR)
    return error->code != G_IO_ERROR_INVALID_DATA && error->code != G_IO_ERROR_INVALID_ARGUMENT;
  return error->domain == G_FILE_ERROR || error->domain == G_SPAWN_ERROR;
}

PyObject *
ts_py_raise (const GError *error)
{
  g_autoptr (PyObject) message = ts_py_text (ts_text (error->message));
  g_autoptr (PyObject) arguments = NULL;
  int number = errno_of (error);

  /* Given an errno, OSError turns itself into the matching subclass, such as FileNotFoundError. */
  if (message != NULL)
    arguments = number != 0 ? Py_BuildValue ("iO", number, message) : Py_NewRef (message);
  if (arguments != NULL)
    PyErr_SetObject (is_about_the_system (error) ? PyExc_OSError : PyExc_ValueError, arguments);
  return NULL;
}

PyObject *
ts_py_text (TsText text)
{
  g_autofree char *valid = NULL;

  if (text.bytes == NULL)
    Py_RETURN_NONE;
  if (g_utf8_validate_len (text.bytes, text.length, NULL))
    return PyUnicode_FromStringAndSize (text.bytes, (Py_ssize_t) text.length);
  valid = ts_text_to_utf8 (text);
  return PyUnicode_FromString (valid);
}

PyObject *
ts_py_strings (const GPtrArray *strings)
{
  g_autoptr (PyObject) list = PyList_New (0);

  for (guint i = 0; list != NULL && i < strings->len; i++)
    if (!ts_py_append (list, ts_py_text (ts_text (strings->pdata[i]))))
      return NULL;
  return g_steal_pointer (&list);
}

gboolean
ts_py_append (PyObject *list, PyObject *item)
{
  gboolean is_done = item != NULL && PyList_Append (list, item) == 0;

  Py_XDECREF (item);
  return is_done;
}

gboolean
ts_py_set_item (PyObject *dict, const char *key, PyObject *item)
{
  gboolean is_done = item != NULL && PyDict_SetItemString (dict, key, item) == 0;

  Py_XDECREF (item);
  return is_done;
}

PyObject *
ts_py_list_attributes (PyObject *self, PyObject *unused)
{
  g_autoptr (PyObject) fields = PyObject_CallMethod (self, "as_dict", NULL);
  g_autoptr (PyObject) of_type = fields != NULL ? PyObject_Dir ((PyObject *) Py_TYPE (self)) : NULL;
  g_autoptr (PyObject) names = of_type != NULL ? PySet_New (of_type) : NULL;

  return names != NULL ? PyObject_CallMethod (names, "union", "O", fields) : NULL;
}

static void
release_wrapped (PyObject *capsule)
{
  GDestroyNotify release = PyCapsule_GetContext (capsule);

  release (PyCapsule_GetPointer (capsule, PyCapsule_GetName (capsule)));
}

PyObject *
ts_py_wrap (gpointer pointer, const char *name, GDestroyNotify release)
{
  PyObject *capsule = PyCapsule_New (pointer, name, release_wrapped);

  if (capsule != NULL)
    PyCapsule_SetContext (capsule, release);
  else
    release (pointer);
  return capsule;
}
