/* The kernel advances the head and we advance the tail. Both only grow, and the kernel writes over
 * nothing that the tail has not passed. */
#include "perf/ring.h"

#include <glib/gi18n-lib.h>
#include <linux/perf_event.h>
#include <sys/mman.h>
#include <unistd.h>

#include "perf/decode.h"

struct TsPerfRing
{
  struct perf_event_mmap_page *control; /* the page before the records */
  gsize page_size;
  gsize size;                                       /* of the records' pages */
  guint64 copy[G_MAXUINT16 / sizeof (guint64) + 1]; /* of the last record, whole and aligned */
};

TsPerfRing *
ts_perf_ring_new (int fd, guint n_pages)
{
  gsize page_size = sysconf (_SC_PAGESIZE);
  gsize size = n_pages * page_size;
  gpointer mapping = mmap (NULL, page_size + size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
  TsPerfRing *self;

  if (mapping == MAP_FAILED)
    return NULL;
  self = g_new (TsPerfRing, 1);
  self->control = mapping;
  self->page_size = page_size;
  self->size = size;
  return self;
}

void
ts_perf_ring_free (TsPerfRing *self)
{
  munmap (self->control, self->page_size + self->size);
  g_free (self);
}

/* A record may begin at the ring's end, and go on at its start. */
static void
copy_out (const TsPerfRing *self, guint64 position, guint8 *to, gsize size)
{
  const guint8 *records = (const guint8 *) self->control + self->page_size;
  gsize offset = position & (self->size - 1);
  gsize before_end = MIN (size, self->size - offset);

  memcpy (to, records + offset, before_end);
  memcpy (to + before_end, records, size - before_end);
}

TsPerfRead
ts_perf_ring_next (TsPerfRing *self, const TsPerfInfo *info, TsPerfRecord *record, GError **error)
{
  guint64 head = __atomic_load_n (&self->control->data_head, __ATOMIC_ACQUIRE);
  guint64 tail = self->control->data_tail;
  guint8 *bytes = (guint8 *) self->copy;
  const TsPerfEvent *event = NULL;
  struct perf_event_header header;
  gboolean is_whole;
  guint64 time;

  if (head == tail)
    return TS_PERF_READ_AGAIN;
  copy_out (self, tail, (guint8 *) &header, sizeof header);
  is_whole = header.size >= sizeof header && header.size <= MIN (head - tail, self->size);
  if (is_whole)
    {
      copy_out (self, tail, bytes, header.size);
      event = ts_perf_identify (info, bytes, &time);
    }
  /* Nothing marks the record after one of a wrong size, so all that has come is dropped. */
  __atomic_store_n (&self->control->data_tail, is_whole ? tail + header.size : head,
                    __ATOMIC_RELEASE);
  if (event != NULL && ts_perf_decode (event, bytes, record))
    return TS_PERF_READ_RECORD;
  g_set_error (error, G_IO_ERROR, G_IO_ERROR_FAILED,
               _ ("A record of type %u from the kernel could not be read"), header.type);
  return TS_PERF_READ_ERROR;
}
