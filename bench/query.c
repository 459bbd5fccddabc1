/* Times one query on a log that is loaded already, as it is in the window. */
#include "query/query.h"

#include <stdio.h>

#include "support/shortcuts.h"

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (TsQuery) query = argc == 3 ? ts_query_parse (argv[2], NULL, &error) : NULL;
  g_autoptr (TsSnapshot) snapshot = query != NULL ? ts_load (argv[1], NULL, &error) : NULL;
  TsScope scope = { .snapshot = snapshot, .range = TS_RANGE_ALL };
  /* The window has the threads before any search, so building them is not timed. */
  const TsThreads *threads = snapshot != NULL ? ts_threads_get (snapshot, NULL) : NULL;
  gint64 start = g_get_monotonic_time ();
  g_autoptr (TsMatches) matches =
      threads != NULL ? ts_query_run (query, &scope, NULL, &error) : NULL;

  if (matches == NULL)
    {
      g_printerr ("%s\n", error != NULL ? error->message : "Usage: bench-query LOG QUERY");
      return 1;
    }
  printf ("{\"matches\": %" G_GUINT64_FORMAT ", \"seconds\": %.4f}\n", ts_matches_count (matches),
          (double) (g_get_monotonic_time () - start) / G_USEC_PER_SEC);
  return 0;
}
