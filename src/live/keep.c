#include <glib/gi18n-lib.h>
#include <threadscope/error.h>

#include "base/size.h"
#include "live/live.h"

gboolean
ts_keep_parse (const char *text, TsKeep *keep, GError **error)
{
  g_autofree char *value = g_strstrip (g_utf8_make_valid (text, -1));
  gsize length = strlen (value);
  double bytes;

  *keep = (TsKeep){ 0 };
  if (ts_size_parse (value, &bytes))
    {
      g_autofree char *number = g_strchomp (g_strndup (value, length - 1));

      if (value[length - 1] == 'm')
        {
          g_set_error (error, TS_ERROR, TS_ERROR_BAD_VALUE,
                       _ ("“%s” is ambiguous: write %smin for minutes or %sM for megabytes"), value,
                       number, number);
          return FALSE;
        }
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
