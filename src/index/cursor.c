#include "index/cursor.h"

/* Ordered by time, then by rank: the tie-breaker above the stream's number. */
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
      TsKindSet unwanted = cursor->kinds;
      guint n_events;
      guint n_kept = 0;

      if (page->first_time >= cursor->range.end)
        break;
      if (!ts_kind_set_meets (page->kinds, cursor->kinds))
        continue;
      if (stream->events == NULL)
        stream->events = g_new (TsEvent, MIN (TS_PAGE_EVENTS, stream->lane->n_events));
      n_events = ts_page_unpack (page, stream->events);

      for (gsize i = 0; i < G_N_ELEMENTS (unwanted.bits); i++)
        unwanted.bits[i] = ~unwanted.bits[i];
      if (!ts_kind_set_meets (page->kinds, unwanted) && page->first_time >= cursor->range.start
          && stream->events[n_events - 1].time < cursor->range.end)
        n_kept = n_events;
      else
        for (guint i = 0; i < n_events; i++)
          {
            TsEvent event = stream->events[i];

            stream->events[n_kept] = event;
            n_kept += ts_kind_set_has (&cursor->kinds, event.kind)
                      & (event.time >= cursor->range.start) & (event.time < cursor->range.end);
          }

      stream->next = stream->events;
      stream->end = stream->events + n_kept;
      stream->rank =
          (guint64) (stream - cursor->streams)
          | (cursor->ties == TS_TIES_IN_FILE_ORDER ? (guint64) page->sequence << STREAM_BITS : 0);
      if (n_kept > 0)
        return TRUE;
    }
  stream->next_page = stream->lane->pages.length;
  return FALSE;
}

static inline Key
head_key (const TsCursor *cursor, Stream *stream)
{
  guint64 runs_last;

  if (G_UNLIKELY (stream->next == stream->end) && !refill (cursor, stream))
    return EXHAUSTED;
  runs_last = (cursor->ties == TS_TIES_RUN_LAST) & (stream->next->kind == TS_EVENT_RUN_THREAD);
  return (Key){ stream->next->time, stream->rank | runs_last << STREAM_BITS };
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

guint
ts_cursor_read (TsCursor *cursor, const TsEvent **events)
{
  Key winner = cursor->winner;
  guint n = 0;

  *events = cursor->batch;
  for (; n < TS_CURSOR_BATCH && winner.time != EXHAUSTED.time; n++)
    {
      guint index = (guint16) winner.rank;
      Stream *stream = &cursor->streams[index];

      cursor->batch[n] = *stream->next++;
      cursor->sequences[n] = (guint32) (winner.rank >> STREAM_BITS);
      winner = head_key (cursor, stream);
      for (guint node = (cursor->n_streams + index) / 2; node > 0; node /= 2)
        winner = play (&cursor->losers[node], winner);
    }
  cursor->winner = winner;
  return n;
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
