#include <glib/gi18n-lib.h>
#include <math.h>
#include <threadscope/error.h>

#include "live/live.h"

gboolean
ts_keep_parse (const char *text, TsKeep *keep, GError **error)
{
  g_autofree char *value = g_strstrip (g_utf8_make_valid (text, -1));
  g_autoptr (GRegex) size =
      g_regex_new ("^([0-9]*\\.?[0-9]+) *(?:([kmg])(i?)b?|b)$", G_REGEX_CASELESS, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  gsize length = strlen (value);

  *keep = (TsKeep){ 0 };
  if (g_regex_match (size, value, 0, &match))
    {
      g_auto (GStrv) parts = g_match_info_fetch_all (match);
      const char *prefixes = "kmg";
      double bytes = g_ascii_strtod (parts[1], NULL);

      if (value[length - 1] == 'm')
        {
          g_set_error (error, TS_ERROR, TS_ERROR_BAD_VALUE,
                       _ ("“%s” is ambiguous: write %smin for minutes or %sM for megabytes"), value,
                       parts[1], parts[1]);
          return FALSE;
        }
      if (parts[2] != NULL)
        bytes *= pow (parts[3] != NULL && parts[3][0] != '\0' ? 1024 : 1000,
                      (double) (strchr (prefixes, g_ascii_tolower (parts[2][0])) - prefixes + 1));
      keep->bytes = bytes < (double) TS_TIME_MAX ? (guint64) bytes : 0;
    }
  else if (length > 0 && g_ascii_isalpha (value[length - 1])
           && !ts_time_parse (value, &keep->time, NULL))
    keep->time = 0;

  if (keep->time > 0 || keep->bytes > 0)
    return TRUE;
  g_set_error (error, TS_ERROR, TS_ERROR_BAD_VALUE,
               _ ("“%s” is not an amount to keep: give a time such as 30s or 10min, or a size such "
                  "as 100M or 1GB"),
               value);
  return FALSE;
}
