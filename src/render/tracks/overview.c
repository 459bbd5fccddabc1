#include "render/tracks/overview.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "render/timeline/match-marks.h"
#include "render/timeline/ruler.h"
#include "render/tracks/activity-track.h"
#include "render/tracks/graphs.h"
#include "render/tracks/perf-graphs.h"

double
ts_overview_height (const TsFonts *fonts)
{
  return round (1.4 * ts_fonts_height (fonts));
}

void
ts_overview_build (TsFrame *frame, TsBox box, TsScene *scene)
{
  TsBox plot = { box.x, box.y + 1, box.width, box.height - 2 };
  const TsPerf *perf = frame->snapshot->perf;
  const TsGraph *graph =
      perf != NULL && frame->snapshot->n_caps == 0 ? ts_perf_main_graph (perf) : &ts_activity_graph;

  ts_scene_fill (scene, (TsBox){ 0, box.y, box.x, box.height }, frame->colours[TS_COLOUR_GUTTER]);
  ts_scene_fill (scene, box, frame->colours[TS_COLOUR_BACKGROUND]);
  ts_frame_label_gutter (frame, scene, box, TS_COLOUR_TEXT, _ ("Whole run"));
  if (ts_snapshot_has (frame->snapshot, TS_EVENT_RUN_THREAD))
    ts_activity_build (frame,
                       MAX (ts_filter_count_caps (frame->view.scope.filter, frame->snapshot), 1),
                       plot, scene);
  else
    ts_graph_build (graph, TS_NO_CAP, frame, plot, scene);
  ts_ruler_build_marker_lines (frame, plot, scene);
  ts_match_marks_build_strip (frame, plot, scene);
  ts_scene_fill (scene, (TsBox){ 0, box.y + box.height - 1, box.x + box.width, 1 },
                 frame->colours[TS_COLOUR_RULE]);
}
