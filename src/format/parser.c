/* The parser is a state machine over a byte stream. consume () calls the step_* function of the
 * current state until one needs more bytes, and what is left waits in TsParser.unfinished for the
 * next push.
 *
 * Among events there are two paths. The fast one, measure_plain_records (), hops over ordinary
 * records by a table of their sizes, and hands them on in one piece without decoding them. Anything
 * else, such as a block marker or a record with a doubtful time, goes one at a time to
 * ts_record_judge () in soundness.c.
 *
 * A record that is not believed starts the state IN_DAMAGE. That searches byte by byte for a block,
 * a header or several sound records, and reports what lay between as lost. */
#include "format/parser.h"

#include <glib/gi18n-lib.h>
#include <inttypes.h>
#include <threadscope/error.h>

#include "base/bytes.h"
#include "format/declaration.h"
#include "format/sniff.h"
#include "format/soundness.h"

#define TOP_UP 4096
#define VARIABLE_STEP 1

typedef enum
{
  BEFORE_HEADER,
  IN_HEADER,
  IN_EVENTS,
  AFTER_END,
  IN_DAMAGE
} State;

struct TsParser
{
  const TsParserSink *sink;
  gpointer data;
  GError *error;
  State state;
  guint64 offset; /* of the first byte not yet consumed */
  GByteArray *unfinished;
  gboolean at_end;

  TsHeader *header; /* the last complete one */
  TsHeader *next_header;
  guint64 header_offset; /* of the latest */
  gboolean has_ended;    /* only damage or a header has followed the last end marker */
  /* Record sizes, by the id's bytes as a little-endian number; 0 where a closer look is needed. */
  guint8 steps[1 << 16];

  TsBlock block;
  guint64 block_end; /* 0 outside a block */
  guint32 sequence;
  TsRange times; /* that its events may have */
  gboolean is_block_damaged;

  guint64 damage_offset;
  char *damage_cause;
  TsTime damage_time;        /* no record from before it can end the damage */
  gboolean is_census_broken; /* damage came after the latest census began */
};

/* Each step_* function looks at the input from parser->offset on, and returns how much of it is
 * dealt with. Returning 0 without changing the state asks for more. */

static gboolean
could_be (const guint8 *bytes, gsize size, const char *word, gsize length)
{
  return memcmp (bytes, word, MIN (size, length)) == 0;
}

static void
leave_block (TsParser *parser)
{
  parser->block_end = 0;
  parser->block.cap = TS_NO_CAP;
  parser->times = (TsRange){ 0, TS_TIME_MAX };
  parser->is_block_damaged = FALSE;
  parser->sequence++;
}

G_GNUC_PRINTF (2, 3) static gsize begin_damage (TsParser *parser, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  parser->damage_cause = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  parser->damage_offset = parser->offset;
  parser->damage_time = parser->times.start;
  parser->is_block_damaged = parser->is_census_broken = TRUE;
  parser->state = IN_DAMAGE;
  if (parser->block_end > 0)
    parser->sink->gap (parser->block.cap, parser->data);
  return 1;
}

static void
end_damage (TsParser *parser, guint64 offset, State next)
{
  guint64 lost = offset - parser->damage_offset;
  g_autofree char *message = g_strdup_printf (
      _ ("The log is damaged at byte %" PRIu64 " (%s); %" PRIu64 " bytes were lost"),
      parser->damage_offset, parser->damage_cause, lost);

  parser->sink->damage (parser->damage_offset, lost, message, parser->data);
  g_clear_pointer (&parser->damage_cause, g_free);
  parser->state = next;
}

static gsize
refuse_as_too_old (TsParser *parser)
{
  g_set_error_literal (&parser->error, TS_ERROR, TS_ERROR_UNSUPPORTED,
                       _ ("This log predates GHC 6.12: a development build from 2009 wrote it, in "
                          "a format that no release used"));
  return 0;
}

static gsize
bad_header (TsParser *parser)
{
  if (parser->header != NULL)
    return begin_damage (parser, _ ("a broken header"));
  g_set_error (&parser->error, TS_ERROR, TS_ERROR_UNSUPPORTED,
               _ ("The eventlog’s header is damaged at byte %" PRIu64 ", so no event can be read"),
               parser->offset);
  return 0;
}

