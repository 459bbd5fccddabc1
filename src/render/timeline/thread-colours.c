#include "render/timeline/thread-colours.h"

#include <glib/gi18n-lib.h>

TsColourId
ts_thread_state_colour (guint state, gboolean is_manager)
{
  static const TsColourId colour_ids[TS_N_THREAD_PARTS] = {
    [TS_THREAD_RUNNING] = TS_COLOUR_RUNNING,
    [TS_THREAD_RUNNABLE] = TS_COLOUR_RUNNABLE,
    [TS_THREAD_FOREIGN] = TS_COLOUR_FOREIGN,
    [TS_THREAD_MVAR] = TS_COLOUR_BLOCKED_MVAR,
    [TS_THREAD_BLACK_HOLE] = TS_COLOUR_BLOCKED_BLACK_HOLE,
    [TS_THREAD_STM] = TS_COLOUR_BLOCKED_STM,
    [TS_THREAD_IO] = TS_COLOUR_BLOCKED_IO,
    [TS_THREAD_DELAY] = TS_COLOUR_BLOCKED_DELAY,
    [TS_THREAD_THROW_TO] = TS_COLOUR_BLOCKED_THROW_TO,
    [TS_THREAD_BLOCKED_OTHER] = TS_COLOUR_BLOCKED,
    [TS_THREAD_UNKNOWN] = TS_COLOUR_UNKNOWN,
    [TS_THREAD_STOPPED_BY_GC] = TS_COLOUR_GC_WAIT,
  };

  return is_manager && state == TS_THREAD_FOREIGN ? TS_COLOUR_SLEEPING : colour_ids[state];
}

const char *
ts_thread_state_name (guint state, gboolean is_manager)
{
  return is_manager && state == TS_THREAD_FOREIGN ? _ ("Idle, waiting for I/O or timers")
                                                  : ts_thread_part_title (state);
}

guint
ts_thread_states_in (const TsScope *scope)
{
  const TsThreads *threads = ts_threads_peek (scope->snapshot);
  guint stopped = ts_snapshot_has (scope->snapshot, TS_EVENT_GC_START);

  return threads != NULL ? (threads->states & ((1U << TS_N_THREAD_STATES) - 1))
                               | stopped << TS_THREAD_STOPPED_BY_GC
                         : 0;
}

void
ts_thread_states_list_legend (guint states, gboolean is_manager, const TsTheme *theme,
                              GArray *legend)
{
  for (guint state = 0; state < TS_N_THREAD_PARTS; state++)
    if ((states >> state & 1) != 0)
      ts_legend_add_entry (
          legend, (TsLegendEntry){ ts_thread_state_name (state, is_manager),
                                   theme->of[ts_thread_state_colour (state, is_manager)] });
}

void
ts_thread_states_build (const TsFrame *frame, const TsThreadTimes *times, double n_threads,
                        gboolean is_manager, TsBox box, TsScene *scene)
{
  guint states[TS_N_THREAD_PARTS];
  TsColour colours[TS_N_THREAD_PARTS];
  guint64 seen[TS_N_THREAD_PARTS] = { 0 };
  guint n_layers = 0;
  float least_share = ts_band_least_share (box.height);
  float *shares;

  /* Most states never occur, and each layer costs every column. */
  for (guint i = 0; i < frame->n_columns; i++)
    for (guint state = 0; state < TS_N_THREAD_PARTS; state++)
      seen[state] |= times[i].ns[state];
  for (guint state = 0; state < TS_N_THREAD_PARTS; state++)
    if (seen[state] != 0)
      {
        states[n_layers] = state;
        colours[n_layers++] = frame->colours[ts_thread_state_colour (state, is_manager)];
      }
  if (n_layers == 0)
    return;
  shares = ts_scene_band (scene, box, frame->n_columns, colours, n_layers);
  for (guint i = 0; i < frame->n_columns; i++, shares += n_layers)
    {
      double scale = 1 / ((double) ts_frame_column_length (frame, i) * n_threads);

      for (guint layer = 0; layer < n_layers; layer++)
        shares[layer] = (float) ((double) times[i].ns[states[layer]] * scale);
      shares[0] = ts_share_at_least (shares[0], least_share);
    }
}
