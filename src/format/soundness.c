#include "format/soundness.h"

#define EDEN_CREATE_MACHINE 65

/* The global buffer is open for the whole run, and its stacks are full of small numbers, so its
 * rubbish can pass for a record or two. */
#define PROOF_LENGTH 4

/* Far more than the runtime's 2 MiB. */
#define LARGEST_LIKELY_BLOCK (1U << 26)

/* The size of a time sample without its stack. */
#define TIME_SAMPLE_SIZE (TS_RECORD_PREFIX + 2 + 13)

static TsVerdict
found (TsVerdict verdict, TsFound type)
{
  verdict.type = type;
  return verdict;
}

static TsVerdict
damage (TsVerdict verdict, TsFault fault)
{
  verdict.fault = fault;
  return found (verdict, TS_FOUND_DAMAGE);
}

/* These carry a time that was taken before they were written, perhaps before their block opened. */
static gboolean
is_backdated (guint16 id)
{
  return id == TS_EVENT_GC_START || id == TS_EVENT_GC_END || id == EDEN_CREATE_MACHINE;
}

/* Recent GHCs give an info table a length one more than they write. */
static gboolean
is_one_byte_short (const guint8 *payload, gsize length)
{
  guint strings = 0;

  for (gsize i = 8; i + 1 < length; i++)
    strings += payload[i] == 0;
  return strings == 6 && payload[length - 2] == 0;
}

/* In the middle of a block, only the end of the input or another header may follow. */
static TsVerdict
read_end_marker (const TsRecordPlace *place, gsize at, TsVerdict verdict)
{
  gsize end = at + verdict.size;

  if (place->block_left == TS_NO_BLOCK || end >= place->block_left)
    return found (verdict, TS_FOUND_END);
  if (place->size < end + 2)
    return found (verdict, place->is_last_input ? TS_FOUND_END : TS_FOUND_TOO_LITTLE);
  if (ts_load_be16 (place->bytes + end) == TS_EVENT_BLOCK
      || memcmp (place->bytes + end, TS_MAGIC, 2) == 0)
    return found (verdict, TS_FOUND_END);
  return damage (verdict, TS_FAULT_TYPE);
}

/* Goes by the id and the time alone. The size is only that of a record of fixed size. */
static TsVerdict
read_prefix (const TsRecordPlace *place, gsize at)
{
  const guint8 *record = place->bytes + at;
  gsize size = place->size - at;
  TsVerdict verdict = { TS_FOUND_TOO_LITTLE, .size = 2 };
  const TsLayout *layout;
  guint64 time;

  if (size < 2)
    return verdict;
  verdict.id = ts_load_be16 (record);
  if (verdict.id == TS_END_MARKER)
    return read_end_marker (place, at, verdict);
  if (record[0] == TS_MAGIC[0] && memcmp (record, TS_MAGIC, MIN (size, TS_MAGIC_SIZE)) == 0)
    return found (verdict, size < TS_MAGIC_SIZE ? TS_FOUND_TOO_LITTLE : TS_FOUND_HEADER);
  layout = ts_header_layout (place->header, verdict.id);
  if (layout == NULL)
    return damage (verdict, TS_FAULT_TYPE);
  if (size < TS_RECORD_PREFIX)
    return verdict;
  verdict.size = TS_RECORD_PREFIX + layout->size;
  if (layout->kind == TS_EVENT_BLOCK)
    return found (verdict, size < verdict.size ? TS_FOUND_TOO_LITTLE : TS_FOUND_BLOCK);

  /* What a crash leaves on disk would read as "thread 0 created at time 0", over and over. */
  time = ts_load_be64 (record + 2);
  if (layout->kind == TS_EVENT_CREATE_THREAD && time == 0)
    {
      if (size < verdict.size)
        return verdict;
      if (memcmp (record, record + 1, verdict.size - 1) == 0)
        return damage (verdict, TS_FAULT_ZEROS);
    }
  if (time >= (guint64) place->times.end
      || ((TsTime) time < place->times.start && !is_backdated (verdict.id)))
    return damage (verdict, TS_FAULT_TIME);
  verdict.time = (TsTime) time;
  return found (verdict, TS_FOUND_RECORD);
}

