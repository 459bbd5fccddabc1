/* A pixel column may cover many samples, and shows one of them. Nodes are ranked depth first, so a
 * frame and all that it calls have consecutive ranks. If most samples of a column share a frame,
 * their median by rank therefore has that frame too, and it is the one shown. */
#include "profile/flame-chart.h"

#include "base/hot.h"
#include "base/order.h"

#define BLOCK 64
#define MAX_PROBES 15
#define LOOK_AHEAD 8 /* columns */

typedef enum
{
  MARK_CHOSEN,
  MARK_RUNNING,
  MARK_COLLECTING,
  N_MARKS
} Mark;

typedef struct
{
  guint64 marks[N_MARKS]; /* a bit for each sample */
  guint32 marked_before[N_MARKS];
  guint32 least_rank;
  guint32 greatest_rank;
  gboolean has_gap; /* before or at any of its samples */
} Block;

typedef struct TsFlameStrip
{
  const TsSampleSeries *series;
  const TsTime *times;
  const guint32 *stacks;
  gsize length;
  TsTime interval;
  Block *blocks;
} Strip;

static void
rank_nodes (TsFlameChart *chart)
{
  const TsStacks *stacks = chart->sampling->stacks;
  guint n_nodes = stacks->nodes->len;
  g_autofree guint32 *given = g_new0 (guint32, n_nodes);

  chart->ranks = g_new0 (guint32, n_nodes);
  chart->sizes = g_new0 (guint32, n_nodes);
  chart->size += 2 * sizeof (guint32) * n_nodes;
  for (guint32 node = n_nodes - 1; node > TS_ROOT_NODE; node--)
    chart->sizes[ts_stacks_node (stacks, node)->parent] += ++chart->sizes[node];
  for (guint32 node = 1; node < n_nodes; node++)
    {
      guint32 parent = ts_stacks_node (stacks, node)->parent;

      chart->ranks[node] = chart->ranks[parent] + 1 + given[parent];
      given[parent] += chart->sizes[node];
    }
}

/* The median step between the first samples. */
static TsTime
guess_interval (const Strip *strip)
{
  TsTime steps[255];
  gsize n = 0;

  for (; n + 1 < strip->length && n < G_N_ELEMENTS (steps); n++)
    steps[n] = strip->times[n + 1] - strip->times[n];
  qsort (steps, n, sizeof (TsTime), ts_compare_times);
  return n > 0 ? MAX (steps[n / 2], 1) : TS_MS;
}

/* A tick that is merely late leaves no gap. */
static gboolean
follows_on (const Strip *strip, gsize sample)
{
  return sample > 0
         && strip->times[sample] - strip->times[sample - 1]
                <= strip->interval + strip->interval / 2;
}

static TsTime
start_of (const Strip *strip, gsize sample)
{
  return follows_on (strip, sample) ? strip->times[sample - 1]
                                    : MAX (strip->times[sample] - strip->interval, 0);
}

static gboolean
is_chosen (const Strip *strip, gsize sample)
{
  return (strip->blocks[sample / BLOCK].marks[MARK_CHOSEN] >> sample % BLOCK & 1) != 0;
}

static gsize
count_marked_before (const Strip *strip, Mark mark, gsize sample)
{
  const Block *block = &strip->blocks[sample / BLOCK];

  return block->marked_before[mark]
         + (gsize) __builtin_popcountll (block->marks[mark]
                                         & (((guint64) 1 << sample % BLOCK) - 1));
}

