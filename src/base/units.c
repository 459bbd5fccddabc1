#include "base/units.h"

#include <math.h>
#include <string.h>

/* The point is always ".", as it is in the logs, in +RTS -s and in what ts_time_parse reads. */
static TsFormatted
three_figures (double value, const char *unit, gboolean keep_zeros)
{
  double size = fabs (value);
  const char *format = size >= 99.95 ? "%.0f" : size >= 9.995 ? "%.1f" : "%.2f";
  TsFormatted out;

  g_ascii_formatd (out.text, sizeof out.text, format, value);
  if (!keep_zeros && strchr (out.text, '.') != NULL)
    {
      char *last = out.text + strlen (out.text) - 1;

      while (*last == '0')
        *last-- = '\0';
      if (*last == '.')
        *last = '\0';
    }
  g_strlcat (out.text, unit, sizeof out.text);
  return out;
}

static TsFormatted
in_thousands (double value, const char *const *units, gboolean keep_zeros)
{
  guint step = 0;

  for (; fabs (value) >= 999.5 && units[step + 1] != NULL; step++)
    value /= 1000;
  return three_figures (value, units[step], keep_zeros && step > 0);
}

TsFormatted
ts_format_duration (TsTime duration)
{
  static const char *const units[] = { " ns", " µs", " ms", " s", NULL };
  double seconds = (double) duration / TS_SECOND;

  if (duration == 0)
    return (TsFormatted){ "0" };
  if (fabs (seconds) >= 6000)
    return three_figures (seconds / 3600, " h", TRUE);
  if (fabs (seconds) >= 600)
    return three_figures (seconds / 60, " min", TRUE);
  return in_thousands ((double) duration, units, TRUE);
}

TsFormatted
ts_format_time_in (TsTime time, TsTime magnitude, TsTime resolution)
{
  static const char *const units[] = { " ns", " µs", " ms", " s" };
  TsTime size = ABS (time);
  TsTime unit = 1;
  guint step = 0;
  TsFormatted out;
  char *end;

  for (; step < 3 && magnitude >= unit * 1000; step++)
    unit *= 1000;
  end = out.text
        + g_snprintf (out.text, sizeof out.text, "%s%" G_GINT64_FORMAT, time < 0 ? "-" : "",
                      size / unit);
  for (guint place = 0; unit > MAX (resolution, 1); place++)
    {
      if (place % 3 == 0)
        *end++ = place == 0 ? '.' : ' ';
      unit /= 10;
      *end++ = (char) ('0' + size / unit % 10);
    }
  g_stpcpy (end, units[step]);
  return out;
}

TsFormatted
ts_format_time (TsTime time)
{
  return ts_format_time_in (time, ABS (time), 1);
}

TsFormatted
ts_format_bytes (double bytes)
{
  static const char *const units[] = { " B", " kB", " MB", " GB", " TB", " PB", " EB", NULL };

  return in_thousands (bytes, units, FALSE);
}

TsFormatted
ts_format_amount (double amount)
{
  static const char *const units[] = { "", " k", " M", " G", " T", " P", " E", NULL };

  return in_thousands (amount, units, FALSE);
}

TsFormatted
ts_format_count (gint64 count)
{
  char digits[24];
  int length = g_snprintf (digits, sizeof digits, "%" G_GINT64_FORMAT, count);
  TsFormatted out;
  char *end = out.text;

  for (int i = 0; i < length; i++)
    {
      if (i > (count < 0) && (length - i) % 3 == 0)
        *end++ = ',';
      *end++ = digits[i];
    }
  *end = '\0';
  return out;
}

TsFormatted
ts_format_share (double share)
{
  TsFormatted out;

  g_ascii_formatd (out.text, sizeof out.text, "%.1f", share * 100);
  g_strlcat (out.text, "%", sizeof out.text);
  return out;
}