static gboolean
is_whole_sample (const TsRecordPlace *place, gsize at, guint16 id)
{
  return id < TS_N_KINDS && place->header->layouts[id].size == TS_VARIABLE_SIZE
         && ts_record_is_whole_sample (place->bytes + at);
}

/* A tear can spoil a length so that the record swallows others, and ends just where one does. */
static gboolean
holds_time_sample (const TsRecordPlace *place, gsize size)
{
  const guint8 *end = place->bytes + size;

  for (const guint8 *id = place->bytes + 2;
       (id = memchr (id, TS_EVENT_TIME_SAMPLE, end - id)) != NULL; id++)
    {
      const guint8 *sample = id - 1;

      if (end - sample >= TIME_SAMPLE_SIZE && sample[0] == 0 && ts_record_is_whole_sample (sample)
          && ts_load_be64 (sample + 2) < (guint64) place->times.end
          && ts_load_be32 (sample + TS_RECORD_PREFIX + 2) < TS_MAX_CAPS)
        return TRUE;
    }
  return FALSE;
}

/* Judges the record @at bytes on by itself. */
static TsVerdict
read_record (const TsRecordPlace *place, gsize at)
{
  const gsize prefix = TS_RECORD_PREFIX + 2;
  const guint8 *record = place->bytes + at;
  gsize size = place->size - at;
  TsVerdict verdict = read_prefix (place, at);
  const TsLayout *layout;

  if (verdict.type != TS_FOUND_RECORD)
    return verdict;
  layout = &place->header->layouts[verdict.id];
  if (layout->size == TS_VARIABLE_SIZE)
    {
      if (size < prefix)
        return found (verdict, TS_FOUND_TOO_LITTLE);
      verdict.size = prefix + ts_load_be16 (record + TS_RECORD_PREFIX);
      if (layout->kind == TS_EVENT_INFO_TABLE && verdict.size - 1 <= place->block_left - at)
        {
          if (size < verdict.size - 1)
            return found (verdict, TS_FOUND_TOO_LITTLE);
          verdict.size -= is_one_byte_short (record + prefix, verdict.size - prefix);
        }
    }
  if (verdict.size > place->block_left - at)
    return damage (verdict, TS_FAULT_SIZE);
  return found (verdict, size < verdict.size ? TS_FOUND_TOO_LITTLE : TS_FOUND_RECORD);
}

/* The end of a block vouches for its last record, unless damage may have moved that end. */
static TsVerdict
read_block_end (const TsRecordPlace *place)
{
  TsVerdict verdict = { TS_FOUND_BLOCK };

  if (place->is_block_damaged)
    verdict = read_prefix (place, place->block_left);
  return verdict.type == TS_FOUND_RECORD ? damage (verdict, TS_FAULT_SIZE) : verdict;
}

TsFound
ts_block_prove (const TsRecordPlace *place)
{
  TsRecordPlace inside = *place;
  TsVerdict verdict;
  TsBlock block;
  gsize at = 0;

  inside.block_left = TS_NO_BLOCK;
  verdict = read_prefix (&inside, 0);
  if (verdict.type == TS_FOUND_TOO_LITTLE && !place->is_last_input)
    return TS_FOUND_TOO_LITTLE;
  if (verdict.type != TS_FOUND_BLOCK || !ts_block_parse (place->bytes, 0, &block)
      || block.size <= verdict.size || block.size >= LARGEST_LIKELY_BLOCK
      || block.opened >= block.flushed)
    return TS_FOUND_DAMAGE;
  inside.block_left = block.size;
  inside.times = ts_block_get_times (&block);
  inside.is_block_damaged = TRUE;
  for (guint i = 0; i < PROOF_LENGTH; i++)
    {
      at += verdict.size;
      verdict = at < block.size ? read_record (&inside, at) : read_block_end (&inside);
      if (verdict.type == TS_FOUND_TOO_LITTLE && !place->is_last_input)
        return TS_FOUND_TOO_LITTLE;
      if (verdict.type != TS_FOUND_RECORD)
        return i > 0 && verdict.type != TS_FOUND_DAMAGE ? TS_FOUND_BLOCK : TS_FOUND_DAMAGE;
    }
  return TS_FOUND_BLOCK;
}

