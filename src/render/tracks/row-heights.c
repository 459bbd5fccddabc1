/* Every track has a least, a natural and a most height. A stretch is a number from -1 to 1 that
 * places a row between those. The main rows (Activity, and the capabilities or the threads in their
 * place) share one stretch, and all others share another.
 *
 * As the room shrinks, the other rows give way first, down to their least. Then the main rows go
 * half way to theirs. From there on the other rows scroll out of view, and the main rows shrink
 * further only to fit by themselves. A height that the user has set is kept as it is. */
#include "render/tracks/row-heights.h"

#include <math.h>

#include "render/tracks/activity-track.h"
#include "render/tracks/cap-track.h"

#define SNUG (-0.5)
#define ROOMY 1.5           /* times the lines that a row needs, if there is room to spare */
#define ACTIVITY_SHARE 0.25 /* of the room, which it keeps however many rows there are */
#define BELOW_ACTIVITY 0.8  /* no other row asks for more than this share of Activity's height */
#define THINNEST_CAP 2      /* in pixels */
#define COLLAPSED 1.4       /* in lines */

static TsRow *
row_at (TsRowLayout *layout, guint index)
{
  return &g_array_index (layout->rows, TsRow, index);
}

static gboolean
is_main (const TsTrack *track)
{
  return track->class == &ts_activity_track || ts_track_is_capability (track)
         || track->is_in_thread_view;
}

static TsRow *
find_activity (TsRowLayout *layout)
{
  for (guint i = 0; i < layout->rows->len; i++)
    if (row_at (layout, i)->track->class == &ts_activity_track)
      return row_at (layout, i);
  return NULL;
}

/* In pixels. */
static TsHeights
heights_of (const TsRowLayout *layout, const TsTrack *track, gboolean has_activity, double room)
{
  TsHeights lines = track->class->heights;
  double line = layout->line_height;

  if (track->height > 0)
    return (TsHeights){ track->height, track->height, track->height };
  if (track->is_collapsed)
    return (TsHeights){ COLLAPSED * line, COLLAPSED * line, COLLAPSED * line };
  if (track->class == &ts_activity_track && !layout->is_tight)
    lines.least = CLAMP (ACTIVITY_SHARE * room / line, lines.least, lines.natural);
  else if (has_activity && !is_main (track))
    {
      lines.natural = MIN (lines.natural, BELOW_ACTIVITY * ts_activity_track.heights.natural);
      lines.most = MIN (lines.most, BELOW_ACTIVITY * ts_activity_track.heights.most);
    }
  lines.least = MAX (lines.least, layout->is_tight ? 0 : track->n_lines);
  lines.natural = MAX (MAX (lines.natural, lines.least), track->n_lines);
  lines.most = MAX (lines.most, ROOMY * track->n_lines);
  return (TsHeights){ MAX (lines.least * line, TS_LOWEST_ROW), lines.natural * line,
                      MAX (lines.most, lines.natural) * line };
}

static double
height_at (TsHeights heights, double stretch)
{
  return heights.natural
         + stretch
               * (stretch < 0 ? heights.natural - heights.least : heights.most - heights.natural);
}

static double
stretch_to_fill (TsHeights sum, double room)
{
  double give = room < sum.natural ? sum.natural - sum.least : sum.most - sum.natural;

  return give > 0 ? CLAMP ((room - sum.natural) / give, -1, 1) : 0;
}

static TsHeights
add (TsHeights a, TsHeights b)
{
  return (TsHeights){ a.least + b.least, a.natural + b.natural, a.most + b.most };
}

static gboolean
can_be_thin (const TsTrack *track)
{
  return ts_track_is_capability (track) && track->height == 0 && track->class->heights.least < 1;
}

/* Many capabilities become thin lines rather than scroll. Returns the height that this frees. */
static double
thin_capabilities (TsRowLayout *layout, double excess)
{
  double freed = 0;
  guint n_caps = 0;

  for (guint i = 0; i < layout->rows->len; i++)
    n_caps += can_be_thin (row_at (layout, i)->track);
  for (guint i = 0; i < layout->rows->len; i++)
    if (can_be_thin (row_at (layout, i)->track))
      {
        double cut = MIN (ceil (excess / n_caps), row_at (layout, i)->height - THINNEST_CAP);

        row_at (layout, i)->height -= cut;
        freed += cut;
      }
  return freed;
}

void
ts_row_heights_share (TsRowLayout *layout, double room)
{
  TsRow *activity = find_activity (layout);
  g_autofree TsHeights *heights = g_new (TsHeights, layout->rows->len);
  TsHeights main_rows = { 0 };
  TsHeights others = { 0 };
  double main_stretch = 0;
  double other_stretch = 0;
  double main_height = 0;
  double spare;

  for (guint i = 0; i < layout->rows->len; i++)
    {
      const TsRow *row = row_at (layout, i);
      TsHeights *sum = is_main (row->track) ? &main_rows : &others;

      heights[i] = heights_of (layout, row->track, activity != NULL, room);
      *sum = add (add (*sum, heights[i]), (TsHeights){ row->header, row->header, row->header });
    }
  if (room >= main_rows.natural + others.natural)
    main_stretch = other_stretch = stretch_to_fill (add (main_rows, others), room);
  else if (room > 0)
    {
      double least = layout->is_tight ? -1 : MIN (SNUG, stretch_to_fill (main_rows, room));

      main_stretch = CLAMP (stretch_to_fill (main_rows, room - others.least), least, 0);
      other_stretch = stretch_to_fill (others, room - height_at (main_rows, main_stretch));
    }

  spare = room;
  for (guint i = 0; i < layout->rows->len; i++)
    {
      TsRow *row = row_at (layout, i);

      row->height = floor (
          height_at (heights[i], is_main (row->track) ? main_stretch : other_stretch) + 1e-6);
      main_height += is_main (row->track) ? row->header + row->height : 0;
      spare -= row->header + row->height;
    }
  if (room > 0 && main_height > room && !layout->is_tight)
    spare += thin_capabilities (layout, main_height - room);

  /* Rounding many low rows down to whole pixels leaves room to spare. */
  if (spare > 0 && activity != NULL && activity->track->height == 0)
    activity->height += floor (MIN (spare, MAX (layout->rows->len, layout->line_height)));
}
