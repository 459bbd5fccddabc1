/* Zeroed memory straight from the kernel. Once the process's regions fill half of the memory that
 * it may use, further ones lie in temporary files, which the kernel can page out. Any thread may
 * call these. */
#pragma once

#include <glib.h>

/* From this size on, a region has huge pages. */
#define TS_LARGE_REGION ((gsize) 4 << 20)

typedef struct
{
  guint8 *base;
  gsize size;
  gboolean is_spilled;
} TsRegion;

TsRegion ts_region_new (gsize size);
void ts_region_free (TsRegion region);

/* FALSE once temporary files fail and memory is running out too. Whatever can stop growing then
 * should: a region for which there is no room ends the process. */
gboolean ts_region_check_room (GError **error);
