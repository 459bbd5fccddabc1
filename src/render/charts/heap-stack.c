#include "render/charts/heap-stack.h"

/* Colour i has hue i % 8 and shade i % 3, so that the next always differs in both. None is
 * green, orange or light blue, which stand for states. */
#define N_SHADES 3
static const TsColour palette[TS_MOST_BANDS] = {
  0xff306fc4, 0xff40bfbf, 0xffddcfc0, 0xffd13939, 0xffd26edb, 0xffbfd2ce, 0xff7f49b9, 0xffe96dac,
  0xffcbcaf0, 0xff198787, 0xffab957e, 0xfff1bcbc, 0xff8a2a94, 0xff84a1aa, 0xffd6c1ec, 0xff9b4873,
  0xff8d92de, 0xff9fdfdf, 0xff70563f, 0xffe37979, 0xffecc4f0, 0xff3f5a63, 0xffac83d8, 0xfff6b5d6,
};
static const TsColour greys[N_SHADES] = { 0xff666666, 0xff999999, 0xffcccccc };

/* Returns the first colour from @wanted on that is unused, and differs in shade from the layer
 * below. If there is none, a colour is used twice. */
static guint
choose_colour (guint wanted, guint32 used, guint shade_below)
{
  for (guint i = 0; i < TS_MOST_BANDS; i++)
    {
      guint colour = (wanted + i) % TS_MOST_BANDS;

      if ((used >> colour & 1) == 0 && colour % N_SHADES != shade_below)
        return colour;
    }
  return (shade_below + 1) % N_SHADES;
}

/* A band's colour follows from its number, so it stays the same from one range to another, unless
 * it is taken or has the shade of the layer below. */
static void
colour_layers (TsHeapStack *stack)
{
  guint32 used = 0;
  guint shade = N_SHADES;

  for (guint layer = 0; layer < stack->layers->n_layers; layer++)
    {
      guint band = stack->layers->bands[layer];
      guint colour = choose_colour (band % TS_MOST_BANDS, used, shade);

      stack->colours[layer] = band == TS_OTHER_BANDS ? greys[shade == 1 ? 2 : 1] : palette[colour];
      used |= 1U << colour;
      shade = colour % N_SHADES;
    }
}

static gboolean
is_free (const TsHeapStack *stack, const TsSharedScales *scales, TsColour colour)
{
  for (guint layer = 0; layer < stack->layers->n_layers; layer++)
    if (stack->colours[layer] == colour)
      return FALSE;
  return !ts_shared_scales_is_taken (scales, colour);
}

void
ts_heap_stack_share_colours (TsHeapStack *copy, TsSharedScales *scales)
{
  const TsHeapLayers *layers = copy->layers;
  guint next = 0;

  for (guint i = 0; i < layers->n_layers; i++)
    if (layers->bands[i] != TS_OTHER_BANDS)
      copy->colours[i] = ts_shared_scales_colour (scales, "band", ts_heap_layers_name (layers, i),
                                                  copy->colours[i]);
  for (guint i = 0; i < layers->n_layers; i++)
    if (copy->colours[i] == 0)
      {
        while (next + 1 < TS_MOST_BANDS && !is_free (copy, scales, palette[next]))
          next++;
        copy->colours[i] = palette[next];
      }
}

static guint32
find_layers_in (const TsHeapLayers *layers, TsCensusRange range)
{
  guint32 found = 0;

  for (guint census = range.first; census < range.end; census++)
    {
      const gint64 *tops = ts_heap_layers_tops (layers, census);

      for (guint i = 0; i < layers->n_layers; i++)
        found |= (guint32) (tops[i] > (i > 0 ? tops[i - 1] : 0)) << i;
    }
  return found;
}

static guint
fuller (const TsHeap *heap, guint a, guint b)
{
  return heap->censuses[b].bytes > heap->censuses[a].bytes ? b : a;
}

static guint *
index_censuses (const TsHeap *heap)
{
  gsize n = heap->n_censuses;
  guint *tree = g_new (guint, 2 * n);

  for (gsize node = 2 * n; node-- > 1;)
    tree[node] = node >= n ? node - n : fuller (heap, tree[2 * node], tree[2 * node + 1]);
  return tree;
}

TsHeapStack *
ts_heap_stack_new (const TsHeapBands *bands, TsRange range, guint max_bands, TsBandRanking ranking)
{
  const TsHeap *heap = &bands->heap;
  TsHeapStack *stack = g_atomic_rc_box_new0 (TsHeapStack);

  stack->heap = heap;
  stack->bands = ts_heap_bands_ref (bands);
  stack->layers = ts_heap_layers_new (heap, range, MIN (max_bands, TS_MOST_BANDS), ranking);
  stack->fullest = index_censuses (heap);
  stack->censuses = ts_heap_censuses_in (heap, range);
  stack->in_range = find_layers_in (stack->layers, stack->censuses);
  colour_layers (stack);
  return stack;
}

TsHeapStack *
ts_heap_stack_ref (const TsHeapStack *stack)
{
  return g_atomic_rc_box_acquire ((gpointer) stack);
}

static void
stack_clear (gpointer data)
{
  TsHeapStack *stack = data;

  ts_heap_layers_free (stack->layers);
  ts_heap_bands_unref (stack->bands);
  g_free (stack->fullest);
}

void
ts_heap_stack_unref (TsHeapStack *stack)
{
  g_atomic_rc_box_release_full (stack, stack_clear);
}

guint
ts_heap_stack_fullest (const TsHeapStack *stack, TsCensusRange range)
{
  gsize n = stack->heap->n_censuses;
  guint best = range.first;

  for (gsize low = n + range.first, high = n + range.end; low < high; low /= 2, high /= 2)
    {
      if (low % 2 == 1)
        best = fuller (stack->heap, best, stack->fullest[low++]);
      if (high % 2 == 1)
        best = fuller (stack->heap, best, stack->fullest[--high]);
    }
  return best;
}

int
ts_heap_stack_find (const TsHeapStack *stack, guint band)
{
  for (guint layer = 0; layer < stack->layers->n_layers; layer++)
    if (stack->layers->bands[layer] == band)
      return (int) layer;
  return -1;
}
