#include "gui/release.h"

typedef struct
{
  gpointer data;
  GDestroyNotify destroy;
} Release;

static void
release_thread (gpointer data, gpointer unused)
{
  g_autofree Release *release = data;

  release->destroy (release->data);
}

static gpointer
create_pool (gpointer unused)
{
  return g_thread_pool_new (release_thread, NULL, 1, FALSE, NULL);
}

void
ts_release_in_background (gpointer data, GDestroyNotify destroy)
{
  static GOnce pool = G_ONCE_INIT;
  Release release = { data, destroy };

  if (data == NULL)
    return;
  g_thread_pool_push (g_once (&pool, create_pool, NULL), g_memdup2 (&release, sizeof release),
                      NULL);
}
