#include "base/text-file.h"

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <threadscope/error.h>

#include "base/units.h"

#define BYTE_ORDER_MARK 0xfeff
#define PARAGRAPH_SEPARATOR 0x2029

static char *
decode (const char *bytes, gsize size)
{
  GString *text = g_string_sized_new (size);

  for (const char *at = bytes, *end = bytes + size; at < end;)
    {
      gunichar c = g_utf8_get_char_validated (at, end - at);
      gboolean is_valid = g_unichar_validate (c);
      gboolean is_first = at == bytes;

      c = is_valid ? c : (guchar) *at;
      at = is_valid ? g_utf8_next_char (at) : at + 1;
      if ((c == BYTE_ORDER_MARK && is_first) || (c == '\r' && at < end && *at == '\n'))
        continue;
      g_string_append_unichar (text, c == 0 || c == '\r' || c == PARAGRAPH_SEPARATOR ? ' ' : c);
    }
  return g_string_free (text, FALSE);
}

char *
ts_text_file_read (const char *path, GError **error)
{
  g_autofree char *bytes = NULL;
  GStatBuf status;
  gsize size;

  if (g_stat (path, &status) == 0 && status.st_size > TS_LARGEST_TEXT_FILE)
    {
      g_set_error (error, TS_ERROR, TS_ERROR_LIMIT, _ ("The file has %s, and the limit is %s."),
                   ts_format_bytes ((double) status.st_size).text,
                   ts_format_bytes (TS_LARGEST_TEXT_FILE).text);
      return NULL;
    }
  if (!g_file_get_contents (path, &bytes, &size, error))
    return NULL;
  if (g_str_has_prefix (bytes, "\xff\xfe") || g_str_has_prefix (bytes, "\xfe\xff"))
    {
      g_autofree char *wide =
          g_convert (bytes, (gssize) size, "UTF-8", "UTF-16", NULL, &size, error);

      return wide != NULL ? decode (wide, size) : NULL;
    }
  return decode (bytes, size);
}
