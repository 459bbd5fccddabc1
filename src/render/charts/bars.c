#include "render/charts/bars.h"

#include <glib/gi18n-lib.h>

#include "base/units.h"
#include "render/timeline/track.h"

#define GAP 4
#define TALL 8 /* in lines: a plot with room for a middle level and the bars' values */

typedef struct
{
  TsBox plot;
  guint first; /* whole decades are shown */
  guint end;
  double pitch;
} Layout;

static Layout
lay_out (const TsBars *bars)
{
  double line = ts_fonts_height (bars->fonts);
  double margin = ceil (ts_fonts_width (bars->fonts, "000 ms"));
  Layout layout = { { bars->box.x + margin + 3 * GAP, bars->box.y + line,
                      MAX (1, bars->box.width - 1.5 * margin - 4 * GAP),
                      MAX (1, bars->box.height - 2 * line - 2 * GAP) },
                    bars->histogram->first / 3 * 3,
                    (bars->histogram->end + 2) / 3 * 3 };

  layout.pitch = layout.plot.width / MAX (1, layout.end - layout.first);
  return layout;
}

static double
edge_x (const Layout *layout, guint bin)
{
  return round (layout->plot.x + (bin - layout->first) * layout->pitch);
}

static double
weight_of (const TsBars *bars, guint bin)
{
  const TsBin *found = &bars->histogram->bins[bin];

  return (double) (bars->weighs_time ? found->total : found->count);
}

/* Formats a round time as "2 ms", where three significant digits would give "2.00 ms". */
static TsFormatted
format_round (TsTime time)
{
  return ts_format_time_in (time, time, MAX (time, 1));
}

static void
build_durations (const TsBars *bars, const Layout *layout, TsScene *scene)
{
  double bottom = layout->plot.y + layout->plot.height;
  double room = ts_fonts_width (bars->fonts, "000 ms") + 2 * GAP;
  guint turn = layout->pitch >= room ? 1 : 3 * (guint) ceil (room / (3 * layout->pitch));

  for (guint bin = layout->first; bin <= MIN (layout->end, TS_HISTOGRAM_BINS - 1); bin++)
    {
      TsFormatted label = format_round (ts_histogram_bounds (bin).start);
      double width = ts_fonts_width (bars->fonts, label.text);

      ts_scene_fill (scene, (TsBox){ edge_x (layout, bin), bottom, 1, GAP },
                     bars->theme->of[TS_COLOUR_RULE]);
      if ((bin - layout->first) % turn == 0)
        ts_scene_label (scene, edge_x (layout, bin) - width / 2, bottom + GAP, width + 1,
                        bars->theme->of[TS_COLOUR_FAINT_TEXT], label.text);
    }
}

static void
build_level (const TsBars *bars, TsBox plot, double y, double value, TsScene *scene)
{
  TsFormatted label = bars->weighs_time ? format_round ((TsTime) MIN (value, (double) TS_TIME_MAX))
                                        : ts_format_amount (value);
  double width = ts_fonts_width (bars->fonts, label.text);

  ts_scene_fill (scene, (TsBox){ plot.x, y, plot.width, 1 }, bars->theme->of[TS_COLOUR_RULE]);
  ts_scene_label (scene, plot.x - GAP - width, y - 0.7 * ts_fonts_height (bars->fonts), width + 1,
                  bars->theme->of[TS_COLOUR_FAINT_TEXT], label.text);
}

static void
build_value (const TsBars *bars, guint bin, TsBox bar, TsScene *scene)
{
  const TsBin *found = &bars->histogram->bins[bin];
  TsFormatted label =
      bars->weighs_time ? ts_format_duration (found->total) : ts_format_count (found->count);
  double width = ts_fonts_width (bars->fonts, label.text);

  if (width <= bar.width)
    ts_scene_label (scene, bar.x + (bar.width - width) / 2, bar.y - ts_fonts_height (bars->fonts),
                    width + 1, bars->theme->of[TS_COLOUR_TEXT], label.text);
}

void
ts_bars_build (const TsBars *bars, TsScene *scene)
{
  Layout layout = lay_out (bars);
  TsBox plot = layout.plot;
  gboolean is_tall = plot.height >= TALL * ts_fonts_height (bars->fonts);
  double ceiling = 0;

  ts_scene_fill (scene, bars->box, bars->theme->of[TS_COLOUR_BACKGROUND]);
  if (layout.end == 0)
    return;
  for (guint bin = layout.first; bin < layout.end; bin++)
    ceiling = MAX (ceiling, weight_of (bars, bin));
  ceiling = ts_axis_round_up (ceiling);
  build_level (bars, plot, plot.y, ceiling, scene);
  if (is_tall && fmod (ceiling, 2) == 0)
    build_level (bars, plot, round (plot.y + plot.height / 2), ceiling / 2, scene);
  build_level (bars, plot, plot.y + plot.height, 0, scene);
  build_durations (bars, &layout, scene);
  for (guint bin = layout.first; bin < layout.end; bin++)
    {
      double x = edge_x (&layout, bin);
      double width = edge_x (&layout, bin + 1) - x;
      double height = MAX (2, round (plot.height * weight_of (bars, bin) / ceiling));
      TsBox bar = { x + 2, plot.y + plot.height - height, MAX (1, width - 3), height };

      if (bin == bars->marked)
        ts_scene_fill (scene, (TsBox){ x, plot.y, width + 1, plot.height },
                       ts_colour_with_alpha (bars->theme->of[TS_COLOUR_ACCENT], 0.25));
      if (bars->histogram->bins[bin].count == 0)
        continue;
      ts_scene_fill (scene, bar, bars->theme->of[bars->colour_id]);
      if (is_tall)
        build_value (bars, bin, bar, scene);
    }
}

guint
ts_bars_find (const TsBars *bars, double x)
{
  Layout layout = lay_out (bars);

  for (guint bin = layout.first; bin < layout.end; bin++)
    if (x >= edge_x (&layout, bin) && x < edge_x (&layout, bin + 1)
        && bars->histogram->bins[bin].count > 0)
      return bin;
  return TS_NO_BIN;
}

char *
ts_bars_describe (const TsHistogram *histogram, guint bin)
{
  const TsBin *found = &histogram->bins[bin];
  TsRange bounds = ts_histogram_bounds (bin);

  return g_strdup_printf (
      _ ("%s to %s: %s, taking %s in all; the longest took %s"), format_round (bounds.start).text,
      format_round (bounds.end).text, ts_format_count (found->count).text,
      ts_format_duration (found->total).text, ts_format_duration (found->longest.duration).text);
}

typedef struct
{
  TsHistogram histogram;
  TsColourId colour_id;
  gboolean weighs_time;
} ChartData;

static void
build_chart (gconstpointer data, const TsChartArea *area, TsScene *scene)
{
  const ChartData *own = data;

  ts_bars_build (&(TsBars){ &own->histogram, area->theme, area->fonts, area->box, own->colour_id,
                            own->weighs_time, TS_NO_BIN },
                 scene);
}

TsChart *
ts_bars_to_chart (const TsBars *bars, const char *title, const char *subtitle)
{
  static const TsChartClass class = { .build = build_chart, .free_data = g_free };
  ChartData data = { *bars->histogram, bars->colour_id, bars->weighs_time };

  return ts_chart_new ((TsChart){
      .class = &class,
      .data = g_memdup2 (&data, sizeof data),
      .title = g_strdup (title),
      .subtitle = g_strdup (subtitle),
      .x_label = g_strdup (_ ("Duration (logarithmic)")),
      .y_label = g_strdup (bars->weighs_time ? _ ("Total time") : _ ("Count")),
  });
}
