#include "format/rejoin.h"

#include "format/parser.h"
#include "format/soundness.h"

#define HEADER_END "hetehdredatb"
#define LARGEST_HEADER (1 << 20)

struct TsRejoin
{
  TsHeader *header;
  GByteArray *unsearched;
};

gboolean
ts_rejoin_copy_header (GByteArray *copy, const guint8 *bytes, gsize size)
{
  const guint8 *end;

  g_byte_array_append (copy, bytes, size);
  end = memmem (copy->data, copy->len, HEADER_END, strlen (HEADER_END));
  if (end == NULL && copy->len <= LARGEST_HEADER)
    return FALSE;
  /* GHC 9.0 may write a block marker first. */
  if (end != NULL
      && memmem (copy->data, MIN (copy->len, TS_BLOCK_MARKER_SIZE + TS_MAGIC_SIZE), TS_MAGIC,
                 TS_MAGIC_SIZE)
             == NULL)
    end = NULL;
  g_byte_array_set_size (copy, end != NULL ? end - copy->data + strlen (HEADER_END) : 0);
  return TRUE;
}

static void
on_header (TsHeader *header, gpointer result)
{
  *(TsHeader **) result = ts_header_ref (header);
}

/* A copy stops where the events begin, so the parser has nothing else to report. */
TsRejoin *
ts_rejoin_new (GBytes *header)
{
  static const TsParserSink sink = { .header = on_header };
  TsHeader *parsed = NULL;
  g_autoptr (TsParser) parser = ts_parser_new (&sink, &parsed);
  TsRejoin *self;

  ts_parser_push (parser, g_bytes_get_data (header, NULL), g_bytes_get_size (header), NULL);
  if (parsed == NULL)
    return NULL;
  self = g_new (TsRejoin, 1);
  *self = (TsRejoin){ parsed, g_byte_array_new () };
  return self;
}

void
ts_rejoin_free (TsRejoin *self)
{
  ts_header_unref (self->header);
  g_byte_array_unref (self->unsearched);
  g_free (self);
}

GBytes *
ts_rejoin_push (TsRejoin *self, const guint8 *bytes, gsize size)
{
  GByteArray *stream = g_byte_array_append (self->unsearched, bytes, size);
  gsize at = 0;

  for (; at + TS_MAGIC_SIZE <= stream->len; at++)
    {
      TsRecordPlace place = { self->header, stream->data + at, stream->len - at,
                              .block_left = TS_NO_BLOCK, .times = TS_RANGE_ALL };
      TsFound found =
          ts_load_be16 (place.bytes) == TS_EVENT_BLOCK ? ts_block_prove (&place) : TS_FOUND_DAMAGE;

      if (found == TS_FOUND_TOO_LITTLE)
        break;
      if (found == TS_FOUND_BLOCK || memcmp (place.bytes, TS_MAGIC, TS_MAGIC_SIZE) == 0)
        return g_bytes_new (place.bytes, place.size);
    }
  g_byte_array_remove_range (stream, 0, at);
  return NULL;
}
