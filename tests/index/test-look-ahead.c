/* What a replay learns of the threads that come next, and when it asks. */
#include "index/look-ahead.h"
#include "support/files.h"

#define N_EVENTS 1000

/* A number is used as a position, so it must be the map's own or none. */
static void
test_gives_a_coming_thread (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autofree TsEvent *events = g_new0 (TsEvent, N_EVENTS);
  g_autoptr (TsIdMap) map = ts_id_map_new ();

  for (guint i = 0; i < N_EVENTS; i++)
    {
      events[i].thread = g_rand_int_range (random, 0, 4000);
      if (events[i].thread % 3 > 0)
        *ts_id_map_slot (map, events[i].thread) = events[i].thread + 7;
    }
  for (guint i = 0; i < N_EVENTS; i++)
    {
      guint32 coming = i + 3 * TS_LOOK_AHEAD < N_EVENTS ? events[i + TS_LOOK_AHEAD].thread : 0;

      g_assert_cmpuint (ts_look_ahead (map, &events[i], events + N_EVENTS), ==,
                        coming % 3 > 0 ? coming + 7 : 0);
    }
}

static gboolean
is_scattered (guint n_events, guint32 first_id, gint32 n_ids)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autofree TsEvent *events = g_new0 (TsEvent, n_events);

  for (guint i = 0; i < n_events; i++)
    events[i].thread = first_id + g_rand_int_range (random, 0, n_ids);
  return ts_stretch_is_scattered (&(TsEventBatch){ events, n_events });
}

static void
test_tells_a_crowd (void)
{
  g_assert_true (is_scattered (N_EVENTS, 1, 1000000));
  g_assert_false (is_scattered (N_EVENTS, 1000000, 1000));
  g_assert_false (is_scattered (1, 1, 1000000));
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/look-ahead/gives-a-coming-thread", test_gives_a_coming_thread);
  g_test_add_func ("/look-ahead/tells-a-crowd", test_tells_a_crowd);
  return g_test_run ();
}
