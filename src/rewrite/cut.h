/* A range of a log as a log of its own. Its header says which range, and around the events of that
 * range stand the context events that they need. */
#pragma once

#include "format/writer.h"
#include "rewrite/context-events.h"

/* Writes a whole eventlog, for sharing. FALSE only if it was cancelled: closing @output reports a
 * failure to write. */
gboolean ts_cut_write (const TsScope *scope, TsOutput *output, GCancellable *cancellable);

/* The cut of one process, ready to be written. */
typedef struct
{
  TsSnapshot *snapshot;
  TsRange range;
  TsContextEvents *context;
  gboolean follows_another; /* process, in the same log */
  guint16 cap_offset;       /* what a merge adds to its capabilities */
  guint64 thread_offset;
} TsCut;

/* A TsCut for each process of @scope. Their extents are added to @extents, which the writer needs
 * first. With @is_continued, the rest of a live log will follow. NULL if cancelled. */
GPtrArray *ts_cuts_new (const TsScope *scope, gboolean is_continued, GPtrArray *extents,
                        GCancellable *cancellable);

/* Writes @event as it is, changed, or not at all. */
typedef void (*TsCopyFunc) (TsWriter *writer, const TsEvent *event, gpointer data);

/* Hands @copy the events of a cut, private data included, flushing @writer so that ties keep
 * their order. FALSE if cancelled. */
gboolean ts_cut_copy (const TsCut *cut, TsWriter *writer, TsCopyFunc copy, gpointer data,
                      GCancellable *cancellable);

/* Makes the cuts of @scope, writes them through @copy, and returns them. NULL if cancelled. */
GPtrArray *ts_cut_write_full (const TsScope *scope, gboolean is_continued, TsOutput *output,
                              TsCopyFunc copy, gpointer data, GCancellable *cancellable);
