#include "analysis/spans/tail-table.h"

#include <glib/gi18n-lib.h>
#include <threadscope/error.h>

#define LONGEST_NAME 120
#define MOST_DESCRIBED 3
#define LEAST_DESCRIBED 0.1

static const TsColumnSpec columns[] = {
  { "span", N_ ("Inside"), TS_UNIT_TEXT, N_ ("The innermost span that was open") },
  { "cause", N_ ("Cause"), TS_UNIT_TEXT,
    N_ ("running, runnable, gc, mvar, stm, blackhole, sleep, io, foreign or other") },
  { "released_by", N_ ("Released by"), TS_UNIT_TEXT,
    N_ ("The open spans, or else the label, of the thread that it waited for") },
  { "typical_ns", N_ ("Typical"), TS_UNIT_DURATION,
    N_ ("The mean time in one of the other spans") },
  { "slow_ns", N_ ("Slow"), TS_UNIT_DURATION, N_ ("The mean time in one of the slowest") },
  { "excess_ns", N_ ("Extra"), TS_UNIT_DURATION, N_ ("The difference") },
};

char *
ts_tail_describe_lengths (const TsTail *tail, TsText name)
{
  g_autofree char *line = ts_text_to_line (name, LONGEST_NAME);
  GString *text = g_string_new (NULL);

  g_string_printf (
      text, _ ("The slowest %s of %s “%s” spans took %s on average, and the others %s."),
      ts_format_count (tail->n_slow).text, ts_format_count (tail->members->len).text, line,
      ts_format_duration (tail->slow).text, ts_format_duration (tail->typical).text);
  if (tail->median < tail->typical / 4)
    g_string_append_printf (text, _ (" More of them are slow, as the median is only %s."),
                            ts_format_duration (tail->median).text);
  return g_string_free (text, FALSE);
}

static TsTime
excess_at (const TsTail *tail, guint place)
{
  return MAX (g_array_index (tail->rows, TsTailRow, place).slow
                  - g_array_index (tail->rows, TsTailRow, place).typical,
              0);
}

/* What the slow ones do less of is not set against what they do more of. */
static double
share_at (const TsTail *tail, guint place)
{
  double total = 0;

  for (guint i = 0; i < tail->rows->len; i++)
    total += (double) excess_at (tail, i);
  return (double) excess_at (tail, place) / MAX (total, 1);
}

double
ts_tail_share_of_cause (const TsTail *tail)
{
  const TsTailRow *rows = (const TsTailRow *) tail->rows->data;
  double shared = 0;

  for (guint i = 0; i < tail->rows->len; i++)
    shared += rows[i].cause == rows[0].cause ? (double) excess_at (tail, i) : 0;
  return share_at (tail, 0) * shared / (double) MAX (excess_at (tail, 0), 1);
}

char *
ts_tail_row_describe (const TsTailRow *row, TsText name)
{
  static const char *const doings[TS_N_SPENT] = {
    [TS_SPENT_RUNNING] = N_ ("running"),
    [TS_SPENT_RUNNABLE] = N_ ("waiting for a capability"),
    [TS_SPENT_GC] = N_ ("stopped by GC"),
    [TS_SPENT_MVAR] = N_ ("waiting for an MVar"),
    [TS_SPENT_STM] = N_ ("waiting in STM"),
    [TS_SPENT_BLACK_HOLE] = N_ ("waiting for a thunk"),
    [TS_SPENT_SLEEP] = N_ ("asleep"),
    [TS_SPENT_IO] = N_ ("waiting for I/O"),
    [TS_SPENT_FOREIGN] = N_ ("in foreign calls"),
    [TS_SPENT_OTHER] = N_ ("blocked"),
  };
  g_autofree char *inside = ts_text_to_line (row->span, LONGEST_NAME);
  g_autofree char *holder = ts_text_to_line (ts_text (row->holder), LONGEST_NAME);
  GString *text = g_string_new (_ (doings[row->cause]));

  if (row->span.length > 0 && !ts_text_equal (row->span, name))
    g_string_append_printf (text, _ (" inside “%s”"), inside);
  if (row->holder != NULL)
    g_string_append_printf (text,
                            row->cause == TS_SPENT_RUNNABLE ? _ (", behind “%s”")
                            : ts_tail_row_is_woken_late (row)
                                ? _ (", and woken late as “%s” keeps a capability")
                            : name.length > 0 && ts_text_has_prefix (ts_text (row->holder), name)
                                ? _ (", until another “%s” lets go")
                                : _ (", until “%s” lets go"),
                            holder);
  else if (ts_tail_row_is_interrupted (row))
    g_string_append (text, _ (", which no thread ends, as when a timeout fires"));
  return g_string_free (text, FALSE);
}

