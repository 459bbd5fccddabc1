/* The plainest reader of an undamaged eventlog. It shares nothing with the parser, and gives the
 * tests their expected values. */
#pragma once

#include <glib.h>

typedef struct
{
  gint64 time;
  const guint8 *payload;
  gsize size;
  gsize end; /* the offset after it */
  guint id;
  guint cap;
} TsTestRecord;

/* The whole events (TsTestRecord) in file order, without block markers. @header_end may be NULL. */
GArray *ts_test_walk (GBytes *log, gsize *header_end);

/* Stably, by time. */
void ts_test_sort_records (GArray *records);

static inline const TsTestRecord *
ts_test_record_at (const GArray *records, guint index)
{
  return &g_array_index (records, TsTestRecord, index);
}

/* The number of @size bytes at @offset in the payload. */
guint64 ts_test_field (const TsTestRecord *record, gsize offset, gsize size);
