/* Records from a perf.data, and from perf as a child. */
#include "python/job.h"

#include "base/number-list.h"
#include "perf/recorder.h"
#include "python/records.h"

#define FILE_NAME "perf file"
#define RECORDER "perf recorder"
#define FILE_BATCH 4096
#define MAX_CPU G_MAXINT16

typedef struct
{
  GPtrArray *records; /* TsPerfRecord */
  gboolean has_ended;
} Batch;

/* Only one job reads it at a time. */
typedef struct
{
  char *path;
  GCancellable *cancellable; /* the reader's, which outlasts any job */
  TsPerfReader *reader;
} File;

static void
batch_free (gpointer data)
{
  g_ptr_array_unref (((Batch *) data)->records);
  g_free (data);
}

static Batch *
read_batch (TsPerfReader *reader, guint most, GError **error)
{
  Batch batch = { g_ptr_array_new_with_free_func (g_free) };
  TsPerfRead outcome = TS_PERF_READ_RECORD;
  const TsPerfRecord *record;

  while (batch.records->len < most
         && (outcome = ts_perf_reader_next (reader, &record, error)) == TS_PERF_READ_RECORD)
    g_ptr_array_add (batch.records, ts_perf_record_copy (record));
  batch.has_ended = outcome == TS_PERF_READ_END;
  if (outcome != TS_PERF_READ_ERROR)
    return g_memdup2 (&batch, sizeof batch);
  g_ptr_array_unref (batch.records);
  return NULL;
}

/* Takes @batch, and gives its records, the problems, and whether that was the end. */
static PyObject *
unpack (Batch *batch, const TsPerfReader *reader)
{
  g_autoptr (PyObject) records = PyList_New (0);
  gboolean has_ended = batch->has_ended;
  gboolean is_good = records != NULL;

  for (guint i = 0; is_good && i < batch->records->len; i++)
    is_good = ts_py_append (records, ts_py_record_new (g_steal_pointer (&batch->records->pdata[i]),
                                                       ts_perf_reader_get_info (reader)));
  batch_free (batch);
  if (!is_good)
    return NULL;
  return Py_BuildValue ("ONN", records,
                        has_ended ? ts_py_strings (ts_perf_reader_get_info (reader)->warnings)
                                  : PyList_New (0),
                        PyBool_FromLong (has_ended));
}

static void
file_clear (gpointer data)
{
  File *file = data;

  g_clear_pointer (&file->reader, ts_perf_reader_free);
  g_object_unref (file->cancellable);
  g_free (file->path);
}

static void
file_unref (gpointer file)
{
  g_atomic_rc_box_release_full (file, file_clear);
}

static gpointer
read_file (gpointer data, GCancellable *cancellable, GError **error)
{
  File *file = data;
  g_autofree char *name = g_filename_display_name (file->path);
  Batch *batch;

  if (file->reader == NULL)
    file->reader = ts_perf_reader_open (file->path, file->cancellable, error);
  batch = file->reader != NULL ? read_batch (file->reader, FILE_BATCH, error) : NULL;
  if (batch == NULL)
    g_prefix_error (error, "%s: ", name);
  return batch;
}

static PyObject *
perf_open (PyObject *module, PyObject *argument)
{
  File file = { NULL };
  const char *path;

  if (!PyArg_Parse (argument, "y", &path))
    return NULL;
  file = (File){ g_strdup (path), g_cancellable_new () };
  return ts_py_wrap (g_atomic_rc_box_dup (sizeof file, &file), FILE_NAME, file_unref);
}

/* After a failure the file must not be read again. */
static PyObject *
perf_read (PyObject *module, PyObject *handle)
{
  File *file = PyCapsule_GetPointer (handle, FILE_NAME);
  Batch *batch;

  if (file == NULL)
    return NULL;
  batch = ts_py_run (read_file, g_atomic_rc_box_acquire (file), file_unref, batch_free);
  if (batch == NULL)
    g_cancellable_cancel (file->cancellable);
  return batch != NULL ? unpack (batch, file->reader) : NULL;
}

static void
options_free (gpointer data)
{
  TsPerfOptions *options = data;

  g_strfreev ((GStrv) options->argv);
  g_free ((gpointer) options->events);
  g_free ((gpointer) options->cpus);
  g_free (options);
}

