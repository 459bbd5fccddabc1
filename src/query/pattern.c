#include "query/pattern.h"

#include <glib/gi18n-lib.h>
#include <threadscope/error.h>

#define DIGITS "0123456789"
#define MAX_DIGITS 9

struct TsPattern
{
  GRegex *regex; /* or NULL */
  gboolean is_whole;
  char *needle; /* case-folded text that every match contains */
  char *outline;
  guint32 number;  /* the longest run of digits in the needle */
  guint32 modulus; /* ten to the power of its length */
  guint digits;    /* a bit for each digit that the pattern tells from the others */
};

/* @text with a single 0 for each run of digits. */
static char *
outline_of (const char *text)
{
  GString *outline = g_string_new (NULL);

  for (; *text != '\0'; text++)
    if (!g_ascii_isdigit (*text))
      g_string_append_c (outline, g_ascii_tolower (*text));
    else if (!g_ascii_isdigit (text[1]))
      g_string_append_c (outline, '0');
  return g_string_free (outline, FALSE);
}

static guint
digits_in (const char *text)
{
  guint digits = 0;

  for (; *text != '\0'; text++)
    if (g_ascii_isdigit (*text))
      digits |= 1U << g_ascii_digit_value (*text);
  return digits;
}

/* A range, a character's code or a back-reference can single out digits that it does not name. */
static guint
digits_in_regex (const char *source)
{
  g_autoptr (GString) rest = g_string_new (source);

  g_string_replace (rest, "0-9", "a", 0);
  if (g_regex_match_simple ("[\\x01-9]-|\\\\(?![bdswBDSW])[[:alnum:]]|\\(\\?P", rest->str, 0, 0))
    return digits_in (DIGITS);
  return digits_in (rest->str);
}

TsPattern *
ts_pattern_new_text (const char *text, gboolean is_whole)
{
  TsPattern *pattern = g_new0 (TsPattern, 1);
  const char *digits = "";

  pattern->is_whole = is_whole;
  pattern->needle = g_utf8_casefold (text, -1);
  pattern->outline = outline_of (pattern->needle);
  for (const char *rest = pattern->needle; *rest != '\0'; rest++)
    if (strspn (rest, DIGITS) > strspn (digits, DIGITS))
      digits = rest;
  pattern->digits = digits_in (pattern->needle);
  pattern->modulus = 1;
  for (int i = 0; i < MAX_DIGITS && g_ascii_isdigit (digits[i]); i++)
    {
      pattern->number = pattern->number * 10 + g_ascii_digit_value (digits[i]);
      pattern->modulus *= 10;
    }
  return pattern;
}

/* The longest plain text that any match of @source must contain. It reads only as far as the first
 * group, class or unusual escape, and gives up on alternatives. */
static char *
find_required_text (const char *source)
{
  TsText longest = { "", 0 };

  if (strchr (source, '|') != NULL)
    return g_strdup ("");
  for (const char *rest = source;;)
    {
      gsize length = strcspn (rest, "\\^$.[()?*+{");
      const char *end = rest + length;

      if (length > 0 && *end != '\0' && strchr ("?*{\\(", *end) != NULL)
        length = g_utf8_prev_char (end) - rest;
      if (length > longest.length)
        longest = (TsText){ rest, length };
      if (*end == '\\' && end[1] != '\0' && strchr ("bdDsSwW.()[]/", end[1]) != NULL)
        rest = end + 2;
      else if (*end != '\0' && strchr ("^$.?*+", *end) != NULL)
        rest = end + 1;
      else
        return g_strndup (longest.bytes, longest.length);
    }
}

TsPattern *
ts_pattern_new_regex (const char *source, gboolean ignores_case, GError **error)
{
  GRegex *regex = g_regex_new (source, ignores_case ? G_REGEX_CASELESS : 0, 0, error);
  g_autofree char *required = find_required_text (source);
  TsPattern *pattern;

  if (regex == NULL)
    return NULL;
  pattern = ts_pattern_new_text (required, FALSE);
  pattern->regex = regex;
  pattern->digits = digits_in_regex (source);
  return pattern;
}

void
ts_pattern_free (TsPattern *pattern)
{
  g_clear_pointer (&pattern->regex, g_regex_unref);
  g_free (pattern->needle);
  g_free (pattern->outline);
  g_free (pattern);
}

static gboolean
has_needle (const TsPattern *pattern, const GString *text)
{
  char short_copy[256];
  g_autofree char *long_copy = NULL;
  const char *folded = short_copy;

  if (text->len < sizeof short_copy && g_str_is_ascii (text->str))
    for (gsize i = 0; i <= text->len; i++)
      short_copy[i] = (char) (text->str[i] | (g_ascii_isupper (text->str[i]) ? 0x20 : 0));
  else
    folded = long_copy = g_utf8_casefold (text->str, -1);
  return pattern->is_whole ? g_str_equal (folded, pattern->needle)
                           : strstr (folded, pattern->needle) != NULL;
}

gboolean
ts_pattern_matches (const TsPattern *pattern, const GString *text, GError **error)
{
  g_autoptr (GError) failure = NULL;

  if (*error != NULL || !has_needle (pattern, text))
    return FALSE;
  if (pattern->regex == NULL
      || g_regex_match_full (pattern->regex, text->str, (gssize) text->len, 0, 0, NULL, &failure))
    return TRUE;
  if (failure != NULL)
    g_set_error (error, TS_ERROR, TS_ERROR_LIMIT,
                 _ ("The regular expression /%s/ backtracks too much; make it simpler"),
                 g_regex_get_pattern (pattern->regex));
  return FALSE;
}

gboolean
ts_pattern_could_match_wording (const TsPattern *pattern, const char *sample)
{
  g_autofree char *outline = outline_of (sample);

  return strstr (outline, pattern->outline) != NULL;
}

gboolean
ts_pattern_is_only_words (const TsPattern *pattern)
{
  return pattern->regex == NULL && pattern->modulus == 1;
}

gboolean
ts_pattern_could_match_numbers (const TsPattern *pattern, const guint32 *numbers, guint n_numbers)
{
  for (guint i = 0; i < n_numbers; i++)
    for (guint32 rest = numbers[i]; rest >= pattern->number; rest /= 10)
      if (rest % pattern->modulus == pattern->number)
        return TRUE;
  return FALSE;
}

guint64
ts_pattern_number_class (const TsPattern *pattern, guint32 number)
{
  guint64 class = 0;

  do
    class = class << 4 | (1 + (pattern->digits >> number % 10 & 1) * (number % 10 + 1));
  while ((number /= 10) > 0);
  return class;
}
