/* The parser's buffer is reused, so records are copied into slabs: large buffers, each shared by
 * the jobs that point into it and recycled when the last is done. The number of slabs is what
 * bounds the memory in flight. After each job the lane's struct is copied to Lane.published under
 * the lock, and snapshots read only that copy. */
#include "index/lane-queue.h"

#include "format/record.h"

/* Together the slabs hold four of the runtime's 2 MiB blocks, so that several lanes have work. */
#define SLAB_SIZE (2 * TS_MAX_RUN_SIZE + 1024)
#define N_SLABS 32

typedef struct
{
  GThread *filler;
  guint users;
  gsize used;
  guint8 bytes[SLAB_SIZE + TS_RECORD_OVERREAD];
} Slab;

typedef enum
{
  JOB_RUN,
  JOB_GAP,
  JOB_FRONTIER,
  JOB_SETTLE,
  JOB_PLACE_LATE_EVENTS,
  JOB_FINISH
} JobType;

typedef struct
{
  JobType type;
  TsRecords run;
  Slab *slab;
  TsTime frontier;
} Job;

typedef struct
{
  TsLaneBuilder *builder; /* belongs to the worker that has the lane */
  TsTime frontier;
  GQueue jobs;
  gboolean scheduled;
  TsLane published;
} Lane;

struct TsLaneQueue
{
  TsArena *arena;

  Slab *slab; /* being filled */
  Job *gathering;

  GMutex lock; /* for all below, the slabs' users, and the lanes' jobs and published state */
  GCond changed;
  GHashTable *lanes; /* by capability */
  GQueue ready;      /* lanes that have jobs and no worker */
  GPtrArray *spare_slabs;
  guint n_slabs;
  guint n_scheduled;
};

static void
release_slab (TsLaneQueue *queue, Slab *slab)
{
  if (--slab->users > 0)
    return;
  g_ptr_array_add (queue->spare_slabs, slab);
  /* Waking the producer for each slab would trade the work for context switches. */
  if (queue->spare_slabs->len == N_SLABS / 4)
    g_cond_signal (&queue->changed);
}

static void
do_job (Lane *lane, const Job *job)
{
  switch (job->type)
    {
    case JOB_RUN:
      ts_lane_builder_add_records (lane->builder, &job->run);
      ts_header_unref (job->run.header);
      break;
    case JOB_GAP:
      ts_lane_builder_add_gap (lane->builder);
      break;
    case JOB_FRONTIER:
      lane->frontier = MAX (lane->frontier, job->frontier);
      break;
    case JOB_SETTLE:
      ts_lane_builder_settle (lane->builder);
      break;
    case JOB_PLACE_LATE_EVENTS:
      ts_lane_builder_place_late_events (lane->builder);
      break;
    case JOB_FINISH:
      ts_lane_builder_finish (lane->builder);
      break;
    }
}

static void
publish (Lane *lane)
{
  TsTime frontier = MIN (lane->frontier, ts_lane_builder_get_held_from (lane->builder));

  lane->published = *ts_lane_builder_get_lane (lane->builder);
  lane->published.states.known_until = MAX (lane->published.last_time, frontier);
}

/* The caller holds the lock, which is released while each job runs. */
static void
work_on_oldest_lane (TsLaneQueue *queue)
{
  Lane *lane = g_queue_pop_head (&queue->ready);
  Job *job;

  while ((job = g_queue_pop_head (&lane->jobs)) != NULL)
    {
      g_mutex_unlock (&queue->lock);
      do_job (lane, job);
      g_mutex_lock (&queue->lock);
      publish (lane);
      if (job->slab != NULL)
        release_slab (queue, job->slab);
      g_free (job);
    }
  lane->scheduled = FALSE;
  if (--queue->n_scheduled == 0)
    g_cond_signal (&queue->changed);
}

static void
work_or_wait (TsLaneQueue *queue)
{
  if (queue->ready.length > 0)
    work_on_oldest_lane (queue);
  else
    g_cond_wait (&queue->changed, &queue->lock);
}

void
ts_lane_queue_work (TsLaneQueue *queue, gboolean leaves_newest)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&queue->lock);
  guint n_left = leaves_newest ? 1 : 0;

  /* A lone lane is the one that the caller has just read for. */
  if (queue->ready.length == 1)
    work_on_oldest_lane (queue);
  while (queue->ready.length > n_left)
    work_on_oldest_lane (queue);
}

static void
lane_free (gpointer data)
{
  Lane *lane = data;

  ts_lane_builder_free (lane->builder);
  g_free (lane);
}

TsLaneQueue *
ts_lane_queue_new (TsArena *arena)
{
  TsLaneQueue *queue = g_new0 (TsLaneQueue, 1);

  queue->arena = arena;
  queue->lanes = g_hash_table_new_full (NULL, NULL, NULL, lane_free);
  queue->spare_slabs = g_ptr_array_new_with_free_func (g_free);
  g_mutex_init (&queue->lock);
  g_cond_init (&queue->changed);
  return queue;
}

static void
schedule (TsLaneQueue *queue, Lane *lane, Job *job)
{
  g_queue_push_tail (&lane->jobs, job);
  if (lane->scheduled)
    return;
  lane->scheduled = TRUE;
  queue->n_scheduled++;
  g_queue_push_tail (&queue->ready, lane);
}

static void
submit (TsLaneQueue *queue, const TsHeader *header, guint16 cap, Job *job)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&queue->lock);
  Lane *lane = g_hash_table_lookup (queue->lanes, GUINT_TO_POINTER (cap));

  if (lane == NULL)
    {
      lane = g_new0 (Lane, 1);
      lane->builder = ts_lane_builder_new (queue->arena, cap,
                                           ts_header_layout (header, TS_EVENT_GC_WORK) != NULL);
      publish (lane);
      g_hash_table_insert (queue->lanes, GUINT_TO_POINTER (cap), lane);
    }
  if (job->slab != NULL)
    job->slab->users++;
  schedule (queue, lane, job);
}

