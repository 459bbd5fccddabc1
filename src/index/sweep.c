#include "index/sweep.h"

#include "base/order.h"
#include "base/parallel.h"

/* A page that straddles the edge between two batches is unpacked twice, and each lane has one. So
 * batches grow with the number of lanes. */
#define PAGES_PER_LANE 8
#define FEWEST_PAGES 128
#define MOST_PAGES 1024

/* The edges are chosen among the first times of every so many pages. */
#define SAMPLING 4

/* Each ordered step works on one batch at a time. So many more workers are needed to merge the
 * lanes for them, and any others would only wait for their turns. */
#define MERGERS 4

typedef struct
{
  const TsSweep *sweep;
  GArray *edges; /* TsTime: batch i lies between i and i + 1 */
  guint capacity;

  GMutex lock; /* for all below */
  GCond turn_passed;
  guint n_claimed;
  guint *turns; /* the batch that may be taken, and then the one for each later step */
  gboolean has_ended;
} Workers;

static GArray *
choose_edges (const TsSweep *sweep, guint pages_per_batch)
{
  g_autoptr (GArray) times = g_array_new (FALSE, FALSE, sizeof (TsTime));
  GArray *edges = g_array_new (FALSE, FALSE, sizeof (TsTime));
  guint step = pages_per_batch / SAMPLING;

  for (guint i = 0; i < ts_snapshot_n_lanes (sweep->snapshot); i++)
    {
      const TsArray *pages = &sweep->snapshot->lanes[i].pages;
      gsize end = ts_array_count_before (pages, sweep->range.end, 0);

      for (gsize k = ts_array_count_before (pages, sweep->range.start, 0); k < end; k += SAMPLING)
        {
          const TsPage *page = ts_array_at (pages, k);

          if (ts_kind_set_meets (page->kinds, sweep->kinds))
            g_array_append_val (times, page->first_time);
        }
    }
  g_array_sort (times, ts_compare_times);
  g_array_append_val (edges, sweep->range.start);
  for (guint i = step; i < times->len; i += step)
    g_array_append_val (edges, g_array_index (times, TsTime, i));
  return g_array_append_val (edges, sweep->range.end);
}

static gboolean
claim (Workers *workers, guint *index)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&workers->lock);

  *index = workers->n_claimed++;
  return !workers->has_ended && *index + 1 < workers->edges->len;
}

/* Waits for the turn of batch @index. A full buffer keeps the turn, as more follows. */
static gboolean
step_in_turn (Workers *workers, guint step, guint index, const TsEventBatch *batch)
{
  const TsSweep *sweep = workers->sweep;
  gboolean goes_on;

  g_mutex_lock (&workers->lock);
  while (workers->turns[step] != index && !workers->has_ended)
    g_cond_wait (&workers->turn_passed, &workers->lock);
  goes_on = !workers->has_ended && !g_cancellable_is_cancelled (sweep->cancellable);
  g_mutex_unlock (&workers->lock);
  if (goes_on && batch->n_events > 0)
    goes_on =
        step == 0 ? sweep->take (batch, sweep->data) : sweep->follow (batch, step - 1, sweep->data);
  g_mutex_lock (&workers->lock);
  workers->turns[step] += batch->n_events < workers->capacity;
  workers->has_ended |= !goes_on;
  g_cond_broadcast (&workers->turn_passed);
  g_mutex_unlock (&workers->lock);
  return goes_on;
}

/* An edge cannot part events that have the same time, so a batch may fill the buffer more than
 * once. */
static void
sweep_batch (Workers *workers, guint index, TsEvent *events, GString *text)
{
  const TsSweep *sweep = workers->sweep;
  const TsTime *edge = &g_array_index (workers->edges, TsTime, index);
  g_autoptr (TsCursor) cursor =
      ts_cursor_new (sweep->snapshot, (TsRange){ edge[0], edge[1] }, sweep->kinds, sweep->ties);
  TsEventBatch batch = { events, 0, text };

  do
    {
      batch.n_events = ts_cursor_fill (cursor, events, workers->capacity);
      g_string_truncate (text, 0);
      if (batch.n_events > 0 && sweep->prepare != NULL)
        sweep->prepare (&batch, sweep->data);
      for (guint step = 0; step <= sweep->n_follows; step++)
        if (!step_in_turn (workers, step, index, &batch))
          return;
    }
  while (batch.n_events == workers->capacity);
}

static gpointer
work (gpointer data)
{
  Workers *workers = data;
  g_autofree TsEvent *events = g_new (TsEvent, workers->capacity);
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint index; claim (workers, &index);)
    sweep_batch (workers, index, events, text);
  return NULL;
}

gboolean
ts_sweep (const TsSweep *sweep)
{
  guint n_pages = CLAMP (sweep->snapshot->n_caps * PAGES_PER_LANE, FEWEST_PAGES, MOST_PAGES);
  g_autoptr (GArray) edges = choose_edges (sweep, n_pages);
  g_autofree guint *turns = g_new0 (guint, 1 + sweep->n_follows);
  Workers workers = { sweep, edges,
                      MIN (2 * n_pages * TS_PAGE_EVENTS, sweep->snapshot->n_events + 1),
                      .turns = turns };

  g_mutex_init (&workers.lock);
  g_cond_init (&workers.turn_passed);
  ts_run_in_parallel ("sweep", MIN (edges->len - 1, 1 + sweep->n_follows + MERGERS), work,
                      &workers);
  g_cond_clear (&workers.turn_passed);
  g_mutex_clear (&workers.lock);
  return !workers.has_ended;
}
