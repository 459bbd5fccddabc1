/* Text as a log holds it: borrowed, with no NUL at its end, and not necessarily UTF-8. */
#pragma once

#include <glib.h>
#include <string.h>

typedef struct
{
  const char *bytes; /* NULL for "none", which differs from "empty" */
  gsize length;
} TsText;

static inline TsText
ts_text (const char *string)
{
  return (TsText){ string, string != NULL ? strlen (string) : 0 };
}

static inline gboolean
ts_text_has_prefix (TsText text, TsText prefix)
{
  return text.length >= prefix.length
         && (prefix.length == 0 || memcmp (text.bytes, prefix.bytes, prefix.length) == 0);
}

static inline gboolean
ts_text_equal (TsText a, TsText b)
{
  return a.length == b.length && ts_text_has_prefix (a, b);
}

gboolean ts_text_is_printable_ascii (TsText text);

/* A copy that is valid UTF-8: bad bytes and NULs become U+FFFD. */
char *ts_text_to_utf8 (TsText text);

void ts_text_append_utf8 (TsText text, GString *out);

/* Valid UTF-8 for one line of a label or a table: control characters become their pictures, and
 * what follows @max_characters becomes an ellipsis. */
char *ts_text_to_line (TsText text, gsize max_characters);

/* Makes @text safe to send to a terminal: it becomes valid UTF-8, and its control characters other
 * than tabs and newlines become their pictures. */
void ts_string_escape_controls (GString *text);

/* For searches, so that case, and the two ways to write an accent, do not matter. */
char *ts_text_fold_case (TsText text);

/* Splits the first NUL-terminated string off @rest. */
TsText ts_text_take_string (TsText *rest);

/* g_string_append_len (), without the call that takes most of its time. */
static inline void
ts_string_append (GString *out, TsText text)
{
  if (G_UNLIKELY (out->len + text.length >= out->allocated_len || text.length == 0))
    {
      g_string_append_len (out, text.bytes, (gssize) text.length);
      return;
    }
  memcpy (out->str + out->len, text.bytes, text.length);
  out->len += text.length;
  out->str[out->len] = '\0';
}

void ts_string_append_decimal (GString *out, guint64 number);
