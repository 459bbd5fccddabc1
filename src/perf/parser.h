/* Turns the data of a perf.data, pushed in pieces of any size, into records in time order. A record
 * that makes no sense is skipped. One whose size makes none ends the data, as nothing marks where
 * the next begins. */
#pragma once

#include "perf/info.h"

typedef struct TsPerfParser TsPerfParser;

/* It adds to @info. The data begins at @offset in the file. */
TsPerfParser *ts_perf_parser_new (TsPerfInfo *info, guint64 offset);
void ts_perf_parser_free (TsPerfParser *self);

/* NULL when it needs more bytes, or has ended. */
const TsPerfRecord *ts_perf_parser_next (TsPerfParser *self);
gboolean ts_perf_parser_has_ended (const TsPerfParser *self);

/* Call this only when the parser needs more bytes. @bytes must last until it needs more again. */
void ts_perf_parser_push (TsPerfParser *self, const guint8 *bytes, gsize size);

/* Says that no more bytes will come. It warns if they ended within a record, or if @is_cut. */
void ts_perf_parser_finish (TsPerfParser *self, gboolean is_cut);
