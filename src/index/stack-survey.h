/* What must be known of ghc-stack-profiler's messages before their frames can be named. Each
 * function is for one process, and costs a pass over its binary messages. */
#pragma once

#include <gio/gio.h>

#include "format/stack-message.h"
#include "index/cursor.h"

/* The id of a location that a cut defines only to show its source's layout. */
#define TS_STACK_LAYOUT_HINT G_MAXUINT64

/* Sets of ids (guint64 *), which the frames of some samples use. */
typedef struct
{
  GHashTable *tables;
  GHashTable *strings;
  GHashTable *locations;
} TsStackIds;

/* The next of the profiler's messages; NULL at the end, or if cancelled. */
const TsEvent *ts_stack_message_next (TsCursor *cursor, TsStackMessage *message,
                                      GCancellable *cancellable);

TsCursor *ts_stack_cursor_new (const TsSnapshot *snapshot, TsRange range);

TsStackLayout ts_find_stack_layout (const TsSnapshot *snapshot, GCancellable *cancellable);

/* Those of the messages in @range. */
TsStackIds ts_list_stack_ids (const TsSnapshot *snapshot, TsRange range, TsStackLayout layout,
                              GCancellable *cancellable);
void ts_stack_ids_clear (TsStackIds *ids);

/* Adds @id to one of the sets. */
void ts_stack_ids_add (GHashTable *set, guint64 id);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TsStackIds, ts_stack_ids_clear)
