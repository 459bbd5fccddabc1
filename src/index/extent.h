/* Where a log's knowledge of one process begins and ends. A log that a runtime wrote needs no such
 * statement. One that was cut, trimmed or merged has one for each process in its header, where
 * other readers skip it. Events outside the range only give context, and no figure counts them. */
#pragma once

#include "index/thread-state.h"

/* As many as TsSpanTime has. */
#define TS_N_CROSSING_TIMES 8

typedef struct
{
  guint16 cap;
  gboolean counts_from_zero; /* see TsLane */
  TsTime known_until;
} TsCapExtent;

/* A span whose START or STOP message lies outside the range, and so is not among the events. A
 * tag or other note from outside the range is stated in the same way, with no length. */
typedef struct
{
  TsRange range; /* it ends at TS_TIME_NONE if it had not stopped */
  guint32 thread;
  guint32 stop_thread;
  guint16 cap;
  TsTime times[TS_N_CROSSING_TIMES];
  TsText message; /* its START, or the note */
} TsCrossingSpan;

/* A thread's state after @time, where only events outside the range tell it: unknown, asleep or
 * waiting for I/O. */
typedef struct
{
  TsTime time;
  guint32 id;
  guint8 state;
} TsStatedThread;

typedef struct
{
  guint64 offset; /* in the uncompressed log */
  guint64 bytes_lost;
  const char *message;
} TsProblem;

typedef struct
{
  TsRange range;   /* of the events that count */
  TsRange span;    /* during which the program ran; it ends at TS_TIME_MAX if more events follow */
  TsKindSet kinds; /* that the source recorded, perhaps only outside the range */
  gboolean is_truncated;
  guint32 main_thread;
  TsTime exit_time;    /* when the collection at the program's exit began, or TS_TIME_MAX */
  GArray *threads;     /* TsStatedThread */
  GArray *caps;        /* TsCapExtent */
  GArray *spans;       /* TsCrossingSpan, by start */
  GArray *problems;    /* TsProblem: those of the source */
  GStringChunk *texts; /* holds the messages */
} TsExtent;

/* An empty list of TsExtent, which owns them. */
GPtrArray *ts_extents_new (void);

/* Adds an extent that has no capabilities, spans or problems yet. */
TsExtent *ts_extents_add (GPtrArray *extents);

/* As text for a header. */
char *ts_extents_print (const GPtrArray *extents);

/* NULL if @text is damaged. */
GPtrArray *ts_extents_parse (const char *text);