static void
index_strip (const TsFlameChart *chart, Strip *strip, const TsScope *scope)
{
  for (gsize first = 0; first <= strip->length; first += BLOCK)
    {
      Block *block = &strip->blocks[first / BLOCK];

      block->least_rank = G_MAXUINT32;
      for (Mark mark = 0; first > 0 && mark < N_MARKS; mark++)
        block->marked_before[mark] =
            block[-1].marked_before[mark] + (guint32) __builtin_popcountll (block[-1].marks[mark]);
      for (gsize i = first; i < MIN (first + BLOCK, strip->length); i++)
        {
          TsSiteKind kind = ts_stacks_node (chart->sampling->stacks, strip->stacks[i])->kind;
          guint64 bit = scope->filter == NULL || ts_sample_is_chosen (scope, strip->series, i)
                            ? (guint64) 1 << i % BLOCK
                            : 0;

          block->marks[MARK_CHOSEN] |= bit;
          if (kind != TS_SITE_IDLE)
            block->marks[kind == TS_SITE_GC ? MARK_COLLECTING : MARK_RUNNING] |= bit;
          block->has_gap |= bit == 0 || !follows_on (strip, i);
          block->least_rank = MIN (block->least_rank, chart->ranks[strip->stacks[i]]);
          block->greatest_rank = MAX (block->greatest_rank, chart->ranks[strip->stacks[i]]);
        }
    }
}

TsFlameChart *
ts_flame_chart_new (const TsSampling *sampling, const TsScope *scope)
{
  TsFlameChart *chart = g_new0 (TsFlameChart, 1);

  chart->sampling = sampling;
  chart->strips = g_new (Strip, sampling->series->len);
  rank_nodes (chart);
  for (guint i = 0; i < sampling->series->len; i++)
    {
      const TsSampleSeries *series = ts_sampling_series (sampling, i);
      gsize n_blocks = series->times->len / BLOCK + 1;
      Strip *strip = &chart->strips[i];

      *strip = (Strip){ series,
                        (gconstpointer) series->times->data,
                        (gconstpointer) series->stacks->data,
                        series->times->len,
                        sampling->interval,
                        g_new0 (Block, n_blocks) };
      if (strip->interval == 0)
        strip->interval = guess_interval (strip);
      index_strip (chart, strip, scope);
      chart->size += n_blocks * sizeof (Block);
    }
  return chart;
}

void
ts_flame_chart_free (TsFlameChart *chart)
{
  for (guint i = 0; i < chart->sampling->series->len; i++)
    g_free (chart->strips[i].blocks);
  g_free (chart->strips);
  g_free (chart->ranks);
  g_free (chart->sizes);
  g_free (chart);
}

/* Samples are nearly evenly spaced, so the search starts where the interval says it should end. */
static gsize
count_ended_from (const Strip *strip, gsize known, TsTime time)
{
  gsize low = known;
  gsize high = strip->length;
  gsize guess;

  if (low == high || strip->times[low] > time)
    return low;
  guess = low + MIN ((gsize) ((time - strip->times[low]) / strip->interval), high - low - 1);
  for (gsize reach = 1; low < high && guess >= low && guess < high; reach *= 2)
    if (strip->times[guess] <= time)
      {
        low = guess + 1;
        guess += reach;
      }
    else
      {
        high = guess;
        guess -= MIN (reach, guess);
      }
  return low + ts_count_earlier (strip->times + low, high - low, sizeof (TsTime), time + 1);
}

/* The samples that cover any of the column up to @end. @n_ended moves from its start to its end. */
static TsSampleRun
next_column (const Strip *strip, gsize *n_ended, TsTime end)
{
  TsSampleRun run = { *n_ended, count_ended_from (strip, *n_ended, end) };
  gsize ahead = run.end + LOOK_AHEAD * (run.end - run.first);

  /* A later column will probably end there, far from anything in the cache. */
  ts_prefetch (strip->times + MIN (ahead, strip->length));
  *n_ended = run.end;
  if (run.end < strip->length && start_of (strip, run.end) < end)
    run.end++;
  return run;
}

