/* The streaming eventlog writer. As the runtime does, it gathers each capability's events in a
 * buffer of up to 2 MiB and writes that as a block. Events are laid out as its header declares
 * them, so a log of any GHC can be written back. One thread uses it at a time. */
#pragma once

#include "base/output.h"
#include "format/event-table.h"
#include "format/header.h"

typedef struct TsWriter TsWriter;

/* Declares @kind in a header that is not yet finished, as the latest GHC does. */
void ts_header_declare_kind (TsHeader *header, TsKind kind);

/* Writes @header, adding block markers and runtime messages if it lacks them. @output, which may be
 * in memory, must outlive the writer; closing it reports any failure. */
TsWriter *ts_writer_new (TsHeader *header, TsOutput *output);

/* The same for a log that is made from others, with the text of its @extents. It leaves out private
 * data unless @output includes it, and has the mark of a copy if @output is one. */
TsWriter *ts_writer_new_for_cut (TsHeader *header, const char *extents, TsOutput *output);
void ts_writer_free (TsWriter *writer);

/* The header must declare the event's kind. A payload is padded or cut to a fixed size. */
void ts_writer_add (TsWriter *writer, const TsEvent *event);

/* The same from @n_values fields in the table's order, as ts_event_read () gives them. */
void ts_writer_add_fields (TsWriter *writer, TsKind kind, TsTime time, guint16 cap,
                           const TsValue *values, guint n_values);

/* Writes the gathered blocks, in the order of their first events; readers settle ties between
 * capabilities by it. FALSE once writing has failed. */
gboolean ts_writer_flush (TsWriter *writer);

/* These two need extents. Events of @cap are missing after those written so far, the last of which
 * is no later than @time. */
void ts_writer_add_gap (TsWriter *writer, guint16 cap, TsTime time);

/* The events that follow are of the next process. */
void ts_writer_add_divider (TsWriter *writer);

/* Flushes, and writes the end marker. */
void ts_writer_finish (TsWriter *writer);

/* Whether the log that begins with @bytes has the mark of a copy. The mark is in the first
 * declaration, so TS_SNIFF_SIZE bytes are enough. */
gboolean ts_log_is_copy (const guint8 *bytes, gsize size);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsWriter, ts_writer_free)