static gsize
step_before_header (TsParser *parser, const guint8 *bytes, gsize size)
{
  /* On a restart, GHC 9.0 writes a block marker first. */
  gsize stray = could_be (bytes, size, "\0\x12", 2) ? TS_BLOCK_MARKER_SIZE : 0;

  if (size > stray && !could_be (bytes + stray, size - stray, TS_MAGIC, TS_MAGIC_SIZE))
    {
      if (parser->state == AFTER_END)
        return begin_damage (parser, _ ("data after the end marker"));
      if (size >= TS_SNIFF_SIZE)
        ts_sniff_explain (bytes, TS_SNIFF_SIZE, &parser->error);
      return 0;
    }
  if (size < stray + 2 * TS_MAGIC_SIZE)
    return 0;
  if (parser->header == NULL && ts_load_be32 (bytes + stray + 12) == 0)
    return refuse_as_too_old (parser);

  g_clear_pointer (&parser->next_header, ts_header_unref);
  parser->next_header = ts_header_new ();
  parser->header_offset = parser->offset;
  parser->state = IN_HEADER;
  return stray + TS_MAGIC_SIZE;
}

static gboolean
is_census_edge (const TsLayout *layout)
{
  return layout->kind == TS_EVENT_CENSUS_BEGIN || layout->kind == TS_EVENT_BIOGRAPHY_BEGIN
         || layout->kind == TS_EVENT_CENSUS_END;
}

static guint8
get_step (const TsLayout *layout)
{
  if (layout == NULL || layout->kind == TS_EVENT_BLOCK || layout->kind == TS_EVENT_INFO_TABLE
      || is_census_edge (layout))
    return 0;
  if (layout->size == TS_VARIABLE_SIZE)
    return VARIABLE_STEP;
  return layout->size <= G_MAXUINT8 - TS_RECORD_PREFIX ? TS_RECORD_PREFIX + layout->size : 0;
}

static void
adopt_header (TsParser *parser)
{
  g_clear_pointer (&parser->header, ts_header_unref);
  parser->header = g_steal_pointer (&parser->next_header);
  ts_header_finish (parser->header);
  for (guint id = 0; id < TS_N_KINDS; id++)
    parser->steps[GUINT16_SWAP_LE_BE (id)] = get_step (ts_header_layout (parser->header, id));
  parser->sink->header (parser->header, parser->data);
  parser->has_ended = FALSE;
  parser->state = IN_EVENTS;
}

static gsize
step_in_header (TsParser *parser, const guint8 *bytes, gsize size)
{
  gsize step;

  if (size < 12)
    return 0;
  if (memcmp (bytes, "hetehdredatb", 12) == 0)
    {
      if (parser->header == NULL && ts_header_predates_releases (parser->next_header))
        return refuse_as_too_old (parser);
      adopt_header (parser);
      return 12;
    }

  if (parser->header == NULL && parser->next_header->declarations->len == TS_MAX_DECLARATIONS)
    {
      g_set_error (&parser->error, TS_ERROR, TS_ERROR_LIMIT,
                   _ ("The eventlog’s header goes past the limit of %d event types"),
                   TS_MAX_DECLARATIONS);
      return 0;
    }
  return ts_declaration_read (parser->next_header, bytes, size, &step) ? step : bad_header (parser);
}

static void
emit_run (TsParser *parser, const guint8 *records, gsize size)
{
  TsRecords run = { parser->header, records, size, parser->sequence, parser->block.cap };

  parser->sink->records (&run, parser->data);
}

static inline gboolean
has_time_within (const guint8 *record, TsRange times)
{
  return ts_load_be64 (record + 2) - times.start < (guint64) (times.end - times.start);
}

/* The two hot loops. Each returns the last of the ordinary records that begin before @stop, as only
 * the records before that one are known to be followed by a sound one. ts_record_judge () would
 * accept all that they pass, so the result does not depend on how the input was cut into chunks. */
