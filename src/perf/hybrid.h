/* Hybrid processors have several kinds of core, each with its own counting unit (PMU). Asked for
 * cycles, perf opens an event on each, and a thread's samples go to whichever core it was on. */
#pragma once

#include "perf/record.h"

/* For each of @events (TsPerfEvent), the name that it shares with its twins on other kinds of core,
 * or NULL if it has none: "cycles:u" for "cpu_atom/cycles/u". */
GPtrArray *ts_perf_name_hybrid_events (const GPtrArray *events);
