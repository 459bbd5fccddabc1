#include "render/tracks/os-row.h"

#include <glib/gi18n-lib.h>

#include "base/text.h"
#include "base/units.h"
#include "render/timeline/wide-intervals.h"

#define N_LAYERS (TS_N_OS_STATES - TS_OS_ON_CPU)
#define LONGEST_NAME 64

static const struct
{
  const char *title;
  TsColourId colour_id;
} states[TS_N_OS_STATES] = {
  [TS_OS_ON_CPU] = { N_ ("On a CPU"), TS_COLOUR_ON_CPU },
  [TS_OS_PREEMPTED] = { N_ ("Preempted"), TS_COLOUR_PREEMPTED },
  [TS_OS_SLEEPING] = { N_ ("Sleeping"), TS_COLOUR_SLEEPING },
};

char *
ts_os_thread_title (const TsOsThread *thread)
{
  g_autofree char *name = ts_text_to_line (ts_text (thread->name), LONGEST_NAME);

  return g_strchomp (g_strdup_printf ("%u %s", thread->tid, name));
}

void
ts_os_states_list_legend (TsOsState last, const TsTheme *theme, GArray *legend)
{
  for (guint state = TS_OS_ON_CPU; state <= last; state++)
    ts_legend_add (legend, states[state].title, theme->of[states[state].colour_id], TS_SWATCH_FILL);
}

/* Returns the change whose state is in force at @time, and gives its interval. It is NULL if the
 * row is empty there. */
static const TsOsChange *
find_interval (const TsOsRow *row, TsTime time, TsRange *range)
{
  gsize count = ts_array_count_before (row->changes, time + 1, 0);
  const TsOsChange *change = count > 0 ? ts_array_at (row->changes, count - 1) : NULL;

  range->start = change != NULL ? change->time : 0;
  range->end = count < row->changes->length ? ts_array_time_at (row->changes, count) : TS_TIME_MAX;
  return change != NULL && change->state != TS_OS_ABSENT ? change : NULL;
}

static char *
name_interval (const TsOsRow *row, const TsOsChange *change)
{
  if (row->is_cpu)
    return ts_os_thread_title (&row->perf->threads[change->thread]);
  if (change->state == TS_OS_ON_CPU && change->cpu != TS_PERF_UNKNOWN_CPU)
    return g_strdup_printf (_ ("On CPU %u"), change->cpu);
  return g_strdup (_ (states[change->state].title));
}

/* If the thread's name does not fit, the label is only its number. */
static void
label_interval (const TsOsRow *row, const TsOsChange *change, const TsFrame *frame, TsBox bar,
                TsScene *scene)
{
  g_autofree char *text = name_interval (row, change);
  TsColour fill = frame->colours[states[change->state].colour_id];

  if (row->is_cpu && !ts_frame_label_fits (frame, bar, text))
    g_strdelimit (text, " ", '\0');
  if (ts_frame_label_fits (frame, bar, text))
    ts_frame_label_fill (frame, scene, bar, fill, text);
}

static void
build_wide_intervals (const TsOsRow *row, const TsFrame *frame, TsBox box, TsScene *scene)
{
  for (TsWideIntervals wide = ts_wide_intervals_begin (frame, box); ts_wide_intervals_next (&wide);)
    {
      TsRange range;
      const TsOsChange *change = find_interval (row, frame->edges[wide.column], &range);

      if (ts_wide_intervals_add (&wide, range, scene) && change != NULL
          && wide.bar.width >= 2 * frame->line_height)
        label_interval (row, change, frame, wide.bar, scene);
    }
}

void
ts_os_row_build (const TsOsRow *row, const TsFrame *frame, TsBox box, TsScene *scene)
{
  TsColour colours[N_LAYERS];
  TsTime before[TS_N_OS_STATES];
  TsTime after[TS_N_OS_STATES];
  gsize known = 0;
  float least_share = ts_band_least_share (box.height);
  float *shares;

  for (guint i = 0; i < N_LAYERS; i++)
    colours[i] = frame->colours[states[TS_OS_ON_CPU + i].colour_id];
  shares = ts_scene_band (scene, box, frame->n_columns, colours, N_LAYERS);
  ts_os_times_before (row->changes, frame->edges[0], &known, before);
  for (guint i = 0; i < frame->n_columns; i++)
    {
      ts_os_times_before (row->changes, frame->edges[i + 1], &known, after);
      for (guint state = TS_OS_ON_CPU; state < TS_N_OS_STATES; state++)
        *shares++ =
            (float) (after[state] - before[state]) / (float) ts_frame_column_length (frame, i);
      shares[-N_LAYERS] = ts_share_at_least (shares[-N_LAYERS], least_share);
      memcpy (before, after, sizeof before);
    }
  build_wide_intervals (row, frame, box, scene);
}

static void
describe_shares (const TsOsRow *row, TsRange pixel, TsHit *hit)
{
  TsTime before[TS_N_OS_STATES];
  TsTime after[TS_N_OS_STATES];
  gsize known = 0;

  ts_os_times_before (row->changes, pixel.start, &known, before);
  ts_os_times_before (row->changes, pixel.end, &known, after);
  ts_hit_say (hit, _ ("In this %s:"), ts_format_duration (ts_range_length (pixel)).text);
  for (guint state = TS_OS_ON_CPU; state < TS_N_OS_STATES; state++)
    if (after[state] > before[state])
      ts_hit_say (hit, "%s: %s", row->is_cpu ? _ ("Recorded threads") : _ (states[state].title),
                  ts_format_share ((double) (after[state] - before[state])
                                   / (double) ts_range_length (pixel))
                      .text);
}

void
ts_os_row_hit (const TsOsRow *row, const TsView *view, double x, TsHit *hit)
{
  TsRange pixel = ts_viewport_times (&view->viewport, x, x + 1);
  TsRange range;
  const TsOsChange *change = find_interval (row, pixel.start + ts_range_length (pixel) / 2, &range);
  g_autofree char *name = change != NULL ? name_interval (row, change) : NULL;

  if (ts_range_length (range) < ts_range_length (pixel))
    describe_shares (row, pixel, hit);
  else if (change == NULL)
    ts_hit_say (hit, "%s",
                row->is_cpu ? _ ("Idle, or running what was not recorded")
                            : _ ("Not alive, or not recorded"));
  else
    {
      ts_hit_say (hit, "%s", name);
      range.end = MIN (range.end, MAX (range.start, row->perf->span.end));
      ts_hit_set_range (hit, range);
    }
}
