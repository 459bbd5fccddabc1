#include "index/ranks.h"
#include "query/match-bits.h"

/* A page with matches. A lane's last entry only holds its total. */
typedef struct
{
  TsPageBits found;
  guint64 before; /* the lane's matches in earlier pages */
  const TsPage *page;
  gsize page_index;
} Entry;

struct TsMatches
{
  TsSnapshot *snapshot;
  GPtrArray *lanes; /* a GArray of Entry for each */
  guint64 count;
};

/* The matches of a lane that a reader has yet to give. */
typedef struct
{
  guint lane;
  const Entry *entry;
  guint64 n_left;
  int position; /* in slots */
  guint16 slots[TS_PAGE_EVENTS];
  TsEvent events[TS_PAGE_EVENTS];
} Stream;

struct TsMatchReader
{
  GPtrArray *streams; /* Stream, by lane */
  int direction;
  TsMatch match;
};

TsMatchBits *
ts_match_bits_new (const TsSnapshot *snapshot)
{
  TsMatchBits *found = g_new (TsMatchBits, 1);

  found->snapshot = snapshot;
  found->lanes = g_new (TsPageBits *, ts_snapshot_n_lanes (snapshot));
  for (guint i = 0; i < ts_snapshot_n_lanes (snapshot); i++)
    found->lanes[i] = g_new0 (TsPageBits, snapshot->lanes[i].pages.length);
  return found;
}

void
ts_match_bits_free (TsMatchBits *found)
{
  for (guint i = 0; i < ts_snapshot_n_lanes (found->snapshot); i++)
    g_free (found->lanes[i]);
  g_free (found->lanes);
  g_free (found);
}

static void
unite (TsPageBits *all, const TsPageBits *part)
{
  if (part->count == 0)
    return;
  all->first = all->count > 0 ? MIN (all->first, part->first) : part->first;
  all->last = MAX (all->last, part->last);
  all->count = 0;
  for (guint i = 0; i < TS_PAGE_WORDS; i++)
    {
      all->bits[i] |= part->bits[i];
      all->count += __builtin_popcountll (all->bits[i]);
    }
}

TsMatches *
ts_matches_new (TsMatchBits *const *parts, guint n_parts)
{
  TsMatches *matches = g_atomic_rc_box_new0 (TsMatches);

  matches->snapshot = ts_snapshot_ref (parts[0]->snapshot);
  matches->lanes = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  for (guint lane = 0; lane < ts_snapshot_n_lanes (matches->snapshot); lane++)
    {
      const TsArray *pages = &matches->snapshot->lanes[lane].pages;
      GArray *entries = g_array_new (FALSE, FALSE, sizeof (Entry));
      guint64 count = 0;

      for (gsize i = 0; i < pages->length; i++)
        {
          Entry entry = { .before = count, .page = ts_array_at (pages, i), .page_index = i };

          for (guint part = 0; part < n_parts; part++)
            unite (&entry.found, &parts[part]->lanes[lane][i]);
          if (entry.found.count > 0)
            g_array_append_val (entries, entry);
          count += entry.found.count;
        }
      g_array_append_vals (entries, &(Entry){ .before = count }, 1);
      g_ptr_array_add (matches->lanes, entries);
      matches->count += count;
    }
  return matches;
}

TsMatches *
ts_matches_ref (const TsMatches *matches)
{
  return g_atomic_rc_box_acquire ((TsMatches *) matches);
}

static void
clear_matches (gpointer data)
{
  TsMatches *matches = data;

  g_ptr_array_unref (matches->lanes);
  ts_snapshot_unref (matches->snapshot);
}

void
ts_matches_unref (TsMatches *matches)
{
  g_atomic_rc_box_release_full (matches, clear_matches);
}

const TsSnapshot *
ts_matches_get_snapshot (const TsMatches *matches)
{
  return matches->snapshot;
}

guint64
ts_matches_count (const TsMatches *matches)
{
  return matches->count;
}

/* The first entry of @lane that is not before @goal; perhaps the last, which has no page. */
static inline const Entry *
find_entry (const TsMatches *matches, guint lane, gboolean (*is_before) (const Entry *, TsRankKey),
            TsRankKey goal)
{
  const GArray *entries = matches->lanes->pdata[lane];
  guint low = 0;

  for (guint high = entries->len - 1; low < high;)
    {
      guint middle = low + (high - low) / 2;

      if (is_before (&g_array_index (entries, Entry, middle), goal))
        low = middle + 1;
      else
        high = middle;
    }
  return &g_array_index (entries, Entry, low);
}

static gboolean
is_earlier (TsTime time, const Entry *entry, TsRankKey key)
{
  return ts_rank_is_before (time, entry->page->sequence, key);
}

static gboolean
ends_before_key (const Entry *entry, TsRankKey key)
{
  return is_earlier (entry->found.last, entry, key);
}

/* Here the sequence number in the key is the rank of a match within its lane. */
static gboolean
ends_before_rank (const Entry *entry, TsRankKey rank)
{
  return entry->before + entry->found.count <= rank.sequence;
}

static guint64
count_in_lane (const TsMatches *matches, guint lane, TsRankKey key)
{
  const Entry *entry = find_entry (matches, lane, ends_before_key, key);
  guint64 count = entry->before;
  TsEvent events[TS_PAGE_EVENTS];
  guint n_events;

  if (entry->page == NULL || !is_earlier (entry->found.first, entry, key))
    return count;
  n_events = ts_page_unpack (entry->page, events);
  for (guint i = 0; i < n_events && is_earlier (events[i].time, entry, key); i++)
    count += ts_bits_have (entry->found.bits, i);
  return count;
}

