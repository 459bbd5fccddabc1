/* The longest GC pause in each column, of the youngest generation and of the others. */
#pragma once

#include "render/tracks/graph.h"

extern const TsGraph ts_pause_graph;
