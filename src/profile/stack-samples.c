#include "profile/stack-samples.h"

#include <glib/gi18n-lib.h>

#include "base/id-map.h"
#include "base/order.h"
#include "index/processes.h"
#include "index/replay.h"
#include "profile/stack-frames.h"

typedef struct
{
  TsTime time;
  TsTime last_run; /* of its thread, or 0 */
  guint32 stack;
  guint32 thread;
  guint16 cap; /* TS_NO_CAP if it cannot be real */
  guint8 is_blocked;
  guint8 is_charted;
} Sample;

typedef struct
{
  TsTime last_run;
  TsTime last_sample; /* or TS_TIME_NONE */
  gboolean is_blocked;
} Thread;

typedef struct
{
  TsStacks *stacks;
  TsStackReader *reader;
  TsIdMap *places; /* from a thread's id to one more than its place in threads */
  GArray *threads; /* Thread */
  GArray *samples; /* Sample */
  GArray *steps;   /* TsTime: from one sample of a thread to its next */
  guint32 blocked_site;
} Reading;

static Thread *
obtain_thread (const Reading *reading, guint32 id)
{
  guint32 *place = ts_id_map_slot (reading->places, id);

  if (*place == 0)
    *place = g_array_append_vals (reading->threads, &(Thread){ 0, TS_TIME_NONE }, 1)->len;
  return &g_array_index (reading->threads, Thread, *place - 1);
}

static void
take_message (Reading *reading, const TsStackMessage *message, TsTime time)
{
  guint32 stack = ts_stack_reader_take (reading->reader, message);
  Thread *thread;

  if (stack == TS_ROOT_NODE)
    return;
  thread = obtain_thread (reading, message->thread);
  if (thread->last_sample != TS_TIME_NONE)
    g_array_append_vals (reading->steps, &(TsTime){ time - thread->last_sample }, 1);
  thread->last_sample = time;
  if (thread->is_blocked && reading->blocked_site == 0)
    reading->blocked_site =
        ts_stacks_copy_site (reading->stacks, &(TsSite){ _ ("(blocked)"), "", "", TS_SITE_IDLE });
  if (thread->is_blocked)
    stack = ts_stacks_push (reading->stacks, stack, reading->blocked_site);
  g_array_append_vals (reading->samples,
                       &(Sample){ time, thread->last_run, stack, message->thread,
                                  message->cap < TS_MAX_CAPS ? message->cap : TS_NO_CAP,
                                  thread->is_blocked },
                       1);
}

static gboolean
take_batch (const TsTransitions *batch, gpointer data)
{
  for (guint i = 0; i < batch->length; i++)
    {
      const TsEvent *event = &batch->events[i];
      const TsTransition *transition = &batch->transitions[i];
      TsStackMessage message;

      if (batch->type == TS_BATCH_EVENTS && ts_stack_message_read (event, &message))
        take_message (data, &message, event->time);
      else if (transition->number != 0)
        {
          Thread *thread = obtain_thread (data, event->thread);

          thread->is_blocked = ts_thread_state_is_blocked (transition->to);
          if (transition->to == TS_THREAD_RUNNING)
            thread->last_run = event->time;
        }
    }
  return TRUE;
}

/* Each process has its own definitions, and may have another layout. */
static void
read_process (Reading *reading, const TsSnapshot *process, GCancellable *cancellable)
{
  g_autoptr (TsStackReader) reader = ts_stack_reader_new (process, reading->stacks, cancellable);

  reading->reader = reader;
  ts_replay (process, TS_RANGE_ALL,
             &(TsConsumer){ take_batch, reading, TS_KINDS (TS_EVENT_USER_BINARY) }, 1, cancellable);
  reading->reader = NULL;
}

static int
compare_samples (gconstpointer a, gconstpointer b)
{
  const Sample *first = a;
  const Sample *second = b;

  return first->cap != second->cap ? TS_COMPARE (first->cap, second->cap)
                                   : TS_COMPARE (first->time, second->time);
}

/* The samples of a round are written one after another, and then the sampler sleeps. */
static void
choose_charted (Sample *samples, guint n_samples, TsTime interval)
{
  for (guint first = 0, end = 0; first < n_samples; first = end)
    {
      Sample *chosen = NULL;

      for (; end < n_samples && samples[end].time - samples[first].time <= interval / 2; end++)
        if (!samples[end].is_blocked
            && (chosen == NULL || samples[end].last_run > chosen->last_run))
          chosen = &samples[end];
      if (chosen != NULL)
        chosen->is_charted = TRUE;
    }
}

static TsSampleSeries *
add_series (TsSampling *sampling, guint cap, gboolean is_charted)
{
  TsSampleSeries *series = ts_sampling_add_cap_series (sampling, cap);

  if (!is_charted)
    {
      g_autofree char *title = series->title;

      series->title = g_strdup_printf (_ ("%s, other threads"), title);
    }
  series->owners = g_array_new (FALSE, FALSE, sizeof (TsSampleOwner));
  return series;
}

/* The charted series is there even if it is empty, since a chart takes a capability's first. */
static void
fill_series (TsSampling *sampling, const Sample *samples, guint n_samples, gboolean is_charted)
{
  TsSampleSeries *series = is_charted ? add_series (sampling, samples->cap, TRUE) : NULL;

  for (const Sample *sample = samples; sample < samples + n_samples; sample++)
    if (sample->is_charted == is_charted)
      {
        if (series == NULL)
          series = add_series (sampling, sample->cap, FALSE);
        g_array_append_vals (series->times, &sample->time, 1);
        g_array_append_vals (series->stacks, &sample->stack, 1);
        g_array_append_vals (series->owners, &(TsSampleOwner){ sample->thread, sample->cap }, 1);
      }
}

static void
divide_by_cap (TsSampling *sampling, GArray *all)
{
  Sample *samples = (Sample *) all->data;

  g_array_sort (all, compare_samples);
  for (guint first = 0, end = 0; first < all->len; first = end)
    {
      while (end < all->len && samples[end].cap == samples[first].cap)
        end++;
      choose_charted (samples + first, end - first, sampling->interval);
      fill_series (sampling, samples + first, end - first, TRUE);
      fill_series (sampling, samples + first, end - first, FALSE);
    }
}

TsSampling *
ts_stack_sampling_new (const TsSnapshot *snapshot, GCancellable *cancellable)
{
  g_autoptr (TsSampling) sampling = ts_sampling_new (TS_WEIGHT_SAMPLES);
  g_autoptr (TsIdMap) places = ts_id_map_new ();
  g_autoptr (GArray) threads = g_array_new (FALSE, FALSE, sizeof (Thread));
  g_autoptr (GArray) samples = g_array_new (FALSE, FALSE, sizeof (Sample));
  g_autoptr (GArray) steps = g_array_new (FALSE, FALSE, sizeof (TsTime));
  Reading reading = { sampling->stacks, NULL, places, threads, samples, steps };

  for (guint i = 0; i < ts_snapshot_n_processes (snapshot); i++)
    {
      g_autoptr (TsSnapshot) process = ts_snapshot_get_process (snapshot, i);

      if (ts_snapshot_has (process, TS_EVENT_STACK_SAMPLE))
        read_process (&reading, process, cancellable);
    }
  if (g_cancellable_is_cancelled (cancellable))
    return NULL;
  sampling->interval = ts_estimate_interval (steps);
  divide_by_cap (sampling, samples);
  return g_steal_pointer (&sampling);
}
