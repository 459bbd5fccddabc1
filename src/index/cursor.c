/* A k-way merge by a tree of losers. Each lane is a Stream that unpacks one page at a time. The
 * streams' next events play a knock-out tournament: each inner node keeps the key that lost there,
 * and the winner is the next event overall. Once that is taken, its stream's next key replays only
 * the matches on the way to the root, so an event costs log2 (lanes) comparisons. */
#include "index/cursor.h"

#include "base/hot.h"

/* Keys are ordered by time, then by rank. The low STREAM_BITS of a rank are the stream's number,
 * and the bits above them break ties as the cursor's TsTieOrder asks. */
typedef struct
{
  TsTime time;
  guint64 rank;
} Key;

#define STREAM_BITS 16
#define EXHAUSTED ((Key){ G_MAXINT64, G_MAXUINT64 })

typedef struct
{
  const TsEvent *next;
  const TsEvent *end;
  Key following; /* of the event after the next, so that a merge need not wait to read it */
  guint64 rank;
  const TsLane *lane;
  gsize next_page;
  TsEvent *events;
} Stream;

struct TsCursor
{
  TsRange range;
  TsKindSet kinds;
  TsTieOrder ties;
  Stream *streams;
  guint n_streams;
  Key *losers; /* a tournament: node i has children 2i and 2i + 1, and the streams are its leaves */
  Key winner;
  guint n_batched;
  guint n_taken;
  TsEvent batch[TS_CURSOR_BATCH];
  guint32 sequences[TS_CURSOR_BATCH];
};

static gboolean
refill (const TsCursor *cursor, Stream *stream)
{
  while (stream->next_page < stream->lane->pages.length)
    {
      const TsPage *page = ts_array_at (&stream->lane->pages, stream->next_page++);

      if (page->first_time >= cursor->range.end)
        break;
      if (!ts_kind_set_meets (page->kinds, cursor->kinds))
        continue;
      if (stream->events == NULL)
        stream->events = g_new (TsEvent, MIN (TS_PAGE_EVENTS, stream->lane->n_events));
      stream->next = stream->events;
      stream->end = stream->events + ts_page_unpack_kinds (page, &cursor->kinds, stream->events);
      while (stream->next < stream->end && stream->next->time < cursor->range.start)
        stream->next++;
      while (stream->next < stream->end && stream->end[-1].time >= cursor->range.end)
        stream->end--;
      stream->rank =
          (guint64) (stream - cursor->streams)
          | (cursor->ties == TS_TIES_IN_FILE_ORDER ? (guint64) page->sequence << STREAM_BITS : 0);
      if (stream->next < stream->end)
        return TRUE;
    }
  stream->next_page = stream->lane->pages.length;
  return FALSE;
}

static inline Key
key_of (TsTieOrder ties, const Stream *stream, const TsEvent *event)
{
  guint64 runs_last = (ties == TS_TIES_RUN_LAST) & (event->kind == TS_EVENT_RUN_THREAD);

  return (Key){ event->time, stream->rank | runs_last << STREAM_BITS };
}

static Key
head_key (const TsCursor *cursor, Stream *stream)
{
  if (stream->next == stream->end && !refill (cursor, stream))
    return EXHAUSTED;
  if (stream->next + 1 < stream->end)
    stream->following = key_of (cursor->ties, stream, stream->next + 1);
  return key_of (cursor->ties, stream, stream->next);
}

/* Leaves the later of the two in @loser and returns the earlier, with no branch to mispredict. */
static inline Key
play (Key *loser, Key challenger)
{
  Key holder = *loser;
  guint64 swap = -(guint64) (holder.time - (holder.rank < challenger.rank) < challenger.time);
  TsTime times = (holder.time ^ challenger.time) & (TsTime) swap;
  guint64 ranks = (holder.rank ^ challenger.rank) & swap;

  *loser = (Key){ holder.time ^ times, holder.rank ^ ranks };
  return (Key){ challenger.time ^ times, challenger.rank ^ ranks };
}

