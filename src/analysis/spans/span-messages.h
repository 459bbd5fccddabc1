/* What one message says of a span, in each convention that is read. Any thread may ask, and the
 * texts of the answer lie in the message. */
#pragma once

#include "analysis/spans/span-prefixes.h"
#include "format/event.h"

/* The events that start and stop spans. */
#define TS_SPAN_EDGE_KINDS TS_KINDS (TS_EVENT_USER_MESSAGE, TS_EVENT_USER_BINARY)

typedef enum
{
  TS_CONVENTION_PREFIXES, /* a STOP has the name and the number of its START */
  TS_CONVENTION_COMPILER, /* it has the name */
  TS_CONVENTION_SERIALS,  /* opentelemetry: every message has the span's serial */
  TS_CONVENTION_NESTING,  /* ot1: a message is about its thread's innermost span */
} TsSpanConvention;

typedef enum
{
  TS_SAYS_START,
  TS_SAYS_STOP,
  TS_SAYS_EVENT,
  TS_SAYS_TAG, /* the three ids that follow are shown as tags too */
  TS_SAYS_TRACE_ID,
  TS_SAYS_SPAN_ID,
  TS_SAYS_PARENT_ID,
  TS_SAYS_COUNTER, /* the thread's allocation counter, after a phase has started or stopped */
} TsSpanSaying;

typedef struct
{
  TsSpanConvention convention;
  TsSpanSaying says;
  TsText number; /* as it was written; may be empty */
  TsText name;   /* of the span, or the key of a tag or an event */
  TsText value;
  guint64 serial;
  guint64 id; /* or the counter */
} TsSpanMessage;

/* FALSE if @text is an ordinary message. @prefixes must not be NULL. */
gboolean ts_span_message_parse (const TsSpanPrefixes *prefixes, TsText text,
                                TsSpanMessage *message);

/* The same for an event of any kind. */
gboolean ts_span_message_read (const TsSpanPrefixes *prefixes, const TsEvent *event,
                               TsSpanMessage *message);

/* The same without the prefixes. */
gboolean ts_span_message_parse_library (TsText text, TsSpanMessage *message);

/* The digits of @number without leading zeros, so that zero and no number are both empty. */
TsText ts_span_number_digits (TsText number, gboolean *is_negative);
