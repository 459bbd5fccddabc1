/* Makes a log of a stream whose beginning is gone: a copy of its header, and then the stream from
 * its next whole block on. */
#pragma once

#include <glib.h>

/* Adds the next bytes of a stream to @copy, which is empty at first. TRUE once that is just the
 * header, or is empty because the stream has none. */
gboolean ts_rejoin_copy_header (GByteArray *copy, const guint8 *bytes, gsize size);

typedef struct TsRejoin TsRejoin;

/* NULL unless @header is a whole one. */
TsRejoin *ts_rejoin_new (GBytes *header);
void ts_rejoin_free (TsRejoin *self);

/* NULL until a block or a new log begins in the bytes pushed; then all of them from there on. */
GBytes *ts_rejoin_push (TsRejoin *self, const guint8 *bytes, gsize size);
