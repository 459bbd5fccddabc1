#include "report/chart-data.h"

#include <glib/gi18n-lib.h>

#define LONGEST_LINE 200 /* characters */
#define MOST_LINES 16
#define LARGEST_VALUE 9e18

/* The colours of text and background are those of page.css. */
TsTheme
ts_page_theme (guint which)
{
  TsTheme paper = ts_theme_for_paper (TS_PALETTE_COLOUR);

  return which == TS_PAGE_LIGHT
             ? paper
             : ts_theme_new (TS_PALETTE_COLOUR, 0xffeeeeec, 0xff222226, paper.of[TS_COLOUR_ACCENT]);
}

static void
add_words (TsJson *json, const char *note)
{
  ts_json_string (json, "words");
  yajl_gen_map_open (json);
  ts_json_member (json, "note", note);
  ts_json_member (json, "hint",
                  _ ("Drag or Ctrl+scroll to zoom. Shift+drag or the arrow keys move."));
  ts_json_member (json, "zoomIn", _ ("Zoom in"));
  ts_json_member (json, "zoomOut", _ ("Zoom out"));
  ts_json_member (json, "whole", _ ("Show all"));
  ts_json_member (json, "picture", _ ("Picture"));
  ts_json_member (json, "show", _ ("Show on the timeline"));
  ts_json_member (json, "range", _ ("For {}, from {}"));
  ts_json_member (json, "census", _ ("Census at {}: {}"));
  ts_json_member (json, "resolution", _ ("resolution {}"));
  ts_json_member (json, "exact", _ ("full detail"));
  yajl_gen_map_close (json);
}

TsChartData *
ts_chart_data_new (TsRange range, const char *note)
{
  TsChartData *chart = g_new (TsChartData, 1);

  chart->output = ts_output_new_in_memory ();
  chart->json = ts_json_new (chart->output, FALSE);
  chart->numbers = g_hash_table_new (g_str_hash, g_str_equal);
  chart->texts = g_ptr_array_new_with_free_func (g_free);
  yajl_gen_map_open (chart->json);
  ts_chart_data_add_range (chart, range);
  add_words (chart->json, note);
  return chart;
}

void
ts_chart_data_free (TsChartData *chart)
{
  yajl_gen_free (chart->json);
  ts_output_free (chart->output);
  g_hash_table_unref (chart->numbers);
  g_ptr_array_unref (chart->texts);
  g_free (chart);
}

/* Within a <script>, "</script" and "<!--" would be markup. JSON has "<" only in its strings. */
static void
append_without_markup (GString *out, const char *json)
{
  for (const char *less; (less = strchr (json, '<')) != NULL; json = less + 1)
    g_string_append (g_string_append_len (out, json, less - json), "\\u003c");
  g_string_append (out, json);
}

gboolean
ts_chart_data_finish (TsChartData *chart, GString *out, gsize budget)
{
  gsize start = out->len;

  ts_json_begin_array (chart->json, "texts");
  for (guint i = 0; i < chart->texts->len; i++)
    ts_json_string (chart->json, chart->texts->pdata[i]);
  yajl_gen_array_close (chart->json);
  yajl_gen_map_close (chart->json);
  g_string_append (out, "<script type=\"application/json\" class=\"chart-data\">");
  append_without_markup (out, chart->output->text->str);
  g_string_append (out, "</script>\n");
  if (out->len - start <= budget)
    return TRUE;
  g_string_truncate (out, start);
  return FALSE;
}

void
ts_chart_data_add_integer (TsChartData *chart, const char *key, gint64 value)
{
  ts_json_string (chart->json, key);
  yajl_gen_integer (chart->json, value);
}

void
ts_chart_data_add_real (TsChartData *chart, const char *key, double value)
{
  ts_json_string (chart->json, key);
  ts_json_cell (chart->json, ts_cell_real (isfinite (value) ? value : NAN), TS_UNIT_REAL);
}

void
ts_chart_data_add_range (TsChartData *chart, TsRange range)
{
  ts_chart_data_add_integer (chart, "start", range.start);
  ts_chart_data_add_integer (chart, "end", range.end);
}

static void
add_title (TsChartData *chart, const char *title)
{
  g_autofree char *line = ts_text_to_line (ts_text (title), LONGEST_LINE);

  ts_json_member (chart->json, "title", line);
}

void
ts_chart_data_begin_row (TsChartData *chart, const char *title, const char *style, const char *unit,
                         guint height)
{
  yajl_gen_map_open (chart->json);
  add_title (chart, title);
  ts_json_member (chart->json, "style", style);
  ts_json_member (chart->json, "unit", unit);
  ts_chart_data_add_integer (chart, "height", height);
  ts_json_begin_array (chart->json, "layers");
}

static void
add_colours (TsJson *json, const char *key, TsColour light, TsColour dark)
{
  const TsColour colours[TS_N_PAGE_THEMES] = { light, dark };
  char name[sizeof "#rrggbb"];

  ts_json_begin_array (json, key);
  for (guint theme = 0; theme < TS_N_PAGE_THEMES; theme++)
    {
      g_snprintf (name, sizeof name, "#%06x", colours[theme] & 0xffffff);
      ts_json_string (json, name);
    }
  yajl_gen_array_close (json);
}

void
ts_chart_data_add_layer (TsChartData *chart, const char *title, TsColour light, TsColour dark)
{
  yajl_gen_map_open (chart->json);
  add_title (chart, title);
  add_colours (chart->json, "fill", light, dark);
  add_colours (chart->json, "ink", ts_colour_for_text_on (light), ts_colour_for_text_on (dark));
  yajl_gen_map_close (chart->json);
}

static inline gint64
count_steps (double value, double step)
{
  return value > 0 ? llround (MIN (value / step, LARGEST_VALUE)) : 0;
}

void
ts_chart_data_add_series (TsChartData *chart, const double *values, guint count, guint stride,
                          double step)
{
  yajl_gen_array_open (chart->json);
  for (gsize first = 0, end = 1; first < count; first = end++)
    {
      gint64 value = count_steps (values[first * stride], step);

      while (end < count && count_steps (values[end * stride], step) == value)
        end++;
      yajl_gen_integer (chart->json, value);
      if (end - first > 1)
        yajl_gen_integer (chart->json, -(gint64) (end - first - 1));
    }
  yajl_gen_array_close (chart->json);
}

static void
add_text (TsChartData *chart, TsText text)
{
  g_autofree char *line = ts_text_to_line (text, LONGEST_LINE);
  guint number = GPOINTER_TO_UINT (g_hash_table_lookup (chart->numbers, line));

  if (number == 0)
    {
      number = chart->texts->len + 1;
      g_hash_table_insert (chart->numbers, line, GUINT_TO_POINTER (number));
      g_ptr_array_add (chart->texts, g_steal_pointer (&line));
    }
  yajl_gen_integer (chart->json, number - 1);
}

void
ts_chart_data_add_item (TsChartData *chart, TsRange range, guint lane, int layer, const char *label,
                        const char *lines)
{
  yajl_gen_array_open (chart->json);
  yajl_gen_integer (chart->json, range.start);
  yajl_gen_integer (chart->json, ts_range_length (range));
  yajl_gen_integer (chart->json, lane);
  yajl_gen_integer (chart->json, layer);
  add_text (chart, ts_text (label));
  for (guint i = 0; i < MOST_LINES && *lines != '\0'; i++)
    {
      gsize length = strcspn (lines, "\n");

      add_text (chart, (TsText){ lines, length });
      lines += length + (lines[length] == '\n');
    }
  yajl_gen_array_close (chart->json);
}
