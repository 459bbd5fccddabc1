/* Times jumps to random places in the event list: of all events, and of the thread that has the
 * log's middle event. Prints JSON. */
#include <stdio.h>

#include "query/event-list.h"
#include "support/shortcuts.h"

#define JUMPS 500
#define SCREENFUL 50

static double
slowest_jump_ms (const TsEventList *list, TsRange span)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  gint64 slowest = 0;

  for (int i = 0; i < JUMPS; i++)
    {
      TsTime time =
          span.start + (TsTime) (g_rand_double (random) * (double) ts_range_length (span));
      gint64 began = g_get_monotonic_time ();
      guint64 row = ts_event_list_find_time (list, time);
      gint64 took;

      ts_table_unref (ts_event_list_table (list, row - MIN (row, SCREENFUL / 2), SCREENFUL, TRUE));
      took = g_get_monotonic_time () - began;
      slowest = MAX (slowest, took);
    }
  return (double) slowest / 1e3;
}

static guint32
middle_thread (const TsEventList *list)
{
  g_autoptr (GArray) events = ts_event_list_read (list, ts_event_list_count (list) / 2, 100000);

  for (guint i = 0; i < events->len; i++)
    if (g_array_index (events, TsEvent, i).kind == TS_EVENT_RUN_THREAD)
      return g_array_index (events, TsEvent, i).thread;
  return 1;
}

static gboolean
measure (const TsSnapshot *snapshot, GError **error)
{
  TsScope scope = { .snapshot = snapshot, .range = TS_RANGE_ALL };
  g_autoptr (TsEventList) all = ts_event_list_new (&scope, NULL, NULL);
  g_autofree char *id = g_strdup_printf ("%u", middle_thread (all));
  g_autoptr (TsFilter) filter = ts_filter_new (snapshot, NULL, id, NULL, error);
  g_autoptr (TsEventList) chosen = NULL;

  if (filter == NULL)
    return FALSE;
  scope.filter = filter;
  chosen = ts_event_list_new (&scope, NULL, NULL);
  printf ("{\"all_max_ms\": %.3f, \"thread_max_ms\": %.3f}\n",
          slowest_jump_ms (all, snapshot->span), slowest_jump_ms (chosen, snapshot->span));
  return TRUE;
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (TsSnapshot) snapshot = argc == 2 ? ts_load (argv[1], NULL, &error) : NULL;

  if (snapshot != NULL && measure (snapshot, &error))
    return 0;
  g_printerr ("%s\n", error != NULL ? error->message : "Usage: bench-jumps LOG");
  return 1;
}
