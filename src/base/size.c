#include "base/size.h"

#include <math.h>
#include <string.h>

gboolean
ts_size_parse (const char *text, double *bytes)
{
  static const char prefixes[] = "kmgt";
  g_autoptr (GRegex) size =
      g_regex_new ("^([0-9]+\\.?[0-9]*|\\.[0-9]+)[ \t]*(?:([kmgt])(i?)b?|b)$",
                   G_REGEX_CASELESS | G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  g_auto (GStrv) parts = NULL;

  if (!g_regex_match (size, text, 0, &match))
    return FALSE;
  parts = g_match_info_fetch_all (match);
  *bytes = g_ascii_strtod (parts[1], NULL);
  if (parts[2] != NULL)
    *bytes *= pow (parts[3][0] != '\0' ? 1024 : 1000,
                   (double) (strchr (prefixes, g_ascii_tolower (parts[2][0])) - prefixes + 1));
  *bytes = round (*bytes);
  return isfinite (*bytes);
}

TsFormatted
ts_format_binary_size (double bytes)
{
  static const char *const units[] = { " B", " KiB", " MiB", " GiB", " TiB", " PiB", " EiB" };
  TsFormatted out;
  guint step = 0;

  for (; fabs (bytes) >= 1024 && step + 1 < G_N_ELEMENTS (units); step++)
    bytes /= 1024;
  g_ascii_formatd (out.text, sizeof out.text, "%.4g", bytes);
  g_strlcat (out.text, units[step], sizeof out.text);
  return out;
}
