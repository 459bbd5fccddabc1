#include "base/location.h"

#define TAB_STOP 8

static gboolean
names_source (const char *start, const char *end)
{
  static const char *const suffixes[] = {
    ".hs", ".lhs", ".hsc", ".chs", ".hs-boot", ".hsig", ".x",
    ".y",  ".cmm", ".c",   ".h",   ".cc",      ".cpp",  ".hpp"
  };

  for (gsize i = 0; i < G_N_ELEMENTS (suffixes); i++)
    {
      gsize length = strlen (suffixes[i]);

      if ((gsize) (end - start) > length && memcmp (end - length, suffixes[i], length) == 0)
        return TRUE;
    }
  return FALSE;
}

/* Reads @form, in which each # is a number from 1 up. Nothing changes unless all of it is there. */
static gboolean
take_form (const char **at, const char *end, const char *form, guint32 *numbers)
{
  const char *next = *at;
  guint32 read[4];
  gsize count = 0;

  for (; *form != '\0'; form++)
    {
      guint64 number = 0;

      if (*form != '#')
        {
          if (next == end || *next++ != *form)
            return FALSE;
          continue;
        }
      for (; next < end && g_ascii_isdigit (*next) && number <= G_MAXINT32; next++)
        number = number * 10 + (guint64) (*next - '0');
      if (number == 0 || number > G_MAXINT32)
        return FALSE;
      read[count++] = (guint32) number;
    }
  memcpy (numbers, read, count * sizeof *read);
  *at = next;
  return TRUE;
}

static gboolean
take_span (const char **at, const char *end, TsLocation *location)
{
  guint32 n[4];

  if (take_form (at, end, ":(#,#)-(#,#)", n))
    *location = (TsLocation){ .line = n[0], .column = n[1], .end_line = n[2], .end_column = n[3] };
  else if (take_form (at, end, ":#:#-#", n))
    *location = (TsLocation){ .line = n[0], .column = n[1], .end_line = n[0], .end_column = n[2] };
  else if (take_form (at, end, ":#:#", n))
    *location = (TsLocation){ .line = n[0], .column = n[1], .end_line = n[0], .end_column = n[1] };
  else if (take_form (at, end, ":#", n))
    *location = (TsLocation){ .line = n[0], .end_line = n[0] };
  else
    return FALSE;

  location->end_line = MAX (location->end_line, location->line);
  if (location->end_line == location->line)
    location->end_column = MAX (location->end_column, location->column);
  return TRUE;
}

static gboolean
is_in_path (char c)
{
  return (guchar) c >= 0x80 || g_ascii_isalnum (c) || (c != '\0' && strchr ("/\\._-+~", c) != NULL);
}

gboolean
ts_location_find (TsText text, TsLocation *location)
{
  for (gsize i = 0; i < text.length; i++)
    {
      const char *colon = text.bytes + i, *start = colon, *end = colon;
      TsLocation found;

      if (*colon != ':')
        continue;
      while (start > text.bytes && is_in_path (start[-1]))
        start--;
      /* GHC's own messages quote with U+2018. */
      if (ts_text_has_prefix ((TsText){ start, colon - start }, ts_text ("\u2018")))
        start += strlen ("\u2018");
      if (!names_source (start, colon) || !take_span (&end, text.bytes + text.length, &found))
        continue;
      found.text = (TsText){ start, end - start };
      found.file = (TsText){ start, colon - start };
      if (location != NULL)
        *location = found;
      return TRUE;
    }
  return FALSE;
}

gboolean
ts_location_parse (TsText text, TsLocation *location)
{
  if (!ts_location_find (text, location)
      || location->text.bytes + location->text.length != text.bytes + text.length)
    return FALSE;
  location->file =
      (TsText){ text.bytes, text.length - location->text.length + location->file.length };
  location->text = text;
  return TRUE;
}

gsize
ts_location_column_offset (const char *line, guint32 column)
{
  const char *at = line;

  for (guint64 reached = 1; reached < column && *at != '\0'; at = g_utf8_next_char (at))
    reached += *at == '\t' ? TAB_STOP - (reached - 1) % TAB_STOP : 1;
  return at - line;
}

char *
ts_location_dup (TsText text)
{
  TsLocation location;

  return ts_location_find (text, &location) ? ts_text_to_utf8 (location.text) : NULL;
}