/* A marker that comes before the current block has ended needs proof, or a header after it. */
static TsVerdict
check_marker (const TsRecordPlace *place, gsize at, TsVerdict verdict)
{
  TsRecordPlace marker = *place;

  if (verdict.type != TS_FOUND_BLOCK || place->block_left == TS_NO_BLOCK)
    return verdict;
  marker.bytes += at;
  marker.size -= at;
  if (marker.size < verdict.size + TS_MAGIC_SIZE)
    return found (verdict, TS_FOUND_TOO_LITTLE);
  if (memcmp (marker.bytes + verdict.size, TS_MAGIC, TS_MAGIC_SIZE) == 0)
    return verdict;
  verdict.fault = TS_FAULT_SIZE;
  return found (verdict, ts_block_prove (&marker));
}

/* Judges what follows a record that ends @at bytes on. */
static TsVerdict
read_sequel (const TsRecordPlace *place, gsize at)
{
  TsVerdict next = { TS_FOUND_RECORD };

  for (guint i = 0; i < PROOF_LENGTH; i++, at += next.size)
    {
      if (at == place->block_left)
        return i == 0 ? read_block_end (place) : next;
      if (!place->is_global)
        return check_marker (place, at, read_prefix (place, at));
      next = check_marker (place, at, read_record (place, at));
      if (next.type != TS_FOUND_RECORD || is_whole_sample (place, at, next.id)
          || next.id == TS_EVENT_CENSUS_BEGIN || next.id == TS_EVENT_CENSUS_END)
        break;
    }
  return next;
}

/* The end of a census with era 0 holds nothing that damage could have changed, and to drop it would
 * lose the census. */
static gboolean
is_census_end (const guint8 *record, const TsVerdict *verdict)
{
  return verdict->id == TS_EVENT_CENSUS_END && verdict->size == TS_RECORD_PREFIX + 8
         && ts_load_be64 (record + TS_RECORD_PREFIX) == 0;
}

TsVerdict
ts_record_judge (const TsRecordPlace *place)
{
  TsVerdict verdict = check_marker (place, 0, read_record (place, 0));
  TsVerdict next;

  if (verdict.type != TS_FOUND_RECORD || place->block_left == TS_NO_BLOCK
      || is_census_end (place->bytes, &verdict))
    return verdict;
  if (place->is_global && !is_whole_sample (place, 0, verdict.id)
      && holds_time_sample (place, verdict.size))
    return damage (verdict, TS_FAULT_SIZE);
  next = read_sequel (place, verdict.size);
  if (next.type == TS_FOUND_TOO_LITTLE && !place->is_last_input)
    return next;
  next.time = verdict.time;
  return next.type == TS_FOUND_DAMAGE ? next : verdict;
}

TsFound
ts_record_prove (const TsRecordPlace *place, TsTime earliest)
{
  TsVerdict verdict = { TS_FOUND_RECORD };
  gsize at = 0;

  for (guint i = 0; i < PROOF_LENGTH && at < place->block_left; i++, at += verdict.size)
    {
      verdict = read_record (place, at);
      if (verdict.type == TS_FOUND_TOO_LITTLE && !place->is_last_input)
        return TS_FOUND_TOO_LITTLE;
      if (verdict.type == TS_FOUND_END && i > 0 && at + verdict.size == place->block_left)
        break;
      if (verdict.type != TS_FOUND_RECORD
          || (verdict.time < earliest && (i == 0 || !is_backdated (verdict.id))))
        return TS_FOUND_DAMAGE;
      /* The tail of a sample often reads as a thread's event, which the global buffer never has. */
      if (place->is_global && place->header->layouts[verdict.id].is_inline)
        return TS_FOUND_DAMAGE;
      earliest = verdict.time;
    }
  verdict = ts_record_judge (place);
  return verdict.type;
}
