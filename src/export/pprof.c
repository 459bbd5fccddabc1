/* pprof's format: a gzipped protocol buffer. A site is a function and a location, both with the
 * site's number as their id. */
#include "base/location.h"
#include "export/profile-formats.h"
#include "profile/site-names.h"

/* The numbers of the fields in profile.proto. */
enum
{
  PROFILE_SAMPLE_TYPE = 1,
  PROFILE_SAMPLE = 2,
  PROFILE_MAPPING = 3,
  PROFILE_LOCATION = 4,
  PROFILE_FUNCTION = 5,
  PROFILE_STRING = 6,
  PROFILE_DURATION = 10,
  PROFILE_PERIOD_TYPE = 11,
  PROFILE_PERIOD = 12,
  TYPE_NAME = 1,
  TYPE_UNIT = 2,
  SAMPLE_LOCATIONS = 1,
  SAMPLE_VALUE = 2,
  MAPPING_ID = 1,
  MAPPING_FILE = 5,
  MAPPING_HAS_FUNCTIONS = 7,
  LOCATION_ID = 1,
  LOCATION_MAPPING = 2,
  LOCATION_LINE = 4,
  LINE_FUNCTION = 1,
  LINE_NUMBER = 2,
  FUNCTION_ID = 1,
  FUNCTION_NAME = 2,
  FUNCTION_FILE = 4,
  FUNCTION_LINE = 5,
};

#define WIRE_BYTES 2
#define ONLY_MAPPING 1

typedef struct
{
  GString *profile;
  GString *message; /* the message that is being built */
  GString *inner;   /* a message nested in that one */
  guint64 n_strings;
} Encoder;

static void
put_varint (GString *out, guint64 number)
{
  for (; number >= 0x80; number >>= 7)
    g_string_append_c (out, (char) (number | 0x80));
  g_string_append_c (out, (char) number);
}

static void
put_number (GString *out, guint field, guint64 number)
{
  put_varint (out, field << 3);
  put_varint (out, number);
}

static void
put_bytes (GString *out, guint field, TsText bytes)
{
  put_varint (out, field << 3 | WIRE_BYTES);
  put_varint (out, bytes.length);
  g_string_append_len (out, bytes.bytes, (gssize) bytes.length);
}

/* Leaves @message empty. */
static void
move_message (GString *out, guint field, GString *message)
{
  put_bytes (out, field, (TsText){ message->str, message->len });
  g_string_truncate (message, 0);
}

/* Messages hold a string's place in the profile's table. */
static void
put_string (Encoder *encoder, guint field, TsText text)
{
  put_bytes (encoder->profile, PROFILE_STRING, text);
  put_number (encoder->message, field, encoder->n_strings++);
}

static void
put_type (Encoder *encoder, guint field, TsWeightUnit unit)
{
  static const char *const types[][2] = {
    [TS_WEIGHT_SAMPLES] = { "samples", "count" },
    [TS_WEIGHT_NANOSECONDS] = { "time", "nanoseconds" },
    [TS_WEIGHT_BYTES] = { "space", "bytes" },
    [TS_WEIGHT_EVENTS] = { "events", "count" },
    [TS_WEIGHT_ENTRIES] = { "entries", "count" },
  };

  put_string (encoder, TYPE_NAME, ts_text (types[unit][0]));
  put_string (encoder, TYPE_UNIT, ts_text (types[unit][1]));
  move_message (encoder->profile, field, encoder->message);
}

