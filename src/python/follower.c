/* The source of the Stream that follow () returns. A follower parses a live log on a thread of its
 * own, which needs no GIL, and hands its events on in the order of the file. It keeps no history.
 */

#include "python/events.h"

#include <glib/gi18n-lib.h>

#include "format/parser.h"
#include "format/record.h"
#include "live/reader.h"

#define FOLLOWER "follower"
#define MOST_WAITING 16 /* updates; beyond them the reader's backlog fills */

/* A program that flushes its log by restarting it writes the next header well within this time. */
#define END_AFTER (100 * G_TIME_SPAN_MILLISECOND)

/* One of: some events, a problem, or an error. */
typedef struct
{
  TsHeader *header;
  guint8 *records;
  GArray *events; /* TsEvent, which point into the records */
  char *problem;
  GError *error;
} Update;

typedef struct
{
  TsLiveReader *reader;
  GThread *thread;
  GCancellable *ready; /* its descriptor is readable while there are updates, and from the end of
                          the log on */
  TsParser *parser;
  guint32 running[TS_MAX_CAPS + 1]; /* the thread on each capability */

  GMutex lock; /* guards the fields below */
  GCond taken;
  GPtrArray *updates;
  gboolean has_ended;
} Follower;

static void
update_free (Update *update)
{
  g_clear_pointer (&update->header, ts_header_unref);
  g_clear_pointer (&update->events, g_array_unref);
  g_clear_error (&update->error);
  g_free (update->records);
  g_free (update->problem);
  g_free (update);
}

static void
post (Follower *self, Update update)
{
  g_mutex_lock (&self->lock);
  while (self->updates->len >= MOST_WAITING && !self->has_ended)
    g_cond_wait (&self->taken, &self->lock);
  g_ptr_array_add (self->updates, g_memdup2 (&update, sizeof update));
  g_cancellable_cancel (self->ready);
  g_mutex_unlock (&self->lock);
}

static void
end (Follower *self)
{
  g_mutex_lock (&self->lock);
  self->has_ended = TRUE;
  g_cancellable_cancel (self->ready);
  g_cond_signal (&self->taken);
  g_mutex_unlock (&self->lock);
}

static void
on_records (const TsRecords *group, gpointer data)
{
  Follower *self = data;
  guint32 *running = &self->running[MIN (group->cap, TS_MAX_CAPS)];
  Update update = { ts_header_ref (group->header), g_malloc0 (group->size + TS_RECORD_OVERREAD),
                    g_array_new (FALSE, FALSE, sizeof (TsEvent)) };

  memcpy (update.records, group->records, group->size);
  for (const guint8 *record = update.records; record < update.records + group->size;)
    {
      TsEvent event = { .cap = group->cap };

      record = ts_record_decode (group->header, record, &event);
      if (event.kind == TS_EVENT_RUN_THREAD)
        *running = event.thread;
      else if (event.kind == TS_EVENT_STOP_THREAD || event.kind == TS_EVENT_GC_START)
        *running = 0;
      else if (!ts_kind_names_thread (event.kind))
        event.thread = *running;
      g_array_append_val (update.events, event);
    }
  post (self, update);
}

static void
on_gap (guint16 cap, gpointer data)
{
  ((Follower *) data)->running[MIN (cap, TS_MAX_CAPS)] = 0;
}

static void
on_damage (guint64 offset, guint64 bytes_lost, const char *message, gpointer self)
{
  post (self, (Update){ .problem = g_strdup (message) });
}

static void
ignore_header (TsHeader *header, gpointer data)
{
}

static void
ignore_block (const TsBlock *block, gpointer data)
{
}

static void
begin_log (Follower *self)
{
  static const TsParserSink sink = { ignore_header, ignore_block, on_records,
                                     ignore_block,  on_gap,       on_damage };

  g_clear_pointer (&self->parser, ts_parser_free);
  self->parser = ts_parser_new (&sink, self);
  memset (self->running, 0, sizeof self->running);
}

static void
finish_log (Follower *self, GError **error)
{
  TsEnding ending;

  if (ts_parser_finish (self->parser, &ending, error) && ending.truncated)
    on_damage (0, 0, _ ("The log stops before its end"), self);
}

