/* The parts of the file form that lie around its data: events before it, and features after. */
#pragma once

#include <gio/gio.h>

#include "perf/info.h"

typedef struct
{
  guint64 offset;
  guint64 size;
} TsPerfSection;

/* Fills @info from the regular file @fd. @data may reach past the end of the file; its size is 0 if
 * perf never finished. */
gboolean ts_perf_read_sections (int fd, TsPerfInfo *info, TsPerfSection *data, GError **error);

/* Always FALSE. */
gboolean ts_perf_refuse_header (GError **error);
