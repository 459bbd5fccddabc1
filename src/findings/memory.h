/* What the causes know of memory: whether it grows, and in what. */
#pragma once

#include "findings/memory-growth.h"
#include "index/thread-state.h"

/* The largest group of threads that were forked all through the range, and are still blocked. */
typedef struct
{
  guint n_threads; /* 0 if there is none */
  char *name;      /* NULL if they have no label */
  guint32 first;
  TsRange forked;
  TsThreadState state; /* the commonest */
} TsThreadPile;

typedef struct
{
  TsGrowth growth;
  TsThreadPile threads;
  guint64 sloppiest_live; /* after the major collection that found most slop */
  /* Late in the range. */
  TsRange late;
  guint64 least_held;
  guint64 most_in_blocks; /* 0 if the log lacks it */
} TsMemory;

typedef struct TsEvidence TsEvidence;

/* @evidence has everything else but its losses. */
TsMemory ts_memory_gather (const TsEvidence *evidence);
void ts_memory_clear (TsMemory *memory);
