/* Long work runs on a thread of its own, so that other Python threads go on and the caller can
 * heed signals. */
#pragma once

#include "python/binding.h"

/* It must not touch Python. NULL is a failure. */
typedef gpointer (*TsPyWork) (gpointer data, GCancellable *cancellable, GError **error);

/* Takes @data, and returns the result of @work. If a Python signal handler raises, as for Ctrl+C,
 * this returns NULL at once; the work is cancelled, and frees its data when it ends. */
gpointer ts_py_run (TsPyWork work, gpointer data, GDestroyNotify free_data,
                    GDestroyNotify free_result);
