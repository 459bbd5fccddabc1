#include "base/parallel.h"

typedef struct
{
  void (*func) (gpointer data);
  gpointer data;
} Call;

static gpointer
help (gpointer data)
{
  const Call *call = data;

  call->func (call->data);
  return NULL;
}

void
ts_run_in_parallel (const char *name, gsize most, void (*func) (gpointer data), gpointer data)
{
  gsize n_helpers = CLAMP (most, 1, g_get_num_processors ()) - 1;
  g_autofree GThread **helpers = g_new (GThread *, n_helpers);
  Call call = { func, data };

  for (gsize i = 0; i < n_helpers; i++)
    helpers[i] = g_thread_new (name, help, &call);
  func (data);
  for (gsize i = 0; i < n_helpers; i++)
    g_thread_join (helpers[i]);
}
