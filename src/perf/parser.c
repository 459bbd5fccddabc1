#include "perf/parser.h"

#include <glib/gi18n-lib.h>
#include <linux/perf_event.h>
#include <zstd.h>

#include "base/units.h"
#include "perf/decode.h"
#include "perf/sorter.h"

#define HEADER_SIZE sizeof (struct perf_event_header)
#define INFLATE_SIZE (128 << 10)
#define MAX_TRACING_DATA (64 << 20)
#define MAX_RECORDS_PER_BYTE 16   /* of compressed data */
#define FREE_RECORDS 1000000      /* to which that limit does not apply */
#define HARMLESS_LATENESS 1000000 /* the kernel reads the clock a little before it writes */

/* More than a year between two records is damage, and must not drag the later ones along. */
#define LONGEST_SILENCE (G_GUINT64_CONSTANT (1) << 55)

enum
{
  ATTR = 64,
  TRACING_DATA = 66,
  BUILD_ID = 67,
  FINISHED_ROUND = 68,
  AUXTRACE = 71,
  EVENT_UPDATE = 78,
  FEATURE = 80,
  COMPRESSED = 81,
  COMPRESSED2 = 83
};

/* Cuts bytes into records. Only one that straddles two pieces is copied. */
typedef struct
{
  TsPerfSlice input;
  gsize n_held;
  guint8 held[G_MAXUINT16];
} Framer;

struct TsPerfParser
{
  TsPerfInfo *info;
  TsPerfSorter *sorter;
  TsPerfRecord record;
  gboolean has_ended;

  guint64 offset;      /* of the file's last record */
  guint64 next_offset; /* and of what follows it */
  guint64 n_attached;  /* bytes still to come that belong to it, but lie outside its size */
  GByteArray *tracing_data;

  guint64 time; /* of the last record given out */
  guint64 n_skipped;
  guint64 first_skipped;
  guint64 n_late;
  guint64 n_wild;

  ZSTD_DStream *zstd; /* one stream runs through all compressed records */
  ZSTD_inBuffer compressed;
  gboolean is_inflating;
  guint64 n_compressed_bytes;
  guint64 n_inflated_records;
  Framer file;
  Framer inflated;
  guint8 inflated_bytes[INFLATE_SIZE];
};

TsPerfParser *
ts_perf_parser_new (TsPerfInfo *info, guint64 offset)
{
  TsPerfParser *self = g_new0 (TsPerfParser, 1);

  self->info = info;
  self->next_offset = offset;
  self->sorter = ts_perf_sorter_new ();
  return self;
}

void
ts_perf_parser_free (TsPerfParser *self)
{
  ts_perf_sorter_free (self->sorter);
  g_clear_pointer (&self->tracing_data, g_byte_array_unref);
  ZSTD_freeDStream (self->zstd);
  g_free (self);
}

#define LLU(number) ((unsigned long long) (number)) /* gettext cannot extract G_GUINT64_FORMAT */

static void
end (TsPerfParser *self)
{
  self->has_ended = TRUE;
  ts_perf_sorter_finish (self->sorter);
}

static void
give_up (TsPerfParser *self, guint64 offset)
{
  ts_perf_warn (self->info->warnings,
                _ ("The perf data is damaged at byte %llu; what follows is left out"),
                LLU (offset));
  end (self);
}

static void
skip (TsPerfParser *self, guint64 offset)
{
  if (self->n_skipped++ == 0 || offset < self->first_skipped)
    self->first_skipped = offset;
}

static inline struct perf_event_header
read_header (const guint8 *bytes)
{
  struct perf_event_header header;

  memcpy (&header, bytes, sizeof header);
  return header;
}

static inline gboolean
is_sound (struct perf_event_header header)
{
  return header.size >= HEADER_SIZE && header.type > 0 && header.type < TS_PERF_N_TYPES;
}

static gboolean
hold (Framer *framer, gsize size)
{
  gsize n = MIN (size - MIN (size, framer->n_held), framer->input.size);

  if (n > 0)
    ts_perf_take (&framer->input, framer->held + framer->n_held, n);
  framer->n_held += n;
  return framer->n_held >= size;
}

/* A whole record, or a header that is not sound. NULL when the input is used up. */
static inline const guint8 *
frame (Framer *framer)
{
  if (G_LIKELY (framer->n_held == 0 && framer->input.size >= HEADER_SIZE))
    {
      gsize size = read_header (framer->input.bytes).size;

      if (G_LIKELY (size <= framer->input.size))
        return ts_perf_take_slice (&framer->input, size).bytes;
    }
  if (!hold (framer, HEADER_SIZE)
      || (is_sound (read_header (framer->held)) && !hold (framer, read_header (framer->held).size)))
    return NULL;
  framer->n_held = 0;
  return framer->held;
}