void
ts_lane_queue_flush (TsLaneQueue *queue)
{
  Job *job = g_steal_pointer (&queue->gathering);

  if (job != NULL)
    submit (queue, job->run.header, job->run.cap, job);
}

/* Prefers a slab that the calling thread filled before, as any other lies in another core's
 * cache. */
static Slab *
take_slab (TsLaneQueue *queue)
{
  GPtrArray *spare = queue->spare_slabs;

  for (guint i = spare->len; i > 0; i--)
    if (((Slab *) spare->pdata[i - 1])->filler == g_thread_self ())
      return g_ptr_array_steal_index (spare, i - 1);
  if (queue->n_slabs == N_SLABS)
    return g_ptr_array_steal_index (spare, 0);
  queue->n_slabs++;
  return g_new0 (Slab, 1);
}

static void
replace_slab (TsLaneQueue *queue)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&queue->lock);

  if (queue->slab != NULL)
    release_slab (queue, queue->slab);
  while (queue->spare_slabs->len == 0 && queue->n_slabs == N_SLABS)
    work_or_wait (queue);
  queue->slab = take_slab (queue);
  queue->slab->filler = g_thread_self ();
  queue->slab->users = 1;
  queue->slab->used = 0;
}

void
ts_lane_queue_add_records (TsLaneQueue *queue, const TsRecords *group)
{
  /* The gap after each job keeps a worker's overread off the bytes being written. */
  gboolean fits =
      queue->slab != NULL && queue->slab->used + TS_RECORD_OVERREAD + group->size <= SLAB_SIZE;

  g_return_if_fail (group->size <= TS_MAX_RUN_SIZE);

  if (!fits || (queue->gathering != NULL && queue->gathering->run.sequence != group->sequence))
    ts_lane_queue_flush (queue);
  if (!fits)
    replace_slab (queue);
  if (queue->gathering == NULL)
    {
      queue->slab->used += TS_RECORD_OVERREAD;
      queue->gathering = g_new0 (Job, 1);
      queue->gathering->slab = queue->slab;
      queue->gathering->run =
          (TsRecords){ ts_header_ref (group->header), queue->slab->bytes + queue->slab->used, 0,
                       group->sequence, group->cap };
    }
  memcpy (queue->slab->bytes + queue->slab->used, group->records, group->size);
  queue->slab->used += group->size;
  queue->gathering->run.size += group->size;
}

void
ts_lane_queue_add_gap (TsLaneQueue *queue, const TsHeader *header, guint16 cap)
{
  ts_lane_queue_flush (queue);
  submit (queue, header, cap, g_memdup2 (&(Job){ .type = JOB_GAP }, sizeof (Job)));
}

void
ts_lane_queue_add_frontier (TsLaneQueue *queue, const TsHeader *header, guint16 cap, TsTime time)
{
  ts_lane_queue_flush (queue);
  submit (queue, header, cap,
          g_memdup2 (&(Job){ .type = JOB_FRONTIER, .frontier = time }, sizeof (Job)));
}

static void
do_on_lanes (TsLaneQueue *queue, JobType type, int skipped_cap)
{
  GHashTableIter iter;
  gpointer cap;
  gpointer lane;

  ts_lane_queue_flush (queue);
  g_mutex_lock (&queue->lock);
  g_hash_table_iter_init (&iter, queue->lanes);
  while (g_hash_table_iter_next (&iter, &cap, &lane))
    if (GPOINTER_TO_INT (cap) != skipped_cap)
      schedule (queue, lane, g_memdup2 (&(Job){ .type = type }, sizeof (Job)));
  while (queue->n_scheduled > 0)
    work_or_wait (queue);
  g_mutex_unlock (&queue->lock);
}

static void
free_slabs (TsLaneQueue *queue)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&queue->lock);

  if (queue->slab != NULL)
    release_slab (queue, g_steal_pointer (&queue->slab));
  g_ptr_array_set_size (queue->spare_slabs, 0);
  queue->n_slabs = 0;
}

void
ts_lane_queue_settle (TsLaneQueue *queue, int open_cap)
{
  do_on_lanes (queue, JOB_SETTLE, open_cap);
}

void
ts_lane_queue_place_late_events (TsLaneQueue *queue)
{
  do_on_lanes (queue, JOB_PLACE_LATE_EVENTS, -1);
  free_slabs (queue);
}

void
ts_lane_queue_finish (TsLaneQueue *queue)
{
  do_on_lanes (queue, JOB_FINISH, -1);
  free_slabs (queue);
}

void
ts_lane_queue_free (TsLaneQueue *queue)
{
  ts_lane_queue_settle (queue, -1);
  free_slabs (queue);

  g_hash_table_unref (queue->lanes);
  g_ptr_array_unref (queue->spare_slabs);
  g_cond_clear (&queue->changed);
  g_mutex_clear (&queue->lock);
  g_free (queue);
}

GArray *
ts_lane_queue_copy_lanes (TsLaneQueue *queue)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&queue->lock);
  GArray *lanes = g_array_new (FALSE, FALSE, sizeof (TsLane));
  GHashTableIter iter;
  gpointer lane;

  g_hash_table_iter_init (&iter, queue->lanes);
  while (g_hash_table_iter_next (&iter, NULL, &lane))
    g_array_append_val (lanes, ((Lane *) lane)->published);
  return lanes;
}
