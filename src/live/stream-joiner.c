#include "live/stream-joiner.h"

#include <glib/gi18n-lib.h>

#include "format/run-clock.h"
#include "live/history.h"

#define IDLE_AFTER (100 * G_TIME_SPAN_MILLISECOND)

struct TsStreamJoiner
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
  GArray *block_starts; /* or NULL */
};

static void
set_state (TsStreamJoiner *joiner, TsLiveState state, const char *message)
{
  const char *valid_end;

  joiner->status.state = state;
  g_strlcpy (joiner->status.message, message, sizeof joiner->status.message);
  g_utf8_validate (joiner->status.message, -1, &valid_end);
  joiner->status.message[valid_end - joiner->status.message] = '\0';
}

static void
apply (TsStreamJoiner *joiner, TsCall call)
{
  ts_history_apply (joiner->history, &call);
}

static void
begin_run (TsStreamJoiner *joiner)
{
  joiner->earlier_trims += joiner->history->n_trims;
  ts_history_free (joiner->history);
  joiner->history = ts_history_new (joiner->keep);
  joiner->status.run++;
  joiner->is_undecided = joiner->is_replaced = joiner->is_cut = joiner->is_joined = FALSE;
  memset (&joiner->clock, 0, sizeof joiner->clock);
}

static void
on_gap (guint16 cap, gpointer joiner)
{
  apply (joiner, (TsCall){ TS_CALL_GAP, .run.cap = cap });
}

static void
add_gaps (TsStreamJoiner *joiner)
{
  ts_loader_settle (joiner->history->trace->loader, -1);
  ts_run_clock_report_gaps (&joiner->clock, on_gap, joiner);
}

static void
on_header (TsHeader *header, gpointer data)
{
  TsStreamJoiner *joiner = data;

  joiner->is_undecided = joiner->header != NULL;
  if (joiner->is_replaced)
    begin_run (joiner);
  g_clear_pointer (&joiner->header, ts_header_unref);
  joiner->header = ts_header_ref (header);
  set_state (joiner, TS_LIVE_CONNECTED, "");
  apply (joiner, (TsCall){ TS_CALL_HEADER, .run.header = header });
}

static void
decide_run (TsStreamJoiner *joiner, const TsBlock *first)
{
  if (ts_run_clock_goes_back (&joiner->clock, first, joiner->is_cut))
    {
      begin_run (joiner);
      apply (joiner, (TsCall){ TS_CALL_HEADER, .run.header = joiner->header });
    }
  else
    add_gaps (joiner);
  joiner->is_undecided = joiner->is_cut = FALSE;
}

/* GHC 9.0 writes its start-up events last, and the discarded time would then pass for idle. A
 * capability lacks only what came before its first block, and before the first flush of any. */
static void
note_missing_start (TsStreamJoiner *joiner, const TsBlock *block)
{
  TsTime first_flush = joiner->clock.first_flush > 0 ? joiner->clock.first_flush : block->flushed;

  if (block->cap < TS_MAX_CAPS && joiner->clock.flushed[block->cap] == 0)
    ts_history_note_missing (joiner->history, MIN (block->opened, first_flush));
}

static void
on_block (const TsBlock *block, gpointer data)
{
  TsStreamJoiner *joiner = data;

  if (joiner->is_undecided)
    decide_run (joiner, block);
  if (joiner->is_joined)
    note_missing_start (joiner, block);
  if (joiner->block_starts != NULL)
    {
      guint64 start = joiner->status.bytes_indexed + block->offset - joiner->stream_size;

      g_array_append_val (joiner->block_starts, start);
    }
  joiner->open_cap = block->cap;
  ts_run_clock_add_block (&joiner->clock, block);
  apply (joiner, (TsCall){ TS_CALL_BLOCK, .block = *block });
}

static void
on_records (const TsRecords *group, gpointer joiner)
{
  apply (joiner, (TsCall){ TS_CALL_RECORDS, .run = *group });
}

static void
on_block_end (const TsBlock *block, gpointer data)
{
  TsStreamJoiner *joiner = data;

  joiner->open_cap = -1;
  apply (joiner, (TsCall){ TS_CALL_BLOCK_END, .block = *block });
}

static void
on_damage (guint64 offset, guint64 bytes_lost, const char *message, gpointer joiner)
{
  apply (joiner, (TsCall){ TS_CALL_DAMAGE, .damage = { offset, bytes_lost, message } });
}

TsStreamJoiner *
ts_stream_joiner_new (TsKeep keep)
{
  TsStreamJoiner *joiner = g_new0 (TsStreamJoiner, 1);

  joiner->keep = keep;
  joiner->history = ts_history_new (keep);
  joiner->open_cap = -1;
  return joiner;
}

void
ts_stream_joiner_free (TsStreamJoiner *joiner)
{
  g_clear_pointer (&joiner->parser, ts_parser_free);
  g_clear_pointer (&joiner->header, ts_header_unref);
  ts_history_free (joiner->history);
  g_free (joiner);
}