guint64
ts_matches_count_before (const TsMatches *matches, TsTime time)
{
  guint64 count = 0;

  for (guint lane = 0; lane < matches->lanes->len; lane++)
    count += count_in_lane (matches, lane, (TsRankKey){ time, 0 });
  return count;
}

/* Marks the column of @time, which is no earlier than that of the last call. */
static guint
mark_time (TsTime time, const TsTime *edges, guint column, guint n_columns, guint8 *marks)
{
  while (column < n_columns && edges[column + 1] <= time)
    column++;
  if (column < n_columns && time >= edges[column])
    marks[column] = TRUE;
  return column;
}

void
ts_matches_mark_columns (const TsMatches *matches, guint lane, const TsTime *edges, guint n_columns,
                         guint8 *marks)
{
  for (guint column = 0; column < n_columns;)
    {
      const Entry *entry =
          find_entry (matches, lane, ends_before_key, (TsRankKey){ edges[column], 0 });
      TsEvent events[TS_PAGE_EVENTS];

      if (entry->page == NULL)
        return;
      column = mark_time (entry->found.first, edges, column, n_columns, marks);

      /* The matches between a page's first and last need reading only if a whole column lies
       * between those two. */
      if (entry->found.count > 2 && column < n_columns && entry->found.last >= edges[column + 1])
        for (guint i = 0, n = ts_page_unpack (entry->page, events); i < n; i++)
          if (ts_bits_have (entry->found.bits, i))
            column = mark_time (events[i].time, edges, column, n_columns, marks);
      column = mark_time (entry->found.last, edges, column, n_columns, marks) + 1;
    }
}

static TsRankEdge
find_edge (gconstpointer matches, guint lane, TsRankKey key)
{
  const Entry *entry = find_entry (matches, lane, ends_before_key, key);

  if (entry->page == NULL || !is_earlier (entry->found.first, entry, key))
    return (TsRankEdge){ entry->before };
  return (TsRankEdge){ entry->before, entry->page, entry->found.count, entry->found.bits };
}

static void
load_entry (Stream *stream, const Entry *entry)
{
  guint n_slots = 0;

  stream->entry = entry;
  ts_page_unpack (entry->page, stream->events);
  for (guint word = 0; word < TS_PAGE_WORDS; word++)
    for (guint64 bits = entry->found.bits[word]; bits != 0; bits &= bits - 1)
      stream->slots[n_slots++] = word * 64 + __builtin_ctzll (bits);
}

/* @n_before of the lane's matches precede the place where reading begins. */
static void
add_stream (TsMatchReader *reader, const TsMatches *matches, guint lane, guint64 n_before)
{
  guint64 total = count_in_lane (matches, lane, (TsRankKey){ G_MAXINT64, 0 });
  guint64 n_left = reader->direction > 0 ? total - n_before : n_before;
  guint64 rank = reader->direction > 0 ? n_before : n_before - 1;
  Stream *stream;

  if (n_left == 0)
    return;
  stream = g_new (Stream, 1);
  stream->lane = lane;
  stream->n_left = n_left;
  load_entry (stream, find_entry (matches, lane, ends_before_rank, (TsRankKey){ 0, rank }));
  stream->position = (int) (rank - stream->entry->before);
  g_ptr_array_add (reader->streams, stream);
}

TsMatchReader *
ts_match_reader_new (const TsMatches *matches, guint64 index, gboolean backwards)
{
  TsMatchReader *reader = g_new0 (TsMatchReader, 1);
  g_autofree guint64 *shares = g_new (guint64, matches->lanes->len);

  reader->streams = g_ptr_array_new_with_free_func (g_free);
  reader->direction = backwards ? -1 : 1;
  ts_ranks_split (find_edge, matches, matches->lanes->len, index, shares);
  for (guint lane = 0; lane < matches->lanes->len; lane++)
    add_stream (reader, matches, lane, shares[lane]);
  return reader;
}

void
ts_match_reader_free (TsMatchReader *reader)
{
  g_ptr_array_unref (reader->streams);
  g_free (reader);
}

static inline TsTime
head_time (const Stream *stream)
{
  return stream->events[stream->slots[stream->position]].time;
}

static Stream *
choose_stream (const TsMatchReader *reader)
{
  Stream *chosen = reader->streams->pdata[0];

  for (guint i = 1; i < reader->streams->len; i++)
    {
      Stream *stream = reader->streams->pdata[i];
      TsRankKey key = { head_time (chosen), chosen->entry->page->sequence };

      if (is_earlier (head_time (stream), stream->entry, key) == (reader->direction > 0))
        chosen = stream;
    }
  return chosen;
}

const TsMatch *
ts_match_reader_next (TsMatchReader *reader)
{
  Stream *stream;
  guint slot;

  if (reader->streams->len == 0)
    return NULL;
  stream = choose_stream (reader);
  slot = stream->slots[stream->position];
  reader->match = (TsMatch){ stream->events[slot], stream->entry->page->first_ordinal + slot,
                             stream->entry->page_index, slot, stream->lane };
  stream->position += reader->direction;
  if (--stream->n_left == 0)
    g_ptr_array_remove (reader->streams, stream);
  else if (stream->position < 0 || stream->position == (int) stream->entry->found.count)
    {
      load_entry (stream, stream->entry + reader->direction);
      stream->position = reader->direction > 0 ? 0 : (int) stream->entry->found.count - 1;
    }
  return &reader->match;
}

TsMatch
ts_matches_get (const TsMatches *matches, guint64 index)
{
  g_autoptr (TsMatchReader) reader = ts_match_reader_new (matches, index, FALSE);
  const TsMatch *match = ts_match_reader_next (reader);

  g_return_val_if_fail (match != NULL, (TsMatch){ 0 });
  return *match;
}
