#include "index/sweep.h"

#include "base/order.h"
#include "base/parallel.h"

/* Each lane's page at an edge is unpacked twice, so stretches grow with the number of lanes. */
#define PAGES_PER_LANE 8
#define FEWEST_PAGES 128
#define MOST_PAGES 1024

/* The edges are chosen among the first times of every so many pages. */
#define SAMPLING 4

/* Beyond this, the turns are all that anyone waits for. */
#define MAX_THREADS 4

typedef struct
{
  const TsSweep *sweep;
  GArray *edges; /* TsTime: stretch i lies between i and i + 1 */
  guint capacity;

  GMutex lock; /* for all below */
  GCond turn_passed;
  guint n_claimed;
  guint turn;
  gboolean has_ended;
} Crew;

static GArray *
choose_edges (const TsSweep *sweep, guint pages_per_stretch)
{
  g_autoptr (GArray) times = g_array_new (FALSE, FALSE, sizeof (TsTime));
  GArray *edges = g_array_new (FALSE, FALSE, sizeof (TsTime));
  guint step = pages_per_stretch / SAMPLING;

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
claim (Crew *crew, guint *index)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&crew->lock);

  *index = crew->n_claimed++;
  return !crew->has_ended && *index + 1 < crew->edges->len;
}

static gboolean
await_turn (Crew *crew, guint index)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&crew->lock);

  while (crew->turn != index && !crew->has_ended)
    g_cond_wait (&crew->turn_passed, &crew->lock);
  return !crew->has_ended;
}

static void
pass_turn (Crew *crew, gboolean goes_on)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&crew->lock);

  crew->turn++;
  crew->has_ended |= !goes_on;
  g_cond_broadcast (&crew->turn_passed);
}

/* Events at one time cannot be cut apart, so a stretch may fill the buffer more than once. */
static gboolean
sweep_stretch (Crew *crew, guint index, TsEvent *events, GString *text)
{
  const TsSweep *sweep = crew->sweep;
  const TsTime *edge = &g_array_index (crew->edges, TsTime, index);
  g_autoptr (TsCursor) cursor =
      ts_cursor_new (sweep->snapshot, (TsRange){ edge[0], edge[1] }, sweep->kinds, sweep->ties);
  TsStretch stretch = { events, crew->capacity, text };

  while (stretch.n_events == crew->capacity)
    {
      stretch.n_events = ts_cursor_fill (cursor, events, crew->capacity);
      g_string_truncate (text, 0);
      if (stretch.n_events > 0 && sweep->prepare != NULL)
        sweep->prepare (&stretch, sweep->data);
      if (!await_turn (crew, index) || g_cancellable_is_cancelled (sweep->cancellable)
          || (stretch.n_events > 0 && !sweep->take (&stretch, sweep->data)))
        return FALSE;
    }
  return TRUE;
}

static void
work (gpointer data)
{
  Crew *crew = data;
  g_autofree TsEvent *events = g_new (TsEvent, crew->capacity);
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint index; claim (crew, &index);)
    pass_turn (crew, sweep_stretch (crew, index, events, text));
}

gboolean
ts_sweep (const TsSweep *sweep)
{
  guint n_pages = CLAMP (sweep->snapshot->n_caps * PAGES_PER_LANE, FEWEST_PAGES, MOST_PAGES);
  g_autoptr (GArray) edges = choose_edges (sweep, n_pages);
  Crew crew = { sweep, edges, MIN (2 * n_pages * TS_PAGE_EVENTS, sweep->snapshot->n_events + 1) };

  g_mutex_init (&crew.lock);
  g_cond_init (&crew.turn_passed);
  ts_run_in_parallel ("sweep", MIN (edges->len - 1, MAX_THREADS), work, &crew);
  g_cond_clear (&crew.turn_passed);
  g_mutex_clear (&crew.lock);
  return !crew.has_ended;
}
