/* Things that are worked out from one immutable source, at most once, by whichever worker asks
 * first. Others that ask meanwhile wait for it, so never call ts_memo_get () on the UI thread. */
#pragma once

#include <gio/gio.h>

typedef struct TsMemo TsMemo;

/* Static; its address is the key. */
typedef struct
{
  /* NULL if cancelled. The value may borrow from the source, and must not hold a reference to it.
   */
  gpointer (*make) (gconstpointer source, GCancellable *cancellable);
  GDestroyNotify free_value;
} TsMemoKind;

TsMemo *ts_memo_new (void);
void ts_memo_free (TsMemo *memo);

/* Lives as long as the memo. NULL if cancelled. */
gconstpointer ts_memo_get (TsMemo *memo, const TsMemoKind *kind, gconstpointer source,
                           GCancellable *cancellable);