static gboolean
add_event (TsPerfParser *self, TsPerfSlice body)
{
  TsPerfSlice start = body;
  TsPerfSlice attr;

  ts_perf_take_u32 (&start);
  attr = ts_perf_take_slice (&body, ts_perf_take_u32 (&start));
  return ts_perf_info_add_event (self->info, attr, body);
}

static void
begin_inflating (TsPerfParser *self, TsPerfSlice data)
{
  if (self->zstd == NULL)
    self->zstd = ZSTD_createDStream ();
  self->compressed = (ZSTD_inBuffer){ data.bytes, data.size, 0 };
  self->is_inflating = TRUE;
  self->n_compressed_bytes += data.size;
}

/* Handles the records that say how to read what follows. They are never within compressed data. */
static gboolean
read_framing (TsPerfParser *self, guint32 type, TsPerfSlice body)
{
  if (self->is_inflating)
    return FALSE;
  if (type == COMPRESSED)
    begin_inflating (self, body);
  else if (type == COMPRESSED2)
    begin_inflating (self, ts_perf_take_slice (&body, ts_perf_take_u64 (&body)));
  else
    self->n_attached = type == AUXTRACE ? ts_perf_take_u64 (&body) : ts_perf_take_u32 (&body);
  if (type == TRACING_DATA && self->n_attached > 0 && self->n_attached <= MAX_TRACING_DATA)
    self->tracing_data = g_byte_array_new ();
  return !body.is_short;
}

static gboolean
read_tool_record (TsPerfParser *self, guint32 type, TsPerfSlice whole)
{
  TsPerfSlice body = { whole.bytes + HEADER_SIZE, whole.size - HEADER_SIZE };
  guint64 feature;

  switch (type)
    {
    case ATTR:
      return add_event (self, body);
    case BUILD_ID:
      return ts_perf_info_add_feature (self->info, TS_PERF_BUILD_IDS, whole);
    case EVENT_UPDATE:
      return ts_perf_info_update_event (self->info, body);
    case FEATURE:
      feature = ts_perf_take_u64 (&body);
      return ts_perf_info_add_feature (self->info, feature, body);
    case TRACING_DATA:
    case AUXTRACE:
    case COMPRESSED:
    case COMPRESSED2:
      return read_framing (self, type, body);
    default:
      return TRUE;
    }
}

/* Returns whether records may have become ready. */
static inline gboolean
read_record (TsPerfParser *self, const guint8 *bytes)
{
  struct perf_event_header header = read_header (bytes);
  TsPerfEntry entry = { .offset = self->offset, .size = header.size };

  if (G_UNLIKELY (!is_sound (header)))
    {
      give_up (self, self->offset);
      return TRUE;
    }
  self->info->counts[header.type]++;
  if (header.type < TS_PERF_FIRST_TOOL_TYPE)
    {
      entry.event = ts_perf_identify (self->info, bytes, &entry.time);
      if (G_LIKELY (entry.event != NULL))
        return ts_perf_sorter_add (self->sorter, &entry, bytes);
      skip (self, self->offset);
    }
  else if (header.type == FINISHED_ROUND)
    ts_perf_sorter_end_round (self->sorter);
  else if (!read_tool_record (self, header.type, (TsPerfSlice){ bytes, header.size }))
    skip (self, self->offset);
  return header.type == FINISHED_ROUND;
}

/* Records cost memory whatever their size, and copies of stacks rightly shrink to almost nothing,
 * so the limit is on records. */
static void
inflate (TsPerfParser *self)
{
  ZSTD_outBuffer out = { self->inflated_bytes, INFLATE_SIZE, 0 };

  if (self->n_inflated_records
      > MAX (FREE_RECORDS, self->n_compressed_bytes * MAX_RECORDS_PER_BYTE))
    {
      ts_perf_warn (
          self->info->warnings,
          _ ("The compressed perf data expands past the limit of %d records for each byte; what "
             "follows byte %llu is left out. Record it without -z"),
          MAX_RECORDS_PER_BYTE, LLU (self->offset));
      end (self);
      return;
    }
  /* Each record holds a flushed piece of the stream, so the piece has ended once there is no output
   * and no input is left. */
  if (ZSTD_isError (ZSTD_decompressStream (self->zstd, &out, &self->compressed)))
    give_up (self, self->offset);
  self->inflated.input = (TsPerfSlice){ self->inflated_bytes, out.pos };
  self->is_inflating = out.pos > 0 || self->compressed.pos < self->compressed.size;
}

