#include "export/comparison.h"

#include <glib/gi18n-lib.h>

#include "compare/difference-table.h"
#include "export/csv.h"
#include "export/json.h"
#include "export/plain.h"

#define NAMES_LISTED 10 /* rows of each part, in the text listing */
#define NAMES_AT_ONCE 256
#define MAX_NAME 48
#define NUMBER_WIDTH 12

static void
write_json_row (TsJson *json, const TsDifference *difference, gboolean is_named)
{
  yajl_gen_map_open (json);
  ts_json_member (json, "key", difference->key);
  if (is_named)
    ts_json_member (json, "name", difference->name);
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
append_csv_row (GString *out, const TsDifference *difference)
{
  ts_csv_append_cell (ts_cell_text (ts_text (difference->key)), TS_UNIT_TEXT, out);
  for (TsDifferenceValue which = 0; which < TS_N_DIFFERENCE_VALUES; which++)
    ts_csv_append_cell (ts_difference_real (difference, which), TS_UNIT_REAL,
                        g_string_append_c (out, ','));
  g_string_append_c (out, '\n');
}

/* Without @json it is CSV. */
static void
write_whole_part (TsCompared part, const TsChanges *changes, TsJson *json, TsOutput *output)
{
  if (json != NULL)
    ts_json_begin_array (json, ts_compared_key (part));
  for (guint rank = 0; rank < ts_changes_count_names (changes) && ts_output_drain (output);
       rank += NAMES_AT_ONCE)
    {
      g_autoptr (GPtrArray) differences = ts_changes_list (changes, rank, NAMES_AT_ONCE);

      for (guint i = 0; i < differences->len; i++)
        if (json != NULL)
          write_json_row (json, differences->pdata[i], part != TS_COMPARED_SUMMARY);
        else
          append_csv_row (output->text, differences->pdata[i]);
    }
  if (json != NULL)
    yajl_gen_array_close (json);
}

/* Without a @difference, it has the titles of the columns. */
static void
append_line (GString *out, const char *label, guint width, const TsDifference *difference)
{
  TsJudgement judgement = difference != NULL ? ts_difference_judge (difference) : TS_CHANGE_NEUTRAL;

  ts_plain_append_aligned (label, width, TRUE, out);
  for (TsDifferenceValue which = 0; which < TS_N_DIFFERENCE_VALUES; which++)
    {
      g_autofree char *text = difference != NULL
                                  ? ts_difference_format (difference, which)
                                  : g_strdup (_ (ts_difference_column (which)->title));

      g_string_append_c (out, ' ');
      ts_plain_append_aligned (text, NUMBER_WIDTH - 1, FALSE, out);
    }
  if (judgement != TS_CHANGE_NEUTRAL)
    g_string_append_printf (out, "  %s", ts_judgement_title (judgement));
  g_string_append_c (out, '\n');
}

static GPtrArray *
list_largest (const TsChanges *changes, guint *n_omitted)
{
  GPtrArray *differences = ts_changes_list (changes, 0, 0);
  guint n_names = 0;

  for (guint rank = 0; rank < ts_changes_count_names (changes); rank++)
    if (ts_changes_has_figures (changes, rank) && n_names++ < NAMES_LISTED)
      g_ptr_array_extend_and_steal (differences, ts_changes_list (changes, rank, 1));
  *n_omitted = n_names - MIN (n_names, NAMES_LISTED);
  return differences;
}

static void
append_part (GString *out, TsCompared part, const TsChanges *changes)
{
  guint n_omitted;
  g_autoptr (GPtrArray) differences = list_largest (changes, &n_omitted);
  g_autoptr (GPtrArray) shown = g_ptr_array_new ();
  g_autoptr (GPtrArray) labels = g_ptr_array_new_with_free_func (g_free);
  guint width = ts_plain_width (ts_compared_title (part));

  for (guint i = 0; i < differences->len; i++)
    {
      TsDifference *difference = differences->pdata[i];
      g_autofree char *name = ts_text_to_line (ts_text (difference->name), MAX_NAME);

      if (difference->is_detail || ts_difference_is_blank (difference))
        continue;
      g_ptr_array_add (shown, difference);
      g_ptr_array_add (labels, g_strdup_printf ("  %s: %s", name, difference->title));
      width = MAX (width, ts_plain_width (labels->pdata[labels->len - 1]));
    }
  if (shown->len == 0)
    return;
  g_string_append_c (out, '\n');
  append_line (out, ts_compared_title (part), width, NULL);
  for (guint i = 0; i < shown->len; i++)
    append_line (out, labels->pdata[i], width, shown->pdata[i]);
  if (n_omitted > 0)
    g_string_append_printf (out, _ ("  and %u more, which --csv and --json list\n"), n_omitted);
}

void
ts_write_comparison (const char *verdict, const GPtrArray *parts, TsResultStyle style,
                     TsOutput *output)
{
  g_autoptr (TsJson) json = style == TS_STYLE_JSON ? ts_json_new (output, TRUE) : NULL;

  if (json != NULL)
    {
      yajl_gen_map_open (json);
      ts_json_member (json, "verdict", verdict);
    }
  else if (style == TS_STYLE_CSV)
    g_string_append (output->text, "key,before,after,change,relative_change\n");
  else
    g_string_append_printf (output->text, "%s\n", verdict);
  for (TsCompared part = 0; part < parts->len; part++)
    if (style == TS_STYLE_TEXT)
      append_part (output->text, part, parts->pdata[part]);
    else
      write_whole_part (part, parts->pdata[part], json, output);
  if (json != NULL)
    yajl_gen_map_close (json);
}
