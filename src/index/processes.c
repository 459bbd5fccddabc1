/* The extents say which capabilities are a process's. Its global events are those of its blocks: a
 * merged log holds one process after another, with a divider between them. */
#include "index/processes.h"

#include "index/fold.h"

guint
ts_snapshot_process_of (const TsSnapshot *snapshot, guint cap)
{
  const TsLane *lane = snapshot->extents != NULL ? ts_snapshot_find_lane (snapshot, cap) : NULL;

  return lane != NULL ? lane->process : 0;
}

/* The sequence of the first block of @process. */
static guint32
find_first_sequence (const TsSnapshot *snapshot, guint process)
{
  guint n_dividers = 0;

  if (process == 0)
    return 0;
  for (gsize i = 0; i < snapshot->blocks.length; i++)
    {
      const TsBlock *block = ts_array_at (&snapshot->blocks, i);

      if (ts_block_is_divider (block) && ++n_dividers == process)
        return block->sequence;
    }
  return G_MAXUINT32;
}

static TsLane
select_global_events (const TsSnapshot *snapshot, guint process, TsArena *arena)
{
  const TsLane *all = ts_snapshot_find_lane (snapshot, TS_NO_CAP);
  guint32 first = find_first_sequence (snapshot, process);
  guint32 end = find_first_sequence (snapshot, process + 1);
  TsLane lane = ts_lane_empty (TS_NO_CAP);
  TsEvent events[TS_PAGE_EVENTS];
  TsFold fold;

  ts_fold_init (&fold, &lane, arena, TRUE);
  for (gsize i = 0; i < all->pages.length; i++)
    {
      const TsPage *page = ts_array_at (&all->pages, i);
      TsPage *copy;

      if (page->sequence < first || page->sequence >= end)
        continue;
      copy = ts_array_append (&lane.pages, arena);
      *copy = *page;
      ts_page_unpack (page, events);
      ts_fold_page (&fold, copy, events);
    }
  ts_fold_finish (&fold);
  lane.states.known_until = all->states.known_until;
  return lane;
}

TsSnapshot *
ts_snapshot_get_process (const TsSnapshot *snapshot, guint process)
{
  g_autoptr (TsArena) arena = NULL;
  g_autoptr (GArray) lanes = NULL;
  TsSnapshot *part;
  TsLane global;

  if (ts_snapshot_n_processes (snapshot) == 1)
    return ts_snapshot_ref (snapshot);
  arena = ts_arena_new ();
  part = ts_snapshot_new (arena);
  part->parent = ts_snapshot_ref (snapshot);
  part->header = ts_header_ref (snapshot->header);
  part->state = snapshot->has_end_marker ? TS_TRACE_COMPLETE : snapshot->state;
  part->blocks = snapshot->blocks;
  part->problems = snapshot->problems;
  part->extents = g_ptr_array_new ();
  g_ptr_array_add (part->extents, snapshot->extents->pdata[process]);

  lanes = g_array_new (FALSE, FALSE, sizeof (TsLane));
  for (guint i = 0; i < snapshot->n_caps; i++)
    if (snapshot->lanes[i].process == process)
      g_array_append_val (lanes, snapshot->lanes[i]);
  global = select_global_events (snapshot, process, arena);
  g_array_append_val (lanes, global);
  ts_snapshot_seal (part, lanes);
  return part;
}
