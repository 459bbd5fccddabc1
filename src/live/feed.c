#include "live/feed.h"

#include <glib/gi18n-lib.h>

#include "format/run-clock.h"
#include "live/history.h"

#define IDLE_AFTER (100 * G_TIME_SPAN_MILLISECOND)

struct TsFeed
{
  TsKeep keep;
  TsHistory *history;
  TsLiveStatus status;
  guint earlier_trims;

  TsParser *parser; /* of the current stream; NULL between streams */
  guint64 stream_size;
  int open_cap; /* of the block being read, or -1 */
  gboolean is_idle;

  TsHeader *header;
  gboolean is_undecided; /* whether the latest header began a new run */
  gboolean is_replaced;
  gboolean is_cut;    /* the last stream had no end */
  gboolean is_joined; /* the run's first blocks were discarded */
  TsRunClock clock;
};

static void
set_state (TsFeed *feed, TsLiveState state, const char *message)
{
  const char *valid_end;

  feed->status.state = state;
  g_strlcpy (feed->status.message, message, sizeof feed->status.message);
  g_utf8_validate (feed->status.message, -1, &valid_end);
  feed->status.message[valid_end - feed->status.message] = '\0';
}

static void
apply (TsFeed *feed, TsCall call)
{
  ts_history_apply (feed->history, &call);
}

static void
begin_run (TsFeed *feed)
{
  feed->earlier_trims += feed->history->n_trims;
  ts_history_free (feed->history);
  feed->history = ts_history_new (feed->keep);
  feed->status.run++;
  feed->is_undecided = feed->is_replaced = feed->is_cut = feed->is_joined = FALSE;
  memset (&feed->clock, 0, sizeof feed->clock);
}

static void
on_gap (guint16 cap, gpointer feed)
{
  apply (feed, (TsCall){ TS_CALL_GAP, .run.cap = cap });
}

static void
add_gaps (TsFeed *feed)
{
  g_autoptr (TsSnapshot) snapshot = ts_trace_settle (feed->history->trace, -1);

  for (guint i = 0; i < snapshot->n_caps; i++)
    if (snapshot->lanes[i].n_events > 0)
      on_gap (snapshot->lanes[i].cap, feed);
}

static void
on_header (TsHeader *header, gpointer data)
{
  TsFeed *feed = data;

  feed->is_undecided = feed->header != NULL;
  if (feed->is_replaced)
    begin_run (feed);
  g_clear_pointer (&feed->header, ts_header_unref);
  feed->header = ts_header_ref (header);
  set_state (feed, TS_LIVE_CONNECTED, "");
  apply (feed, (TsCall){ TS_CALL_HEADER, .run.header = header });
}

static void
decide_run (TsFeed *feed, const TsBlock *first)
{
  if (ts_run_clock_goes_back (&feed->clock, first, feed->is_cut))
    {
      begin_run (feed);
      apply (feed, (TsCall){ TS_CALL_HEADER, .run.header = feed->header });
    }
  else if (feed->is_cut)
    add_gaps (feed);
  feed->is_undecided = feed->is_cut = FALSE;
}

/* GHC 9.0 writes its start-up events last, and the discarded time would then pass for idle. A
 * capability lacks only what came before its first block, and before the first flush of any. */
static void
note_missing_start (TsFeed *feed, const TsBlock *block)
{
  TsTime first_flush = feed->clock.first_flush > 0 ? feed->clock.first_flush : block->flushed;

  if (block->cap < TS_MAX_CAPS && feed->clock.flushed[block->cap] == 0)
    ts_history_note_missing (feed->history, MIN (block->opened, first_flush));
}

static void
on_block (const TsBlock *block, gpointer data)
{
  TsFeed *feed = data;

  if (feed->is_undecided)
    decide_run (feed, block);
  if (feed->is_joined)
    note_missing_start (feed, block);
  feed->open_cap = block->cap;
  ts_run_clock_add_block (&feed->clock, block);
  apply (feed, (TsCall){ TS_CALL_BLOCK, .block = *block });
}

static void
on_run (const TsRun *run, gpointer feed)
{
  apply (feed, (TsCall){ TS_CALL_RUN, .run = *run });
}

static void
on_block_end (const TsBlock *block, gpointer data)
{
  TsFeed *feed = data;

  feed->open_cap = -1;
  apply (feed, (TsCall){ TS_CALL_BLOCK_END, .block = *block });
}

static void
on_damage (guint64 offset, guint64 bytes_lost, const char *message, gpointer feed)
{
  apply (feed, (TsCall){ TS_CALL_DAMAGE, .damage = { offset, bytes_lost, message } });
}

