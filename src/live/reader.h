/* The thread that reads a live log, and does nothing else, so that the program never waits for us.
 * What it reads is queued as chunks, which are the backlog. When the backlog is full, reading a
 * file waits for room; a pipe or a socket is read all the same, and those bytes are dropped.
 *
 * A FIFO gets a standby (format/standby.h), and has one reader of ours at a time. */
#pragma once

#include "live/control.h"

#define TS_LIVE_READER_BACKLOG ((gsize) 256 << 20)

typedef enum
{
  TS_CHUNK_BYTES,
  TS_CHUNK_DROPPED,  /* size is how many */
  TS_CHUNK_FIFO,     /* a FIFO was opened */
  TS_CHUNK_JOINED,   /* the log that follows lacks the blocks that a standby discarded */
  TS_CHUNK_ABSENT,   /* the bytes are a string that says why nothing can be read */
  TS_CHUNK_CLOSED,   /* the writer went away */
  TS_CHUNK_REPLACED, /* the file begins again */
  TS_CHUNK_STOPPED   /* the last of all */
} TsChunkType;

typedef struct
{
  TsChunkType type;
  gsize size;
  guint8 bytes[];
} TsChunk;

/* Dropping goes on until there is ample room, since only whole blocks are of use after a gap. */
static inline gboolean
ts_backlog_is_full (gsize backlog, gsize limit, gboolean is_dropping)
{
  return backlog > (is_dropping ? limit / 2 : limit);
}

typedef struct TsLiveReader TsLiveReader;

TsLiveReader *ts_live_reader_follow (const char *path, GError **error);
TsLiveReader *ts_live_reader_connect (const char *address, gsize backlog, GError **error);

/* Takes @socket, which a TsSender writes to, and stops when that closes it. */
TsLiveReader *ts_live_reader_receive (int socket);
void ts_live_reader_free (TsLiveReader *reader);

/* NULL unless it connects to an address. */
TsControl *ts_live_reader_get_control (TsLiveReader *reader);

/* Reads what has been written so far, and no more. */
void ts_live_reader_stop (TsLiveReader *reader);

/* Stops reading at once. */
void ts_live_reader_abandon (TsLiveReader *reader);

/* NULL if none comes within @timeout microseconds. Free it with g_free (). */
TsChunk *ts_live_reader_pop (TsLiveReader *reader, gint64 timeout);