G_GNUC_NO_INLINE static const guint8 *
pass_plain_records (const guint8 *steps, const guint8 *record, const guint8 *stop, TsRange times)
{
  const guint8 *last = record;

  do
    {
      gsize step = steps[ts_load_le16 (record)];

      if (G_UNLIKELY (step < TS_RECORD_PREFIX))
        {
          if (step != VARIABLE_STEP)
            return last;
          step = TS_RECORD_PREFIX + 2 + ts_load_be16 (record + TS_RECORD_PREFIX);
        }
      if (G_UNLIKELY (!has_time_within (record, times)))
        return last;
      last = record;
      record += step;
    }
  while (G_LIKELY (record < stop));
  return last;
}

G_GNUC_NO_INLINE static const guint8 *
pass_samples (const guint8 *steps, const guint8 *record, const guint8 *stop, TsRange times)
{
  const guint8 *last = record;

  while (steps[ts_load_le16 (record)] == VARIABLE_STEP && has_time_within (record, times)
         && ts_record_is_whole_sample (record))
    {
      const guint8 *next = record + TS_RECORD_PREFIX + 2 + ts_load_be16 (record + TS_RECORD_PREFIX);

      if (next >= stop)
        break;
      last = record;
      record = next;
    }
  return last;
}

/* The size of the records at the start of @bytes that need no closer look. A record at time 0 does
 * need one, since zeroed bytes read as such records. */
static gsize
measure_plain_records (const TsParser *parser, const guint8 *bytes, gsize size)
{
  TsRange times = { MAX (parser->times.start, 1), parser->times.end };
  gsize stop = CLAMP (size, G_MAXUINT8, TS_MAX_RUN_SIZE) - G_MAXUINT8;
  gboolean is_global = parser->block_end > 0 && parser->block.cap == TS_NO_CAP;

  if (parser->block_end > 0)
    stop = MIN (stop, parser->block_end - parser->offset);
  if (stop == 0)
    return 0;
  return (is_global ? pass_samples : pass_plain_records) (parser->steps, bytes, bytes + stop, times)
         - bytes;
}

static TsRecordPlace
get_place (const TsParser *parser, const guint8 *bytes, gsize size, gsize at)
{
  return (TsRecordPlace){
    .header = parser->header,
    .bytes = bytes + at,
    .size = size - at,
    .is_last_input = parser->at_end,
    .block_left = parser->block_end > 0 ? parser->block_end - parser->offset - at : TS_NO_BLOCK,
    .times = parser->times,
    .is_global = parser->block.cap == TS_NO_CAP,
    .is_block_damaged = parser->is_block_damaged,
  };
}

static gsize
step_block_marker (TsParser *parser, const guint8 *bytes, gsize size, gsize step)
{
  TsBlock block;

  /* A stray marker belongs to the header after it, which takes four more bytes to tell. */
  if (size < step + 4 && !parser->at_end
      && (size == step || could_be (bytes + step, size - step, TS_MAGIC, 4)))
    return 0;
  if (size >= step + 4 && could_be (bytes + step, 4, TS_MAGIC, 4))
    return step;

  leave_block (parser);
  if (!ts_block_parse (bytes, parser->offset, &block))
    {
      if (block.cap >= TS_MAX_CAPS && block.cap != TS_NO_CAP)
        return begin_damage (parser, _ ("capability %u is past the limit of %u"), block.cap,
                             TS_MAX_CAPS);
      return begin_damage (parser, _ ("a block with an impossible time"));
    }
  block.sequence = parser->sequence;
  parser->block = block;
  parser->block_end = parser->offset + MAX (block.size, step);
  parser->times = ts_block_get_times (&block);
  parser->sink->block (&block, parser->data);
  if (parser->header->extents != NULL && block.size == step && !ts_block_is_divider (&block))
    parser->sink->gap (block.cap, parser->data);
  return step;
}

/* A census that may have lost a record loses its end too. Every reader then leaves it out, also in
 * a cut of this log. */
static void
emit_record (TsParser *parser, const guint8 *record, gsize size)
{
  const TsLayout *layout = &parser->header->layouts[ts_load_be16 (record)];
  gsize length = size - TS_RECORD_PREFIX - 2;
  g_autofree guint8 *mended = NULL;

  if (is_census_edge (layout) && parser->is_census_broken)
    {
      parser->is_census_broken = FALSE;
      if (layout->kind == TS_EVENT_CENSUS_END)
        return;
    }
  if (layout->size == TS_VARIABLE_SIZE && ts_load_be16 (record + TS_RECORD_PREFIX) != length)
    {
      record = mended = g_memdup2 (record, size);
      mended[TS_RECORD_PREFIX] = length >> 8;
      mended[TS_RECORD_PREFIX + 1] = length & 0xff;
    }
  emit_run (parser, record, size);
}

