/* The source of the Stream that follow () returns. */
#include "python/events.h"
#include "python/follower.h"

#define FOLLOWER "follower"

static PyObject *
follow_start (PyObject *module, PyObject *arguments)
{
  g_autoptr (GError) error = NULL;
  const char *source;
  int is_address;
  TsLiveReader *reader;
  TsFollower *follower;
  int fd;

  if (!PyArg_ParseTuple (arguments, "yp", &source, &is_address))
    return NULL;
  reader = is_address ? ts_live_reader_connect (source, TS_LIVE_READER_BACKLOG, &error)
                      : ts_live_reader_follow (source, &error);
  follower = reader != NULL ? ts_follower_new (reader, &error) : NULL;
  if (follower == NULL)
    return ts_py_raise (error);
  fd = ts_follower_get_fd (follower);
  return Py_BuildValue ("Ni", ts_py_wrap (follower, FOLLOWER, (GDestroyNotify) ts_follower_free),
                        fd);
}

/* Takes @update. */
static gboolean
unpack (TsUpdate *update, PyObject *events, PyObject *problems)
{
  g_autoptr (PyObject) owner = ts_py_wrap (update, "update", (GDestroyNotify) ts_update_free);

  if (owner == NULL)
    return FALSE;
  if (update->error != NULL)
    return ts_py_raise (update->error) != NULL;
  if (update->problem != NULL)
    return ts_py_append (problems, ts_py_text (ts_text (update->problem)));
  for (guint i = 0; i < update->events->len; i++)
    if (!ts_py_append (events, ts_py_event_new (&g_array_index (update->events, TsEvent, i),
                                                update->header, owner)))
      return FALSE;
  return TRUE;
}

static PyObject *
follow_read (PyObject *module, PyObject *handle)
{
  TsFollower *follower = PyCapsule_GetPointer (handle, FOLLOWER);
  g_autoptr (PyObject) events = follower != NULL ? PyList_New (0) : NULL;
  g_autoptr (PyObject) problems = events != NULL ? PyList_New (0) : NULL;
  g_autoptr (GPtrArray) updates = NULL;
  gboolean has_ended;

  if (problems == NULL)
    return NULL;
  updates = ts_follower_take (follower, &has_ended);
  while (updates->len > 0)
    if (!unpack (g_ptr_array_steal_index (updates, 0), events, problems))
      return NULL;
  return Py_BuildValue ("OON", events, problems, PyBool_FromLong (has_ended));
}

gboolean
ts_py_follow_init (PyObject *module)
{
  static PyMethodDef functions[] = {
    { "follow", follow_start, METH_VARARGS, NULL },
    { "follow_read", follow_read, METH_O, NULL },
    { NULL },
  };

  return PyModule_AddFunctions (module, functions) == 0;
}
