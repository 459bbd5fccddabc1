/* Turns the cost-centre stacks of a log's events into stacks of a tree. The program's own code
 * lies under MAIN, which the log leaves out; idling and GC lie beside it. */
#pragma once

#include <gio/gio.h>

#include "format/event-table.h"
#include "index/snapshot.h"
#include "profile/stacks.h"

typedef struct TsCostCentres TsCostCentres;

/* Adds a cost centre as a site of the right kind. */
guint32 ts_cost_centre_site (TsStacks *stacks, TsText name, TsText module, TsText location);

/* Reads the definitions. Only the centres that are used become sites of @stacks. Both arguments
 * must outlive it. */
TsCostCentres *ts_cost_centres_new (const TsSnapshot *snapshot, TsStacks *stacks);
void ts_cost_centres_free (TsCostCentres *centres);

/* The ids of the stack whose depth is at @offset in the payload: big-endian, innermost first. */
static inline TsText
ts_event_stack_ids (const TsEvent *event, gsize offset)
{
  gsize depth = MIN (event->payload[offset], (event->size - offset - 1) / 4);

  return (TsText){ (const char *) event->payload + offset + 1, 4 * depth };
}

/* The stack of those @ids. */
guint32 ts_cost_centres_push (TsCostCentres *centres, TsText ids);

/* The same for up to TS_CURSOR_BATCH stacks, and faster. */
void ts_cost_centres_push_many (TsCostCentres *centres, const TsText *ids, guint n, guint32 *nodes);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsCostCentres, ts_cost_centres_free)
