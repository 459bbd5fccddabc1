#include "analysis/spans/span-messages.h"

#include "base/bytes.h"
#include "index/markers.h"

#define BINARY_MAGIC "OT\x03"

/* An end in opentelemetry has no name, so one without a beginning is listed under this. */
#define NO_NAME "(no name)"

/* The messages of opentelemetry, by their type in the binary form. */
static const struct
{
  const char *words;
  TsSpanSaying says;
} otel_types[] = {
  [1] = { "begin span", TS_SAYS_START },     [2] = { "end span", TS_SAYS_STOP },
  [3] = { "set tag", TS_SAYS_TAG },          [4] = { "add event", TS_SAYS_EVENT },
  [5] = { "set parent", TS_SAYS_PARENT_ID }, [6] = { "set traceid", TS_SAYS_TRACE_ID },
  [7] = { "set spanid", TS_SAYS_SPAN_ID },
};

static inline TsText
after (TsText text, gsize skipped)
{
  return (TsText){ text.bytes + skipped, text.length - skipped };
}

/* What follows the first @skipped bytes, without spaces at either end. */
static inline TsText
trim_after (TsText text, gsize skipped)
{
  while (skipped < text.length && g_ascii_isspace (text.bytes[skipped]))
    skipped++;
  while (skipped < text.length && g_ascii_isspace (text.bytes[text.length - 1]))
    text.length--;
  return after (text, skipped);
}

static inline gboolean
take_prefix (TsText *rest, const char *prefix)
{
  if (!ts_text_has_prefix (*rest, ts_text (prefix)))
    return FALSE;
  *rest = after (*rest, strlen (prefix));
  return TRUE;
}

static TsText
take_word (TsText *rest)
{
  TsText word = { trim_after (*rest, 0).bytes, 0 };

  *rest = trim_after (*rest, 0);
  while (word.length < rest->length && !g_ascii_isspace (word.bytes[word.length]))
    word.length++;
  *rest = trim_after (*rest, word.length);
  return word;
}

static gboolean
take_number (TsText *rest, guint base, guint64 *number)
{
  TsText word = take_word (rest);

  *number = 0;
  for (gsize i = 0; i < word.length; i++)
    {
      guint digit = (guint) g_ascii_xdigit_value (word.bytes[i]);

      if (digit >= base || !g_uint64_checked_mul (number, *number, base)
          || !g_uint64_checked_add (number, *number, digit))
        return FALSE;
    }
  return word.length > 0;
}

static gboolean
take_little_endian (TsText *rest, guint64 *number)
{
  if (rest->length < sizeof *number)
    return FALSE;
  *number = ts_load_le64 ((const guint8 *) rest->bytes);
  *rest = after (*rest, sizeof *number);
  return TRUE;
}

/* The length of @prefix, or 0 if it is not there. "STARTED" does not begin with the word START. */
static inline gsize
match_prefix (TsText text, const char *prefix)
{
  gsize length = 0;

  for (; prefix[length] != '\0'; length++)
    if (length + 1 >= text.length || text.bytes[length] != prefix[length])
      return 0;
  return !g_ascii_isalnum (prefix[length - 1]) || g_ascii_isspace (text.bytes[length]) ? length : 0;
}

/* The length of the number that comes before a name, or 0. */
static gsize
measure_number (TsText text)
{
  gsize sign = text.length > 0 && (text.bytes[0] == '-' || text.bytes[0] == '+');
  gsize end = sign;

  while (end < text.length && g_ascii_isdigit (text.bytes[end]))
    end++;
  return end > sign && end < text.length && g_ascii_isspace (text.bytes[end]) ? end : 0;
}

TsText
ts_span_number_digits (TsText number, gboolean *is_negative)
{
  gsize skipped = 0;

  while (skipped < number.length && (number.bytes[skipped] < '1' || number.bytes[skipped] > '9'))
    skipped++;
  *is_negative = skipped < number.length && number.bytes[0] == '-';
  return skipped < number.length ? after (number, skipped) : ts_text ("");
}

static gboolean
parse_compiler (TsText rest, TsSpanMessage *message)
{
  message->convention = TS_CONVENTION_COMPILER;
  if (take_prefix (&rest, TS_COMPILER_COUNTER))
    {
      gboolean is_negative = take_prefix (&rest, "-");

      message->says = TS_SAYS_COUNTER;
      if (!take_number (&rest, 10, &message->id))
        return FALSE;
      message->id = is_negative ? 0 - message->id : message->id;
      return TRUE;
    }
  if (take_prefix (&rest, TS_COMPILER_STOP))
    message->says = TS_SAYS_STOP;
  else if (!take_prefix (&rest, TS_COMPILER_START))
    return FALSE;
  message->name = trim_after (rest, 0);
  return message->name.length > 0;
}

static TsText
name_or_none (TsText rest)
{
  TsText name = trim_after (rest, 0);

  return name.length > 0 ? name : ts_text (NO_NAME);
}

