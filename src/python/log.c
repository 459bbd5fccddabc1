/* Opening a run, and the questions that Log asks of it. Each is a job, which owns all it reads. */
#include "python/binding.h"

#include "analysis/run/summary.h"
#include "api/draw.h"
#include "api/open.h"
#include "export/destination.h"
#include "export/results.h"
#include "perf/perf.h"
#include "python/columns.h"
#include "python/events.h"
#include "python/job.h"
#include "tables/list.h"

#define RUN "run"

typedef struct
{
  GStringChunk *strings;
  TsRunFiles files;
  gint64 perf_offset;
  TsSnapshot *snapshot;
  TsScopeChoice choice;
  const char *subject; /* a query, or the name of a table */
  const char *argument;
  TsDrawOptions drawing;
  const char *image_path;
} Request;

static void
request_free (gpointer data)
{
  Request *request = data;

  g_clear_pointer (&request->snapshot, ts_snapshot_unref);
  g_string_chunk_free (request->strings);
  g_free (request);
}

/* @borrowed points into Python's objects, which an interrupted job would outlive. */
static gpointer
submit (const Request *borrowed, TsPyWork work, GDestroyNotify free_result)
{
  Request *request = g_memdup2 (borrowed, sizeof *borrowed);
  const char **strings[] = {
    &request->files.path,        &request->files.perf_path,  &request->choice.start_marker,
    &request->choice.end_marker, &request->choice.caps,      &request->choice.threads,
    &request->choice.span_start, &request->choice.span_stop, &request->subject,
    &request->argument,          &request->drawing.tracks,   &request->drawing.look.title,
    &request->image_path
  };

  request->strings = g_string_chunk_new (256);
  for (gsize i = 0; i < G_N_ELEMENTS (strings); i++)
    if (*strings[i] != NULL)
      *strings[i] = g_string_chunk_insert (request->strings, *strings[i]);
  if (request->files.perf_offset != NULL)
    request->files.perf_offset = &request->perf_offset;
  if (request->snapshot != NULL)
    ts_snapshot_ref (request->snapshot);
  return ts_py_run (work, request, request_free, free_result);
}

/* Adds a run and a _Part to @request, and submits it. */
static gpointer
submit_part (Request *request, PyObject *run, PyObject *part, TsPyWork work,
             GDestroyNotify free_result)
{
  TsScopeChoice *choice = &request->choice;
  long long start, end;

  if (!PyArg_ParseTuple (part, "LLzzzzzz", &start, &end, &choice->start_marker, &choice->end_marker,
                         &choice->caps, &choice->threads, &choice->span_start, &choice->span_stop))
    return NULL;
  choice->range = (TsRange){ CLAMP (start, 0, TS_TIME_MAX), CLAMP (end, 0, TS_TIME_MAX) };
  request->snapshot = PyCapsule_GetPointer (run, RUN);
  return request->snapshot != NULL ? submit (request, work, free_result) : NULL;
}

/* @arguments are a run, a _Part, and perhaps a subject and its argument. */
static gpointer
ask (PyObject *arguments, TsPyWork work, GDestroyNotify free_result)
{
  Request request = { 0 };
  PyObject *run, *part;

  return PyArg_ParseTuple (arguments, "OO|zz", &run, &part, &request.subject, &request.argument)
             ? submit_part (&request, run, part, work, free_result)
             : NULL;
}

static TsScope *
choose_scope (const Request *request, GCancellable *cancellable, GError **error)
{
  return ts_scope_choose (request->snapshot, &request->choice, cancellable, error);
}

static gpointer
load (gpointer data, GCancellable *cancellable, GError **error)
{
  const Request *request = data;

  return ts_open (&request->files, NULL, cancellable, error);
}

