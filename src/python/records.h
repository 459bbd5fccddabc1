/* perf's records as Python objects, with the attribute names of perf's own module. */
#pragma once

#include "perf/record.h"
#include "python/binding.h"

/* Takes @record, a copy, whose event belongs to @info. */
PyObject *ts_py_record_new (TsPerfRecord *record, const TsPerfInfo *info);
