/* The index of one run, from its oldest time on. It takes the callbacks of any number of parsers in
 * turn. Each comes as a value, a TsCall, so that a trim can queue and replay it. One thread uses it
 * at a time. */
#pragma once

#include "analysis/run/timings.h"
#include "index/loader.h"

typedef struct
{
  enum
  {
    TS_CALL_HEADER,
    TS_CALL_BLOCK,
    TS_CALL_RECORDS,
    TS_CALL_BLOCK_END,
    TS_CALL_GAP,
    TS_CALL_DAMAGE
  } type;
  TsRecords run; /* also the header of a header, and the capability of a gap */
  TsBlock block;
  TsProblem damage;
} TsCall;

typedef struct
{
  TsLoader *loader;
  TsTime oldest_time;
  TsTimings *timings; /* of what was dropped; a trim advances them to the oldest time */
  guint32 sequence;   /* the last that the loader was given */
  /*< private >*/
  guint32 parser_sequence;
  gboolean is_recent_block; /* the open block began at or after the oldest time */
  GArray *forgotten; /* TsRange: the ids of the finished threads that were dropped, ascending */
} TsTrace;

/* It inherits the forgotten threads and the timings of @earlier, which may be NULL. */
TsTrace *ts_trace_new (const TsTrace *earlier, TsTime oldest_time);
void ts_trace_free (TsTrace *trace);

/* A capability may write events from before the oldest time long after a trim. They must not bring
 * back a thread that has finished, so the trace remembers the ids of those threads. @ids is of
 * guint32. */
void ts_trace_forget_threads (TsTrace *trace, const GArray *ids);

void ts_trace_apply (TsTrace *trace, const TsCall *call);
