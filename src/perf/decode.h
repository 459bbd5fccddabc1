/* From the bytes of one of the kernel's records to its fields. */
#pragma once

#include "perf/info.h"

/* The event that @bytes belong to, and their @time. NULL if they are damaged. */
const TsPerfEvent *ts_perf_identify (const TsPerfInfo *info, const guint8 *bytes, guint64 *time);

/* @bytes must be aligned for a guint64. FALSE if they are damaged. */
gboolean ts_perf_decode (const TsPerfEvent *event, const guint8 *bytes, TsPerfRecord *record);