static void
hold_first_tournament (TsCursor *cursor)
{
  guint n = cursor->n_streams;
  g_autofree Key *winners = g_new (Key, 2 * (gsize) n);

  for (guint i = 0; i < n; i++)
    winners[n + i] = head_key (cursor, &cursor->streams[i]);
  for (gsize node = n - 1; node > 0; node--)
    {
      cursor->losers[node] = winners[2 * node];
      winners[node] = play (&cursor->losers[node], winners[2 * node + 1]);
    }
  cursor->winner = winners[1];
}

TsCursor *
ts_cursor_new_for_lanes (const TsLane *const *lanes, guint n_lanes, TsRange range, TsKindSet kinds,
                         TsTieOrder ties)
{
  TsCursor *cursor = g_new0 (TsCursor, 1);

  cursor->range = range;
  cursor->kinds = kinds;
  cursor->ties = ties;
  cursor->streams = g_new0 (Stream, n_lanes);
  cursor->losers = g_new0 (Key, n_lanes);
  cursor->winner = EXHAUSTED;
  for (guint i = 0; i < n_lanes; i++)
    if (ts_kind_set_meets (lanes[i]->kinds, kinds))
      cursor->streams[cursor->n_streams++] =
          (Stream){ .lane = lanes[i], .next_page = ts_lane_find_page (lanes[i], range.start) };
  if (cursor->n_streams > 0)
    hold_first_tournament (cursor);
  return cursor;
}

TsCursor *
ts_cursor_new (const TsSnapshot *snapshot, TsRange range, TsKindSet kinds, TsTieOrder ties)
{
  g_autofree const TsLane **lanes = g_new (const TsLane *, ts_snapshot_n_lanes (snapshot));

  for (guint i = 0; i < ts_snapshot_n_lanes (snapshot); i++)
    lanes[i] = &snapshot->lanes[i];
  return ts_cursor_new_for_lanes (lanes, ts_snapshot_n_lanes (snapshot), range, kinds, ties);
}

void
ts_cursor_free (TsCursor *cursor)
{
  for (guint i = 0; i < cursor->n_streams; i++)
    g_free (cursor->streams[i].events);
  g_free (cursor->streams);
  g_free (cursor->losers);
  g_free (cursor);
}

TS_HOT guint
ts_cursor_fill (TsCursor *cursor, TsEvent *events, guint capacity)
{
  const TsTieOrder ties = cursor->ties;
  const gsize n_streams = cursor->n_streams;
  Stream *streams = cursor->streams;
  Key *losers = cursor->losers;
  Key winner = cursor->winner;
  guint n = 0;

  for (; n < capacity && winner.time != EXHAUSTED.time; n++)
    {
      gsize index = (guint16) winner.rank;
      Stream *stream = &streams[index];
      const TsEvent *taken = stream->next++;

      cursor->sequences[n % TS_CURSOR_BATCH] = (guint32) (winner.rank >> STREAM_BITS);
      winner = stream->following;
      events[n] = *taken;
      if (G_LIKELY (stream->end - taken > 2))
        stream->following = key_of (ties, stream, taken + 2);
      else
        winner = head_key (cursor, stream);
      for (gsize node = (n_streams + index) / 2; node > 0; node /= 2)
        winner = play (&losers[node], winner);
    }
  cursor->winner = winner;
  return n;
}

guint
ts_cursor_read (TsCursor *cursor, const TsEvent **events)
{
  *events = cursor->batch;
  return ts_cursor_fill (cursor, cursor->batch, TS_CURSOR_BATCH);
}

const TsEvent *
ts_cursor_next (TsCursor *cursor)
{
  const TsEvent *events;

  if (cursor->n_taken == cursor->n_batched)
    {
      cursor->n_batched = ts_cursor_read (cursor, &events);
      cursor->n_taken = 0;
    }
  return cursor->n_batched > 0 ? &cursor->batch[cursor->n_taken++] : NULL;
}

guint32
ts_cursor_get_sequence (const TsCursor *cursor)
{
  return cursor->sequences[cursor->n_taken - 1];
}
