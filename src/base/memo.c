#include "base/memo.h"

#define CANCEL_CHECK_US 20000

struct TsMemo
{
  GMutex lock;
  GCond made;
  GHashTable *values; /* from kind; NULL while it is being made */
};

TsMemo *
ts_memo_new (void)
{
  TsMemo *memo = g_new (TsMemo, 1);

  g_mutex_init (&memo->lock);
  g_cond_init (&memo->made);
  memo->values = g_hash_table_new (NULL, NULL);
  return memo;
}

static void
free_value (gpointer kind, gpointer value, gpointer data)
{
  ((const TsMemoKind *) kind)->free_value (value);
}

void
ts_memo_free (TsMemo *memo)
{
  g_hash_table_foreach (memo->values, free_value, NULL);
  g_hash_table_unref (memo->values);
  g_cond_clear (&memo->made);
  g_mutex_clear (&memo->lock);
  g_free (memo);
}

gconstpointer
ts_memo_get (TsMemo *memo, const TsMemoKind *kind, gconstpointer source, GCancellable *cancellable)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&memo->lock);
  gpointer value = NULL;

  while (g_hash_table_lookup_extended (memo->values, kind, NULL, &value))
    {
      if (value != NULL || g_cancellable_is_cancelled (cancellable))
        return value;
      g_cond_wait_until (&memo->made, &memo->lock, g_get_monotonic_time () + CANCEL_CHECK_US);
    }
  g_hash_table_insert (memo->values, (gpointer) kind, NULL);
  g_mutex_unlock (&memo->lock);
  value = kind->make (source, cancellable);
  g_mutex_lock (&memo->lock);
  if (value != NULL)
    g_hash_table_insert (memo->values, (gpointer) kind, value);
  else
    g_hash_table_remove (memo->values, kind);
  g_cond_broadcast (&memo->made);
  return value;
}
