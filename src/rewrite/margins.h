/* The events that a range of a log needs around it, to mean on its own what it means in the whole.
 * Finding them costs a pass over the log up to the end of the range. */
#pragma once

#include "analysis/scope.h"

/* True wherever in the log they stand. */
#define TS_DEFINITION_KINDS                                                                        \
  TS_EVENT_STARTUP, TS_EVENT_VERSION, TS_EVENT_INVOCATION, TS_EVENT_CAPSET_CREATE,                 \
      TS_EVENT_RTS_NAME, TS_EVENT_ARGUMENTS, TS_EVENT_ENVIRONMENT, TS_EVENT_PID,                   \
      TS_EVENT_PARENT_PID, TS_EVENT_INTERN_STRING, TS_EVENT_WALL_CLOCK, TS_EVENT_HEAP_SETTINGS,    \
      TS_EVENT_PERF_NAME, TS_EVENT_HEAP_PROFILE_BEGIN, TS_EVENT_COST_CENTRE,                       \
      TS_EVENT_TIME_PROFILE_BEGIN, TS_EVENT_INFO_TABLE, TS_EVENT_TICKY_DEFINITION
#define TS_CAPABILITY_KINDS                                                                        \
  TS_EVENT_CAP_CREATE, TS_EVENT_CAP_DELETE, TS_EVENT_CAP_DISABLE, TS_EVENT_CAP_ENABLE,             \
      TS_EVENT_SHUTDOWN, TS_EVENT_CAPSET_ADD_CAP, TS_EVENT_CAPSET_REMOVE_CAP,                      \
      TS_EVENT_CAPSET_DELETE

typedef struct
{
  GArray *before; /* TsEvent, earlier than the range; in time order on each capability */
  GArray *after;  /* the same from its end on */
  /*< private >*/
  GStringChunk *payloads;
} TsMargins;

/* NULL if cancelled. The snapshot must outlive them. */
TsMargins *ts_margins_new (const TsScope *scope, GCancellable *cancellable);
void ts_margins_free (TsMargins *margins);

/* A clock's reading belongs to its event's time, so it must move with it. */
void ts_wall_clock_advance (guint8 *payload, TsTime step);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsMargins, ts_margins_free)
