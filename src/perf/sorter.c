#include "perf/sorter.h"

#include <string.h>

#define MAX_ROUND_SIZE (120 << 20)

typedef struct
{
  guint64 time;   /* of its first entry */
  guint64 serial; /* so that equal times stay in the file's order */
  const guint8 *next;
  const guint8 *end;
} Run;

struct TsPerfSorter
{
  GByteArray *filling; /* entries */
  GByteArray *ended;   /* those of the round before */
  GArray *starts;      /* guint: where each run begins in @filling */
  GArray *heap;        /* Run */
  guint64 n_runs;
  guint64 last;    /* the time of the last entry added */
  guint64 latest;  /* of this round alone, so that a damaged time is soon forgotten */
  guint64 pending; /* the latest of the last round */
  guint64 ready;   /* and of the one before */
};

TsPerfSorter *
ts_perf_sorter_new (void)
{
  TsPerfSorter *self = g_new0 (TsPerfSorter, 1);

  self->filling = g_byte_array_new ();
  self->ended = g_byte_array_new ();
  self->starts = g_array_new (FALSE, FALSE, sizeof (guint));
  self->heap = g_array_new (FALSE, FALSE, sizeof (Run));
  return self;
}

void
ts_perf_sorter_free (TsPerfSorter *self)
{
  g_byte_array_unref (self->filling);
  g_byte_array_unref (self->ended);
  g_array_unref (self->starts);
  g_array_unref (self->heap);
  g_free (self);
}

static inline guint
stride (const TsPerfEntry *entry)
{
  return sizeof *entry + (entry->size + 7) / 8 * 8;
}

static inline const TsPerfEntry *
first_entry (const Run *run)
{
  return (gconstpointer) run->next;
}

static inline gboolean
precedes (const Run *a, const Run *b)
{
  return a->time != b->time ? a->time < b->time : a->serial < b->serial;
}

static void
push_run (TsPerfSorter *self, guint start, guint end)
{
  Run run = { 0, self->n_runs++, self->filling->data + start, self->filling->data + end };
  guint place = self->heap->len;
  Run *heap = (gpointer) g_array_set_size (self->heap, place + 1)->data;

  run.time = first_entry (&run)->time;
  for (; place > 0 && precedes (&run, &heap[(place - 1) / 2]); place = (place - 1) / 2)
    heap[place] = heap[(place - 1) / 2];
  heap[place] = run;
}

static inline void
replace_top (Run *heap, guint n, Run run)
{
  guint place = 0;

  for (guint child = 1; child < n; place = child, child = 2 * child + 1)
    {
      child += child + 1 < n && precedes (&heap[child + 1], &heap[child]);
      if (!precedes (&heap[child], &run))
        break;
      heap[place] = heap[child];
    }
  heap[place] = run;
}

/* All of the round before becomes ready, so its memory is free by the time of the next add. */
void
ts_perf_sorter_end_round (TsPerfSorter *self)
{
  GByteArray *spare = self->ended;
  const guint *starts = (gpointer) self->starts->data;
  guint n = self->starts->len;

  for (guint i = 0; i < n; i++)
    push_run (self, starts[i], i + 1 < n ? starts[i + 1] : self->filling->len);
  g_array_set_size (self->starts, 0);
  self->ended = self->filling;
  self->filling = spare;
  self->ready = self->pending;
  self->pending = self->latest;
  self->latest = 0;
}

void
ts_perf_sorter_finish (TsPerfSorter *self)
{
  ts_perf_sorter_end_round (self);
  self->ready = G_MAXUINT64;
}

gboolean
ts_perf_sorter_add (TsPerfSorter *self, const TsPerfEntry *entry, const guint8 *bytes)
{
  guint start = self->starts->len > 0 ? self->filling->len : 0;
  guint8 *place = g_byte_array_set_size (self->filling, start + stride (entry))->data + start;

  memcpy (place, entry, sizeof *entry);
  memcpy (place + sizeof *entry, bytes, entry->size);
  if (start == 0 || entry->time < self->last)
    g_array_append_val (self->starts, start);
  self->last = entry->time;
  self->latest = MAX (self->latest, entry->time);
  if (start < MAX_ROUND_SIZE)
    return FALSE;
  ts_perf_sorter_end_round (self);
  return TRUE;
}

const TsPerfEntry *
ts_perf_sorter_take (TsPerfSorter *self)
{
  Run *heap = (gpointer) self->heap->data;
  guint n = self->heap->len;
  const TsPerfEntry *entry;
  Run run;

  if (n == 0 || heap->time > self->ready)
    return NULL;
  run = *heap;
  entry = first_entry (&run);
  run.next += stride (entry);
  if (run.next < run.end)
    run.time = first_entry (&run)->time;
  else
    {
      run = heap[--n];
      g_array_set_size (self->heap, n);
    }
  replace_top (heap, n, run);
  return entry;
}
