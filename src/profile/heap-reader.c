/* Builds a heap profile in one pass over a snapshot's census events. */
#include "base/bytes.h"
#include "base/hash.h"
#include "base/id-map.h"
#include "base/order.h"
#include "index/cursor.h"
#include "profile/cost-centres.h"
#include "profile/heap-names.h"

/* In a sample's payload, after the profile's number: its bytes, then a label or a stack's depth. */
#define BYTES_OFFSET 1
#define KEY_OFFSET 9

/* No census adds up to more, so that sums and differences cannot overflow. */
#define MAX_BYTES (G_GINT64_CONSTANT (1) << 62)

typedef struct
{
  TsHeap *heap;
  GArray *censuses;         /* TsCensus */
  GArray *bands;            /* TsHeapBand */
  GArray *bands_in_census;  /* guint: those that the latest census has */
  gboolean has_census_ends; /* as from GHC 8.10 */
  const TsArray *gaps;      /* TsGap: of the global lane */
  TsTime census_begin;      /* when the latest was written */
  gboolean is_in_census;
  TsCostCentres *centres;
  GHashTable *by_label; /* to one more than a band's place, as is the next */
  TsIdMap *by_stack;
  GString *label;
} Reader;

static void
heap_free (gpointer data)
{
  TsHeap *heap = data;

  for (guint i = 0; i < heap->n_bands; i++)
    {
      g_free (heap->bands[i].censuses);
      g_free (heap->bands[i].bytes);
    }
  g_free (heap->bands);
  g_free (heap->censuses);
  ts_stacks_unref (heap->stacks);
  g_string_chunk_free (heap->strings);
  g_hash_table_unref (heap->by_name);
  g_free (heap);
}

static void
band_resize (TsHeapBand *band, gsize n_samples)
{
  band->censuses = g_renew (guint32, band->censuses, n_samples);
  band->bytes = g_renew (gint64, band->bytes, n_samples);
}

/* Returns whether the band is new to @census. */
static gboolean
band_add (TsHeapBand *band, guint32 census, gint64 bytes)
{
  guint n = band->n_samples;

  if (n > 0 && band->censuses[n - 1] == census)
    {
      band->bytes[n - 1] += bytes;
      return FALSE;
    }
  if ((n & (n - 1)) == 0)
    band_resize (band, MAX (2 * (gsize) n, 1));
  band->censuses[n] = census;
  band->bytes[n] = bytes;
  band->n_samples++;
  return TRUE;
}

static guint
place_of_label (Reader *reader, const TsEvent *event)
{
  TsText rest = { (const char *) event->payload + KEY_OFFSET, event->size - KEY_OFFSET };
  TsText label = ts_text_take_string (&rest);
  guint place;

  g_string_truncate (reader->label, 0);
  ts_text_append_utf8 (label, reader->label);
  place = GPOINTER_TO_UINT (g_hash_table_lookup (reader->by_label, reader->label->str));
  if (place == 0)
    {
      char *kept = g_string_chunk_insert (reader->heap->strings, reader->label->str);

      place = g_array_append_vals (reader->bands, &(TsHeapBand){ .label = kept }, 1)->len;
      g_hash_table_insert (reader->by_label, kept, GUINT_TO_POINTER (place));
    }
  return place;
}

static guint
place_of_stack (Reader *reader, const TsEvent *event)
{
  guint32 stack = ts_cost_centres_push (reader->centres, ts_event_stack_ids (event, KEY_OFFSET));
  guint32 *place = ts_id_map_slot (reader->by_stack, stack);

  if (*place == 0)
    *place = g_array_append_vals (reader->bands, &(TsHeapBand){ .stack = stack }, 1)->len;
  return *place;
}

static void
add_sample (Reader *reader, const TsEvent *event)
{
  TsCensus *census = &g_array_index (reader->censuses, TsCensus, reader->censuses->len - 1);
  gint64 bytes =
      MIN ((gint64) ts_load_be64 (event->payload + BYTES_OFFSET), MAX_BYTES - census->bytes);
  guint place;

  /* Biographies are worked out by subtraction, which can fall below zero. */
  if (bytes <= 0)
    return;
  place = event->kind == TS_EVENT_CENSUS_STACK ? place_of_stack (reader, event)
                                               : place_of_label (reader, event);
  place--;
  if (band_add (&g_array_index (reader->bands, TsHeapBand, place), reader->censuses->len - 1,
                bytes))
    g_array_append_val (reader->bands_in_census, place);
  census->bytes += bytes;
}

/* Part of a census would look like a fall in the heap. Before GHC 8.10 a census lasts until the
 * @next, so any damage before that may be within it. */
static gboolean
drop_unfinished_census (Reader *reader, TsTime next)
{
  guint last = reader->censuses->len - 1;
  gboolean has_gap = ts_array_count_before (reader->gaps, next, 0)
                     > ts_array_count_before (reader->gaps, reader->census_begin, 0);

  if (!reader->is_in_census || !(reader->has_census_ends || has_gap))
    return FALSE;
  for (guint i = 0; i < reader->bands_in_census->len; i++)
    g_array_index (reader->bands, TsHeapBand, g_array_index (reader->bands_in_census, guint, i))
        .n_samples--;
  g_array_set_size (reader->censuses, last);
  return TRUE;
}

