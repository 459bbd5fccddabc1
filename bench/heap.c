/* Times the heap profile of a log that is loaded already, as it is in the window. Prints JSON. */
#include <malloc.h>
#include <stdio.h>

#include "analysis/table/table-order.h"
#include "profile/heap-layers.h"
#include "profile/heap-table.h"
#include "support/shortcuts.h"

static double
allocated_bytes (void)
{
  struct mallinfo2 info = mallinfo2 ();

  return (double) (info.uordblks + info.hblkhd);
}

static void
print_lap (const char *key, GTimer *timer)
{
  printf ("\"%s\": %.5f, ", key, g_timer_elapsed (timer, NULL));
  g_timer_start (timer);
}

static void
measure (const TsScope *scope)
{
  double before = allocated_bytes ();
  g_autoptr (GTimer) timer = g_timer_new ();
  const TsHeap *heap = ts_heap (scope->snapshot, NULL);
  double bytes = allocated_bytes () - before;
  g_autoptr (TsHeapBands) bands = ts_heap_bands_new (scope->snapshot, NULL, NULL);
  g_autoptr (TsTable) table = NULL;
  double n_samples = 0;

  printf ("{");
  print_lap ("index_s", timer);
  ts_heap_layers_free (ts_heap_layers_new (heap, scope->range, 15, TS_RANK_BY_SIZE));
  print_lap ("layers_s", timer);
  table = ts_heap_table_new (bands, scope->range, TS_LIST_BANDS, NULL);
  print_lap ("table_s", timer);
  g_array_unref (ts_table_order (table, TS_BAND_COLUMN_NAME, FALSE, NULL));
  print_lap ("sort_s", timer);
  for (guint i = 0; i < heap->n_bands; i++)
    n_samples += heap->bands[i].n_samples;
  printf ("\"bands\": %u, \"censuses\": %u, \"samples\": %.0f, \"bytes\": %.0f}\n", heap->n_bands,
          heap->n_censuses, n_samples, bytes);
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (TsSnapshot) snapshot = argc == 2 ? ts_load (argv[1], NULL, &error) : NULL;

  if (snapshot == NULL)
    {
      g_printerr ("%s\n", error != NULL ? error->message : "Usage: bench-heap LOG");
      return 1;
    }
  measure (&(TsScope){ .snapshot = snapshot, .range = TS_RANGE_ALL });
  return 0;
}