static void
read_attached (TsPerfParser *self)
{
  TsPerfSlice piece =
      ts_perf_take_slice (&self->file.input, MIN (self->n_attached, self->file.input.size));
  GByteArray *data = self->tracing_data;

  self->n_attached -= piece.size;
  self->next_offset += piece.size;
  if (data == NULL)
    return;
  g_byte_array_append (data, piece.bytes, piece.size);
  if (self->n_attached > 0)
    return;
  if (!ts_perf_info_add_feature (self->info, TS_PERF_TRACING_DATA,
                                 (TsPerfSlice){ data->data, data->len }))
    skip (self, self->offset);
  g_clear_pointer (&self->tracing_data, g_byte_array_unref);
}

/* Reads until records may be ready. FALSE if the input ran out first. */
static gboolean
read_round (TsPerfParser *self)
{
  while (!self->has_ended)
    {
      const guint8 *bytes = NULL;

      if (self->is_inflating)
        {
          bytes = frame (&self->inflated);
          if (bytes == NULL)
            inflate (self);
          else
            self->n_inflated_records++;
        }
      else if (self->file.input.size == 0)
        return FALSE;
      else if (self->n_attached > 0)
        read_attached (self);
      else
        {
          bytes = frame (&self->file);
          self->offset = self->next_offset;
          self->next_offset += bytes != NULL ? read_header (bytes).size : 0;
        }
      if (bytes != NULL && read_record (self, bytes))
        break;
    }
  return TRUE;
}

static void
report_totals (TsPerfParser *self)
{
  if (self->n_skipped > 0)
    ts_perf_warn (self->info->warnings,
                  g_dngettext (GETTEXT_PACKAGE,
                               "%llu damaged perf record is left out, at byte %llu",
                               "%llu damaged perf records are left out, the first at byte %llu",
                               self->n_skipped),
                  LLU (self->n_skipped), LLU (self->first_skipped));
  if (self->n_late > 0)
    ts_perf_warn (
        self->info->warnings,
        g_dngettext (GETTEXT_PACKAGE,
                     "%llu perf record came too late to be sorted, and is given a later time",
                     "%llu perf records came too late to be sorted, and are given later times",
                     self->n_late),
        LLU (self->n_late));
  if (self->n_wild > 0)
    ts_perf_warn (
        self->info->warnings,
        _ ("Records with an impossible time, which were given that of the record before: %s"),
        ts_format_count ((gint64) self->n_wild).text);
  self->n_skipped = self->n_late = self->n_wild = 0;
}

static inline gboolean
is_wild (const TsPerfParser *self, guint64 time)
{
  return time > TS_PERF_LATEST || (self->time > 0 && time > self->time + LONGEST_SILENCE);
}

static inline gboolean
decode (TsPerfParser *self, const TsPerfEntry *entry)
{
  if (G_UNLIKELY (!ts_perf_decode (entry->event, entry->bytes, &self->record)))
    {
      skip (self, entry->offset);
      return FALSE;
    }
  self->n_late += entry->time > 0 && entry->time + HARMLESS_LATENESS < self->time;
  if (G_UNLIKELY (is_wild (self, entry->time)))
    self->n_wild++;
  else
    self->time = MAX (self->time, entry->time);
  self->record.time = entry->time > 0 ? self->time : 0;
  return TRUE;
}

const TsPerfRecord *
ts_perf_parser_next (TsPerfParser *self)
{
  for (;;)
    {
      const TsPerfEntry *entry = ts_perf_sorter_take (self->sorter);

      if (entry != NULL)
        {
          if (decode (self, entry))
            return &self->record;
        }
      else if (self->has_ended)
        {
          report_totals (self);
          return NULL;
        }
      else if (!read_round (self))
        return NULL;
    }
}

gboolean
ts_perf_parser_has_ended (const TsPerfParser *self)
{
  return self->has_ended;
}

void
ts_perf_parser_push (TsPerfParser *self, const guint8 *bytes, gsize size)
{
  self->file.input = (TsPerfSlice){ bytes, size };
}

void
ts_perf_parser_finish (TsPerfParser *self, gboolean is_cut)
{
  if (is_cut || self->file.n_held > 0 || self->inflated.n_held > 0 || self->n_attached > 0)
    ts_perf_warn (self->info->warnings, _ ("The perf data is cut short at byte %llu"),
                  LLU (self->next_offset));
  end (self);
}
