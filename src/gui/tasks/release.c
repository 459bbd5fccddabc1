#include "gui/tasks/release.h"

#include "analysis/scope/filter.h"
#include "analysis/scope/scope.h"
#include "query/query.h"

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

/* The pool has a thread of its own. With GLib's shared threads, a worker might have to start one at
 * the UI thread's priority, which a worker is not allowed to do. */
static gpointer
create_pool (gpointer unused)
{
  return g_thread_pool_new (release_thread, NULL, 1, TRUE, NULL);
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

void
ts_release_snapshot (gpointer snapshot)
{
  ts_release_in_background (snapshot, (GDestroyNotify) ts_snapshot_unref);
}

void
ts_release_scope (gpointer scope)
{
  ts_release_in_background (scope, (GDestroyNotify) ts_scope_free);
}

void
ts_release_filter (gpointer filter)
{
  ts_release_in_background (filter, (GDestroyNotify) ts_filter_unref);
}

void
ts_release_matches (gpointer matches)
{
  ts_release_in_background (matches, (GDestroyNotify) ts_matches_unref);
}