static gsize
drop_record (TsParser *parser, const TsVerdict *verdict)
{
  if (verdict->fault == TS_FAULT_TYPE)
    begin_damage (parser, _ ("event type %u is not in the header"), verdict->id);
  else if (verdict->fault == TS_FAULT_TIME)
    begin_damage (parser, _ ("an event with an impossible time"));
  else if (verdict->fault == TS_FAULT_ZEROS)
    begin_damage (parser, _ ("a run of zero bytes"));
  else
    begin_damage (parser, _ ("an event with an impossible size"));
  parser->damage_time = MAX (parser->damage_time, verdict->time);
  return 1;
}

static gsize
step_one_record (TsParser *parser, const guint8 *bytes, gsize size)
{
  TsRecordPlace place = get_place (parser, bytes, size, 0);
  TsVerdict verdict = ts_record_judge (&place);

  switch (verdict.type)
    {
    case TS_FOUND_RECORD:
      emit_record (parser, bytes, verdict.size);
      return verdict.size;
    case TS_FOUND_BLOCK:
      return step_block_marker (parser, bytes, size, verdict.size);
    case TS_FOUND_END:
      parser->state = AFTER_END;
      parser->has_ended = TRUE;
      return verdict.size;
    case TS_FOUND_HEADER:
      leave_block (parser);
      parser->state = BEFORE_HEADER;
      return 0;
    case TS_FOUND_DAMAGE:
      return drop_record (parser, &verdict);
    default:
      return 0;
    }
}

static gsize
step_in_events (TsParser *parser, const guint8 *bytes, gsize size)
{
  gsize step = measure_plain_records (parser, bytes, size);

  if (step > 0)
    emit_run (parser, bytes, step);
  else
    step = step_one_record (parser, bytes, size);

  if (parser->state != IN_DAMAGE && parser->block_end > 0
      && parser->offset + step >= parser->block_end)
    {
      parser->sink->block_end (&parser->block, parser->data);
      leave_block (parser);
    }
  return step;
}

/* Says what begins @at bytes into the damage. A block marker is believed without proof only where
 * the damaged block should end. Records are proved by their times, so only within a block whose
 * marker gives a range of times. */
static TsFound
find_in_damage (const TsParser *parser, const guint8 *bytes, gsize size, gsize at)
{
  TsRecordPlace place = get_place (parser, bytes, size, at);
  guint16 id = ts_load_be16 (place.bytes);
  gboolean expected = parser->offset + at == parser->block_end;

  if (id == TS_EVENT_BLOCK)
    return expected ? TS_FOUND_BLOCK : ts_block_prove (&place);
  if (id == TS_END_MARKER && (expected || place.size == 2))
    return TS_FOUND_END;
  if (place.size >= TS_MAGIC_SIZE && memcmp (place.bytes, TS_MAGIC, TS_MAGIC_SIZE) == 0)
    return TS_FOUND_HEADER;
  if (parser->offset + at < parser->block_end && parser->times.end < TS_TIME_MAX)
    return ts_record_prove (&place, parser->damage_time);
  return TS_FOUND_DAMAGE;
}

static gsize
step_in_damage (TsParser *parser, const guint8 *bytes, gsize size)
{
  TsFound found = TS_FOUND_DAMAGE;
  gsize at = 0;

  while (at + (parser->at_end ? 2 : TS_MAGIC_SIZE) <= size
         && (found = find_in_damage (parser, bytes, size, at)) == TS_FOUND_DAMAGE)
    at++;
  if (found == TS_FOUND_DAMAGE || found == TS_FOUND_TOO_LITTLE)
    return at;
  end_damage (parser, parser->offset + at, IN_EVENTS);
  parser->has_ended &= found == TS_FOUND_HEADER;
  if (found != TS_FOUND_RECORD)
    leave_block (parser);
  return at;
}

