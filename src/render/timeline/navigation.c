#include "render/timeline/navigation.h"

#include <math.h>

TsRange
ts_snapshot_whole_view (const TsSnapshot *snapshot)
{
  /* A log that was cut or joined begins late; any other is best read from zero. */
  gboolean is_late =
      snapshot->extent.start > 0 || snapshot->span.start > snapshot->expected_end / 20;
  TsTime start = is_late ? snapshot->span.start : 0;

  return (TsRange){ start, MAX (snapshot->expected_end + 1, start + TS_NARROWEST_VIEW) };
}

void
ts_navigation_init (TsNavigation *navigation, TsRange extent)
{
  *navigation = (TsNavigation){ .extent = extent, .range = extent };
}

void
ts_navigation_set_extent (TsNavigation *navigation, TsRange extent)
{
  gboolean whole = ts_range_equal (navigation->range, navigation->extent);

  navigation->extent = extent;
  ts_navigation_show (navigation, whole ? extent : navigation->range);
}

static void
append_range (TsNavigation *navigation)
{
  if (navigation->n_history == TS_NAVIGATION_HISTORY)
    memmove (navigation->history, navigation->history + 1,
             --navigation->n_history * sizeof (TsRange));
  navigation->history[navigation->n_history++] = navigation->range;
}

void
ts_navigation_remember (TsNavigation *navigation)
{
  navigation->n_history = navigation->position;
  if (navigation->n_history == 0
      || !ts_range_equal (navigation->history[navigation->n_history - 1], navigation->range))
    append_range (navigation);
  navigation->position = navigation->n_history;
}

static void
place (TsNavigation *navigation, TsTime start, TsTime length)
{
  start = CLAMP (start, navigation->extent.start, navigation->extent.end - length);
  navigation->range = (TsRange){ start, start + length };
}

static TsTime
allowed_length (const TsNavigation *navigation, TsTime length)
{
  return CLAMP (length, TS_NARROWEST_VIEW, ts_range_length (navigation->extent));
}

void
ts_navigation_show (TsNavigation *navigation, TsRange range)
{
  TsTime length = allowed_length (navigation, ts_range_length (range));

  place (navigation, range.start + (ts_range_length (range) - length) / 2, length);
}

void
ts_navigation_fit (TsNavigation *navigation, TsRange range)
{
  TsRange inside = ts_range_clamp (range, navigation->extent);
  TsTime margin = ts_range_length (inside) / 20;

  ts_navigation_show (navigation, (TsRange){ inside.start - margin, inside.end + margin });
}

void
ts_navigation_centre (TsNavigation *navigation, TsTime time)
{
  TsTime length = ts_range_length (navigation->range);

  place (navigation, time - length / 2, length);
}

/* Rounded away from zero, so that small steps still move a view of a few nanoseconds. */
static TsTime
scale_time (TsTime time, double factor)
{
  double scaled =
      CLAMP ((double) time * factor, (double) -TS_TIME_MAX / 2, (double) TS_TIME_MAX / 2);

  return (TsTime) copysign (ceil (fabs (scaled)), scaled);
}

void
ts_navigation_pan (TsNavigation *navigation, double pages)
{
  TsTime length = ts_range_length (navigation->range);

  place (navigation, navigation->range.start + scale_time (length, pages), length);
}

void
ts_navigation_zoom (TsNavigation *navigation, double factor, TsTime anchor)
{
  TsTime before = ts_range_length (navigation->range);
  TsTime after = allowed_length (navigation, before + scale_time (before, 1 / factor - 1));
  double share = (double) (anchor - navigation->range.start) / (double) before;

  place (navigation, anchor - llround (share * (double) after), after);
}

/* A remembered move may have left the view where it was. Back skips such entries. */
static guint
steps_behind (const TsNavigation *navigation)
{
  guint steps = navigation->position;

  return steps - (steps > 0 && ts_range_equal (navigation->history[steps - 1], navigation->range));
}

gboolean
ts_navigation_can_go_back (const TsNavigation *navigation)
{
  return steps_behind (navigation) > 0;
}

gboolean
ts_navigation_can_go_forward (const TsNavigation *navigation)
{
  return navigation->position + 1 < navigation->n_history;
}

void
ts_navigation_go_back (TsNavigation *navigation)
{
  if (!ts_navigation_can_go_back (navigation))
    return;
  if (navigation->position == navigation->n_history)
    {
      ts_navigation_remember (navigation);
      navigation->position--;
    }
  ts_navigation_show (navigation, navigation->history[--navigation->position]);
}

void
ts_navigation_go_forward (TsNavigation *navigation)
{
  if (ts_navigation_can_go_forward (navigation))
    ts_navigation_show (navigation, navigation->history[++navigation->position]);
}
