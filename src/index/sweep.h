/* A sweep is a pass over a snapshot's events in time order, on every core. The range is cut into
 * batches. Each worker merges the lanes for one batch, waits until the earlier batches have been
 * taken, and hands its own to the callback while the events are still in its cache. */
#pragma once

#include <gio/gio.h>

#include "index/cursor.h"

typedef struct
{
  const TsEvent *events;
  guint n_events; /* at least 1 */
  GString *text;  /* empty at first; in it, one step can leave bytes for the next */
} TsEventBatch;

typedef struct
{
  const TsSnapshot *snapshot;
  TsRange range;
  TsKindSet kinds;
  TsTieOrder ties;
  /* Called in time order, one call at a time, but from several threads. FALSE ends the sweep. */
  gboolean (*take) (const TsEventBatch *batch, gpointer data);
  gpointer data;
  GCancellable *cancellable;
  /* An optional step before take, for work that needs no order. It runs for several batches at
   * once. */
  void (*prepare) (const TsEventBatch *batch, gpointer data);
  /* Optional steps after take, numbered from 0. Each is called in order too, but while the others
   * work on other batches. */
  gboolean (*follow) (const TsEventBatch *batch, guint step, gpointer data);
  guint n_follows;
} TsSweep;

/* FALSE if it was cancelled or ended early. */
gboolean ts_sweep (const TsSweep *sweep);
