#include <glib.h>

/* libthreadscope exports it. */
#pragma GCC visibility push(default)
#include <threadscope/error.h>
#pragma GCC visibility pop

/* G_DEFINE_QUARK would cache it in a variable that threads write without a lock. */
GQuark
ts_error_quark (void)
{
  return g_quark_from_static_string ("ts-error-quark");
}
