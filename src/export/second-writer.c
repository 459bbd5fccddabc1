#include "export/second-writer.h"

#define CHUNK_SIZE (256 << 10)
#define CHUNKS_AHEAD 16

struct TsSecondWriter
{
  TsOutput *output;
  void (*write) (TsSecondWriter *self, GString *text, gpointer data);
  gpointer data;
  GThread *thread;
  GString *text;
  GAsyncQueue *full; /* GString; the last is empty */
  GAsyncQueue *spare;
  gboolean has_ended;
  gboolean has_failed; /* atomic */
};

static void
hand_over (TsSecondWriter *self)
{
  GString *chunk = g_async_queue_pop (self->spare);
  GString emptied = *g_string_truncate (chunk, 0);

  *chunk = *self->text;
  *self->text = emptied;
  g_async_queue_push (self->full, chunk);
}

gboolean
ts_second_writer_offer (TsSecondWriter *self)
{
  if (G_LIKELY (self->text->len < CHUNK_SIZE))
    return TRUE;
  hand_over (self);
  return !g_atomic_int_get (&self->has_failed);
}

static gpointer
run (gpointer data)
{
  TsSecondWriter *self = data;

  self->write (self, self->text, self->data);
  if (self->text->len > 0)
    hand_over (self);
  hand_over (self);
  return NULL;
}

static void
free_text (gpointer text)
{
  g_string_free (text, TRUE);
}

TsSecondWriter *
ts_second_writer_start (TsOutput *output,
                        void (*write) (TsSecondWriter *self, GString *text, gpointer data),
                        gpointer data)
{
  TsSecondWriter *self = g_new (TsSecondWriter, 1);

  *self = (TsSecondWriter){ output,
                            write,
                            data,
                            .text = g_string_new (NULL),
                            g_async_queue_new (),
                            g_async_queue_new_full (free_text) };
  for (guint i = 0; i < CHUNKS_AHEAD; i++)
    g_async_queue_push (self->spare, g_string_new (NULL));
  self->thread = g_thread_new ("writer", run, self);
  return self;
}

static gboolean
take_chunk (TsSecondWriter *self)
{
  GString *chunk = g_async_queue_pop (self->full);
  gboolean is_well = ts_output_write (self->output, chunk->str, chunk->len);

  self->has_ended = chunk->len == 0;
  g_atomic_int_set (&self->has_failed, !is_well);
  g_async_queue_push (self->spare, chunk);
  return is_well;
}

gboolean
ts_second_writer_drain (TsSecondWriter *self)
{
  if (self->has_ended)
    return ts_output_drain (self->output);
  return self->output->text->len < CHUNK_SIZE || take_chunk (self);
}

void
ts_second_writer_finish (TsSecondWriter *self)
{
  while (!self->has_ended)
    take_chunk (self);
  g_thread_join (self->thread);
  g_async_queue_unref (self->full);
  g_async_queue_unref (self->spare);
  free_text (self->text);
  g_free (self);
}