static gsize
consume (TsParser *parser, const guint8 *bytes, gsize size)
{
  static gsize (*const steps[]) (TsParser *, const guint8 *, gsize) = {
    [BEFORE_HEADER] = step_before_header, [IN_HEADER] = step_in_header,
    [IN_EVENTS] = step_in_events,         [AFTER_END] = step_before_header,
    [IN_DAMAGE] = step_in_damage,
  };
  gsize used = 0;

  while (used < size && parser->error == NULL)
    {
      State before = parser->state;
      gsize step = steps[before](parser, bytes + used, size - used);

      if (step == 0 && parser->state == before)
        break;
      /* The block is left only now, because an end marker that turns out to be damage must leave a
       * gap in it. */
      if (before == AFTER_END && parser->state == IN_HEADER)
        leave_block (parser);
      used += step;
      parser->offset += step;
    }
  return used;
}

TsParser *
ts_parser_new (const TsParserSink *sink, gpointer data)
{
  TsParser *parser = g_new0 (TsParser, 1);

  parser->sink = sink;
  parser->data = data;
  parser->unfinished = g_byte_array_new ();
  leave_block (parser);
  return parser;
}

void
ts_parser_free (TsParser *parser)
{
  g_clear_pointer (&parser->header, ts_header_unref);
  g_clear_pointer (&parser->next_header, ts_header_unref);
  g_clear_error (&parser->error);
  g_byte_array_unref (parser->unfinished);
  g_free (parser->damage_cause);
  g_free (parser);
}

static gboolean
check (const TsParser *parser, GError **error)
{
  if (parser->error != NULL)
    g_propagate_error (error, g_error_copy (parser->error));
  return parser->error == NULL;
}

gboolean
ts_parser_push (TsParser *parser, const guint8 *bytes, gsize size, GError **error)
{
  GByteArray *unfinished = parser->unfinished;

  /* Complete what was left over from a copy, then go on in the caller's own buffer. */
  while (unfinished->len > 0 && size > 0 && parser->error == NULL)
    {
      gsize added = MIN (size, TOP_UP);
      gsize left;

      g_byte_array_append (unfinished, bytes, added);
      left = unfinished->len - consume (parser, unfinished->data, unfinished->len);
      if (left <= added)
        {
          added -= left;
          left = 0;
        }
      g_byte_array_remove_range (unfinished, 0, unfinished->len - left);
      bytes += added;
      size -= added;
    }
  if (size > 0 && parser->error == NULL)
    {
      gsize used = consume (parser, bytes, size);

      g_byte_array_append (unfinished, bytes + used, size - used);
    }
  return check (parser, error);
}

void
ts_parser_skip (TsParser *parser, guint64 size, const char *cause)
{
  if (parser->header != NULL && parser->state != IN_DAMAGE)
    begin_damage (parser, "%s", cause);
  parser->offset += parser->unfinished->len + size;
  g_byte_array_set_size (parser->unfinished, 0);
}

gboolean
ts_parser_is_after_end (const TsParser *parser)
{
  return parser->state == AFTER_END && parser->unfinished->len == 0;
}

gboolean
ts_parser_get_previous_end (const TsParser *parser, guint64 *offset)
{
  *offset = parser->header_offset;
  return parser->has_ended;
}

gboolean
ts_parser_finish (TsParser *parser, TsEnding *ending, GError **error)
{
  GByteArray *unfinished = parser->unfinished;
  guint64 end = parser->offset + unfinished->len;

  parser->at_end = TRUE;
  consume (parser, unfinished->data, unfinished->len);
  if (parser->error == NULL && parser->header == NULL)
    {
      if (parser->state == IN_HEADER
          || (end > 0 && could_be (unfinished->data, unfinished->len, TS_MAGIC, TS_MAGIC_SIZE)))
        g_set_error_literal (&parser->error, TS_ERROR, TS_ERROR_UNSUPPORTED,
                             _ ("The eventlog is cut short inside its header, before any event"));
      else
        ts_sniff_explain (unfinished->data, unfinished->len, &parser->error);
    }
  if (parser->error != NULL)
    return check (parser, error);

  ending->bytes_left = parser->state == IN_DAMAGE ? 0 : end - parser->offset;
  if (parser->state == IN_DAMAGE)
    end_damage (parser, end, parser->has_ended ? AFTER_END : IN_EVENTS);
  ending->truncated = parser->state != AFTER_END || ending->bytes_left > 0;
  return TRUE;
}
