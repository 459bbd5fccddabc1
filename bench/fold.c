/* Prints the seconds that the first fold of a loaded log's samples takes, which reads them, and
 * those of the next. */
#include <stdio.h>

#include "profile/time-samples.h"
#include "support/shortcuts.h"

static double
time_fold (const TsSnapshot *snapshot)
{
  g_autoptr (GTimer) timer = g_timer_new ();

  ts_profile_unref (ts_sampling_fold (ts_time_samples (snapshot, NULL),
                                      &(TsScope){ .snapshot = snapshot, .range = TS_RANGE_ALL },
                                      0));
  return g_timer_elapsed (timer, NULL);
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (TsSnapshot) snapshot = argc == 2 ? ts_load (argv[1], NULL, &error) : NULL;
  double first;

  if (snapshot == NULL)
    {
      g_printerr ("%s\n", error != NULL ? error->message : "Usage: bench-fold LOG");
      return 1;
    }
  first = time_fold (snapshot);
  printf ("{\"first_s\": %.4f, \"again_s\": %.4f}\n", first, time_fold (snapshot));
  return 0;
}