/* The probes lie on multiples of a power of two, so that a pan keeps them. */
static gsize
pick_median (const TsFlameChart *chart, const Strip *strip, TsSampleRun run)
{
  gsize probes[MAX_PROBES];
  guint32 ranks[MAX_PROBES + 1] = { 0 };
  gsize median = TS_NO_SAMPLE;
  gsize stride = 1;
  guint n = 0;

  while (stride * MAX_PROBES < run.end - run.first)
    stride *= 2;
  for (gsize i = (run.first + stride - 1) / stride * stride; i < run.end; i += stride)
    if (is_chosen (strip, i))
      {
        ranks[n] = chart->ranks[strip->stacks[i]];
        probes[n++] = i;
      }
  /* Counting, unlike sorting, takes no branch that depends on a rank that is still being read. */
  for (guint i = 0; i < n; i++)
    {
      guint n_before = 0;

      for (guint k = 0; k < G_N_ELEMENTS (ranks); k++)
        n_before += (k < n) & ((ranks[k] < ranks[i]) | ((ranks[k] == ranks[i]) & (k < i)));
      median = n_before == n / 2 ? probes[i] : median;
    }
  return median;
}

void
ts_flame_chart_pick (const TsFlameChart *chart, guint series, const TsTime *edges, guint n_columns,
                     gsize *samples)
{
  const Strip *strip = &chart->strips[series];
  gsize n_ended = ts_sample_series_count_before (strip->series, edges[0] + 1);

  for (guint i = 0; i < n_columns; i++)
    {
      TsSampleRun run = next_column (strip, &n_ended, edges[i + 1]);

      if (run.end - run.first == 2)
        {
          run.first += strip->times[run.first] <= edges[i] + (edges[i + 1] - edges[i]) / 2;
          run.end = run.first + 1;
        }
      samples[i] = pick_median (chart, strip, run);
    }
}

static double
count_marked (const Strip *strip, Mark mark, TsSampleRun run)
{
  return (double) (count_marked_before (strip, mark, run.end)
                   - count_marked_before (strip, mark, run.first));
}

void
ts_flame_chart_add_shares (const TsFlameChart *chart, guint series, const TsTime *edges,
                           guint n_columns, TsSampledShares *shares)
{
  const Strip *strip = &chart->strips[series];
  gsize n_ended = ts_sample_series_count_before (strip->series, edges[0] + 1);

  for (guint i = 0; i < n_columns; i++)
    {
      TsSampleRun run = next_column (strip, &n_ended, edges[i + 1]);
      double ticks = (double) (edges[i + 1] - edges[i]) / (double) strip->interval;
      double whole = MAX ((double) (run.end - run.first), ticks);

      shares[i].running += count_marked (strip, MARK_RUNNING, run) / whole;
      shares[i].collecting += count_marked (strip, MARK_COLLECTING, run) / whole;
    }
}

static gboolean
is_under (const TsFlameChart *chart, guint32 rank, guint32 node)
{
  return rank - chart->ranks[node] < chart->sizes[node];
}

static gboolean
is_block_under (const TsFlameChart *chart, const Block *block, guint32 node)
{
  return !block->has_gap && is_under (chart, block->least_rank, node)
         && is_under (chart, block->greatest_rank, node);
}

static gboolean
is_sample_under (const TsFlameChart *chart, const Strip *strip, gsize sample, guint32 node)
{
  return is_chosen (strip, sample) && is_under (chart, chart->ranks[strip->stacks[sample]], node);
}

TsSampleRun
ts_flame_chart_find_run (const TsFlameChart *chart, guint series, gsize sample, guint32 node)
{
  const Strip *strip = &chart->strips[series];
  TsSampleRun run = { sample, sample + 1 };

  while (follows_on (strip, run.first) && is_sample_under (chart, strip, run.first - 1, node))
    run.first -= run.first % BLOCK == 0
                         && is_block_under (chart, &strip->blocks[run.first / BLOCK - 1], node)
                     ? BLOCK
                     : 1;
  while (run.end < strip->length && follows_on (strip, run.end)
         && is_sample_under (chart, strip, run.end, node))
    run.end += run.end % BLOCK == 0 && is_block_under (chart, &strip->blocks[run.end / BLOCK], node)
                   ? BLOCK
                   : 1;
  run.end = MIN (run.end, strip->length);
  return run;
}

TsRange
ts_flame_chart_get_range (const TsFlameChart *chart, guint series, TsSampleRun run)
{
  const Strip *strip = &chart->strips[series];

  return (TsRange){ start_of (strip, run.first), strip->times[run.end - 1] };
}
