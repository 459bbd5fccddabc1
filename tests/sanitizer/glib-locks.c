/* GLib's locks are futexes in a library that ThreadSanitizer cannot see into. The linker wraps our
 * calls to them in these, which tell it what they order. */
#include <glib.h>
#include <stdlib.h>
#include <sys/wait.h>

void acquire (void *address) __asm__("__tsan_acquire");
void release (void *address) __asm__("__tsan_release");

#define WRAP(type, name, ...)                                                                      \
  type real_##name (__VA_ARGS__) __asm__("__real_" #name);                                         \
  __attribute__ ((visibility ("default")))                                                         \
  type wrap_##name (__VA_ARGS__) __asm__("__wrap_" #name);                                         \
  type wrap_##name (__VA_ARGS__)

WRAP (void, g_mutex_lock, GMutex *mutex)
{
  real_g_mutex_lock (mutex);
  acquire (mutex);
}

WRAP (void, g_mutex_unlock, GMutex *mutex)
{
  release (mutex);
  real_g_mutex_unlock (mutex);
}

WRAP (void, g_cond_wait, GCond *cond, GMutex *mutex)
{
  release (mutex);
  real_g_cond_wait (cond, mutex);
  acquire (mutex);
}

WRAP (gboolean, g_cond_wait_until, GCond *cond, GMutex *mutex, gint64 end_time)
{
  gboolean is_signalled;

  release (mutex);
  is_signalled = real_g_cond_wait_until (cond, mutex, end_time);
  acquire (mutex);
  return is_signalled;
}

/* A queue orders each item's push before its pop. Tying that to the item, and not to the queue,
 * leaves a race on anything that was written after the push in sight. */
WRAP (void, g_async_queue_push, GAsyncQueue *queue, gpointer item)
{
  release (item);
  real_g_async_queue_push (queue, item);
}

static gpointer
acquire_item (gpointer item)
{
  if (item != NULL)
    acquire (item);
  return item;
}

WRAP (gpointer, g_async_queue_pop, GAsyncQueue *queue)
{
  return acquire_item (real_g_async_queue_pop (queue));
}

WRAP (gpointer, g_async_queue_try_pop, GAsyncQueue *queue)
{
  return acquire_item (real_g_async_queue_try_pop (queue));
}

WRAP (gpointer, g_async_queue_timeout_pop, GAsyncQueue *queue, guint64 timeout)
{
  return acquire_item (real_g_async_queue_timeout_pop (queue, timeout));
}

typedef struct
{
  GSourceFunc function;
  gpointer data;
  GDestroyNotify destroy;
} Idle;

static gboolean
run_idle (gpointer data)
{
  const Idle *idle = acquire_item (data);

  return idle->function (idle->data);
}

static void
free_idle (gpointer data)
{
  g_autofree Idle *idle = acquire_item (data);

  if (idle->destroy != NULL)
    idle->destroy (idle->data);
}

/* A worker hands its result to the main thread in this way, under the main context's lock. */
WRAP (guint, g_idle_add_full, int priority, GSourceFunc function, gpointer data,
      GDestroyNotify destroy)
{
  Idle *idle = g_memdup2 (&(Idle){ function, data, destroy }, sizeof *idle);

  release (idle);
  return real_g_idle_add_full (priority, run_idle, idle, free_idle);
}

WRAP (void, g_once_init_leave, void *location, gsize result)
{
  release (location);
  real_g_once_init_leave (location, result);
}

/* This keeps our own frees in sight where races-in-gio.supp hides GLib's. */
WRAP (void, g_free, gpointer memory) { free (memory); }

/* ThreadSanitizer delays a signal's handler until the thread makes a call that it knows to block.
 * waitid () is not one, so a recorder that waits for its program would never relay a signal. */
WRAP (int, waitid, idtype_t type, id_t id, siginfo_t *info, int options)
{
  for (;; g_usleep (G_TIME_SPAN_MILLISECOND))
    {
      int result;

      info->si_pid = 0;
      result = real_waitid (type, id, info, options | WNOHANG);
      if (result != 0 || info->si_pid != 0 || (options & WNOHANG) != 0)
        return result;
    }
}

static _Thread_local GDestroyNotify clear_box;

static void
acquire_and_clear (gpointer box)
{
  acquire (box);
  if (clear_box != NULL)
    clear_box (box);
}

WRAP (void, g_atomic_rc_box_release_full, gpointer box, GDestroyNotify clear)
{
  release (box);
  clear_box = clear;
  real_g_atomic_rc_box_release_full (box, acquire_and_clear);
}
