/* The formats of tracepoints, as perf copies them from tracefs. */
#pragma once

#include "perf/slice.h"

typedef struct tep_handle TsTracepoints;

/* Keeps what it can read. Damage leaves @data short. */
TsTracepoints *ts_tracepoints_new (TsPerfSlice *data);
void ts_tracepoints_free (TsTracepoints *tracepoints);

/* For TsPerfEvent.format. */
gconstpointer ts_tracepoints_find (TsTracepoints *tracepoints, guint64 id);
