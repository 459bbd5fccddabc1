#include "format/lines.h"

#include <glib/gi18n-lib.h>
#include <inttypes.h>

#include "base/region.h"

#define DIGITS "0123456789"

TsLines
ts_lines_of (TsSource *source)
{
  return (TsLines){ .source = source, .buffer = g_string_new (NULL) };
}

void
ts_lines_clear (TsLines *lines)
{
  g_string_free (lines->buffer, TRUE);
  g_clear_error (&lines->error);
}

static gboolean
refill (TsLines *lines)
{
  const guint8 *bytes = NULL;
  gsize size;

  if (!ts_region_check_room (&lines->error)
      || !ts_source_read (lines->source, &bytes, &size, &lines->error))
    return FALSE;
  lines->rest = (TsText){ (const char *) bytes, size };
  return size > 0;
}

gboolean
ts_lines_next (TsLines *lines)
{
  GString *line = g_string_truncate (lines->buffer, 0);
  const char *end = NULL;

  if (lines->error != NULL)
    return FALSE;
  while (end == NULL && (lines->rest.length > 0 || refill (lines)))
    {
      TsText piece = lines->rest;

      end = memchr (piece.bytes, '\n', piece.length);
      if (end != NULL)
        piece.length = end + 1 - piece.bytes;
      ts_string_append (line, piece);
      lines->rest = (TsText){ piece.bytes + piece.length, lines->rest.length - piece.length };
    }
  if (line->len == 0 || lines->error != NULL)
    return FALSE;
  lines->offset += line->len;
  lines->text = line->str;
  if (lines->number++ == 0 && g_str_has_prefix (lines->text, TS_BYTE_ORDER_MARK))
    lines->text += strlen (TS_BYTE_ORDER_MARK);
  lines->length = strlen (lines->text);
  while (lines->length > 0 && g_ascii_isspace (lines->text[lines->length - 1]))
    lines->text[--lines->length] = '\0';
  return TRUE;
}

void
ts_lines_reject (TsLines *lines, const char *expected)
{
  g_set_error (&lines->error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
               _ ("Line %" PRIu64 " should be %s, so reading stopped there"), lines->number,
               expected);
}

char *
ts_cut_last_word (char *text, gsize *length)
{
  gsize start = *length;

  while (start > 0 && !g_ascii_isspace (text[start - 1]))
    start--;
  for (*length = start; *length > 0 && g_ascii_isspace (text[*length - 1]);)
    --*length;
  if (start == 0)
    return NULL;
  text[*length] = '\0';
  return text + start;
}

gboolean
ts_read_count (const char *word, gint64 *count)
{
  *count = 0;
  if (word == NULL || *word == '\0')
    return FALSE;
  for (; g_ascii_isdigit (*word); word++)
    if (__builtin_mul_overflow (*count, 10, count)
        || __builtin_add_overflow (*count, *word - '0', count))
      return FALSE;
  return *word == '\0';
}

gboolean
ts_read_decimal (char *word, double *number)
{
  char *point = word != NULL ? word + strspn (word, DIGITS) : NULL;

  if (point == word || (*point != '.' && *point != ',') || !g_ascii_isdigit (point[1])
      || point[1 + strspn (point + 1, DIGITS)] != '\0')
    return FALSE;
  *point = '.';
  *number = g_ascii_strtod (word, NULL);
  return TRUE;
}
