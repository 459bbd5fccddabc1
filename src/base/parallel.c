#include "base/parallel.h"

void
ts_run_in_parallel (const char *name, gsize most, GThreadFunc func, gpointer data)
{
  gsize n_helpers = CLAMP (most, 1, g_get_num_processors ()) - 1;
  g_autofree GThread **helpers = g_new (GThread *, n_helpers);

  for (gsize i = 0; i < n_helpers; i++)
    helpers[i] = g_thread_new (name, func, data);
  func (data);
  for (gsize i = 0; i < n_helpers; i++)
    g_thread_join (helpers[i]);
}
