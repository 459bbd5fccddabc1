/* What the nonmoving collector did: its phases, and the censuses of its heap. */
#pragma once

#include <gio/gio.h>

#include "index/snapshot.h"

typedef enum
{
  TS_NONMOVING_MARK,
  TS_NONMOVING_SYNC, /* the only one that stops the program; marks go on inside it */
  TS_NONMOVING_SWEEP,
  TS_N_NONMOVING_PHASES
} TsNonmovingPhase;

/* @kind begins or ends a phase. */
static inline TsNonmovingPhase
ts_nonmoving_phase_of (TsKind kind)
{
  return (kind - TS_EVENT_MARK_BEGIN) / 2;
}

/* How many beginnings of its phase are open after an event of @kind. Some runtimes post both ends
 * of a synchronisation twice, and the outer pair counts. */
static inline guint
ts_nonmoving_open_after (guint n_open, TsKind kind)
{
  if ((kind - TS_EVENT_MARK_BEGIN) % 2 != 0)
    return MAX (n_open, 1) - 1;
  return MIN (n_open + 1, kind == TS_EVENT_SYNC_BEGIN ? 2 : 1);
}

typedef struct
{
  TsTime end; /* first, for ts_array_count_before () */
  TsTime start;
  guint32 n_marked;
  gboolean is_unfinished; /* so it ends with the log */
} TsNonmovingInterval;

/* The part of the heap that has blocks of one size. */
typedef struct
{
  guint32 block_bytes;
  guint32 active_segments;
  guint32 filled_segments;
  guint32 live_blocks;
} TsAllocator;

typedef struct
{
  TsTime time;
  double live_bytes;
  gsize first_allocator;
  gsize n_allocators;
} TsNonmovingCensus;

typedef struct
{
  TsArena *arena;
  TsArray intervals[TS_N_NONMOVING_PHASES]; /* TsNonmovingInterval */
  TsArray censuses;                         /* TsNonmovingCensus */
  TsArray allocators;                       /* TsAllocator */
} TsNonmoving;

/* It reads the log. NULL if cancelled. */
TsNonmoving *ts_nonmoving_new (const TsSnapshot *snapshot, GCancellable *cancellable);
void ts_nonmoving_free (TsNonmoving *nonmoving);

/* When it stopped the program (TsRange), in order. One that the log does not end is left out. */
GArray *ts_nonmoving_list_syncs (const TsSnapshot *snapshot);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsNonmoving, ts_nonmoving_free)
