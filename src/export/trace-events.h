/* Writes the events of Trace Event JSON, one to a line. A trace has a hundred million of them for
 * each gigabyte of log, so the fixed parts are put together here, and only text goes through yajl.
 *
 * An event is begun, given its members, and ended. Keys, phases and categories need no escaping. */
#pragma once

#include "base/output.h"
#include "base/text.h"
#include "base/time.h"

/* Viewers group tracks by process. They want no number twice, and treat 0 as the kernel's. */
enum
{
  TS_TRACE_RUNTIME = 1,
  TS_TRACE_THREADS,
  TS_TRACE_MARKERS,
  TS_TRACE_FIRST_NONMOVING,
  TS_TRACE_FIRST_CAP = 1000,
  TS_TRACE_FIRST_CAP_SPANS = 5500, /* for spans that have no thread */
  TS_TRACE_FIRST_THREAD = 10000,   /* each has two: its spans, and then its states */
};

/* A title is an event's name and category, ready to be written. This one lies in @title, which is
 * overwritten. @category may be NULL. */
TsText ts_trace_title (GString *title, TsText name, const char *category);

/* The same, for a title that is used many times. */
TsText ts_trace_keep_title (GStringChunk *kept, const char *name, const char *category);

void ts_trace_open (GString *out);
void ts_trace_close (GString *out);

void ts_trace_begin (GString *out, char phase, guint64 track, TsText title, TsTime time);
void ts_trace_begin_slice (GString *out, guint64 track, TsText title, TsRange range);

/* A member of the event, or of its arguments once those have begun. */
static inline void
ts_trace_key (GString *out, const char *key)
{
  if (out->str[out->len - 1] != '{')
    ts_string_append (out, ts_text (","));
  ts_string_append (out, ts_text ("\""));
  ts_string_append (out, ts_text (key));
  ts_string_append (out, ts_text ("\":"));
}

static inline void
ts_trace_number (GString *out, const char *key, guint64 number)
{
  ts_trace_key (out, key);
  ts_string_append_decimal (out, number);
}

void ts_trace_text (GString *out, const char *key, TsText text);

static inline void
ts_trace_begin_arguments (GString *out)
{
  ts_string_append (out, ts_text (",\"args\":{"));
}

/* For an event whose arguments have begun. */
static inline void
ts_trace_end_arguments (GString *out)
{
  ts_string_append (out, ts_text ("}}"));
}

static inline void
ts_trace_end (GString *out)
{
  ts_string_append (out, ts_text ("}"));
}

void ts_trace_name_track (GString *out, guint64 track, const char *name);
