/* The Memory track: what the runtime holds and uses, and the number of live threads. */
#pragma once

#include "render/tracks/graph.h"

extern const TsGraph ts_memory_graph;

/* The same for a log from before GHC 9.2, which does not say what it returned. */
extern const TsGraph ts_old_memory_graph;
