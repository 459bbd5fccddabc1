#include "query/hits.h"

TsHits *
ts_hits_new (const TsSnapshot *snapshot)
{
  TsHits *hits = g_new (TsHits, 1);

  hits->snapshot = snapshot;
  hits->lanes = g_new (TsPageHits *, ts_snapshot_n_lanes (snapshot));
  for (guint i = 0; i < ts_snapshot_n_lanes (snapshot); i++)
    hits->lanes[i] = g_new0 (TsPageHits, snapshot->lanes[i].pages.length);
  return hits;
}

void
ts_hits_free (TsHits *hits)
{
  for (guint i = 0; i < ts_snapshot_n_lanes (hits->snapshot); i++)
    g_free (hits->lanes[i]);
  g_free (hits->lanes);
  g_free (hits);
}
