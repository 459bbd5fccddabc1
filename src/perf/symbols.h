/* Names the addresses of recorded processes. It is told of their mappings in time order, and opens
 * a binary when an address first falls in it. One thread uses it. */
#pragma once

#include "perf/perf.h"
#include "perf/record.h"

typedef struct TsSymbols TsSymbols;

/* Appends to @frames (TsPerfFrame), beginning with the unknown one, and to @warnings. Frames and
 * their strings go in @arena. Binaries that have moved are also sought in the folder @beside. */
TsSymbols *ts_symbols_new (TsArena *arena, TsArray *frames, GPtrArray *warnings,
                           const char *beside);
void ts_symbols_free (TsSymbols *symbols);

/* What @path was when it was recorded. It must be said before an address falls in it. */
void ts_symbols_expect (TsSymbols *symbols, const char *path, const guint8 *build_id, gsize size);

void ts_symbols_map (TsSymbols *symbols, const TsMapping *mapping);
void ts_symbols_fork (TsSymbols *symbols, guint32 parent_pid, guint32 child_pid);
void ts_symbols_exec (TsSymbols *symbols, guint32 pid);

/* Its place in the frames. An address that was seen before costs one look-up in a hash table. */
guint32 ts_symbols_resolve (TsSymbols *symbols, guint32 pid, guint64 address, gboolean is_kernel);
