/* Parses a live log on a thread of its own, and hands its events on in the order of the file. It
 * keeps no history, and needs no GIL. */
#pragma once

#include "format/header.h"
#include "live/reader.h"

typedef struct TsFollower TsFollower;

/* One of: some events, a problem, or an error. */
typedef struct
{
  TsHeader *header;
  guint8 *records;
  GArray *events; /* TsEvent, which point into the records */
  char *problem;
  GError *error;
} TsUpdate;

void ts_update_free (TsUpdate *update);

/* Takes @reader. */
TsFollower *ts_follower_new (TsLiveReader *reader, GError **error);
void ts_follower_free (TsFollower *self);

/* Readable while there are updates, and from the end of the log on. */
int ts_follower_get_fd (const TsFollower *self);

/* All the updates (TsUpdate) so far. It does not block. */
GPtrArray *ts_follower_take (TsFollower *self, gboolean *has_ended);
