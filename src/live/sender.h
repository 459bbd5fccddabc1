/* Sends a reader's chunks to ts_live_reader_receive () in another process, and never waits for that
 * process. If the receiver falls behind, chunks are dropped, and it is told how many bytes. */
#pragma once

#include "live/reader.h"

typedef struct TsSender TsSender;

/* Takes @socket. */
TsSender *ts_sender_new (int socket);

/* Takes @chunk, which is TS_CHUNK_BYTES or TS_CHUNK_DROPPED. */
void ts_sender_add (TsSender *self, TsChunk *chunk);

/* Blocks until all is sent, or the receiver is gone. */
void ts_sender_free (TsSender *self);
