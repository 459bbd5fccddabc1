#include "render/timeline/match-marks.h"

#define STRIP_HEIGHT 5
#define FLAG_HEIGHT 3
#define WASH 0.35

/* Adds a box for each group of adjacent marked columns. It is a pixel wider on both sides, so that
 * a lone match shows. */
static void
fill_marks (const TsFrame *frame, const guint8 *marks, TsBox box, TsColour colour, TsScene *scene)
{
  double width = box.width / frame->n_columns;

  for (guint column = 0; column < frame->n_columns; column++)
    if (marks[column])
      {
        double left = MAX (0, column * width - 1);

        while (column + 1 < frame->n_columns && marks[column + 1])
          column++;
        ts_scene_fill (scene,
                       (TsBox){ box.x + left, box.y,
                                MIN (box.width, (column + 1) * width + 1) - left, box.height },
                       colour);
      }
}

/* Finds the columns with a match on @cap, or on any lane if @cap is TS_NO_CAP. */
static guint8 *
find_marks (const TsFrame *frame, guint cap)
{
  const TsSnapshot *snapshot = ts_matches_get_snapshot (frame->view.matches);
  guint8 *marks = g_new0 (guint8, frame->n_columns);

  for (guint lane = 0; lane < ts_snapshot_n_lanes (snapshot); lane++)
    if (cap == TS_NO_CAP || snapshot->lanes[lane].cap == cap)
      ts_matches_mark_columns (frame->view.matches, lane, frame->edges, frame->n_columns, marks);
  return marks;
}

void
ts_match_marks_build_strip (const TsFrame *frame, TsBox box, TsScene *scene)
{
  g_autofree guint8 *marks = NULL;

  if (frame->view.matches == NULL)
    return;
  marks = find_marks (frame, TS_NO_CAP);
  fill_marks (frame, marks,
              (TsBox){ box.x, box.y + box.height - STRIP_HEIGHT, box.width, STRIP_HEIGHT },
              frame->colours[TS_COLOUR_MATCH], scene);
}

void
ts_match_marks_build_row (const TsFrame *frame, guint cap, TsBox box, TsScene *scene)
{
  TsColour colour = frame->colours[TS_COLOUR_MATCH];
  g_autofree guint8 *marks = NULL;

  if (frame->view.matches == NULL || cap == TS_NO_CAP)
    return;
  marks = find_marks (frame, cap);
  fill_marks (frame, marks, box, ts_colour_with_alpha (colour, WASH), scene);
  box.height = MIN (box.height, FLAG_HEIGHT);
  fill_marks (frame, marks, box, colour, scene);
}
