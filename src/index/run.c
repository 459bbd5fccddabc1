#include "index/run.h"

#include "index/sharing.h"

#define CANCEL_CHECK_US 20000

struct TsRun
{
  TsRun *events_run;
  GMutex lock;
  GCond provided;
  GHashTable *values; /* from kind; NULL while it is being built */
};

TsRun *
ts_run_new (TsRun *events_run)
{
  TsRun *run = g_new (TsRun, 1);

  run->events_run = events_run;
  g_mutex_init (&run->lock);
  g_cond_init (&run->provided);
  run->values = g_hash_table_new (NULL, NULL);
  return run;
}

static void
free_value (gpointer kind, gpointer value, gpointer data)
{
  if (((const TsDerived *) kind)->free_value != NULL)
    ((const TsDerived *) kind)->free_value (value);
}

void
ts_run_free (TsRun *run)
{
  g_hash_table_foreach (run->values, free_value, NULL);
  g_hash_table_unref (run->values);
  g_cond_clear (&run->provided);
  g_mutex_clear (&run->lock);
  g_free (run);
}

static TsRun *
lock_owner (TsRun *run, const TsDerived *kind)
{
  while (run->events_run != NULL && !kind->uses_perf)
    run = run->events_run;
  g_mutex_lock (&run->lock);
  return run;
}

gconstpointer
ts_run_peek (TsRun *run, const TsDerived *kind)
{
  TsRun *owner = lock_owner (run, kind);
  gconstpointer value = g_hash_table_lookup (owner->values, kind);

  g_mutex_unlock (&owner->lock);
  return value;
}

gboolean
ts_run_claim (TsRun *run, const TsDerived *kind)
{
  TsRun *owner = lock_owner (run, kind);
  gboolean is_first = !g_hash_table_contains (owner->values, kind);

  if (is_first)
    g_hash_table_insert (owner->values, (gpointer) kind, NULL);
  g_mutex_unlock (&owner->lock);
  return is_first;
}

void
ts_run_provide (TsRun *run, const TsDerived *kind, gpointer value)
{
  TsRun *owner = lock_owner (run, kind);

  if (value != NULL)
    g_hash_table_insert (owner->values, (gpointer) kind, value);
  else
    g_hash_table_remove (owner->values, kind);
  g_cond_broadcast (&owner->provided);
  g_mutex_unlock (&owner->lock);
}

/* Waits for another thread that is building the value. NULL if that gave up, or if cancelled. */
static gpointer
await (TsRun *run, const TsDerived *kind, GCancellable *cancellable)
{
  gpointer value = NULL;
  TsRun *owner;

  ts_sharing_note_wait (run, kind);
  owner = lock_owner (run, kind);
  while (g_hash_table_lookup_extended (owner->values, kind, NULL, &value) && value == NULL
         && !g_cancellable_is_cancelled (cancellable))
    g_cond_wait_until (&owner->provided, &owner->lock, g_get_monotonic_time () + CANCEL_CHECK_US);
  g_mutex_unlock (&owner->lock);
  ts_sharing_note_wait (NULL, NULL);
  return value;
}

gconstpointer
ts_run_get (TsRun *run, const TsDerived *kind, gconstpointer source, GCancellable *cancellable)
{
  gpointer value;

  while (!ts_run_claim (run, kind))
    if ((value = await (run, kind, cancellable)) != NULL
        || g_cancellable_is_cancelled (cancellable))
      return value;
  value = kind->make (source, cancellable);
  ts_run_provide (run, kind, value);
  return value;
}
