#include "index/look-ahead.h"

#define N_SAMPLES 16
#define FAR 4096 /* ids */

gboolean
ts_stretch_is_scattered (const TsEventBatch *stretch)
{
  guint step = stretch->n_events / (N_SAMPLES + 1);
  guint n_far = 0;

  for (const TsEvent *event = stretch->events; event < stretch->events + (gsize) step * N_SAMPLES;
       event += step)
    n_far += event[step].thread - event->thread + FAR > 2 * FAR;
  return n_far > N_SAMPLES * 3 / 4;
}