static void
take_bytes (TsStreamJoiner *joiner, const TsChunk *chunk)
{
  static const TsParserSink sink = { on_header,    on_block, on_records,
                                     on_block_end, on_gap,   on_damage };
  g_autoptr (GError) error = NULL;

  if (joiner->parser == NULL)
    {
      joiner->parser = ts_parser_new (&sink, joiner);
      joiner->stream_size = 0;
    }
  if (!ts_parser_push (joiner->parser, chunk->bytes, chunk->size, &error))
    set_state (joiner, TS_LIVE_FAILED, error->message);
  joiner->stream_size += chunk->size;
  joiner->status.bytes_indexed += chunk->size;
  joiner->status.last_input = g_get_monotonic_time ();
  joiner->is_idle = FALSE;
}

static void
skip_bytes (TsStreamJoiner *joiner, gsize size)
{
  joiner->status.bytes_dropped += size;
  if (joiner->parser == NULL)
    return;
  joiner->stream_size += size;
  ts_parser_skip (joiner->parser, size, _ ("it came faster than it could be indexed"));
  add_gaps (joiner);
}

static void
end_trace (TsStreamJoiner *joiner, TsEnding ending)
{
  ts_history_complete (joiner->history);
  ts_loader_end (joiner->history->trace->loader, ending, joiner->stream_size, NULL);
  joiner->is_cut |= ending.truncated;
  set_state (joiner, ending.truncated ? TS_LIVE_RECONNECTING : TS_LIVE_ENDED,
             ending.truncated ? _ ("The log stops before its end") : "");
}

static void
end_stream (TsStreamJoiner *joiner)
{
  g_autoptr (TsParser) parser = g_steal_pointer (&joiner->parser);
  g_autoptr (GError) error = NULL;
  TsEnding ending;

  if (parser == NULL)
    return;
  if (ts_parser_finish (parser, &ending, &error))
    end_trace (joiner, ending);
  else
    set_state (joiner, TS_LIVE_FAILED, error->message);
  joiner->open_cap = -1;
}

gboolean
ts_stream_joiner_take (TsStreamJoiner *joiner, const TsChunk *chunk)
{
  TsLiveState state = joiner->status.state;

  switch (chunk->type)
    {
    case TS_CHUNK_BYTES:
      take_bytes (joiner, chunk);
      break;
    case TS_CHUNK_DROPPED:
      skip_bytes (joiner, chunk->size);
      break;
    case TS_CHUNK_FIFO:
      joiner->status.is_fifo = TRUE;
      break;
    case TS_CHUNK_JOINED:
      joiner->is_joined = joiner->header == NULL;
      break;
    case TS_CHUNK_ABSENT:
      if (state != TS_LIVE_WAITING || g_str_equal (joiner->status.message, chunk->bytes))
        return FALSE;
      set_state (joiner, state, (const char *) chunk->bytes);
      break;
    case TS_CHUNK_REPLACED:
    case TS_CHUNK_CLOSED:
      joiner->is_replaced |= chunk->type == TS_CHUNK_REPLACED && joiner->header != NULL;
      end_stream (joiner);
      break;
    case TS_CHUNK_STOPPED:
      end_stream (joiner);
      if (joiner->status.state != TS_LIVE_FAILED)
        joiner->status.state = TS_LIVE_ENDED;
      break;
    }
  return TRUE;
}

gboolean
ts_stream_joiner_poll (TsStreamJoiner *joiner)
{
  if (joiner->parser == NULL || joiner->is_idle
      || g_get_monotonic_time () < joiner->status.last_input + IDLE_AFTER)
    return ts_history_poll (joiner->history);
  joiner->is_idle = TRUE;
  if (ts_parser_is_after_end (joiner->parser))
    end_trace (joiner, (TsEnding){ 0 });
  return TRUE;
}

TsSnapshot *
ts_stream_joiner_snapshot (TsStreamJoiner *joiner, TsLiveStatus *status)
{
  TsSnapshot *snapshot;

  ts_loader_settle (joiner->history->trace->loader, joiner->is_idle ? -1 : joiner->open_cap);
  snapshot = ts_loader_snapshot (joiner->history->trace->loader);

  *status = joiner->status;
  status->n_trims = joiner->earlier_trims + joiner->history->n_trims;
  status->n_late_blocks = joiner->history->n_late_blocks;
  status->oldest_time = joiner->history->trace->oldest_time;
  status->buffering = status->state == TS_LIVE_CONNECTED
                      && snapshot->n_events == snapshot->lanes[snapshot->n_caps].n_events;
  return snapshot;
}

const TsLiveStatus *
ts_stream_joiner_watch (TsStreamJoiner *joiner, GArray *block_starts)
{
  joiner->block_starts = block_starts;
  return &joiner->status;
}

const TsTotals *
ts_stream_joiner_get_totals (const TsStreamJoiner *joiner)
{
  return joiner->history->totals;
}

const TsTimings *
ts_stream_joiner_get_timings (const TsStreamJoiner *joiner)
{
  return joiner->history->trace->timings;
}
