#include "support/walk.h"

#include <string.h>

#define VARIABLE 0xffff

static guint64
number (const guint8 *bytes, gsize size)
{
  guint64 value = 0;

  for (gsize i = 0; i < size; i++)
    value = value << 8 | bytes[i];
  return value;
}

guint64
ts_test_field (const TsTestRecord *record, gsize offset, gsize size)
{
  g_assert_cmpuint (offset + size, <=, record->size);
  return number (record->payload + offset, size);
}

static gsize
read_header (const guint8 *bytes, guint16 sizes[256])
{
  gsize at = strlen ("hdrbhetb");

  while (memcmp (bytes + at, "etb", 4) == 0)
    {
      sizes[number (bytes + at + 4, 2) % 256] = number (bytes + at + 6, 2);
      at += 12 + number (bytes + at + 8, 4);
      at += 8 + number (bytes + at, 4);
    }
  if (sizes[0] == 8) /* GHC 6.12 */
    {
      for (guint id = 0; id <= 15; id++)
        if (id <= 6 || id == 8 || id == 15)
          sizes[id] -= 4;
      sizes[17] = 2;
    }
  return at + strlen ("hetehdredatb");
}

static gsize
measure_info_table (const guint8 *payload)
{
  gsize size = 8;

  for (int i = 0; i < 6; i++)
    size += strlen ((const char *) payload + size) + 1;
  return size;
}

GArray *
ts_test_walk (GBytes *log, gsize *header_end)
{
  GArray *records = g_array_new (FALSE, FALSE, sizeof (TsTestRecord));
  guint16 sizes[256] = { 0 };
  gsize size;
  const guint8 *bytes = g_bytes_get_data (log, &size);
  gsize at = read_header (bytes, sizes);
  gsize block_end = 0;
  guint cap = 0;

  if (header_end != NULL)
    *header_end = at;
  while (at + 12 <= size || (at + 10 <= size && sizes[bytes[at + 1]] == 0))
    {
      TsTestRecord record = { .id = number (bytes + at, 2),
                              .time = (gint64) number (bytes + at + 2, 8),
                              .cap = at < block_end ? cap : 0xffff };
      gboolean variable;

      if (record.id == 0xffff)
        break;
      g_assert_cmpuint (record.id, <, 256);
      variable = sizes[record.id] == VARIABLE;
      record.payload = bytes + at + (variable ? 12 : 10);
      record.size = record.id == 169 ? measure_info_table (record.payload)
                    : variable       ? number (bytes + at + 10, 2)
                                     : sizes[record.id];
      record.end = record.payload + record.size - bytes;
      if (record.end > size)
        break;
      if (record.id == 18)
        {
          block_end = at + ts_test_field (&record, 0, 4);
          cap = ts_test_field (&record, 12, 2);
        }
      else
        g_array_append_val (records, record);
      at = record.end;
    }
  return records;
}

static int
compare_records (gconstpointer a, gconstpointer b)
{
  const TsTestRecord *first = a;
  const TsTestRecord *second = b;

  if (first->time != second->time)
    return first->time < second->time ? -1 : 1;
  return (first->end > second->end) - (first->end < second->end);
}

void
ts_test_sort_records (GArray *records)
{
  g_array_sort (records, compare_records);
}
