#include "export/comparison.h"

#include <glib/gi18n-lib.h>

#include "compare/difference-table.h"
#include "export/json.h"

#define MAX_NAME 48
#define NUMBER_WIDTH 12

GPtrArray *
ts_comparison_join (GPtrArray *const parts[TS_N_COMPARED])
{
  GPtrArray *all = g_ptr_array_new ();

  for (TsCompared part = 0; part < TS_N_COMPARED; part++)
    g_ptr_array_extend (all, parts[part], NULL, NULL);
  return all;
}

static void
write_json_row (TsJson *json, const TsDifference *difference, gboolean is_named)
{
  yajl_gen_map_open (json);
  ts_json_string (json, "key");
  ts_json_string (json, difference->key);
  if (is_named)
    {
      ts_json_string (json, "name");
      ts_json_string (json, difference->name);
    }
  for (TsDifferenceValue which = 0; which < TS_N_DIFFERENCE_VALUES; which++)
    {
      TsUnit unit;
      TsCell cell = ts_difference_cell (difference, which, &unit);

      ts_json_string (json, ts_difference_column (which)->key);
      ts_json_cell (json, cell, unit);
    }
  yajl_gen_map_close (json);
}

static void
write_json (GPtrArray *const parts[TS_N_COMPARED], TsOutput *output)
{
  g_autoptr (TsJson) json = ts_json_new (output, TRUE);

  yajl_gen_map_open (json);
  for (TsCompared part = 0; part < TS_N_COMPARED; part++)
    {
      ts_json_string (json, ts_compared_key (part));
      yajl_gen_array_open (json);
      for (guint i = 0; i < parts[part]->len; i++)
        write_json_row (json, parts[part]->pdata[i], part != TS_COMPARED_SUMMARY);
      yajl_gen_array_close (json);
    }
  yajl_gen_map_close (json);
}

static int
padding (const char *text, glong width)
{
  return (int) MAX (0, width - g_utf8_strlen (text, -1));
}

/* Without a @difference, it has the titles of the columns. */
static void
append_line (GString *out, const char *label, glong width, const TsDifference *difference)
{
  g_string_append_printf (out, "%s%*s", label, padding (label, width), "");
  for (TsDifferenceValue which = 0; which < TS_N_DIFFERENCE_VALUES; which++)
    {
      g_autofree char *text = difference != NULL
                                  ? ts_difference_format (difference, which)
                                  : g_strdup (_ (ts_difference_column (which)->title));

      g_string_append_printf (out, " %*s%s", padding (text, NUMBER_WIDTH - 1), "", text);
    }
  g_string_append_c (out, '\n');
}

static void
append_part (GString *out, TsCompared part, const GPtrArray *differences, guint n_omitted)
{
  g_autoptr (GPtrArray) shown = g_ptr_array_new ();
  g_autoptr (GPtrArray) labels = g_ptr_array_new_with_free_func (g_free);
  guint limit = part == TS_COMPARED_SUMMARY ? G_MAXUINT : TS_NAMES_LISTED;
  glong width = g_utf8_strlen (ts_compared_title (part), -1);
  const char *last_name = NULL;
  guint n_names = 0;

  for (guint i = 0; i < differences->len; i++)
    {
      TsDifference *difference = differences->pdata[i];
      g_autofree char *name = NULL;

      if (difference->is_detail || ts_difference_is_blank (difference))
        continue;
      n_names += g_strcmp0 (last_name, difference->name) != 0;
      last_name = difference->name;
      if (n_names > limit)
        continue;
      name = ts_text_to_line (ts_text (difference->name), MAX_NAME);
      g_ptr_array_add (shown, difference);
      g_ptr_array_add (labels, g_strdup_printf ("  %s: %s", name, difference->title));
      width = MAX (width, g_utf8_strlen (labels->pdata[labels->len - 1], -1));
    }
  if (shown->len == 0)
    return;
  g_string_append (out, out->len > 0 ? "\n" : "");
  append_line (out, ts_compared_title (part), width, NULL);
  for (guint i = 0; i < shown->len; i++)
    append_line (out, labels->pdata[i], width, shown->pdata[i]);
  n_omitted += n_names - MIN (n_names, limit);
  if (n_omitted > 0)
    g_string_append_printf (out, _ ("  and %u more, which --csv and --json list\n"), n_omitted);
}

void
ts_write_comparison (GPtrArray *const parts[TS_N_COMPARED], const guint n_omitted[TS_N_COMPARED],
                     TsResultStyle style, TsOutput *output)
{
  if (style == TS_STYLE_JSON)
    write_json (parts, output);
  else if (style == TS_STYLE_CSV)
    {
      g_autoptr (GPtrArray) all = ts_comparison_join (parts);
      g_autoptr (TsTable) table = ts_difference_table_new (all);

      ts_write_table (table, style, output);
    }
  else
    for (TsCompared part = 0; part < TS_N_COMPARED; part++)
      append_part (output->text, part, parts[part], n_omitted[part]);
}
