#include <glib.h>

/* libthreadscope exports it. */
#pragma GCC visibility push(default)
#include <threadscope/error.h>
#pragma GCC visibility pop

G_DEFINE_QUARK (ts - error - quark, ts_error)
