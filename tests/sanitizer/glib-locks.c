/* GLib's locks are futexes in a library that ThreadSanitizer cannot see into. The linker wraps our
 * calls to them in these, which tell it what they order. */
#include <glib.h>

void acquire (void *address) __asm__("__tsan_acquire");
void release (void *address) __asm__("__tsan_release");

#define WRAP(name, ...)                                                                            \
  void real_##name (__VA_ARGS__) __asm__("__real_" #name);                                         \
  __attribute__ ((visibility ("default"))) void wrap_##name (__VA_ARGS__) __asm__(                 \
      "__wrap_" #name);                                                                            \
  void wrap_##name (__VA_ARGS__)

WRAP (g_mutex_lock, GMutex *mutex)
{
  real_g_mutex_lock (mutex);
  acquire (mutex);
}

WRAP (g_mutex_unlock, GMutex *mutex)
{
  release (mutex);
  real_g_mutex_unlock (mutex);
}

WRAP (g_cond_wait, GCond *cond, GMutex *mutex)
{
  release (mutex);
  real_g_cond_wait (cond, mutex);
  acquire (mutex);
}

WRAP (g_once_init_leave, void *location, gsize result)
{
  release (location);
  real_g_once_init_leave (location, result);
}

static _Thread_local GDestroyNotify clear_box;

static void
acquire_and_clear (gpointer box)
{
  acquire (box);
  if (clear_box != NULL)
    clear_box (box);
}

WRAP (g_atomic_rc_box_release_full, gpointer box, GDestroyNotify clear)
{
  release (box);
  clear_box = clear;
  real_g_atomic_rc_box_release_full (box, acquire_and_clear);
}
