#include "base/text.h"

#include "base/decimal.h"

gboolean
ts_text_is_printable_ascii (TsText text)
{
  gboolean is_printable = TRUE;

  for (gsize i = 0; i < text.length; i++)
    is_printable &= (guchar) (text.bytes[i] - ' ') <= '~' - ' ';
  return is_printable;
}

char *
ts_text_to_utf8 (TsText text)
{
  return text.length > 0 ? g_utf8_make_valid (text.bytes, (gssize) text.length) : g_strdup ("");
}

void
ts_text_append_utf8 (TsText text, GString *out)
{
  g_autofree char *valid = NULL;

  if (text.length == 0)
    return;
  if (g_utf8_validate_len (text.bytes, text.length, NULL))
    {
      g_string_append_len (out, text.bytes, (gssize) text.length);
      return;
    }
  valid = ts_text_to_utf8 (text);
  g_string_append (out, valid);
}

/* A control character becomes its picture, or U+FFFD if Unicode has none. */
static gunichar
make_visible (gunichar character)
{
  enum
  {
    CONTROL_PICTURES = 0x2400,
    REPLACEMENT = 0xfffd
  };

  if (character < ' ')
    return character + CONTROL_PICTURES;
  return g_unichar_iscntrl (character) || character == 0x2028 || character == 0x2029 ? REPLACEMENT
                                                                                     : character;
}

char *
ts_text_to_line (TsText text, gsize max_characters)
{
  g_autofree char *valid = NULL;
  const char *next;
  GString *line;

  if (text.length > 0 && text.length <= max_characters && ts_text_is_printable_ascii (text))
    return g_strndup (text.bytes, text.length);
  next = valid = ts_text_to_utf8 (text);
  line = g_string_new (NULL);
  for (gsize n = 0; *next != '\0' && n < max_characters; n++, next = g_utf8_next_char (next))
    g_string_append_unichar (line, make_visible (g_utf8_get_char (next)));
  if (*next != '\0')
    g_string_append (line, "…");
  return g_string_free (line, FALSE);
}

void
ts_string_escape_controls (GString *text)
{
  g_autofree char *valid = ts_text_to_utf8 ((TsText){ text->str, text->len });

  g_string_truncate (text, 0);
  for (const char *next = valid; *next != '\0'; next = g_utf8_next_char (next))
    if (g_ascii_isprint (*next) || *next == '\n' || *next == '\t')
      g_string_append_c (text, *next);
    else
      g_string_append_unichar (text, make_visible (g_utf8_get_char (next)));
}

char *
ts_text_fold_case (TsText text)
{
  g_autofree char *valid = ts_text_to_utf8 (text);
  g_autofree char *folded = NULL;

  if (g_str_is_ascii (valid))
    return g_ascii_strdown (valid, -1);
  folded = g_utf8_casefold (valid, -1);
  return g_utf8_normalize (folded, -1, G_NORMALIZE_DEFAULT_COMPOSE);
}

TsText
ts_text_take_string (TsText *rest)
{
  TsText string = { rest->bytes, rest->length > 0 ? strnlen (rest->bytes, rest->length) : 0 };
  gsize taken = MIN (string.length + 1, rest->length);

  if (taken > 0)
    *rest = (TsText){ rest->bytes + taken, rest->length - taken };
  return string;
}

void
ts_string_append_decimal (GString *out, guint64 number)
{
  ts_string_commit (out, ts_put_decimal (ts_string_reserve (out, TS_MOST_DIGITS), number));
}