static gboolean
parse_binary (TsText rest, TsSpanMessage *message)
{
  guint type = rest.length > 0 ? (guint8) rest.bytes[0] : 0;
  guint64 lengths;
  guint32 key_length;

  if (type == 0 || type >= G_N_ELEMENTS (otel_types))
    return FALSE;
  rest = after (rest, 1);
  message->convention = TS_CONVENTION_SERIALS;
  message->says = otel_types[type].says;
  if (!take_little_endian (&rest, &message->serial))
    return FALSE;
  switch (message->says)
    {
    case TS_SAYS_START:
    case TS_SAYS_STOP:
      message->name = name_or_none (rest);
      return TRUE;
    case TS_SAYS_TAG:
    case TS_SAYS_EVENT:
      if (!take_little_endian (&rest, &lengths) || (guint32) lengths > rest.length)
        return FALSE;
      key_length = (guint32) lengths;
      message->name = (TsText){ rest.bytes, key_length };
      message->value = after (rest, key_length);
      message->value.length = MIN (message->value.length, lengths >> 32);
      return TRUE;
    default:
      return take_little_endian (&rest, &message->id);
    }
}

/* What follows the serial, or in ot1 the type. */
static gboolean
parse_text_fields (TsText rest, TsSpanMessage *message)
{
  guint64 trace_id;

  switch (message->says)
    {
    case TS_SAYS_START:
    case TS_SAYS_STOP:
      message->name = name_or_none (rest);
      return TRUE;
    case TS_SAYS_TAG:
    case TS_SAYS_EVENT:
      message->name = take_word (&rest);
      message->value = rest;
      return message->name.length > 0;
    case TS_SAYS_PARENT_ID:
      return take_number (&rest, 16, &trace_id) && take_number (&rest, 16, &message->id);
    default:
      return take_number (&rest, 16, &message->id);
    }
}

static gboolean
parse_text (TsText rest, TsSpanConvention convention, TsSpanMessage *message)
{
  message->convention = convention;
  for (gsize type = 1; type < G_N_ELEMENTS (otel_types); type++)
    if (take_prefix (&rest, otel_types[type].words))
      {
        message->says = otel_types[type].says;
        return (rest.length == 0 || g_ascii_isspace (rest.bytes[0]))
               && (convention == TS_CONVENTION_NESTING || take_number (&rest, 10, &message->serial))
               && parse_text_fields (rest, message);
      }
  return FALSE;
}

/* A "specific" span of ot1 may end on any thread. Its id serves as a serial. */
static gboolean
parse_specific (TsText rest, TsSpanSaying says, TsSpanMessage *message)
{
  guint64 trace_id;

  message->convention = TS_CONVENTION_SERIALS;
  message->says = says;
  return take_number (&rest, 10, &trace_id) && take_number (&rest, 10, &message->serial)
         && parse_text_fields (rest, message);
}

gboolean
ts_span_message_parse_library (TsText text, TsSpanMessage *message)
{
  *message = (TsSpanMessage){ .says = TS_SAYS_START };
  if (take_prefix (&text, BINARY_MAGIC))
    return parse_binary (text, message);
  if (take_prefix (&text, "ot2 "))
    return parse_text (text, TS_CONVENTION_SERIALS, message);
  if (!take_prefix (&text, "ot1 "))
    return parse_compiler (text, message);
  if (take_prefix (&text, "begin specific span "))
    return parse_specific (text, TS_SAYS_START, message);
  if (take_prefix (&text, "end specific span "))
    return parse_specific (text, TS_SAYS_STOP, message);
  return parse_text (text, TS_CONVENTION_NESTING, message);
}

gboolean
ts_span_message_parse (const TsSpanPrefixes *prefixes, TsText text, TsSpanMessage *message)
{
  gsize start = match_prefix (text, prefixes->start);
  gsize stop = match_prefix (text, prefixes->stop);
  TsText rest;
  gsize length;

  if (start == 0 && stop == 0)
    return ts_span_message_parse_library (text, message);
  rest = trim_after (text, MAX (start, stop));
  length = measure_number (rest);
  *message = (TsSpanMessage){ .convention = TS_CONVENTION_PREFIXES,
                              .says = start > stop ? TS_SAYS_START : TS_SAYS_STOP,
                              .number = { rest.bytes, length },
                              .name = trim_after (rest, length) };
  return rest.length > 0;
}

/* The compiler repeats some starts and stops as markers, which must not count twice. */
gboolean
ts_span_message_read (const TsSpanPrefixes *prefixes, const TsEvent *event, TsSpanMessage *message)
{
  TsText text = ts_event_payload_text (event);

  if (event->kind == TS_EVENT_USER_MESSAGE)
    return ts_span_message_parse (prefixes, text, message);
  return ((event->kind == TS_EVENT_USER_BINARY && ts_text_has_prefix (text, ts_text (BINARY_MAGIC)))
          || (event->kind == TS_EVENT_MARKER
              && ts_text_has_prefix (text, ts_text (TS_COMPILER_COUNTER))))
         && ts_span_message_parse_library (text, message);
}
