/* A merge in rounds. Each lane is a Stream that unpacks one page at a time. A round takes from
 * every stream the events up to the earliest end of those pages, and gives each a key, which is a
 * number that both orders it and says where it is. Each stream's keys are in order already, so
 * merging them in pairs costs log2 (lanes) steps an event, and idle lanes cost none. */
#include "index/cursor.h"

#include "base/hot.h"

/* From the top, a key has the time since the round's start, whether the event goes after others of
 * that time, the stream's place, and the event's place in its page. */
#define STREAM_SHIFT 9
#define STREAM_MASK 0x1fff
#define LATE_SHIFT 22
#define TIME_SHIFT 23

G_STATIC_ASSERT (TS_PAGE_EVENTS <= 1 << STREAM_SHIFT && TS_MAX_CAPS < STREAM_MASK);
G_STATIC_ASSERT (TS_PAGE_EVENTS *TS_PAGE_MAX_STEP < (TsTime) 1 << (64 - TIME_SHIFT));

typedef struct
{
  TsEvent *events;
  guint next;
  guint end;
  guint64 rank;     /* its page's sequence if that settles ties, and then its lane's place */
  gboolean is_late; /* its last event goes after others of that time */
  const TsLane *lane;
  gsize next_page;
} Stream;

struct TsCursor
{
  TsRange range;
  TsKindSet kinds;
  TsTieOrder ties;
  Stream *streams; /* by rank */
  guint n_streams;
  /* Lists of keys, each with a 0 before it and the largest number after it. */
  guint64 *keys;
  guint64 *spare_keys;
  guint *lengths;
  const guint64 *next_key;
  const guint64 *end_key;
  TsEvent batch[TS_CURSOR_BATCH];
};

static inline gboolean
is_late (const TsCursor *cursor, const TsEvent *event)
{
  return (cursor->ties == TS_TIES_RUN_LAST) & (event->kind == TS_EVENT_RUN_THREAD);
}

static gboolean
refill (const TsCursor *cursor, Stream *stream)
{
  while (stream->next == stream->end && stream->next_page < stream->lane->pages.length)
    {
      const TsPage *page = ts_array_at (&stream->lane->pages, stream->next_page++);
      TsEvent *events = stream->events;

      if (page->first_time >= cursor->range.end)
        break;
      if (!ts_kind_set_meets (page->kinds, cursor->kinds))
        continue;
      stream->next = 0;
      stream->end = ts_page_unpack_kinds (page, &cursor->kinds, events);
      while (stream->next < stream->end && events[stream->next].time < cursor->range.start)
        stream->next++;
      while (stream->next < stream->end && events[stream->end - 1].time >= cursor->range.end)
        stream->end--;
      if (cursor->ties == TS_TIES_IN_FILE_ORDER)
        stream->rank = (guint64) page->sequence << 32 | (guint32) stream->rank;
      stream->is_late = FALSE;
      for (guint i = stream->end;
           i > stream->next && events[i - 1].time == events[stream->end - 1].time; i--)
        stream->is_late |= is_late (cursor, &events[i - 1]);
    }
  return stream->next < stream->end;
}

/* Drops the streams that have ended, and sorts the others, few of which have moved. */
static void
refill_all (TsCursor *cursor)
{
  guint n_kept = 0;

  for (guint i = 0; i < cursor->n_streams; i++)
    {
      Stream stream = cursor->streams[i];
      guint place = n_kept;

      if (!refill (cursor, &stream))
        {
          g_free (stream.events);
          continue;
        }
      for (; place > 0 && cursor->streams[place - 1].rank > stream.rank; place--)
        cursor->streams[place] = cursor->streams[place - 1];
      cursor->streams[place] = stream;
      n_kept++;
    }
  cursor->n_streams = n_kept;
}

/* An event that is too late for this round gets a key that is too. */
static inline guint64
make_key (TsTime since_start, gboolean late, guint stream, guint position)
{
  return MIN ((guint64) since_start, G_MAXUINT64 >> TIME_SHIFT) << TIME_SHIFT
         | (guint64) late << LATE_SHIFT | stream << STREAM_SHIFT | position;
}

/* Returns how many lists it made. */
static inline guint
list_keys (TsCursor *cursor)
{
  guint64 *key = cursor->keys;
  guint64 last = G_MAXUINT64;
  TsTime start = G_MAXINT64;
  guint n_lists = 0;

  for (const Stream *each = cursor->streams; each < cursor->streams + cursor->n_streams; each++)
    start = MIN (start, each->events[each->next].time);
  for (guint i = 0; i < cursor->n_streams; i++)
    {
      const Stream *stream = &cursor->streams[i];

      last = MIN (last, make_key (stream->events[stream->end - 1].time - start, stream->is_late, i,
                                  stream->end - 1));
    }
  for (guint i = 0; i < cursor->n_streams; i++)
    {
      Stream stream = cursor->streams[i];
      guint64 least = 0; /* a lane's own order stands, even after a late event */
      guint next = stream.next;

      for (*key = 0; next < stream.end; next++, least++)
        {
          const TsEvent *event = &stream.events[next];
          guint64 own = make_key (event->time - start, is_late (cursor, event), i, next);

          least = MAX (least, own);
          if (least > last)
            break;
          *++key = least;
        }
      if (next == stream.next)
        continue;
      cursor->lengths[n_lists++] = next - stream.next;
      cursor->streams[i].next = next;
      key[1] = G_MAXUINT64;
      key += 2;
    }
  return n_lists;
}

