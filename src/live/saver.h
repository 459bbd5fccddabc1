/* A thread that watches a live log, and saves a cut of it when something in it is slow. It only
 * ever adds files. */
#pragma once

#include "base/readers.h"
#include "live/live.h"

/* What these point to must outlive the saver. */
typedef struct
{
  GArray *rules; /* TsSaveRule */
  const char *folder;
  TsTime length;   /* of a cut, up to the end of what was slow */
  TsTime interval; /* the least time between two saves, on our own clock */
  guint max_files; /* in the folder, with those of earlier runs */
  TsReaders readers;
  gboolean includes_private;
  void (*report) (const char *message); /* on the saver's thread */
} TsSaverOptions;

typedef struct
{
  guint64 saved;
  guint64 skipped; /* because of a limit or a failure */
} TsSaverCounts;

typedef struct TsSaver TsSaver;

TsSaver *ts_saver_start (TsLive *live, const TsSaverOptions *options);
TsSaverCounts ts_saver_get_counts (TsSaver *saver);

/* Stops the live log, deals with the rest of it, and frees @saver. */
void ts_saver_finish (TsSaver *saver);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsSaver, ts_saver_finish)
