/* The formats of tracepoints, as perf copies them from tracefs. */
#pragma once

#include "perf/slice.h"

typedef struct tep_handle TsTracepoints;

/* Keeps what it can read. Damage leaves @data short. */
TsTracepoints *ts_tracepoints_new (TsPerfSlice *data);

/* Adds the @text of one format file, and makes *@tracepoints if it is NULL. FALSE for damage. */
gboolean ts_tracepoints_add (TsTracepoints **tracepoints, TsPerfSlice text);
void ts_tracepoints_free (TsTracepoints *tracepoints);

/* For TsPerfEvent.format. */
gconstpointer ts_tracepoints_find (TsTracepoints *tracepoints, guint64 id);
