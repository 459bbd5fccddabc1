/* The key (time, block) of the event with a given rank is built bit by bit: a bit stays set unless
 * more than that many events precede the trial key. The count for a trial key is a sum over the
 * lanes. Each lane's page headers give it exactly but for one page, the "edge", and those pages are
 * unpacked only when the answer depends on them. */
#include "index/ranks.h"

typedef struct
{
  const TsPage *page;
  TsTime *times;
} Unpacked;

/* The search in one lane. Bisection soon stays within two of its pages, so their times are kept. */
typedef struct
{
  TsRankEdge edge;
  TsRankEdge bounds[2]; /* of the latest key that fell short, and of the latest that went past */
  Unpacked latest;
  Unpacked previous;
} Probe;

typedef struct
{
  TsRankFind find;
  gconstpointer data;
  Probe *probes;
  guint n_lanes;
} Merge;

typedef struct
{
  TsEvent event;
  guint32 sequence;
} Entry;

static void
unpack_times (Probe *probe)
{
  const guint64 *bits = probe->edge.bits;
  TsEvent events[TS_PAGE_EVENTS];
  guint n_events = ts_page_unpack (probe->edge.page, events);

  probe->latest.page = probe->edge.page;
  probe->latest.times = g_renew (TsTime, probe->latest.times, probe->edge.count);
  for (guint i = 0, n = 0; i < n_events; i++)
    if (bits == NULL || (bits[i / 64] >> i % 64 & 1) != 0)
      probe->latest.times[n++] = events[i].time;
}

/* How many of the lane's events precede @key, for which probe->edge must have been found. */
static guint64
count_at_edge (Probe *probe, TsRankKey key)
{
  TsTime limit;
  guint low = 0;

  if (probe->edge.page == NULL)
    return probe->edge.before;
  if (probe->latest.page != probe->edge.page)
    {
      Unpacked other = probe->previous;

      probe->previous = probe->latest;
      probe->latest = other;
    }
  if (probe->latest.page != probe->edge.page)
    unpack_times (probe);
  limit = key.time + (probe->edge.page->sequence < key.sequence);
  for (guint n = probe->edge.count; n > 1; n -= n / 2)
    low += probe->latest.times[low + n / 2 - 1] < limit ? n / 2 : 0;
  return probe->edge.before + low + (probe->latest.times[low] < limit);
}

static guint64
count_before (const Merge *merge, guint lane, TsRankKey key)
{
  merge->probes[lane].edge = merge->find (merge->data, lane, key);
  return count_at_edge (&merge->probes[lane], key);
}

/* Whether both bounds have the same edge. Every key between them then has it too. */
static gboolean
is_settled (const Probe *probe)
{
  return probe->bounds[0].before == probe->bounds[1].before
         && probe->bounds[0].page == probe->bounds[1].page;
}

/* Whether over @rank events are before @key. Far from the answer, that needs no page unpacked. */
static gboolean
is_past (const Merge *merge, TsRankKey key, guint64 rank)
{
  guint64 count = 0;
  guint64 doubt = 0;

  for (guint i = 0; i < merge->n_lanes; i++)
    {
      Probe *probe = &merge->probes[i];

      if (!is_settled (probe))
        probe->edge = merge->find (merge->data, i, key);
      count += probe->edge.before;
      doubt += probe->edge.count;
    }
  if (count <= rank && rank < count + doubt)
    for (guint i = 0; i < merge->n_lanes; i++)
      count += count_at_edge (&merge->probes[i], key) - merge->probes[i].edge.before;
  for (guint i = 0; i < merge->n_lanes; i++)
    merge->probes[i].bounds[count > rank] = merge->probes[i].edge;
  return count > rank;
}

/* The key of the event that has @rank. */
static TsRankKey
find_key (const Merge *merge, guint64 rank)
{
  TsRankKey key = { 0, 0 };

  for (guint i = 0; i < merge->n_lanes; i++)
    {
      merge->probes[i].bounds[0] = (TsRankEdge){ 0 };
      merge->probes[i].bounds[1] = (TsRankEdge){ G_MAXUINT64 };
    }
  for (TsTime bit = TS_TIME_MAX / 2; bit > 0; bit /= 2)
    if (!is_past (merge, (TsRankKey){ key.time + bit, 0 }, rank))
      key.time += bit;
  for (guint64 bit = (guint64) 1 << 31; bit > 0; bit /= 2)
    if (!is_past (merge, (TsRankKey){ key.time, key.sequence + bit }, rank))
      key.sequence += bit;
  return key;
}