char *
ts_tail_describe_causes (const TsTail *tail, TsText name)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < MIN (tail->rows->len, MOST_DESCRIBED) && tail->slow > tail->typical
                    && (i == 0 || share_at (tail, i) >= LEAST_DESCRIBED);
       i++)
    {
      g_autofree char *doing =
          ts_tail_row_describe (&g_array_index (tail->rows, TsTailRow, i), name);

      g_string_append_printf (
          text, i == 0 ? _ ("%s of the extra time is spent %s.") : _ (" %s is spent %s."),
          ts_format_share (share_at (tail, i)).text, doing);
    }
  return g_string_free (text, FALSE);
}

static TsTable *
tabulate (const TsTail *tail)
{
  TsTable *table = ts_table_new (columns, G_N_ELEMENTS (columns));

  for (guint i = 0; i < tail->rows->len; i++)
    {
      const TsTailRow *row = &g_array_index (tail->rows, TsTailRow, i);

      ts_table_add_row (table, (TsCell[]){ ts_cell_text (row->span),
                                           ts_cell_text (ts_text (ts_spent_key (row->cause))),
                                           ts_cell_text (ts_text (row->holder)),
                                           { row->typical },
                                           { row->slow },
                                           { row->slow - row->typical } });
    }
  return table;
}

TsTable *
ts_tail_table_new (const TsScope *scope, const char *name, double percentile, char **summary,
                   GCancellable *cancellable, GError **error)
{
  g_autoptr (TsSpanKinds) kinds = NULL;
  g_autoptr (TsTail) tail = NULL;
  g_autofree char *lengths = NULL;
  g_autofree char *causes = NULL;

  if (!ts_need_check (TS_NEEDS_SCHEDULER_EVENTS, scope->snapshot, error)
      || (kinds = ts_span_kinds_new (scope, cancellable)) == NULL)
    return NULL;
  tail = ts_tail_new (kinds, ts_span_kinds_find (kinds, name), percentile);
  if (tail->members->len < 2)
    {
      g_autofree char *shown = ts_text_to_line (ts_text (name), LONGEST_NAME);

      g_set_error (
          error, TS_ERROR, TS_ERROR_NOT_RECORDED,
          _ ("A tail needs two or more spans called “%s”, and this part of the log has %u; "
             "“spans” lists the names"),
          shown, tail->members->len);
      return NULL;
    }
  if (!ts_tails_explain (kinds, &tail, 1, cancellable))
    return NULL;
  lengths = ts_tail_describe_lengths (tail, ts_text (name));
  causes = ts_tail_describe_causes (tail, ts_text (name));
  if (summary != NULL)
    *summary = g_strjoin (
        " ", lengths, causes,
        kinds->leaves_some_out ? _ ("Spans that end after the range are left out.") : NULL, NULL);
  return tabulate (tail);
}

TS_TABLE_BUILDER (build_tail)
{
  return ts_tail_table_new (scope, options->argument, TS_USUAL_PERCENTILE, NULL, cancellable,
                            error);
}

const TsTableSpec ts_tail_table = {
  .name = "tail",
  .summary = N_ ("What the slowest 1% of the spans of one name spend their extra time on"),
  TS_COLUMNS (columns),
  .parameter = &(const TsParameter){ "name", N_ ("NAME"), N_ ("The name of the spans"),
                                     .is_required = TRUE },
  .needs = TS_NEEDS_SPANS,
  .command = "tail",
  .build = build_tail,
};
