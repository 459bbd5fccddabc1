/* The running kernel's symbols, for a recording that was made under the same build of it. */
#pragma once

#include "perf/binary.h"

/* Each boot puts the kernel elsewhere, so the table is moved to where the symbol @anchor was at
 * @anchor_address. The message of an error is the cause alone. */
TsSymbolTable *ts_kernel_symbols_read (const TsBuildId *expected, const char *anchor,
                                       guint64 anchor_address, GError **error);
