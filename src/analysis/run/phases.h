/* The figures of `stats` for each phase, which index/markers.h defines. */
#pragma once

#include "analysis/table/spec.h"

/* A row for each marker in the scope's range, in time order. The last phase ends with that range.
 * A row costs a few searches in each lane, and the collections in its phase. */
extern const TsTableSpec ts_phases_table;
