/* Every spark that ran, from one replay of a log that was recorded with +RTS -lf. A spark lasts
 * from its run or steal until its thread takes another, finds one fizzled, or finishes. The index
 * takes about 60 bytes a spark. */
#pragma once

#include "index/threads.h"

#define TS_NO_SPARK G_MAXUINT32

typedef struct
{
  TsRange range;
  TsTime running; /* the part of the range in which its thread ran */
  guint32 thread;
  guint16 cap;          /* on which it began */
  guint16 victim;       /* the capability that it was stolen from, or TS_NO_CAP */
  gboolean is_finished; /* if not, the range ends where the log loses sight of it */
} TsSpark;

/* A stretch of a capability's line, which lasts until the next one starts. */
typedef struct
{
  TsTime start;
  guint32 spark; /* its number, or TS_NO_SPARK */
  gboolean is_blocked;
} TsSparkPiece;

/* The states of a line's series. */
#define TS_SPARK_ACTIVE TS_CAP_RUNNING
#define TS_SPARK_BLOCKED TS_CAP_GC_WAITING

/* A capability can have several sparks under way. Its line belongs to the one that ran last. */
typedef struct
{
  TsArray pieces; /* TsSparkPiece; the last has no spark */
  TsStateSeries states;
} TsSparkLine;

typedef struct
{
  TsArena *arena;
  TsArray sparks; /* TsSpark, by start; a spark's number is its place here */
  guint n_caps;
  TsSparkLine *lines; /* by the capability's number */
} TsSparkIndex;

/* For workers; NULL if cancelled. Without the events of single sparks it is empty, and free. */
const TsSparkIndex *ts_spark_index_get (const TsSnapshot *snapshot, GCancellable *cancellable);
const TsSparkIndex *ts_spark_index_peek (const TsSnapshot *snapshot);

/* NULL if there is no such spark. */
static inline const TsSpark *
ts_spark_index_at (const TsSparkIndex *index, gsize number)
{
  return number < index->sparks.length ? ts_array_at (&index->sparks, number) : NULL;
}

/* Lines of plain text, the first of which is a title. @threads may be NULL. */
char *ts_spark_describe (const TsSpark *spark, const TsThreads *threads);
