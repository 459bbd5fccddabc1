#include "perf/tracepoints.h"

#include <event-parse.h>

#include "perf/record.h"

#define MAGIC "\027\010\104tracing"
#define MAX_FORMAT_SIZE (64 << 10)

#define ATTRIBUTE " __attribute__\\(\\(\\w+\\)\\)"
#define NAME "(?!__attribute__)[A-Za-z_]\\w*+"
#define DECLARATION NAME "(?:[ *]+" NAME ")+(?:\\[\\] " NAME "|\\[[\\w ()+*/-]*\\])?"
#define FIELD "(?:\tfield:" DECLARATION ";\toffset:\\d+;\tsize:\\d+;\tsigned:[01];\n)"
#define FORMAT "^name: \\w+\nID: \\d{1,9}\nformat:\n" FIELD "++\n" FIELD "*+\nprint fmt:"

/* The library's tokenizer is global. */
G_LOCK_DEFINE_STATIC (tokenizer);

/* How to print the event is left out: it is a C expression, and is never used. The library crashes
 * on some malformed fields and leaks on attributes, so it is given only the kernel's plain form. */
static gboolean
add_format (struct tep_handle *formats, const char *system, TsPerfSlice text)
{
  g_autofree char *whole = g_strndup ((const char *) text.bytes, MIN (text.size, MAX_FORMAT_SIZE));
  g_auto (GStrv) parts = g_regex_split_simple (ATTRIBUTE, whole, G_REGEX_RAW, 0);
  g_autofree char *plain = g_strjoinv ("", parts);
  g_autoptr (GRegex) form = g_regex_new (FORMAT, G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  g_autofree char *fields = NULL;
  g_autofree char *format = NULL;
  int status;

  if (!g_regex_match (form, plain, 0, &match))
    return FALSE;
  fields = g_match_info_fetch (match, 0);
  if (!g_str_is_ascii (fields))
    return FALSE;
  format = g_strconcat (fields, " \"\"", NULL);
  G_LOCK (tokenizer);
  tep_set_loglevel (TEP_LOG_NONE);
  status = tep_parse_event (formats, format, strlen (format), system);
  G_UNLOCK (tokenizer);
  return status == 0;
}

static TsPerfSlice
take_file (TsPerfSlice *data)
{
  return ts_perf_take_slice (data, ts_perf_take_u64 (data));
}

static void
add_system (struct tep_handle *formats, const char *system, TsPerfSlice *data)
{
  for (guint32 n = ts_perf_take_u32 (data); n > 0 && !data->is_short; n--)
    if (!add_format (formats, system, take_file (data)))
      data->is_short = TRUE;
}

TsTracepoints *
ts_tracepoints_new (TsPerfSlice *data)
{
  struct tep_handle *formats = tep_alloc ();
  char magic[sizeof MAGIC - 1];
  guint8 machine[6]; /* byte order, size of a long, size of a page */

  ts_perf_take (data, magic, sizeof magic);
  data->is_short |= memcmp (magic, MAGIC, sizeof magic) != 0;
  ts_perf_take_string (data);
  ts_perf_take (data, machine, sizeof machine);
  tep_set_long_size (formats, machine[1]);
  for (guint header = 0; header < 2; header++)
    {
      ts_perf_take_string (data);
      take_file (data);
    }
  add_system (formats, "ftrace", data);
  for (guint32 n = ts_perf_take_u32 (data); n > 0 && !data->is_short; n--)
    add_system (formats, ts_perf_take_string (data), data);
  return formats;
}

gboolean
ts_tracepoints_add (TsTracepoints **tracepoints, TsPerfSlice text)
{
  if (*tracepoints == NULL)
    {
      *tracepoints = tep_alloc ();
      tep_set_long_size (*tracepoints, sizeof (long));
    }
  return add_format (*tracepoints, "", text);
}

void
ts_tracepoints_free (TsTracepoints *tracepoints)
{
  tep_free (tracepoints);
}

gconstpointer
ts_tracepoints_find (TsTracepoints *tracepoints, guint64 id)
{
  return id <= G_MAXINT && tep_get_events_count (tracepoints) > 0
             ? tep_find_event (tracepoints, (int) id)
             : NULL;
}

GStrv
ts_perf_event_list_fields (const TsPerfEvent *event)
{
  const struct tep_event *format = event->format;
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();

  for (guint own = 0; format != NULL && own < 2; own++)
    for (const struct tep_format_field *field = own ? format->format.fields
                                                    : format->format.common_fields;
         field != NULL; field = field->next)
      g_strv_builder_add (names, field->name);
  return g_strv_builder_end (names);
}

static TsPerfSlice
part_of (const TsPerfRecord *record, guint64 offset, guint64 size)
{
  TsPerfSlice raw = { record->sample.raw, record->sample.raw_size };

  ts_perf_take_slice (&raw, offset);
  return raw.is_short ? raw : ts_perf_take_slice (&raw, size);
}

/* A dynamic field holds the size and the place of its contents. */
static TsPerfSlice
locate (const TsPerfRecord *record, const struct tep_format_field *format)
{
  TsPerfSlice slice = part_of (record, format->offset, format->size);
  guint64 base =
      format->flags & TEP_FIELD_IS_RELATIVE ? (guint64) format->offset + format->size : 0;
  guint32 place;

  if (!(format->flags & TEP_FIELD_IS_DYNAMIC))
    return slice;
  place = ts_perf_take_u32 (&slice);
  return slice.is_short ? slice : part_of (record, base + (place & G_MAXUINT16), place >> 16);
}

static guint64
read_number (TsPerfSlice slice, gboolean is_signed)
{
  guint64 sign = G_GUINT64_CONSTANT (1) << (8 * slice.size - 1);
  guint64 number = 0;

  memcpy ((guint8 *) &number + (G_BYTE_ORDER == G_BIG_ENDIAN ? sizeof number - slice.size : 0),
          slice.bytes, slice.size);
  return is_signed ? (number ^ sign) - sign : number;
}

gboolean
ts_perf_record_get_field (const TsPerfRecord *record, const char *name, TsPerfField *field)
{
  const struct tep_format_field *format;
  TsPerfSlice slice;

  if (record->type != TS_PERF_SAMPLE || record->event->format == NULL || record->sample.raw == NULL)
    return FALSE;
  format = tep_find_any_field ((struct tep_event *) record->event->format, name);
  if (format == NULL)
    return FALSE;
  slice = locate (record, format);
  *field = (TsPerfField){ TS_PERF_FIELD_BYTES, 0, slice.bytes, slice.size };
  if (format->flags & TEP_FIELD_IS_STRING && strstr (format->type, "char") != NULL)
    {
      field->kind = TS_PERF_FIELD_TEXT;
      field->size = strnlen ((const char *) slice.bytes, slice.size);
    }
  else if (!(format->flags & (TEP_FIELD_IS_ARRAY | TEP_FIELD_IS_DYNAMIC)) && slice.size > 0
           && slice.size <= sizeof field->number)
    {
      field->kind =
          format->flags & TEP_FIELD_IS_SIGNED ? TS_PERF_FIELD_SIGNED : TS_PERF_FIELD_UNSIGNED;
      field->number = read_number (slice, field->kind == TS_PERF_FIELD_SIGNED);
    }
  return !slice.is_short;
}