/* Biographical censuses are all written at exit, with the times at which they were taken. */
static void
begin_census (Reader *reader, const TsEvent *event)
{
  GArray *censuses = reader->censuses;
  TsCensus census = { event->time, 0 };

  drop_unfinished_census (reader, event->time);
  reader->census_begin = event->time;
  g_array_set_size (reader->bands_in_census, 0);
  if (event->kind == TS_EVENT_BIOGRAPHY_BEGIN)
    census.time = (TsTime) MIN (ts_event_get (event, "census_time").number, (guint64) event->time);
  if (censuses->len > 0)
    census.time = MAX (census.time, g_array_index (censuses, TsCensus, censuses->len - 1).time);
  g_array_append_val (censuses, census);
  reader->is_in_census = TRUE;
}

static void
read_event (Reader *reader, const TsEvent *event)
{
  if (event->kind == TS_EVENT_HEAP_PROFILE_BEGIN)
    {
      guint64 breakdown = ts_event_get (event, "breakdown").number;

      reader->heap->breakdown = breakdown < TS_N_BREAKDOWNS ? breakdown : TS_BREAKDOWN_UNKNOWN;
    }
  else if (event->kind == TS_EVENT_CENSUS_BEGIN || event->kind == TS_EVENT_BIOGRAPHY_BEGIN)
    begin_census (reader, event);
  else if (event->kind == TS_EVENT_CENSUS_END)
    reader->is_in_census = FALSE;
  else if (reader->is_in_census)
    add_sample (reader, event);
}

static void
read_events (Reader *reader, const TsSnapshot *snapshot, GCancellable *cancellable)
{
  g_autoptr (TsCursor) cursor = ts_cursor_new (
      snapshot, TS_RANGE_ALL,
      TS_KINDS (TS_EVENT_HEAP_PROFILE_BEGIN, TS_EVENT_CENSUS_BEGIN, TS_EVENT_BIOGRAPHY_BEGIN,
                TS_EVENT_CENSUS_STACK, TS_EVENT_CENSUS_LABEL, TS_EVENT_CENSUS_END),
      TS_TIES_IN_FILE_ORDER);
  const TsEvent *events;

  for (guint n;
       !g_cancellable_is_cancelled (cancellable) && (n = ts_cursor_read (cursor, &events)) > 0;)
    for (guint i = 0; i < n; i++)
      read_event (reader, &events[i]);
}

static int
compare_ranks (gconstpointer a, gconstpointer b)
{
  return TS_COMPARE (((const TsHeapBand *) b)->sum, ((const TsHeapBand *) a)->sum);
}

/* The heap takes @bands. Those that are in no census sort last, and are not counted. */
static void
rank_bands (TsHeap *heap, GArray *bands)
{
  for (guint i = 0; i < bands->len; i++)
    {
      TsHeapBand *band = &g_array_index (bands, TsHeapBand, i);

      band->sum = ts_heap_band_figures (band, (TsCensusRange){ 0, heap->n_censuses }).sum;
      band_resize (band, band->n_samples);
      heap->n_bands += band->n_samples > 0;
    }
  g_array_sort (bands, compare_ranks);
  heap->bands = (TsHeapBand *) g_array_free (bands, FALSE);
}

static gpointer
make (gconstpointer source, GCancellable *cancellable)
{
  const TsSnapshot *snapshot = source;
  TsHeap *heap = g_new0 (TsHeap, 1);
  g_autoptr (GHashTable) by_label = g_hash_table_new (ts_string_hash, g_str_equal);
  g_autoptr (TsIdMap) by_stack = ts_id_map_new ();
  g_autoptr (GString) label = g_string_new (NULL);
  TsStacks *stacks = ts_stacks_new ();
  g_autoptr (TsCostCentres) centres = ts_cost_centres_new (snapshot, stacks);
  g_autoptr (GArray) bands_in_census = g_array_new (FALSE, FALSE, sizeof (guint));
  Reader reader = {
    .heap = heap,
    /* With room for one, the heap's arrays are never NULL, to which C cannot even add 0. */
    .censuses = g_array_sized_new (FALSE, FALSE, sizeof (TsCensus), 1),
    .bands = g_array_sized_new (FALSE, FALSE, sizeof (TsHeapBand), 1),
    .bands_in_census = bands_in_census,
    .has_census_ends = snapshot->header != NULL
                       && ts_header_layout (snapshot->header, TS_EVENT_CENSUS_END) != NULL,
    .gaps = &snapshot->lanes[snapshot->n_caps].gaps,
    .centres = centres,
    .by_label = by_label,
    .by_stack = by_stack,
    .label = label,
  };

  heap->stacks = stacks;
  heap->strings = g_string_chunk_new (4096);
  heap->by_name = g_hash_table_new (ts_string_hash, g_str_equal);
  read_events (&reader, snapshot, cancellable);
  heap->is_cut_short = drop_unfinished_census (&reader, TS_TIME_MAX);
  heap->n_censuses = reader.censuses->len;
  heap->censuses = (TsCensus *) g_array_free (reader.censuses, FALSE);
  rank_bands (heap, reader.bands);
  if (g_cancellable_is_cancelled (cancellable))
    {
      heap_free (heap);
      return NULL;
    }
  ts_heap_name_bands (heap, snapshot);
  return heap;
}

const TsHeap *
ts_heap (const TsSnapshot *snapshot, GCancellable *cancellable)
{
  static const TsDerived kind = { make, heap_free };

  return ts_run_get (snapshot->run, &kind, snapshot, cancellable);
}
