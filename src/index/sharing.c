/* The thread that starts the outermost jobs is their host, and makes the replays for them. */
#include "index/sharing.h"

typedef struct Job Job;

typedef struct
{
  GMutex lock; /* for the jobs too */
  GCond changed;
  GPtrArray *jobs; /* those that have not ended */
} Host;

struct Job
{
  TsSharedJob work;
  Host *host;
  Job *parent;
  GThread *thread;
  guint n_children;
  const TsReplayRequest *request;
  TsRun *awaited_run;
  const TsDerived *awaited_kind;
};

static _Thread_local Job *current;

gboolean
ts_sharing_is_active (void)
{
  return current != NULL;
}

void
ts_sharing_submit (const TsReplayRequest *request)
{
  Job *job = current;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&job->host->lock);

  job->request = request;
  g_cond_broadcast (&job->host->changed);
  while (job->request != NULL)
    g_cond_wait (&job->host->changed, &job->host->lock);
}

void
ts_sharing_note_wait (TsRun *run, const TsDerived *kind)
{
  if (current == NULL)
    return;
  g_mutex_lock (&current->host->lock);
  current->awaited_run = run;
  current->awaited_kind = kind;
  g_cond_broadcast (&current->host->changed);
  g_mutex_unlock (&current->host->lock);
}

static gboolean
can_go_on (const Job *job)
{
  return job->request == NULL && job->n_children == 0
         && (job->awaited_run == NULL || ts_run_peek (job->awaited_run, job->awaited_kind) != NULL);
}

/* The request to serve now, or NULL. The longest goes first, as it may build the thread table that
 * the others need. */
static const TsReplayRequest *
choose_request (const Host *host)
{
  const TsReplayRequest *chosen = NULL;

  for (guint i = 0; i < host->jobs->len; i++)
    {
      const Job *job = host->jobs->pdata[i];

      if (can_go_on (job))
        return NULL;
      if (job->request != NULL
          && (chosen == NULL
              || ts_range_length (job->request->range) > ts_range_length (chosen->range)))
        chosen = job->request;
    }
  return chosen;
}

static gboolean
can_share (const TsReplayRequest *a, const TsReplayRequest *b)
{
  return a->snapshot == b->snapshot && ts_range_equal (a->range, b->range)
         && a->cancellable == b->cancellable;
}

/* The lock is released during the replay. */
static void
serve (Host *host, const TsReplayRequest *chosen)
{
  g_autoptr (GArray) consumers = g_array_new (FALSE, FALSE, sizeof (TsConsumer));
  g_autoptr (GPtrArray) served = g_ptr_array_new ();

  for (guint i = 0; i < host->jobs->len; i++)
    {
      Job *job = host->jobs->pdata[i];

      if (job->request == NULL || !can_share (job->request, chosen))
        continue;
      g_array_append_vals (consumers, job->request->consumers, job->request->n_consumers);
      g_ptr_array_add (served, job);
    }
  g_mutex_unlock (&host->lock);
  ts_replay (chosen->snapshot, chosen->range, (const TsConsumer *) consumers->data, consumers->len,
             chosen->cancellable);
  g_mutex_lock (&host->lock);
  for (guint i = 0; i < served->len; i++)
    ((Job *) served->pdata[i])->request = NULL;
  g_cond_broadcast (&host->changed);
}

static gpointer
run_job (gpointer data)
{
  Job *job = current = data;

  job->work.run (job->work.data);
  g_mutex_lock (&job->host->lock);
  g_ptr_array_remove (job->host->jobs, job);
  if (job->parent != NULL)
    job->parent->n_children--;
  g_cond_broadcast (&job->host->changed);
  g_mutex_unlock (&job->host->lock);
  return NULL;
}

static void
run_jobs (Host *host, const TsSharedJob *works, guint n_jobs)
{
  g_autofree Job *jobs = g_new (Job, n_jobs);
  const TsReplayRequest *request;

  g_mutex_lock (&host->lock);
  if (current != NULL)
    current->n_children = n_jobs;
  for (guint i = 0; i < n_jobs; i++)
    {
      jobs[i] = (Job){ works[i], host, current };
      jobs[i].thread = g_thread_new ("analysis", run_job, &jobs[i]);
      g_ptr_array_add (host->jobs, &jobs[i]);
    }
  while (current == NULL && host->jobs->len > 0)
    if ((request = choose_request (host)) != NULL)
      serve (host, request);
    else
      g_cond_wait (&host->changed, &host->lock);
  g_mutex_unlock (&host->lock);
  for (guint i = 0; i < n_jobs; i++)
    g_thread_join (jobs[i].thread);
}

void
ts_share_replays (const TsSharedJob *jobs, guint n_jobs)
{
  g_autoptr (GPtrArray) running = g_ptr_array_new ();
  Host own = { .jobs = running };

  g_mutex_init (&own.lock);
  g_cond_init (&own.changed);
  run_jobs (current != NULL ? current->host : &own, jobs, n_jobs);
  g_cond_clear (&own.changed);
  g_mutex_clear (&own.lock);
}
