/* A range of a log as a log of its own. */
#pragma once

#include "analysis/scope.h"
#include "format/writer.h"

/* Writes a whole eventlog, for sharing. FALSE only if it was cancelled: closing
 * @output reports a failure to write. */
gboolean ts_cut_write (const TsScope *scope, TsOutput *output, GCancellable *cancellable);

/* Writes @event as it is, changed, or not at all. */
typedef void (*TsCopyFunc) (TsWriter *writer, const TsEvent *event, gpointer data);

/* Hands @copy the events of a cut, private data included, flushing @writer so that ties keep
 * their order. FALSE if cancelled. */
gboolean ts_cut_copy (const TsScope *scope, TsWriter *writer, TsCopyFunc copy, gpointer data,
                      GCancellable *cancellable);
