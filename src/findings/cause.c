#include "findings/cause.h"

#include <glib/gi18n-lib.h>

#define ADDRESS(id, name) &ts_##name##_cause,

const TsCause *const ts_causes[TS_N_CAUSES] = { TS_FOR_EACH_CAUSE (ADDRESS) };

TsFormatted
ts_format_part (const TsEvidence *evidence, TsTime time)
{
  TsFormatted part;

  g_snprintf (part.text, sizeof part.text, "%s (%s)", ts_format_duration (time).text,
              ts_format_share ((double) time / (double) MAX (evidence->wall, 1)).text);
  return part;
}

TsFormatted
ts_format_times (gint64 count)
{
  TsFormatted times;

  if (count == 1)
    g_strlcpy (times.text, _ ("once"), sizeof times.text);
  else
    g_snprintf (times.text, sizeof times.text, _ ("%s times"), ts_format_count (count).text);
  return times;
}

TsFormatted
ts_format_cost (const TsEvidence *evidence, const TsFinding *finding)
{
  return ts_format_share ((double) evidence->losses.costs[finding->cause]
                          / (double) MAX (evidence->wall, 1));
}

void
ts_finding_say (TsFinding *finding, const char *format, ...)
{
  g_autofree char *text = NULL;
  va_list arguments;

  va_start (arguments, format);
  text = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  ts_words_append (&finding->evidence, text);
}
