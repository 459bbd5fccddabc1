/* The details of a collection. */
#include "details/builder.h"
#include "findings/collections.h"
#include "findings/finding.h"
#include "render/timeline/cap-words.h"

/* How closely @finding concerns @pause, or 0 if it does not. */
static int
rate_finding (const TsFinding *finding, const TsPause *pause)
{
  gboolean is_worst =
      ts_range_length (ts_range_clamp (finding->worst, ts_pause_with_wait (pause))) > 0;

  switch (finding->cause)
    {
    case TS_CAUSE_GC_SYNC:
      return is_worst || ts_pause_wait (pause) >= TS_LONG_SYNC ? 2 : 0;
    case TS_CAUSE_LONG_PAUSE:
      return is_worst || ts_range_length (pause->range) >= TS_NOTABLE_PAUSE ? 2 : 0;
    case TS_CAUSE_IDLE_GC:
    case TS_CAUSE_PARALLEL_GC:
    case TS_CAUSE_PROFILER:
      return is_worst ? 3 : 0;
    default:
      return finding->cause == TS_CAUSE_GC_HEAVY;
    }
}

static void
add_finding (TsDetailsBuilder *self, const TsPause *pause)
{
  const TsSnapshot *snapshot = self->scope.snapshot;
  g_autoptr (TsFindings) findings = ts_diagnose (
      &(TsScope){ snapshot, ts_snapshot_narrow (snapshot, TS_RANGE_ALL) }, self->cancellable);
  const TsFinding *closest = NULL;
  int best = 0;

  for (guint i = 0; findings != NULL && i < findings->items->len; i++)
    if (rate_finding (ts_findings_at (findings, i), pause) > best)
      {
        closest = ts_findings_at (findings, i);
        best = rate_finding (closest, pause);
      }
  if (closest != NULL)
    ts_details_add (self, TS_DETAILS_CAUSES, _ ("Finding"), "%s", closest->title)->link =
        TS_LINK_FINDING;
}

static void
add_causes (TsDetailsBuilder *self, const TsPause *pause)
{
  const TsSnapshot *snapshot = self->scope.snapshot;
  TsLastArrival last = ts_pause_find_last_arrival (snapshot, pause);

  if (pause->range.start >= ts_find_exit_collection (snapshot))
    ts_details_add (self, TS_DETAILS_CAUSES, _ ("Asked for by"),
                    _ ("The program’s exit, on HEC %u"), pause->cap);
  else
    ts_details_add_thread (self, _ ("Asked for by"), ts_pause_find_asker (snapshot, pause).thread,
                           pause->cap);
  if (last.state == TS_LAST_WAS_NOBODY)
    ts_details_add (self, TS_DETAILS_CAUSES, _ ("Waited for"), "%s", _ ("No other capability"));
  else if (last.state == TS_LAST_WAS_IDLE)
    ts_details_add (self, TS_DETAILS_CAUSES, _ ("Waited for"), _ ("HEC %u, which ran no thread"),
                    last.cap);
  else
    ts_details_add_thread (self, _ ("Waited for"), last.thread, last.cap);
}

static void
add_figures (TsDetailsBuilder *self, const TsPause *pause)
{
  TsCopying copying = { 0 };
  double balance;

  ts_details_add_duration (self, _ ("Stopped the program for"),
                           ts_range_length (ts_pause_with_wait (pause)));
  if (pause->requested != TS_TIME_NONE)
    {
      ts_details_add_duration (self, _ ("of which waiting to start"), ts_pause_wait (pause));
      ts_details_add_duration (self, _ ("of which paused"), ts_range_length (pause->range));
    }
  if (!pause->has_stats)
    return;
  ts_details_add (self, TS_DETAILS_FIGURES, _ ("Copied"), "%s",
                  ts_format_bytes ((double) pause->copied).text);
  if (pause->n_threads <= 1)
    return;
  ts_copying_add (&copying, pause);
  balance = ts_copying_balance (&copying, pause->n_threads);
  if (!isnan (balance))
    ts_details_add (self, TS_DETAILS_FIGURES, _ ("Work balance"), "%s",
                    ts_format_share (balance).text);
}

void
ts_details_describe_pause (TsDetailsBuilder *self, TsItem item)
{
  g_autoptr (GPtrArray) pauses = ts_pauses_list (self->scope.snapshot, self->scope.range);
  const TsPause *pause = NULL;

  /* The wait for one collection can begin during the one before, so the last that fits wins. */
  for (guint i = 0; i < pauses->len; i++)
    {
      TsItem peer = ts_item_of_pause (pauses->pdata[i]);

      if (peer.range.start <= item.range.start && item.range.end <= peer.range.end
          && (item.cap == TS_NO_CAP || item.cap == peer.cap))
        pause = pauses->pdata[i];
    }
  if (pause == NULL)
    return;
  self->details->item = ts_item_of_pause (pause);
  self->details->title = ts_pause_name (pause);
  self->details->peers_title = _ ("Collections");
  add_figures (self, pause);
  add_causes (self, pause);
  if (ts_run_is_diagnosed (self->scope.snapshot) || ts_details_may_be_slow (self))
    add_finding (self, pause);
  if (pause->requested != TS_TIME_NONE)
    ts_details_add_time (self, _ ("Requested"), pause->requested);
  ts_details_add_range (self, pause->range);
  for (guint i = 0; i < pauses->len; i++)
    ts_details_offer_peer (self, ts_item_of_pause (pauses->pdata[i]));
}
