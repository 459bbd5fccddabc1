/* What the tests and the benchmark's programs share. */
#pragma once

#include "index/loader.h"

/* ts_open () for one file. */
TsSnapshot *ts_load (const char *path, GCancellable *cancellable, GError **error);

/* A finished header with every kind in the event table. */
TsHeader *ts_header_new_current (void);
