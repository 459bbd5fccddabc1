/* The binary messages of ghc-stack-profiler. They carry no version, and 0.3 changed the order of a
 * stack's frames and the fields of a located frame, so reading frames takes a layout. */
#pragma once

#include "base/text.h"
#include "format/event.h"

/* In the payload of a part of a stack. */
#define TS_STACK_CAP_OFFSET 2
#define TS_STACK_THREAD_OFFSET 6

typedef enum
{
  TS_STACK_LAYOUT_UNKNOWN, /* read as the new one */
  TS_STACK_LAYOUT_OLD,     /* 0.1 and 0.2: the innermost frame is first */
  TS_STACK_LAYOUT_NEW,
} TsStackLayout;

typedef enum
{
  TS_STACK_LAST_PART = 0xca,
  TS_STACK_EARLIER_PART = 0xcb,
  TS_STACK_STRING = 0xcc,
  TS_STACK_LOCATION = 0xcd,
} TsStackMessageType;

typedef struct
{
  TsStackMessageType type;
  TsText rest; /* a part's frames, or a string's text */

  /* Of a part: whose stack it is. The event's own capability and thread are the sampler's. */
  guint32 cap;
  guint32 thread;
  guint n_frames;

  guint64 id; /* of a string or a location */

  /* Of a location. Only the old layout has a name. Both it and the file are ids of strings. */
  TsStackLayout layout;
  guint32 line;
  guint32 column;
  guint64 name;
  guint64 file;
} TsStackMessage;

typedef enum
{
  TS_FRAME_CODE,           /* its id is the address of an info table */
  TS_FRAME_ANNOTATION,     /* its id is that of a string */
  TS_FRAME_LOCATED,        /* the same, with a location */
  TS_FRAME_LOCATION_ALONE, /* the old layout's, whose location has the name */
} TsStackFrameType;

typedef struct
{
  guint64 id;
  guint64 location;
  TsStackFrameType type;
  guint32 offset; /* of its first field, in the message's rest */
} TsStackFrame;

/* FALSE if @event is no such message. It does not look at the frames. */
gboolean ts_stack_message_read (const TsEvent *event, TsStackMessage *message);

static inline gboolean
ts_stack_message_is_part (const TsStackMessage *message)
{
  return message->type == TS_STACK_LAST_PART || message->type == TS_STACK_EARLIER_PART;
}

/* Appends the frames of @part to @frames (TsStackFrame, or NULL) as they were written. FALSE unless
 * they fill it exactly, and then only some are appended. */
gboolean ts_stack_message_list_frames (const TsStackMessage *part, TsStackLayout layout,
                                       GArray *frames);

/* Whether @event ends a stack, and is well formed in either layout. */
gboolean ts_event_is_stack_sample (const TsEvent *event);
