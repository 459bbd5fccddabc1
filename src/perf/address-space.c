#include "perf/address-space.h"

struct TsAddressSpace
{
  TsMappedRange region;
  TsAddressSpace *below;
  TsAddressSpace *above;
  guint32 priority; /* random, and no less than its children's */
  guint32 n_holders;
};

TsAddressSpace *
ts_address_space_ref (TsAddressSpace *space)
{
  if (space != NULL)
    space->n_holders++;
  return space;
}

void
ts_address_space_unref (TsAddressSpace *space)
{
  if (space == NULL || --space->n_holders > 0)
    return;
  ts_address_space_unref (space->below);
  ts_address_space_unref (space->above);
  g_free (space);
}

const TsMappedRange *
ts_address_space_find (const TsAddressSpace *space, guint64 address)
{
  while (space != NULL && (address < space->region.start || address >= space->region.end))
    space = address < space->region.start ? space->below : space->above;
  return space != NULL ? &space->region : NULL;
}

static TsAddressSpace *
node_new (TsMappedRange region)
{
  return g_memdup2 (&(TsAddressSpace){ region, NULL, NULL, g_random_int (), 1 },
                    sizeof (TsAddressSpace));
}

static TsAddressSpace *
unshare_node (TsAddressSpace *node)
{
  if (node->n_holders == 1)
    return node;
  node->n_holders--;
  return g_memdup2 (&(TsAddressSpace){ node->region, ts_address_space_ref (node->below),
                                       ts_address_space_ref (node->above), node->priority, 1 },
                    sizeof *node);
}

static TsAddressSpace *
join (TsAddressSpace *below, TsAddressSpace *above)
{
  if (below == NULL || above == NULL)
    return below != NULL ? below : above;
  if (below->priority > above->priority)
    {
      below = unshare_node (below);
      below->above = join (below->above, above);
      return below;
    }
  above = unshare_node (above);
  above->below = join (below, above->below);
  return above;
}

/* A region that straddles @address goes below, and loses the rest. */
static void
split (TsAddressSpace *node, guint64 address, TsAddressSpace **below, TsAddressSpace **above)
{
  if (node == NULL)
    *below = *above = NULL;
  else if (node->region.start < address)
    {
      *below = node = unshare_node (node);
      node->region.end = MIN (node->region.end, address);
      split (node->above, address, &node->above, above);
    }
  else
    {
      *above = node = unshare_node (node);
      split (node->below, address, below, &node->below);
    }
}

TsAddressSpace *
ts_address_space_map (TsAddressSpace *space, TsMappedRange region)
{
  const TsMappedRange *last = ts_address_space_find (space, region.end);
  TsAddressSpace *below, *covered, *above, *rest = NULL;

  if (region.start >= region.end)
    return space;
  if (last != NULL && last->start < region.end)
    rest = node_new ((TsMappedRange){ region.end, last->end,
                                      last->file_offset + (region.end - last->start), last->file });
  split (space, region.end, &below, &above);
  split (below, region.start, &below, &covered);
  ts_address_space_unref (covered);
  return join (join (below, node_new (region)), join (rest, above));
}
