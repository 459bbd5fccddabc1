/* What the slowest spans spend their extra time on, for the kinds whose tails are longest. */
#include <glib/gi18n-lib.h>

#include "analysis/spans/tail-table.h"
#include "base/order.h"
#include "export/html.h"
#include "report/sections.h"

#define MOST_TAILS MIN (TS_MAX_TAILS, 5)
#define FEWEST_SPANS 20

static int
compare_excess (gconstpointer first, gconstpointer second)
{
  const TsTail *a = *(TsTail *const *) first;
  const TsTail *b = *(TsTail *const *) second;

  return TS_COMPARE (b->slow - b->typical, a->slow - a->typical);
}

static GPtrArray *
choose_tails (const TsSpanKinds *kinds)
{
  GPtrArray *tails = g_ptr_array_new_with_free_func ((GDestroyNotify) ts_tail_free);

  for (guint kind = 0; kind < kinds->members->len; kind++)
    {
      GArray *members = kinds->members->pdata[kind];

      if (members != NULL && members->len >= FEWEST_SPANS)
        g_ptr_array_add (tails, ts_tail_new (kinds, g_array_copy (members), TS_USUAL_PERCENTILE));
    }
  g_ptr_array_sort (tails, compare_excess);
  g_ptr_array_set_size (tails, (int) MIN (tails->len, MOST_TAILS));
  return tails;
}

/* Where the table "tail" has three columns for a cause, this has it in words. */
static TsTable *
tabulate (const TsTail *tail, TsText name)
{
  static const TsColumnSpec columns[] = {
    { "spent", N_ ("Time spent"), TS_UNIT_TEXT },
    { "typical_ns", N_ ("Typical"), TS_UNIT_DURATION },
    { "slow_ns", N_ ("Slow"), TS_UNIT_DURATION },
    { "excess_ns", N_ ("Extra"), TS_UNIT_DURATION },
  };
  TsTable *table = ts_table_new (columns, G_N_ELEMENTS (columns));

  for (guint i = 0; i < tail->rows->len; i++)
    {
      const TsTailRow *row = &g_array_index (tail->rows, TsTailRow, i);
      g_autofree char *spent = ts_tail_row_describe (row, name);

      ts_table_add_row (table, (TsCell[]){ ts_cell_text (ts_text (spent)),
                                           { row->typical },
                                           { row->slow },
                                           { row->slow - row->typical } });
    }
  return table;
}

static void
append_tail (TsSection *section, const TsSpanKinds *kinds, const TsTail *tail)
{
  const TsSpan *span = ts_spans_at (kinds->spans, g_array_index (tail->members, guint32, 0));
  TsText name = kinds->kind_names[span->name];
  g_autofree char *lengths = ts_tail_describe_lengths (tail, name);
  g_autofree char *causes = ts_tail_describe_causes (tail, name);
  g_autoptr (TsTable) table = tabulate (tail, name);

  ts_html_append_element (section->out, "h3", NULL, lengths);
  ts_html_append_element (section->out, "p", NULL, causes);
  ts_section_append_table (section, table, table->n_rows, section->budget / (2 * MOST_TAILS));
}

void
ts_write_tail_section (TsSection *section)
{
  g_autoptr (TsSpanKinds) kinds = NULL;
  g_autoptr (GPtrArray) tails = NULL;

  if (!ts_need_is_met (TS_NEEDS_SCHEDULER_EVENTS, section->scope->snapshot)
      || !ts_need_is_met (TS_NEEDS_SPANS, section->scope->snapshot)
      || (kinds = ts_span_kinds_new (section->scope, section->cancellable)) == NULL)
    return;
  tails = choose_tails (kinds);
  if (tails->len == 0
      || !ts_tails_explain (kinds, (TsTail *const *) tails->pdata, tails->len,
                            section->cancellable))
    return;
  ts_section_begin (section, _ ("The tail"));
  for (guint i = 0; i < tails->len; i++)
    append_tail (section, kinds, tails->pdata[i]);
}
