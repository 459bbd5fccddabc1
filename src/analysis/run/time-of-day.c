#include "analysis/run/time-of-day.h"

#include <glib/gi18n-lib.h>
#include <threadscope/error.h>

#include "format/event-table.h"

GDateTime *
ts_time_of_day (const TsSnapshot *snapshot, TsTime time)
{
  const TsEvent *clock = ts_snapshot_find_metadata (snapshot, TS_EVENT_WALL_CLOCK);
  g_autoptr (GDateTime) second = NULL;

  if (clock == NULL)
    return NULL;
  second = g_date_time_new_from_unix_utc (
      (gint64) MIN (ts_event_get (clock, "seconds").number, G_MAXUINT32 * G_GUINT64_CONSTANT (16)));
  time += (TsTime) ts_event_get (clock, "nanoseconds").number - clock->time;
  return second != NULL ? g_date_time_add (second, time / TS_US) : NULL;
}

char *
ts_time_of_day_format (const TsSnapshot *snapshot, TsTime time, gboolean has_date)
{
  g_autoptr (GDateTime) moment = ts_time_of_day (snapshot, time);
  g_autoptr (GDateTime) local = moment != NULL ? g_date_time_to_local (moment) : NULL;

  return local != NULL ? g_date_time_format (local, has_date ? "%F %H:%M:%S.%f %:z" : "%H:%M:%S.%f")
                       : NULL;
}

static gboolean
lack_clock (GError **error)
{
  g_set_error (error, TS_ERROR, TS_ERROR_NOT_RECORDED,
               _ ("The log does not say at what time of day it was recorded"));
  return FALSE;
}

/* The date of an access log, "31/Dec/2026", as "2026-12-31". */
static char *
reorder_date (const char *date)
{
  static const char months[] = "jan feb mar apr may jun jul aug sep oct nov dec";
  g_autofree char *small = g_ascii_strdown (date, -1);
  g_auto (GStrv) parts = g_strsplit (small, "/", -1);
  const char *month = g_strv_length (parts) == 3 ? strstr (months, parts[1]) : NULL;

  return month != NULL
             ? g_strdup_printf ("%s-%02d-%s", parts[2], (int) (month - months) / 4 + 1, parts[0])
             : g_strdup (date);
}

/* Brings the parts into the one spelling that GLib reads. */
static GDateTime *
read_parts (const GMatchInfo *match, const char *date)
{
  g_autofree char *hour = g_match_info_fetch_named (match, "hour");
  g_autofree char *minute = g_match_info_fetch_named (match, "minute");
  g_autofree char *second = g_match_info_fetch_named (match, "second");
  g_autofree char *zone = g_match_info_fetch_named (match, "zone");
  g_autofree char *day = reorder_date (date);
  g_autoptr (GTimeZone) local = g_time_zone_new_local ();
  g_autofree char *text =
      g_strdup_printf ("%sT%s%s:%s:%s%s", day, strlen (hour) == 1 ? "0" : "", hour, minute,
                       second != NULL && *second != '\0' ? second : "00",
                       zone == NULL              ? ""
                       : g_ascii_isalpha (*zone) ? "Z"
                                                 : zone);

  return g_date_time_new_from_iso8601 (text, local);
}

static GDateTime *
read_nearest (const GMatchInfo *match, GDateTime *middle)
{
  g_autofree char *date = g_match_info_fetch_named (match, "date");
  GDateTime *nearest = NULL;

  if (*date != '\0')
    return read_parts (match, date);
  for (int days = -1; days <= 1; days++)
    {
      g_autoptr (GDateTime) other_day = g_date_time_add_days (middle, days);
      g_autofree char *day = other_day != NULL ? g_date_time_format (other_day, "%F") : NULL;
      g_autoptr (GDateTime) moment = day != NULL ? read_parts (match, day) : NULL;

      if (moment != NULL
          && (nearest == NULL
              || ABS (g_date_time_difference (moment, middle))
                     < ABS (g_date_time_difference (nearest, middle))))
        {
          g_clear_pointer (&nearest, g_date_time_unref);
          nearest = g_steal_pointer (&moment);
        }
    }
  return nearest;
}

gboolean
ts_moment_parse (const TsSnapshot *snapshot, const char *text, TsTime *time, GError **error)
{
  g_autoptr (GRegex) form = NULL;
  g_autoptr (GMatchInfo) match = NULL;
  g_autoptr (GDateTime) zero = NULL;
  g_autoptr (GDateTime) middle = NULL;
  g_autoptr (GDateTime) moment = NULL;
  g_autofree char *shown = NULL;

  if (!ts_is_time_of_day (text))
    return ts_time_parse (text, time, error);
  zero = ts_time_of_day (snapshot, 0);
  middle = ts_time_of_day (snapshot, snapshot->span.start + ts_range_length (snapshot->span) / 2);
  if (zero == NULL || middle == NULL)
    return lack_clock (error);
  form =
      g_regex_new ("^[\\s[]*(?:(?<date>\\d{4}-\\d\\d-\\d\\d|\\d\\d/[a-z]{3}/\\d{4})(?:[T:]|\\s+))?"
                   "(?<hour>\\d\\d?):(?<minute>\\d\\d)(?::(?<second>\\d\\d(?:[.,]\\d+)?))?"
                   "\\s*(?<zone>Z|UTC|GMT|[+-]\\d\\d(?::?\\d\\d)?)?[\\s\\]]*$",
                   G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
  if (g_regex_match (form, text, 0, &match) && (moment = read_nearest (match, middle)) != NULL)
    {
      *time = CLAMP (g_date_time_difference (moment, zero), 0, TS_TIME_MAX / TS_US) * TS_US;
      return TRUE;
    }
  shown = ts_text_to_line (ts_text (text), 80);
  g_set_error (error, TS_ERROR, TS_ERROR_BAD_VALUE,
               _ ("“%s” is not a time of day such as 14:03:22.5 or 2026-12-31 14:03:22 +01:00"),
               shown);
  return FALSE;
}

TsTable *
ts_table_with_times_of_day (const TsTable *table, const TsSnapshot *snapshot, GError **error)
{
  g_autofree TsColumnSpec *specs = g_new (TsColumnSpec, table->n_columns);
  g_autofree TsCell *cells = g_new (TsCell, table->n_columns);
  g_autoptr (GPtrArray) texts = g_ptr_array_new_with_free_func (g_free);
  TsTable *copy;

  if (ts_snapshot_find_metadata (snapshot, TS_EVENT_WALL_CLOCK) == NULL && !lack_clock (error))
    return NULL;
  for (guint i = 0; i < table->n_columns; i++)
    {
      specs[i] = table->columns[i].spec;
      specs[i].unit = specs[i].unit == TS_UNIT_TIME ? TS_UNIT_TEXT : specs[i].unit;
    }
  copy = ts_table_new (specs, table->n_columns);
  for (gsize row = 0; row < table->n_rows; row++, g_ptr_array_set_size (texts, 0))
    {
      for (guint i = 0; i < table->n_columns; i++)
        {
          cells[i] = ts_table_get (table, row, i);
          if (table->columns[i].spec.unit != TS_UNIT_TIME)
            continue;
          g_ptr_array_add (texts, cells[i].integer != TS_NULL
                                      ? ts_time_of_day_format (snapshot, cells[i].integer, TRUE)
                                      : NULL);
          cells[i] = ts_cell_text (ts_text (texts->pdata[texts->len - 1]));
        }
      ts_table_add_row (copy, cells);
    }
  return copy;
}
