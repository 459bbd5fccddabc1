#include "export/trace-events.h"

#include <glib/gi18n-lib.h>

#include "base/decimal.h"
#include "export/json.h"

#define ROOM_BESIDE_TITLE 160

static void
append_quoted (GString *out, TsText text)
{
  g_autoptr (TsOutput) memory = NULL;
  g_autoptr (TsJson) json = NULL;

  if (ts_text_is_printable_ascii (text) && text.length > 0
      && memchr (text.bytes, '"', text.length) == NULL
      && memchr (text.bytes, '\\', text.length) == NULL)
    {
      ts_string_append (out, ts_text ("\""));
      ts_string_append (out, text);
      ts_string_append (out, ts_text ("\""));
      return;
    }
  memory = ts_output_new_in_memory ();
  json = ts_json_new (memory, FALSE);
  ts_json_text (json, text);
  ts_string_append (out, ts_text (memory->text->str));
}

TsText
ts_trace_title (GString *title, TsText name, const char *category)
{
  g_string_truncate (title, 0);
  ts_string_append (title, ts_text (",\"name\":"));
  append_quoted (title, name);
  if (category != NULL)
    ts_trace_text (title, "cat", ts_text (category));
  return (TsText){ title->str, title->len };
}

TsText
ts_trace_keep_title (GStringChunk *kept, const char *name, const char *category)
{
  g_autoptr (GString) title = g_string_new (NULL);

  return ts_text (
      g_string_chunk_insert (kept, ts_trace_title (title, ts_text (name), category).bytes));
}

void
ts_trace_text (GString *out, const char *key, TsText text)
{
  ts_trace_key (out, key);
  append_quoted (out, text);
}

static inline char *
put (char *next, TsText text)
{
  return (char *) memcpy (next, text.bytes, text.length) + text.length;
}

/* Microseconds to three places, without the rounding of a double. */
static inline char *
put_time (char *next, const char *key, TsTime time)
{
  char *point = ts_put_decimal (put (next, ts_text (key)), time / TS_US);

  next = ts_put_decimal (point, (guint) (TS_US + time % TS_US));
  *point = '.';
  return next;
}

static inline char *
begin (GString *out, char phase, guint64 track, TsText title)
{
  gboolean is_thread = track >= TS_TRACE_FIRST_THREAD || track == TS_TRACE_THREADS;
  char *next = ts_string_reserve (out, title.length + ROOM_BESIDE_TITLE);

  next = put (next, ts_text (",\n{\"ph\":\""));
  *next++ = phase;
  next = put (next, ts_text ("\",\"pid\":"));
  *next++ = (char) ('0' + (is_thread ? TS_TRACE_THREADS : TS_TRACE_RUNTIME));
  return put (ts_put_decimal (put (next, ts_text (",\"tid\":")), track), title);
}

void
ts_trace_begin (GString *out, char phase, guint64 track, TsText title, TsTime time)
{
  ts_string_commit (out, put_time (begin (out, phase, track, title), ",\"ts\":", time));
}

void
ts_trace_begin_slice (GString *out, guint64 track, TsText title, TsRange range)
{
  char *next = put_time (begin (out, 'X', track, title), ",\"ts\":", range.start);

  ts_string_commit (out, put_time (next, ",\"dur\":", ts_range_length (range)));
}

void
ts_trace_name_track (GString *out, guint64 track, const char *name)
{
  const char *title =
      track <= TS_TRACE_THREADS ? ",\"name\":\"process_name\"" : ",\"name\":\"thread_name\"";

  ts_string_commit (out, begin (out, 'M', track, ts_text (title)));
  ts_trace_begin_arguments (out);
  ts_trace_text (out, "name", ts_text (name));
  ts_trace_end_arguments (out);
}

/* Each event begins with a comma, which the first must not have. */
void
ts_trace_open (GString *out)
{
  gssize first =
      (gssize) g_string_append (out, "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[")->len;

  ts_trace_name_track (out, TS_TRACE_RUNTIME, _ ("Runtime"));
  g_string_erase (out, first, 1);
  ts_trace_name_track (out, TS_TRACE_THREADS, _ ("Haskell threads"));
  ts_trace_name_track (out, TS_TRACE_MARKERS, _ ("Markers"));
}

void
ts_trace_close (GString *out)
{
  g_string_append (out, "\n]}\n");
}
