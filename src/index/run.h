/* The owner of all that is derived from a snapshot's events: its threads, stops, spans and
 * profiles. Each snapshot has exactly one, as `run`, so nothing can be built twice.
 *
 * A value is built on first use, by whichever thread asks. Others that ask meanwhile wait for it,
 * so the UI thread may only peek. No answer may depend on which values happen to be built. */
#pragma once

#include <gio/gio.h>

typedef struct TsRun TsRun;

/* One kind of derived value. It is static, and its address is the key. */
typedef struct
{
  /* NULL if cancelled. The value may borrow from the snapshot, and must not hold a reference to it.
   */
  gpointer (*make) (gconstpointer source, GCancellable *cancellable);
  GDestroyNotify free_value; /* or NULL */
  gboolean uses_perf;
} TsDerived;

/* @events_run is that of a snapshot with the same events and no perf, or NULL. It must outlive the
 * new run, which leaves to it the values that do not use perf. */
TsRun *ts_run_new (TsRun *events_run);
void ts_run_free (TsRun *run);

/* The value, which lives as long as the run. NULL if cancelled. */
gconstpointer ts_run_get (TsRun *run, const TsDerived *kind, gconstpointer source,
                          GCancellable *cancellable);

/* The value if it has been built, or else NULL. It never waits. */
gconstpointer ts_run_peek (TsRun *run, const TsDerived *kind);

/* For a value that can be built during a pass made for something else. TRUE if nobody has begun it;
 * the caller must then provide it, or NULL if it was cancelled. */
gboolean ts_run_claim (TsRun *run, const TsDerived *kind);
void ts_run_provide (TsRun *run, const TsDerived *kind, gpointer value);