static gpointer
start_recorder (gpointer options, GCancellable *cancellable, GError **error)
{
  return ts_perf_recorder_start (options, cancellable, error);
}

/* Its children may take a while to end. */
static void
free_recorder (gpointer recorder)
{
  PyThreadState *state = PyEval_SaveThread ();

  ts_perf_recorder_free (recorder);
  PyEval_RestoreThread (state);
}

static const char *const *
split_argv (TsText strings)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  while (strings.length > 0)
    g_strv_builder_add (builder, ts_text_take_string (&strings).bytes);
  return (const char *const *) g_strv_builder_end (builder);
}

/* The program's arguments come as bytes with a NUL after each, and the CPUs as packed integers. */
static PyObject *
recorder_start (PyObject *module, PyObject *arguments)
{
  TsPerfOptions options = { NULL };
  const char *argv, *events, *cpus;
  Py_ssize_t argv_size, cpus_size;
  TsPerfRecorder *recorder;
  int fd, pid;

  if (!PyArg_ParseTuple (arguments, "y#izy#", &argv, &argv_size, &options.pid, &events, &cpus,
                         &cpus_size))
    return NULL;
  options.argv = argv_size > 0 ? split_argv ((TsText){ argv, argv_size }) : NULL;
  options.events = g_strdup (events);
  options.cpus = g_memdup2 (cpus, cpus_size);
  options.n_cpus = cpus_size / sizeof *options.cpus;
  recorder = ts_py_run (start_recorder, g_memdup2 (&options, sizeof options), options_free,
                        (GDestroyNotify) ts_perf_recorder_free);
  if (recorder == NULL)
    return NULL;
  fd = ts_perf_reader_get_fd (ts_perf_recorder_get_reader (recorder));
  pid = ts_perf_recorder_get_pid (recorder);
  return Py_BuildValue ("Nii", ts_py_wrap (recorder, RECORDER, free_recorder), fd, pid);
}

static PyObject *
recorder_read (PyObject *module, PyObject *handle)
{
  TsPerfRecorder *recorder = PyCapsule_GetPointer (handle, RECORDER);
  g_autoptr (GError) error = NULL;
  Batch *batch;

  if (recorder == NULL)
    return NULL;
  /* Reads every record that has arrived. Any left in the reader's buffer would be missed, since the
   * descriptor would not become readable for them. */
  batch = read_batch (ts_perf_recorder_get_reader (recorder), G_MAXUINT, &error);
  if (batch != NULL && batch->has_ended && !ts_perf_recorder_wait (recorder, NULL, &error))
    g_clear_pointer (&batch, batch_free);
  return batch != NULL ? unpack (batch, ts_perf_recorder_get_reader (recorder))
                       : ts_py_raise (error);
}

static PyObject *
parse_cpus (PyObject *module, PyObject *argument)
{
  g_autoptr (PyObject) cpus = PyList_New (0);
  g_autoptr (GArray) runs = NULL;
  const char *text;

  if (cpus == NULL || !PyArg_Parse (argument, "s", &text))
    return NULL;
  if ((runs = ts_number_list_parse (text)) == NULL)
    return PyErr_Format (PyExc_ValueError, "%R is not a list of CPUs, such as '0,2-3'", argument);
  for (guint i = 0; i < runs->len; i++)
    {
      TsNumberRun run = g_array_index (runs, TsNumberRun, i);

      if (run.last > MAX_CPU)
        return PyErr_Format (PyExc_ValueError, "this machine has no CPU %u", run.last);
      for (guint32 cpu = run.first; cpu <= run.last; cpu++)
        if (!ts_py_append (cpus, PyLong_FromLong (cpu)))
          return NULL;
    }
  return g_steal_pointer (&cpus);
}

PyMethodDef ts_py_perf_functions[] = {
  { "parse_cpus", parse_cpus, METH_O, NULL },     { "perf_open", perf_open, METH_O, NULL },
  { "perf_read", perf_read, METH_O, NULL },       { "record", recorder_start, METH_VARARGS, NULL },
  { "record_read", recorder_read, METH_O, NULL }, { NULL },
};
