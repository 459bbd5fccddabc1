#include "render/timeline/cap-words.h"

#include <glib/gi18n-lib.h>

#include "analysis/gc/pauses.h"
#include "base/units.h"
#include "format/event-text.h"
#include "render/canvas/part-colours.h"

static void
describe_running (const TsView *view, const TsLane *lane, TsRange range, TsHit *hit)
{
  g_autoptr (GString) reason = g_string_new (NULL);
  g_autofree char *name = NULL;
  TsEvent event;

  if (ts_lane_find_event (lane, range.start, TS_EVENT_RUN_THREAD, &event))
    hit->thread = event.thread;
  hit->kind = TS_ITEM_RUN;
  name = ts_threads_full_name (ts_threads_peek (ts_view_indexed (view)), hit->thread);
  ts_hit_say (hit, _ ("Running %s"), name);
  ts_hit_set_range (hit, range);
  if (ts_lane_find_event (lane, range.end, TS_EVENT_STOP_THREAD, &event))
    {
      ts_stop_status_append_text (event.status, event.info, reason);
      ts_hit_say (hit, _ ("Stopped: %s"), reason->str);
    }
}

const TsPause *
ts_view_find_pause (const TsView *view, guint cap, TsTime time)
{
  const TsStops *stops = ts_stops_peek (ts_view_indexed (view));

  return stops != NULL ? ts_stops_find_pause (stops, cap, time) : NULL;
}

char *
ts_pause_name (const TsPause *pause)
{
  return pause->has_stats ? g_strdup_printf (_ ("Generation %u collection"), pause->generation)
                          : g_strdup (_ ("Collection"));
}

char *
ts_pause_describe (const TsPause *pause)
{
  GString *text = g_string_new (NULL);

  if (pause->requested != TS_TIME_NONE)
    g_string_printf (text, _ ("%s to start, "), ts_format_duration (ts_pause_wait (pause)).text);
  g_string_append_printf (text, _ ("%s paused"),
                          ts_format_duration (ts_range_length (pause->range)).text);
  if (pause->has_stats)
    g_string_append_printf (text, _ (", %s copied"), ts_format_bytes ((double) pause->copied).text);
  return g_string_free (text, FALSE);
}

static void
say_pause (const TsPause *pause, TsHit *hit)
{
  g_autofree char *name = ts_pause_name (pause);
  g_autofree char *figures = ts_pause_describe (pause);

  ts_hit_say (hit, _ ("%s, led by HEC %u"), name, pause->cap);
  ts_hit_say (hit, "%s", figures);
  hit->kind = TS_ITEM_PAUSE;
  hit->cap = pause->cap;
}

void
ts_cap_describe_pause (const TsPause *pause, TsHit *hit)
{
  say_pause (pause, hit);
  hit->range = ts_pause_with_wait (pause);
}

void
ts_cap_describe_interval (const TsView *view, const TsLane *lane, TsPartInterval interval,
                          TsHit *hit)
{
  const TsSnapshot *snapshot = view->scope.snapshot;
  TsRange range = { interval.range.start,
                    CLAMP (snapshot->expected_end, interval.range.start, interval.range.end) };
  const TsPause *pause = ts_view_find_pause (view, lane->cap, range.start);

  hit->kind = TS_ITEM_CAPABILITY;
  hit->cap = lane->cap;
  if (interval.part == TS_PART_RUNNING)
    {
      describe_running (view, lane, range, hit);
      return;
    }
  ts_hit_say (hit, "%s", ts_time_part_title (interval.part));
  ts_hit_set_range (hit, range);
  if (pause != NULL && interval.part >= TS_PART_GC_WORK && interval.part <= TS_PART_GC_SYNC)
    say_pause (pause, hit);
  if (interval.part == TS_PART_DISABLED)
    ts_hit_say (hit, "%s",
                range.start == 0 ? _ ("The capability did not exist yet")
                                 : _ ("The capability was disabled"));
  if (interval.part == TS_PART_UNKNOWN)
    ts_hit_say (hit, "%s",
                snapshot->state == TS_TRACE_LOADING ? _ ("Its events have not arrived yet")
                                                    : _ ("Its events are missing from the log"));
}

void
ts_cap_describe_shares (const TsLayers *layers, const TsLane *lane, TsRange range, TsHit *hit)
{
  TsFormatted length = ts_format_duration (ts_range_length (range));

  if (lane != NULL)
    ts_hit_say (hit, _ ("HEC %u, in this %s"), lane->cap, length.text);
  else
    ts_hit_say (hit, _ ("All capabilities, in this %s"), length.text);
  ts_layers_describe (layers, lane, range, hit);
  hit->kind = TS_ITEM_CAPABILITY;
  hit->cap = lane != NULL ? lane->cap : TS_NO_CAP;
}

void
ts_cap_list_legend (TsTrack *track, const TsTheme *theme, GArray *legend)
{
  for (guint part = 0; part <= TS_PART_IDLE; part++)
    if (part != TS_PART_OTHER_THREADS)
      ts_legend_add_entry (
          legend, (TsLegendEntry){ ts_time_part_title (part), ts_time_part_colour (part, theme) });
}
