/* What changed since a baseline: the verdict, both timelines, and the figures that moved most. */
#include <glib/gi18n-lib.h>

#include "api/draw.h"
#include "compare/difference-table.h"
#include "export/html.h"
#include "report/sections.h"

#define MOST_NAMES 40

/* Leaves out the details, as the short listing of "compare" does. */
static TsTable *
tabulate (const TsChanges *changes, guint n_names)
{
  g_autoptr (GPtrArray) differences = ts_changes_list (changes, 0, n_names);

  for (guint i = differences->len; i-- > 0;)
    if (((const TsDifference *) differences->pdata[i])->is_detail)
      g_ptr_array_remove_index (differences, i);
  return ts_difference_table_new_titled (differences);
}

static void
append_part (GString *out, TsCompared part, const TsChanges *changes, gsize budget)
{
  guint n_all = ts_changes_count_names (changes);
  gsize start = out->len;

  for (guint n_names = MIN (n_all, MOST_NAMES); n_names > 0; n_names /= 2)
    {
      g_autoptr (TsTable) table = tabulate (changes, n_names);
      g_autofree char *note = g_strdup_printf (_ ("The %u names of %s that changed most."), n_names,
                                               ts_format_count (n_all).text);

      g_string_truncate (out, start);
      if (table->n_rows == 0)
        return;
      ts_html_append_element (out, "h3", NULL, ts_compared_title (part));
      ts_html_append_table (out, table, table->n_rows, ts_difference_table_format);
      if (n_names < n_all)
        ts_html_append_element (out, "p", "faint", note);
      if (out->len - start <= budget)
        return;
    }
}

static void
append_timelines (TsSection *section, gsize budget)
{
  const TsScope *scopes[] = { section->report->baseline, section->scope };
  g_autoptr (TsImage) image = NULL;
  g_autoptr (GError) error = NULL;

  if (scopes[TS_BEFORE]->snapshot->file_kind != TS_FILE_EVENTLOG
      || scopes[TS_AFTER]->snapshot->file_kind != TS_FILE_EVENTLOG)
    return;
  image =
      ts_draw_comparison (scopes, section->report->paths,
                          &(TsDrawOptions){ .format = TS_IMAGE_SVG }, section->cancellable, &error);
  ts_section_append_picture (section, image, error, budget);
}

void
ts_write_comparison_section (TsSection *section)
{
  const TsScope *baseline = section->report->baseline;
  g_autoptr (GPtrArray) parts = NULL;
  g_autofree char *verdict = NULL;

  if (baseline == NULL)
    return;
  parts = ts_changes_new_for_all (baseline, section->scope);
  verdict = ts_verdict_describe (baseline, section->scope);
  ts_section_begin (section, _ ("Comparison"));
  ts_html_append_element (section->out, "p", NULL, verdict);
  append_timelines (section, section->budget / 2);
  for (TsCompared part = 0; part < parts->len; part++)
    append_part (section->out, part, parts->pdata[part], section->budget / 2 / (parts->len + 1));
}
