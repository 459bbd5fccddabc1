/* The graphs of spark creation, of conversion and of the pool. */
#pragma once

#include "analysis/run/spark-counts.h"
#include "render/tracks/graph.h"

extern const TsGraph ts_spark_creation_graph;
extern const TsGraph ts_spark_conversion_graph;
extern const TsGraph ts_spark_pool_graph;
