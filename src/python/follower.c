#include "python/follower.h"

#include <glib/gi18n-lib.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/system-error.h"
#include "format/parser.h"
#include "format/record.h"

#define MOST_WAITING 16 /* updates; beyond them the reader's backlog fills */

/* A program that flushes its log by restarting it writes the next header well within this time. */
#define END_AFTER (100 * G_TIME_SPAN_MILLISECOND)

struct TsFollower
{
  TsLiveReader *reader;
  GThread *thread;
  int fd;
  TsParser *parser;
  guint32 running[TS_MAX_CAPS + 1]; /* the thread on each capability */

  GMutex lock; /* guards the fields below */
  GCond taken;
  GPtrArray *updates;
  gboolean has_ended;
};

void
ts_update_free (TsUpdate *update)
{
  g_clear_pointer (&update->header, ts_header_unref);
  g_clear_pointer (&update->events, g_array_unref);
  g_clear_error (&update->error);
  g_free (update->records);
  g_free (update->problem);
  g_free (update);
}

static void
post (TsFollower *self, TsUpdate update)
{
  g_mutex_lock (&self->lock);
  while (self->updates->len >= MOST_WAITING && !self->has_ended)
    g_cond_wait (&self->taken, &self->lock);
  g_ptr_array_add (self->updates, g_memdup2 (&update, sizeof update));
  eventfd_write (self->fd, 1);
  g_mutex_unlock (&self->lock);
}

static void
end (TsFollower *self)
{
  g_mutex_lock (&self->lock);
  self->has_ended = TRUE;
  eventfd_write (self->fd, 1);
  g_cond_signal (&self->taken);
  g_mutex_unlock (&self->lock);
}

static void
on_records (const TsRecords *group, gpointer data)
{
  TsFollower *self = data;
  guint32 *running = &self->running[MIN (group->cap, TS_MAX_CAPS)];
  TsUpdate update = { ts_header_ref (group->header), g_malloc0 (group->size + TS_RECORD_OVERREAD),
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
  ((TsFollower *) data)->running[MIN (cap, TS_MAX_CAPS)] = 0;
}

static void
on_damage (guint64 offset, guint64 bytes_lost, const char *message, gpointer self)
{
  post (self, (TsUpdate){ .problem = g_strdup (message) });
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
begin_log (TsFollower *self)
{
  static const TsParserSink sink = { ignore_header, ignore_block, on_records,
                                     ignore_block,  on_gap,       on_damage };

  g_clear_pointer (&self->parser, ts_parser_free);
  self->parser = ts_parser_new (&sink, self);
  memset (self->running, 0, sizeof self->running);
}

static void
finish_log (TsFollower *self, GError **error)
{
  TsEnding ending;

  if (ts_parser_finish (self->parser, &ending, error) && ending.truncated)
    on_damage (0, 0, _ ("The log stops before its end"), self);
}

/* FALSE at the end. */
static gboolean
take_chunk (TsFollower *self, const TsChunk *chunk, GError **error)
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
  TsFollower *self = data;
  GError *error = NULL;

  for (gboolean goes_on = TRUE; goes_on;)
    {
      g_autofree TsChunk *chunk = ts_live_reader_pop (self->reader, END_AFTER);

      goes_on =
          chunk != NULL ? take_chunk (self, chunk, &error) : !ts_parser_is_after_end (self->parser);
    }
  if (error != NULL)
    post (self, (TsUpdate){ .error = error });
  end (self);
  return NULL;
}

TsFollower *
ts_follower_new (TsLiveReader *reader, GError **error)
{
  int fd = eventfd (0, EFD_CLOEXEC | EFD_NONBLOCK);
  TsFollower *self;

  if (fd < 0)
    {
      ts_fail_by_errno (NULL, error);
      ts_live_reader_free (reader);
      return NULL;
    }
  self = g_new0 (TsFollower, 1);
  self->reader = reader;
  self->fd = fd;
  self->updates = g_ptr_array_new_with_free_func ((GDestroyNotify) ts_update_free);
  g_mutex_init (&self->lock);
  g_cond_init (&self->taken);
  begin_log (self);
  self->thread = g_thread_new ("python-follow", follow, self);
  return self;
}

void
ts_follower_free (TsFollower *self)
{
  ts_live_reader_abandon (self->reader);
  end (self);
  g_thread_join (self->thread);
  ts_live_reader_free (self->reader);
  ts_parser_free (self->parser);
  g_ptr_array_unref (self->updates);
  g_cond_clear (&self->taken);
  g_mutex_clear (&self->lock);
  close (self->fd);
  g_free (self);
}

int
ts_follower_get_fd (const TsFollower *self)
{
  return self->fd;
}

GPtrArray *
ts_follower_take (TsFollower *self, gboolean *has_ended)
{
  GPtrArray *updates;
  eventfd_t count;

  g_mutex_lock (&self->lock);
  updates = self->updates;
  self->updates = g_ptr_array_new_with_free_func ((GDestroyNotify) ts_update_free);
  *has_ended = self->has_ended;
  if (!self->has_ended)
    eventfd_read (self->fd, &count);
  g_cond_signal (&self->taken);
  g_mutex_unlock (&self->lock);
  return updates;
}
