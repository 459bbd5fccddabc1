/* A set of row numbers, as a GArray of ascending ranges. Selecting 100 million rows takes one
 * range. */
#pragma once

#include <glib.h>

typedef struct
{
  guint64 start;
  guint64 end;
} TsRowRange;

GArray *ts_row_set_new (void);
gboolean ts_row_set_has (const GArray *set, guint64 row);
guint64 ts_row_set_count (const GArray *set);
void ts_row_set_add (GArray *set, TsRowRange rows);
void ts_row_set_remove (GArray *set, TsRowRange rows);