static PyObject *
log_open (PyObject *module, PyObject *arguments)
{
  g_autoptr (GPtrArray) warnings = NULL;
  Request request = { 0 };
  PyObject *perf_path, *offset;
  const TsPerf *perf;
  TsSnapshot *snapshot;

  if (!PyArg_ParseTuple (arguments, "yOOI", &request.files.path, &perf_path, &offset,
                         &request.files.run)
      || (perf_path != Py_None && !PyArg_Parse (perf_path, "y", &request.files.perf_path))
      || (offset != Py_None && !PyArg_Parse (offset, "L", &request.perf_offset)))
    return NULL;
  request.files.perf_offset = offset != Py_None ? &request.perf_offset : NULL;
  snapshot = submit (&request, load, (GDestroyNotify) ts_snapshot_unref);
  if (snapshot == NULL)
    return NULL;
  warnings = ts_list_warnings (snapshot);
  perf = snapshot->perf;
  return Py_BuildValue ("NNINN", ts_py_wrap (snapshot, RUN, (GDestroyNotify) ts_snapshot_unref),
                        ts_py_strings (warnings), MAX (snapshot->n_runs, 1),
                        PyBool_FromLong (ts_snapshot_has_eventlog (snapshot)),
                        perf != NULL ? PyLong_FromLongLong (perf->shift) : Py_NewRef (Py_None));
}

static gpointer
write_stats (gpointer request, GCancellable *cancellable, GError **error)
{
  g_autoptr (TsScope) scope = choose_scope (request, cancellable, error);
  g_autoptr (TsFigures) stats = scope != NULL ? ts_stats_new (scope) : NULL;
  TsOutput *output = stats != NULL ? ts_output_new_in_memory () : NULL;

  if (output != NULL)
    ts_write_figures (stats, TS_STYLE_JSON, output);
  return output;
}

static gpointer
write_svg (gpointer request, GCancellable *cancellable, GError **error)
{
  g_autoptr (TsScope) scope = choose_scope (request, cancellable, error);
  g_autoptr (TsOutput) output = ts_output_new_in_memory ();
  TsDrawOptions options = { .format = TS_IMAGE_SVG };

  return scope != NULL && ts_draw_timeline (scope, &options, output, cancellable, error)
             ? g_steal_pointer (&output)
             : NULL;
}

static PyObject *
ask_for_text (PyObject *arguments, TsPyWork write_text)
{
  g_autoptr (TsOutput) output = ask (arguments, write_text, (GDestroyNotify) ts_output_free);

  return output != NULL ? ts_py_text ((TsText){ output->text->str, output->text->len }) : NULL;
}

static PyObject *
log_stats (PyObject *module, PyObject *arguments)
{
  return ask_for_text (arguments, write_stats);
}

static PyObject *
log_svg (PyObject *module, PyObject *arguments)
{
  return ask_for_text (arguments, write_svg);
}

static gpointer
write_image (gpointer data, GCancellable *cancellable, GError **error)
{
  const Request *request = data;
  const char *sources[] = { request->files.path, request->files.perf_path, NULL };
  g_autoptr (TsScope) scope = choose_scope (request, cancellable, error);
  g_autoptr (TsOutput) output =
      scope != NULL ? ts_destination_open (&(TsDestination){ sources }, request->image_path, error)
                    : NULL;

  return output != NULL && ts_draw_timeline (scope, &request->drawing, output, cancellable, error)
                 && ts_output_close (output, error)
             ? g_steal_pointer (&output)
             : NULL;
}