TsFeed *
ts_feed_new (TsKeep keep)
{
  TsFeed *feed = g_new0 (TsFeed, 1);

  feed->keep = keep;
  feed->history = ts_history_new (keep);
  feed->open_cap = -1;
  return feed;
}

void
ts_feed_free (TsFeed *feed)
{
  g_clear_pointer (&feed->parser, ts_parser_free);
  g_clear_pointer (&feed->header, ts_header_unref);
  ts_history_free (feed->history);
  g_free (feed);
}

static void
take_bytes (TsFeed *feed, const TsChunk *chunk)
{
  static const TsParserSink sink = { on_header, on_block, on_run, on_block_end, on_gap, on_damage };
  g_autoptr (GError) error = NULL;

  if (feed->parser == NULL)
    {
      feed->parser = ts_parser_new (&sink, feed);
      feed->stream_size = 0;
    }
  if (!ts_parser_push (feed->parser, chunk->bytes, chunk->size, &error))
    set_state (feed, TS_LIVE_FAILED, error->message);
  feed->stream_size += chunk->size;
  feed->status.bytes_indexed += chunk->size;
  feed->status.last_input = g_get_monotonic_time ();
  feed->is_idle = FALSE;
}

static void
skip_bytes (TsFeed *feed, gsize size)
{
  feed->status.bytes_dropped += size;
  if (feed->parser == NULL)
    return;
  feed->stream_size += size;
  ts_parser_skip (feed->parser, size, _ ("it came faster than it could be indexed"));
  add_gaps (feed);
}

static void
end_trace (TsFeed *feed, TsEnding ending)
{
  ts_history_complete (feed->history);
  ts_loader_end (feed->history->trace->loader, ending, feed->stream_size, NULL);
  feed->is_cut |= ending.truncated;
  set_state (feed, ending.truncated ? TS_LIVE_RECONNECTING : TS_LIVE_ENDED,
             ending.truncated ? _ ("The log stops before its end") : "");
}

static void
end_stream (TsFeed *feed)
{
  g_autoptr (TsParser) parser = g_steal_pointer (&feed->parser);
  g_autoptr (GError) error = NULL;
  TsEnding ending;

  if (parser == NULL)
    return;
  if (ts_parser_finish (parser, &ending, &error))
    end_trace (feed, ending);
  else
    set_state (feed, TS_LIVE_FAILED, error->message);
  feed->open_cap = -1;
}

gboolean
ts_feed_take (TsFeed *feed, const TsChunk *chunk)
{
  TsLiveState state = feed->status.state;

  switch (chunk->type)
    {
    case TS_CHUNK_BYTES:
      take_bytes (feed, chunk);
      break;
    case TS_CHUNK_DROPPED:
      skip_bytes (feed, chunk->size);
      break;
    case TS_CHUNK_FIFO:
      feed->status.is_fifo = TRUE;
      break;
    case TS_CHUNK_JOINED:
      feed->is_joined = feed->header == NULL;
      break;
    case TS_CHUNK_ABSENT:
      if (state != TS_LIVE_WAITING || g_str_equal (feed->status.message, chunk->bytes))
        return FALSE;
      set_state (feed, state, (const char *) chunk->bytes);
      break;
    case TS_CHUNK_REPLACED:
    case TS_CHUNK_CLOSED:
      feed->is_replaced |= chunk->type == TS_CHUNK_REPLACED && feed->header != NULL;
      end_stream (feed);
      break;
    case TS_CHUNK_STOPPED:
      end_stream (feed);
      if (feed->status.state != TS_LIVE_FAILED)
        feed->status.state = TS_LIVE_ENDED;
      break;
    }
  return TRUE;
}

gboolean
ts_feed_poll (TsFeed *feed)
{
  if (feed->parser == NULL || feed->is_idle
      || g_get_monotonic_time () < feed->status.last_input + IDLE_AFTER)
    return ts_history_poll (feed->history);
  feed->is_idle = TRUE;
  if (ts_parser_is_after_end (feed->parser))
    end_trace (feed, (TsEnding){ 0 });
  return TRUE;
}

TsSnapshot *
ts_feed_snapshot (TsFeed *feed, TsLiveStatus *status)
{
  TsSnapshot *snapshot =
      ts_trace_settle (feed->history->trace, feed->is_idle ? -1 : feed->open_cap);

  ts_totals_update (feed->history->totals, snapshot);
  *status = feed->status;
  status->n_trims = feed->earlier_trims + feed->history->n_trims;
  status->floor = feed->history->trace->floor;
  status->buffering = status->state == TS_LIVE_CONNECTED
                      && snapshot->n_events == snapshot->lanes[snapshot->n_caps].n_events;
  return snapshot;
}

const TsTotals *
ts_feed_get_totals (const TsFeed *feed)
{
  return feed->history->totals;
}
