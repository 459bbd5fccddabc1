#include "base/time.h"

#include <glib/gi18n-lib.h>
#include <string.h>
#include <threadscope/error.h>

static const struct
{
  const char *spellings;
  TsTime length;
} units[] = {
  { " ns nsec nsecs nanosecond nanoseconds ", 1 },
  { " us \u03bcs usec usecs \u03bcsec microsecond microseconds ", TS_US },
  { " ms msec msecs millisecond milliseconds ", TS_MS },
  { " s sec secs second seconds ", TS_SECOND },
  { " m min mins minute minutes ", 60 * TS_SECOND },
  { " h hr hrs hour hours ", 3600 * TS_SECOND },
  { " d day days ", 86400 * TS_SECOND },
};

static TsTime
unit_length (const char *name)
{
  g_autofree char *word = g_strconcat (" ", name, " ", NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (units); i++)
    if (strstr (units[i].spellings, word) != NULL)
      return units[i].length;
  return 0;
}

/* Adds one number with its unit to @total. Returns why it cannot, or NULL. */
static const char *
add_term (const GMatchInfo *term, gboolean alone, TsTime *total)
{
  g_autofree char *whole = g_match_info_fetch (term, 1);
  g_autofree char *point = g_match_info_fetch (term, 2);
  g_autofree char *fraction = g_match_info_fetch (term, 3);
  g_autofree char *unit = g_match_info_fetch (term, 4);
  guint64 count = g_ascii_strtoull (whole, NULL, 10);
  TsTime length = *unit != '\0' ? unit_length (unit) : 1;
  TsTime part = 0;

  if (*point == ',' && strlen (fraction) == 3 && count > 0)
    return _ ("the comma could separate decimals or thousands; use a point, or leave it out");
  if (*unit == '\0' && (*point != '\0' || !alone))
    return _ ("it needs a unit, such as s, ms or us");
  if (length == 0)
    return _ ("the units are ns, us, ms, s, min, h and d");

  for (gsize i = strlen (fraction); i > 0; i--)
    part = (part + (fraction[i - 1] - '0') * length) / 10;
  if (count > (guint64) (TS_TIME_MAX / length)
      || (TsTime) count * length + part >= TS_TIME_MAX - *total)
    return _ ("it is too large");
  *total += (TsTime) count * length + part;
  return NULL;
}

/* Leaves one spelling of each letter and space, and drops what a paste brings along: invisible
 * marks, a plus sign, and the spaces that ts_format_time () puts between groups of decimals. */
static char *
simplify (const char *text)
{
  g_autoptr (GRegex) noise = g_regex_new (
      "\\p{Cf}|^\\s*\\+|(?:(?<=\\.[0-9]{3})|(?<=\\.[0-9]{3} [0-9]{3})) (?=[0-9])", 0, 0, NULL);
  g_autofree char *plain = g_utf8_normalize (text, -1, G_NORMALIZE_ALL_COMPOSE);
  g_autofree char *folded = g_utf8_casefold (plain, -1);

  return g_regex_replace_literal (noise, folded, -1, 0, "", 0, NULL);
}

gboolean
ts_time_parse (const char *text, TsTime *time, GError **error)
{
  g_autoptr (GRegex) pattern = g_regex_new (
      "\\G\\s*(?=[.,]?[0-9])([0-9]*)([.,]?)([0-9]*)\\s*(\\p{L}*)\\s*(?::\\s*$)?", 0, 0, NULL);
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  g_autofree char *folded = simplify (valid);
  g_autoptr (GMatchInfo) term = NULL;
  const char *fault = NULL;
  TsTime total = 0;
  int start = 0;
  int end = 0;

  g_regex_match (pattern, folded, 0, &term);
  for (; fault == NULL && g_match_info_matches (term); g_match_info_next (term, NULL))
    {
      g_match_info_fetch_pos (term, 0, &start, &end);
      fault = add_term (term, start == 0 && folded[end] == '\0', &total);
    }
  if (fault == NULL && (end == 0 || folded[end] != '\0'))
    fault = _ ("write it like 1.5s, 250ms or 40us, or as whole nanoseconds");
  if (fault != NULL)
    {
      g_set_error (error, TS_ERROR, TS_ERROR_BAD_VALUE, _ ("“%s” is not a time: %s"), valid, fault);
      return FALSE;
    }
  *time = total;
  return TRUE;
}
