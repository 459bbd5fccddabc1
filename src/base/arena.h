/* Memory that lives as long as a trace. It is zeroed, never moves and is freed all at once, so
 * readers need only a reference. Any thread may allocate; each call takes a lock. */
#pragma once

#include <glib.h>

typedef struct TsArena TsArena;

TsArena *ts_arena_new (void);
TsArena *ts_arena_ref (TsArena *arena);
void ts_arena_unref (TsArena *arena);

/* Aligned to a cache line. Pages cost nothing until they are written. */
gpointer ts_arena_alloc (TsArena *arena, gsize size);

char *ts_arena_strdup (TsArena *arena, const char *string);

/* In bytes, with those not yet written. */
gsize ts_arena_get_size (TsArena *arena);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsArena, ts_arena_unref)
