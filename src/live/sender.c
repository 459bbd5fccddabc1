#include "live/sender.h"

#include <errno.h>
#include <sys/socket.h>
#include <unistd.h>

#include "platform/files.h"

#define BACKLOG ((gsize) 64 << 20)

struct TsSender
{
  int socket;
  GThread *thread;
  GAsyncQueue *chunks;
  _Atomic gsize backlog;
  gsize dropped; /* and not yet reported */
};

static gsize
measure (const TsChunk *chunk)
{
  return sizeof *chunk + (chunk->type == TS_CHUNK_BYTES ? chunk->size : 0);
}

/* A failure means that the receiver is gone, and the chunks are then thrown away. */
static gpointer
send_chunks (gpointer data)
{
  TsSender *self = data;

  for (;;)
    {
      g_autofree TsChunk *chunk = g_async_queue_pop (self->chunks);
      gssize step = 0;

      if (chunk->type == TS_CHUNK_STOPPED)
        return NULL;
      for (gsize sent = 0; sent < measure (chunk) && step >= 0; sent += step)
        step = TS_RETRY (
            send (self->socket, (guint8 *) chunk + sent, measure (chunk) - sent, MSG_NOSIGNAL));
      self->backlog -= measure (chunk);
    }
}

static void
enqueue (TsSender *self, TsChunk *chunk)
{
  self->backlog += measure (chunk);
  g_async_queue_push (self->chunks, chunk);
}

static void
enqueue_notice (TsSender *self, TsChunkType type, gsize size)
{
  TsChunk *chunk = g_new0 (TsChunk, 1);

  chunk->type = type;
  chunk->size = size;
  enqueue (self, chunk);
}

static void
report_dropped (TsSender *self)
{
  if (self->dropped > 0)
    enqueue_notice (self, TS_CHUNK_DROPPED, self->dropped);
  self->dropped = 0;
}

TsSender *
ts_sender_new (int socket)
{
  TsSender *self = g_new0 (TsSender, 1);

  self->socket = socket;
  self->chunks = g_async_queue_new ();
  self->thread = g_thread_new ("live-send", send_chunks, self);
  return self;
}

void
ts_sender_add (TsSender *self, TsChunk *chunk)
{
  if (chunk->type == TS_CHUNK_DROPPED
      || ts_backlog_is_full (self->backlog, BACKLOG, self->dropped > 0))
    {
      self->dropped += chunk->size;
      g_free (chunk);
      return;
    }
  report_dropped (self);
  enqueue (self, chunk);
}

void
ts_sender_free (TsSender *self)
{
  report_dropped (self);
  enqueue_notice (self, TS_CHUNK_STOPPED, 0);
  g_thread_join (self->thread);
  g_async_queue_unref (self->chunks);
  close (self->socket);
  g_free (self);
}
