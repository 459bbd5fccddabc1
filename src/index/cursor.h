/* Reads a snapshot's events in time order, merging its lanes. Within a lane the order never
 * changes. Pages that hold none of the wanted kinds are skipped unread. */
#pragma once

#include "index/snapshot.h"

/* The most events that one read gives. */
#define TS_CURSOR_BATCH 256

typedef struct TsCursor TsCursor;

typedef enum
{
  TS_TIES_IN_FILE_ORDER, /* as ghc-events lists them */
  TS_TIES_RUN_LAST,      /* a thread stops on one capability before it runs on another */
} TsTieOrder;

/* @snapshot must outlive the cursor, and the payloads of its events. */
TsCursor *ts_cursor_new (const TsSnapshot *snapshot, TsRange range, TsKindSet kinds,
                         TsTieOrder ties);

/* The same for some lanes alone. */
TsCursor *ts_cursor_new_for_lanes (const TsLane *const *lanes, guint n_lanes, TsRange range,
                                   TsKindSet kinds, TsTieOrder ties);
void ts_cursor_free (TsCursor *cursor);

/* The next events, valid until the next call. Returns how many, or 0 at the end. Hot loops and
 * loops that check for cancellation use this. */
guint ts_cursor_read (TsCursor *cursor, const TsEvent **events);

/* The same, into the caller's memory. It gives fewer than @capacity only at the end. */
guint ts_cursor_fill (TsCursor *cursor, TsEvent *events, guint capacity);

/* One event, valid until the next call; NULL at the end. */
const TsEvent *ts_cursor_next (TsCursor *cursor);

/* The sequence of the block of the event that ts_cursor_next () gave, with ties in file order. */
guint32 ts_cursor_get_sequence (const TsCursor *cursor);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsCursor, ts_cursor_free)
