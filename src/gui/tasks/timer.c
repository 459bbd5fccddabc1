#include "gui/tasks/timer.h"

typedef struct
{
  guint *id;
  GCallback func;
  gpointer data;
} Call;

static gboolean
on_due (gpointer data)
{
  const Call *call = data;

  *call->id = 0;
  ((void (*) (gpointer)) call->func) (call->data);
  return G_SOURCE_REMOVE;
}

void
ts_timer_start (guint *id, guint ms, GCallback func, gpointer data)
{
  if (*id == 0)
    *id = g_timeout_add_full (G_PRIORITY_DEFAULT, ms, on_due,
                              g_memdup2 (&(Call){ id, func, data }, sizeof (Call)), g_free);
}

void
ts_idle_start (guint *id, int priority, GCallback func, gpointer data)
{
  if (*id == 0)
    *id = g_idle_add_full (priority, on_due, g_memdup2 (&(Call){ id, func, data }, sizeof (Call)),
                           g_free);
}
