/* Turns the cost-centre stacks of a log's events into stacks of a tree. The program's own code
 * lies under MAIN, which the log leaves out; idling and GC lie beside it. */
#pragma once

#include <gio/gio.h>

#include "format/event-table.h"
#include "index/snapshot.h"
#include "profile/stacks.h"

typedef struct TsCostCentres TsCostCentres;

/* Reads the definitions. Only the centres that are used become sites of @stacks. Both arguments
 * must outlive it. */
TsCostCentres *ts_cost_centres_new (const TsSnapshot *snapshot, TsStacks *stacks);
void ts_cost_centres_free (TsCostCentres *centres);

/* @ids is a stack as an event has it: big-endian, innermost first. */
guint32 ts_cost_centres_push (TsCostCentres *centres, TsText ids);

/* The same for up to TS_CURSOR_BATCH stacks, and faster. */
void ts_cost_centres_push_many (TsCostCentres *centres, const TsText *ids, guint n, guint32 *nodes);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsCostCentres, ts_cost_centres_free)