/* FALSE at the end. */
static gboolean
take_chunk (Follower *self, const TsChunk *chunk, GError **error)
{
  switch (chunk->type)
    {
    case TS_CHUNK_BYTES:
      return ts_parser_push (self->parser, chunk->bytes, chunk->size, error);
    case TS_CHUNK_DROPPED:
      ts_parser_skip (self->parser, chunk->size, _ ("it came faster than it was read"));
      return TRUE;
    case TS_CHUNK_REPLACED:
      on_damage (0, 0, _ ("The file was replaced; the events that follow are of a new run"), self);
      begin_log (self);
      return TRUE;
    case TS_CHUNK_CLOSED:
      finish_log (self, error);
      return FALSE;
    default:
      return chunk->type != TS_CHUNK_STOPPED;
    }
}

static gpointer
follow (gpointer data)
{
  Follower *self = data;
  GError *error = NULL;

  for (gboolean goes_on = TRUE; goes_on;)
    {
      g_autofree TsChunk *chunk = ts_live_reader_pop (self->reader, END_AFTER);

      goes_on =
          chunk != NULL ? take_chunk (self, chunk, &error) : !ts_parser_is_after_end (self->parser);
    }
  if (error != NULL)
    post (self, (Update){ .error = error });
  end (self);
  return NULL;
}

static void
follower_free (Follower *self)
{
  ts_live_reader_abandon (self->reader);
  end (self);
  g_thread_join (self->thread);
  ts_live_reader_free (self->reader);
  ts_parser_free (self->parser);
  g_ptr_array_unref (self->updates);
  g_cond_clear (&self->taken);
  g_mutex_clear (&self->lock);
  g_cancellable_release_fd (self->ready);
  g_object_unref (self->ready);
  g_free (self);
}

static PyObject *
follow_start (PyObject *module, PyObject *arguments)
{
  g_autoptr (GError) error = NULL;
  const char *source;
  int is_address;
  TsLiveReader *reader;
  Follower *self;
  int fd;

  if (!PyArg_ParseTuple (arguments, "yp", &source, &is_address))
    return NULL;
  reader = is_address ? ts_live_reader_connect (source, TS_LIVE_READER_BACKLOG, &error)
                      : ts_live_reader_follow (source, &error);
  if (reader == NULL)
    return ts_py_raise (error);

  self = g_new0 (Follower, 1);
  self->reader = reader;
  self->ready = g_cancellable_new ();
  fd = g_cancellable_get_fd (self->ready);
  self->updates = g_ptr_array_new_with_free_func ((GDestroyNotify) update_free);
  g_mutex_init (&self->lock);
  g_cond_init (&self->taken);
  begin_log (self);
  self->thread = g_thread_new ("python-follow", follow, self);
  return Py_BuildValue ("Ni", ts_py_wrap (self, FOLLOWER, (GDestroyNotify) follower_free), fd);
}

/* Takes @update. */
static gboolean
unpack (Update *update, PyObject *events, PyObject *problems)
{
  g_autoptr (PyObject) owner = ts_py_wrap (update, "update", (GDestroyNotify) update_free);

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
  Follower *follower = PyCapsule_GetPointer (handle, FOLLOWER);
  g_autoptr (PyObject) events = follower != NULL ? PyList_New (0) : NULL;
  g_autoptr (PyObject) problems = events != NULL ? PyList_New (0) : NULL;
  g_autoptr (GPtrArray) updates = NULL;
  gboolean has_ended;

  if (problems == NULL)
    return NULL;
  g_mutex_lock (&follower->lock);
  updates = follower->updates;
  follower->updates = g_ptr_array_new_with_free_func ((GDestroyNotify) update_free);
  has_ended = follower->has_ended;
  if (!has_ended)
    g_cancellable_reset (follower->ready);
  g_cond_signal (&follower->taken);
  g_mutex_unlock (&follower->lock);

  while (updates->len > 0)
    if (!unpack (g_ptr_array_steal_index (updates, 0), events, problems))
      return NULL;
  return Py_BuildValue ("OON", events, problems, PyBool_FromLong (has_ended));
}

PyMethodDef ts_py_follow_functions[] = {
  { "follow", follow_start, METH_VARARGS, NULL },
  { "follow_read", follow_read, METH_O, NULL },
  { NULL },
};