static void
put_header (Encoder *encoder, const TsProfile *profile, const char *title)
{
  put_bytes (encoder->profile, PROFILE_STRING, ts_text (""));
  encoder->n_strings++;
  put_type (encoder, PROFILE_SAMPLE_TYPE, profile->unit);
  if (profile->interval > 0)
    {
      put_type (encoder, PROFILE_SAMPLE_TYPE, TS_WEIGHT_NANOSECONDS);
      put_type (encoder, PROFILE_PERIOD_TYPE, TS_WEIGHT_NANOSECONDS);
      put_number (encoder->profile, PROFILE_PERIOD, profile->interval);
    }
  put_number (encoder->profile, PROFILE_DURATION, MAX (ts_range_length (profile->range), 0));
  /* Without a mapping that says so, pprof looks for a program to read the symbols from. */
  put_number (encoder->message, MAPPING_ID, ONLY_MAPPING);
  put_string (encoder, MAPPING_FILE, ts_text (title));
  put_number (encoder->message, MAPPING_HAS_FUNCTIONS, TRUE);
  move_message (encoder->profile, PROFILE_MAPPING, encoder->message);
}

static void
put_site (Encoder *encoder, guint32 id, const char *name, const TsSite *site)
{
  TsLocation location;

  if (!ts_location_parse (ts_text (site->location), &location))
    location = (TsLocation){ .file = ts_text (site->module) };
  put_number (encoder->message, FUNCTION_ID, id);
  put_string (encoder, FUNCTION_NAME, ts_text (name));
  put_string (encoder, FUNCTION_FILE, location.file);
  put_number (encoder->message, FUNCTION_LINE, location.line);
  move_message (encoder->profile, PROFILE_FUNCTION, encoder->message);

  put_number (encoder->message, LOCATION_ID, id);
  put_number (encoder->message, LOCATION_MAPPING, ONLY_MAPPING);
  put_number (encoder->inner, LINE_FUNCTION, id);
  put_number (encoder->inner, LINE_NUMBER, location.line);
  move_message (encoder->message, LOCATION_LINE, encoder->inner);
  move_message (encoder->profile, PROFILE_LOCATION, encoder->message);
}

static void
put_sample (Encoder *encoder, const TsProfile *profile, guint32 leaf)
{
  for (guint32 node = leaf; node != TS_ROOT_NODE;
       node = ts_stacks_node (profile->stacks, node)->parent)
    put_varint (encoder->inner, ts_stacks_node (profile->stacks, node)->site);
  move_message (encoder->message, SAMPLE_LOCATIONS, encoder->inner);
  put_number (encoder->message, SAMPLE_VALUE, profile->self[leaf]);
  if (profile->interval > 0)
    put_number (encoder->message, SAMPLE_VALUE,
                ts_weight_time (profile->self[leaf], profile->interval));
  move_message (encoder->profile, PROFILE_SAMPLE, encoder->message);
}

static void
write_gzipped (const GString *bytes, TsOutput *output)
{
  g_autoptr (GZlibCompressor) gzip = g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP, -1);
  g_autoptr (GOutputStream) memory = g_memory_output_stream_new_resizable ();
  g_autoptr (GOutputStream) stream = g_converter_output_stream_new (memory, G_CONVERTER (gzip));

  /* Compressing into memory cannot fail, so errors are ignored. */
  g_output_stream_write_all (stream, bytes->str, bytes->len, NULL, NULL, NULL);
  g_output_stream_close (stream, NULL, NULL);
  ts_output_write (output, g_memory_output_stream_get_data (G_MEMORY_OUTPUT_STREAM (memory)),
                   g_memory_output_stream_get_data_size (G_MEMORY_OUTPUT_STREAM (memory)));
}

void
ts_write_pprof (const TsProfileExport *what, TsOutput *output)
{
  const TsProfile *profile = what->profile;
  g_auto (GStrv) names = ts_distinct_site_names (profile->stacks);
  g_autoptr (GString) bytes = g_string_new (NULL);
  g_autoptr (GString) message = g_string_new (NULL);
  g_autoptr (GString) inner = g_string_new (NULL);
  Encoder encoder = { bytes, message, inner };

  put_header (&encoder, profile, what->title);
  for (guint32 site = 1; site < profile->stacks->sites->len; site++)
    put_site (&encoder, site, names[site], ts_stacks_site (profile->stacks, site));
  for (guint32 node = 0; node < profile->n_nodes; node++)
    if (profile->self[node] != 0)
      put_sample (&encoder, profile, node);
  write_gzipped (bytes, output);
}