/* It works from both ends at once, since each step must wait for the one before it. */
static inline void
merge (const guint64 *a, guint n_a, const guint64 *b, guint n_b, guint64 *restrict out)
{
  const guint64 *last_a = a + n_a - 1;
  const guint64 *last_b = b + n_b - 1;
  guint64 *last_out = out + n_a + n_b - 1;

  out[-1] = 0;
  last_out[1] = G_MAXUINT64;
  while (out <= last_out)
    {
      gsize starts_with_a = *a < *b;
      gsize ends_with_a = *last_a > *last_b;

      *last_out-- = MAX (*last_a, *last_b);
      *out++ = MIN (*a, *b);
      a += starts_with_a;
      b += starts_with_a ^ 1;
      last_a -= ends_with_a;
      last_b -= ends_with_a ^ 1;
    }
}

/* FALSE at the end. */
TS_HOT static gboolean
play_round (TsCursor *cursor)
{
  guint *lengths = cursor->lengths;
  guint64 *from = cursor->keys + 1;
  guint64 *to = cursor->spare_keys + 1;

  refill_all (cursor);
  if (cursor->n_streams == 0)
    return FALSE;
  for (guint n_lists = list_keys (cursor); n_lists > 1; n_lists = (n_lists + 1) / 2)
    {
      guint64 *in = from;
      guint64 *out = to;

      to = in;
      from = out;
      for (guint i = 0; i < n_lists; i += 2)
        {
          guint n_other = i + 1 < n_lists ? lengths[i + 1] : 0;

          if (n_other > 0)
            merge (in, lengths[i], in + lengths[i] + 2, n_other, out);
          else
            memcpy (out - 1, in - 1, (lengths[i] + 2) * sizeof *in);
          lengths[i / 2] = lengths[i] + n_other;
          in += lengths[i / 2] + 4;
          out += lengths[i / 2] + 2;
        }
    }
  cursor->next_key = from;
  cursor->end_key = from + lengths[0];
  return TRUE;
}

TsCursor *
ts_cursor_new_for_lanes (const TsLane *const *lanes, guint n_lanes, TsRange range, TsKindSet kinds,
                         TsTieOrder ties)
{
  TsCursor *cursor = g_new0 (TsCursor, 1);
  gsize room = 4;

  cursor->range = range;
  cursor->kinds = kinds;
  cursor->ties = ties;
  cursor->streams = g_new (Stream, n_lanes);
  for (guint i = 0; i < n_lanes; i++)
    if (ts_kind_set_meets (lanes[i]->kinds, kinds))
      {
        gsize most = MIN (TS_PAGE_EVENTS, lanes[i]->n_events);

        cursor->streams[cursor->n_streams++] =
            (Stream){ g_new (TsEvent, most), .rank = i, .lane = lanes[i],
                      .next_page = ts_lane_find_page (lanes[i], range.start) };
        room += most + 2;
      }
  cursor->keys = g_new (guint64, 2 * room);
  cursor->spare_keys = cursor->keys + room;
  cursor->lengths = g_new (guint, n_lanes);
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
  g_free (cursor->keys);
  g_free (cursor->lengths);
  g_free (cursor);
}

static inline const Stream *
stream_of (const Stream *streams, guint64 key)
{
  return &streams[key >> STREAM_SHIFT & STREAM_MASK];
}

TS_HOT guint
ts_cursor_fill (TsCursor *cursor, TsEvent *events, guint capacity)
{
  const Stream *streams = cursor->streams;
  guint n = 0;

  while (n < capacity && (cursor->next_key < cursor->end_key || play_round (cursor)))
    {
      const guint64 *key = cursor->next_key;
      const guint64 *end = key + MIN (cursor->end_key - key, capacity - n);

      for (; key < end; key++)
        events[n++] = stream_of (streams, *key)->events[*key % TS_PAGE_EVENTS];
      cursor->next_key = end;
    }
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
  guint64 key;

  if (cursor->next_key == cursor->end_key && !play_round (cursor))
    return NULL;
  key = *cursor->next_key++;
  return &stream_of (cursor->streams, key)->events[key % TS_PAGE_EVENTS];
}

guint32
ts_cursor_get_sequence (const TsCursor *cursor)
{
  return stream_of (cursor->streams, cursor->next_key[-1])->rank >> 32;
}