static PyObject *
log_export (PyObject *module, PyObject *arguments)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (TsOutput) output = NULL;
  Request request = { 0 };
  TsDrawOptions *drawing = &request.drawing;
  TsImageSize *size = &drawing->look.size;
  PyObject *run, *part, *perf_path;
  const char *colour_by;
  int palette;

  if (!PyArg_ParseTuple (arguments, "OOyOyzs(iii)izp", &run, &part, &request.files.path, &perf_path,
                         &request.image_path, &drawing->tracks, &colour_by, &size->width,
                         &size->height, &size->scale, &palette, &drawing->look.title,
                         &drawing->labels_events)
      || (perf_path != Py_None && !PyArg_Parse (perf_path, "y", &request.files.perf_path)))
    return NULL;
  if (ts_image_format_of_path (request.image_path) < 0)
    return PyErr_Format (PyExc_ValueError,
                         "the name of an image must end in .png, .jpg, .pdf, .svg or .eps");
  drawing->format = ts_image_format_of_path (request.image_path);
  drawing->look.palette = CLAMP (palette, TS_PALETTE_COLOUR, TS_PALETTE_BLACK_AND_WHITE);
  if (size->scale == 0)
    size->scale = ts_image_format_scale (drawing->format);
  if (!ts_colour_by_parse (colour_by, &drawing->colour_by, &error)
      || !ts_image_size_check (*size, &error))
    return PyErr_Format (PyExc_ValueError, "%s", error->message);
  output = submit_part (&request, run, part, write_image, (GDestroyNotify) ts_output_free);
  return output != NULL ? Py_NewRef (Py_None) : NULL;
}

static gpointer
list_events (gpointer data, GCancellable *cancellable, GError **error)
{
  const Request *request = data;
  g_autoptr (TsScope) scope = choose_scope (request, cancellable, error);

  return scope != NULL ? ts_find_events (scope, request->subject, cancellable, error) : NULL;
}

static PyObject *
log_events (PyObject *module, PyObject *arguments)
{
  TsEventList *list = ask (arguments, list_events, (GDestroyNotify) ts_event_list_unref);
  const TsSnapshot *snapshot =
      list != NULL ? PyCapsule_GetPointer (PyTuple_GetItem (arguments, 0), RUN) : NULL;

  return list != NULL ? ts_py_event_iterator_new (list, snapshot->header) : NULL;
}

static gpointer
make_table (gpointer data, GCancellable *cancellable, GError **error)
{
  const Request *request = data;
  const TsTableSpec *spec =
      ts_tables_find (request->subject != NULL ? request->subject : "", error);
  g_autoptr (TsScope) scope = spec != NULL ? choose_scope (request, cancellable, error) : NULL;
  g_autoptr (TsTable) table =
      scope != NULL
          ? ts_table_build (spec, scope, &(TsTableOptions){ request->argument }, cancellable, error)
          : NULL;

  return table != NULL ? ts_py_columns_new (table) : NULL;
}

static PyObject *
log_table (PyObject *module, PyObject *arguments)
{
  g_autoptr (TsPyColumns) columns =
      ask (arguments, make_table, (GDestroyNotify) ts_py_columns_free);

  return columns != NULL ? ts_py_columns_to_dict (columns) : NULL;
}

static PyObject *
table_names (PyObject *module, PyObject *unused)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();

  for (guint i = 0; ts_tables[i] != NULL; i++)
    g_ptr_array_add (names, (gpointer) ts_tables[i]->name);
  return ts_py_strings (names);
}

static PyObject *
parse_time (PyObject *module, PyObject *argument)
{
  g_autoptr (GError) error = NULL;
  const char *text;
  TsTime time;

  if (!PyArg_Parse (argument, "s", &text))
    return NULL;
  return ts_time_parse (text, &time, &error) ? PyLong_FromLongLong (time) : ts_py_raise (error);
}

PyMethodDef ts_py_log_functions[] = {
  { "open", log_open, METH_VARARGS, NULL },
  { "stats", log_stats, METH_VARARGS, NULL },
  { "svg", log_svg, METH_VARARGS, NULL },
  { "events", log_events, METH_VARARGS, NULL },
  { "table", log_table, METH_VARARGS, NULL },
  { "table_names", table_names, METH_NOARGS, NULL },
  { "parse_time", parse_time, METH_O, NULL },
  { "export", log_export, METH_VARARGS, NULL },
  { NULL },
};
