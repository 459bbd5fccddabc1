#include "query/match-bits.h"

TsMatchBits *
ts_match_bits_new (const TsSnapshot *snapshot)
{
  TsMatchBits *found = g_new (TsMatchBits, 1);

  found->snapshot = snapshot;
  found->lanes = g_new (TsPageBits *, ts_snapshot_n_lanes (snapshot));
  for (guint i = 0; i < ts_snapshot_n_lanes (snapshot); i++)
    found->lanes[i] = g_new0 (TsPageBits, snapshot->lanes[i].pages.length);
  return found;
}

void
ts_match_bits_free (TsMatchBits *found)
{
  for (guint i = 0; i < ts_snapshot_n_lanes (found->snapshot); i++)
    g_free (found->lanes[i]);
  g_free (found->lanes);
  g_free (found);
}