static void
split (const Merge *merge, guint64 rank, guint64 *shares)
{
  TsRankKey key = find_key (merge, rank);

  for (guint i = 0; i < merge->n_lanes; i++)
    {
      shares[i] = count_before (merge, i, key);
      rank -= shares[i];
    }
  key.sequence++;
  for (guint i = 0; i < merge->n_lanes && rank > 0; i++)
    {
      guint64 tied = count_before (merge, i, key) - shares[i];

      shares[i] += MIN (tied, rank);
      rank -= MIN (tied, rank);
    }
}

static void
merge_clear (Merge *merge)
{
  for (guint i = 0; i < merge->n_lanes; i++)
    {
      g_free (merge->probes[i].latest.times);
      g_free (merge->probes[i].previous.times);
    }
  g_free (merge->probes);
}

void
ts_ranks_split (TsRankFind find, gconstpointer data, guint n_lanes, guint64 rank, guint64 *shares)
{
  Merge merge = { find, data, g_new0 (Probe, n_lanes), n_lanes };

  split (&merge, rank, shares);
  merge_clear (&merge);
}

static TsRankEdge
find_edge_in_lane (gconstpointer lanes, guint lane, TsRankKey key)
{
  const TsArray *pages = &((const TsLane *const *) lanes)[lane]->pages;
  TsRankEdge edge = { 0 };

  for (gsize low = 0, high = pages->length; low < high;)
    {
      gsize middle = low + (high - low) / 2;
      const TsPage *page = ts_array_at (pages, middle);

      if (ts_rank_is_before (page->first_time, page->sequence, key))
        {
          edge = (TsRankEdge){ page->first_ordinal, page, page->n_events };
          low = middle + 1;
        }
      else
        high = middle;
    }
  return edge;
}

static gsize
find_page_of (const TsLane *lane, guint64 ordinal)
{
  gsize low = 0;

  for (gsize high = lane->pages.length; high - low > 1;)
    {
      gsize middle = low + (high - low) / 2;

      if (((const TsPage *) ts_array_at (&lane->pages, middle))->first_ordinal <= ordinal)
        low = middle;
      else
        high = middle;
    }
  return low;
}

static void
gather (const TsLane *lane, guint64 next, guint64 end, GArray *entries)
{
  TsEvent events[TS_PAGE_EVENTS];

  for (gsize i = find_page_of (lane, next); next < end; i++)
    {
      const TsPage *page = ts_array_at (&lane->pages, i);
      guint64 page_end = page->first_ordinal + ts_page_unpack (page, events);

      for (; next < MIN (end, page_end); next++)
        g_array_append_vals (entries,
                             &(Entry){ events[next - page->first_ordinal], page->sequence }, 1);
    }
}

static int
compare_entries (gconstpointer first, gconstpointer second)
{
  const Entry *a = first;
  const Entry *b = second;

  return ts_rank_is_before (b->event.time, b->sequence, (TsRankKey){ a->event.time, a->sequence })
         - ts_rank_is_before (a->event.time, a->sequence,
                              (TsRankKey){ b->event.time, b->sequence });
}

void
ts_lanes_read_ranks (const TsLane *const *lanes, guint n_lanes, guint64 first, guint64 end,
                     GArray *events)
{
  g_autofree guint64 *firsts = g_new0 (guint64, n_lanes);
  g_autofree guint64 *ends = g_new0 (guint64, n_lanes);
  g_autoptr (GArray) entries = g_array_new (FALSE, FALSE, sizeof (Entry));
  Merge merge = { find_edge_in_lane, lanes, g_new0 (Probe, n_lanes), n_lanes };

  split (&merge, first, firsts);
  split (&merge, end, ends);
  merge_clear (&merge);
  for (guint i = 0; i < n_lanes; i++)
    gather (lanes[i], firsts[i], ends[i], entries);
  g_array_sort (entries, compare_entries); /* which is stable */
  for (guint i = 0; i < entries->len; i++)
    g_array_append_val (events, g_array_index (entries, Entry, i).event);
}
