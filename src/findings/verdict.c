#include "findings/verdict.h"

#include <glib/gi18n-lib.h>

#include "analysis/gc/cap-account.h"
#include "analysis/run/breakdown.h"
#include "analysis/table/spec.h"
#include "base/order.h"
#include "findings/cause.h"

#define LEAST_NAMED 0.02
#define NOTABLE_LINGERING 0.1

static const struct
{
  const char *key;
  const char *title;
  const char *sentence;
} shares[TS_N_SHARES] = {
  [TS_SHARE_USED] = { "used", N_ ("Running threads") },
  [TS_SHARE_OTHER_THREADS] = { "other-threads", N_ ("Threads that the filter leaves out"),
                               N_ ("Other threads account for %s.") },
  [TS_SHARE_WAITING] = { "waiting", N_ ("Waiting for timers, I/O or foreign calls"),
                         N_ ("The program waited for the outside world for %s, which is "
                             "no loss.") },
  [TS_SHARE_EXIT] = { "exit", N_ ("The runtime’s exit"), N_ ("The runtime’s exit took %s.") },
  [TS_SHARE_DISABLED] = { "disabled", N_ ("Disabled capabilities"),
                          N_ ("Capabilities were disabled for %s.") },
  [TS_SHARE_UNKNOWN] = { "unknown", N_ ("Not in the log"), N_ ("The log does not show %s.") },
};

static double
share_of (const TsLosses *losses, TsTime time)
{
  return (double) time / (double) MAX (losses->elapsed, 1);
}

static int
compare_costs (gconstpointer a, gconstpointer b, gpointer costs)
{
  return TS_COMPARE (((const TsTime *) costs)[*(const TsCauseId *) b],
                     ((const TsTime *) costs)[*(const TsCauseId *) a]);
}

/* The causes (TsCauseId) that cost anything, the costliest first, and then what is unexplained. */
static GArray *
rank_causes (const TsLosses *losses)
{
  GArray *causes = g_array_new (FALSE, FALSE, sizeof (TsCauseId));

  for (TsCauseId cause = 0; cause < TS_N_CAUSES; cause++)
    if (losses->costs[cause] > 0 && cause != TS_CAUSE_UNEXPLAINED)
      g_array_append_val (causes, cause);
  g_array_sort_with_data (causes, compare_costs, (gpointer) losses->costs);
  return g_array_append_vals (causes, &(TsCauseId){ TS_CAUSE_UNEXPLAINED }, 1);
}

static void
append_costs (GString *text, const TsLosses *losses)
{
  g_autoptr (GArray) causes = rank_causes (losses);
  TsTime rest = losses->lost;

  g_string_append_printf (text, _ ("\nLost %s of the time"),
                          ts_format_share (share_of (losses, losses->lost)).text);
  for (guint i = 0; i < causes->len; i++)
    {
      TsCauseId cause = g_array_index (causes, TsCauseId, i);

      if (share_of (losses, losses->costs[cause]) < LEAST_NAMED)
        continue;
      g_string_append (text, rest == losses->lost ? ":" : "");
      g_string_append_printf (text, _ ("\n• %s to %s"),
                              ts_format_share (share_of (losses, losses->costs[cause])).text,
                              _ (ts_causes[cause]->loss));
      rest -= losses->costs[cause];
    }
  if (rest == losses->lost)
    g_string_append_c (text, '.');
  else if (share_of (losses, rest) >= 0.0005)
    g_string_append_printf (text, _ ("\n• %s to smaller causes"),
                            ts_format_share (share_of (losses, rest)).text);
}

char *
ts_findings_describe_losses (const TsFindings *findings)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < findings->losses->len; i++)
    {
      const TsLosses *losses = &g_array_index (findings->losses, TsLosses, i);
      g_autofree char *use = ts_describe_capabilities_used (
          share_of (losses, losses->shares[TS_SHARE_USED]) * losses->n_caps, losses->n_caps);

      if (losses->shares[TS_SHARE_USED] + losses->shares[TS_SHARE_WAITING] == 0)
        continue;
      g_string_append (text, text->len > 0 ? "\n" : "");
      if (losses->process > 0)
        g_string_append_printf (text, _ ("Process %u: "), losses->process);
      g_string_append_printf (text, "%s.", use);
      append_costs (text, losses);
      for (TsShare share = TS_SHARE_USED + 1; share < TS_N_SHARES; share++)
        if (share_of (losses, losses->shares[share]) >= LEAST_NAMED)
          g_string_append_printf (g_string_append_c (text, '\n'), _ (shares[share].sentence),
                                  ts_format_share (share_of (losses, losses->shares[share])).text);
      if (share_of (losses, losses->lingering) >= NOTABLE_LINGERING)
        g_string_append_printf (text,
                                _ ("\nFor %s, capabilities without work were slow to leave a "
                                   "collection. The timeline has that as “%s”."),
                                ts_format_share (share_of (losses, losses->lingering)).text,
                                ts_time_part_title (TS_PART_GC_WAIT));
    }
  return g_string_free (text, FALSE);
}

static const TsColumnSpec columns[] = {
  { "id", N_ ("Id"), TS_UNIT_TEXT,
    N_ ("A finding’s id; or used, waiting, exit, disabled, unknown or other-threads") },
  { "title", N_ ("Went to"), TS_UNIT_TEXT, N_ ("The same for people") },
  { "lost", N_ ("Lost"), TS_UNIT_BOOLEAN, N_ ("Whether that time counts as lost") },
  { "time_ns", N_ ("Time"), TS_UNIT_DURATION, N_ ("Its part of the elapsed time") },
  { "share", N_ ("Share"), TS_UNIT_SHARE, N_ ("Its share of the capabilities’ time") },
  { "process", N_ ("Process"), TS_UNIT_ID, N_ ("Its number, in a merged log") },
};

static void
add_row (TsTable *table, const TsLosses *losses, const char *id, const char *title,
         gboolean is_lost, TsTime time)
{
  g_autofree char *capital = g_utf8_strup (title, g_utf8_next_char (title) - title);
  g_autofree char *shown = g_strconcat (capital, g_utf8_next_char (title), NULL);

  ts_table_add_row (table, (TsCell[]){ ts_cell_text (ts_text (id)),
                                       ts_cell_text (ts_text (shown)),
                                       { is_lost },
                                       { time },
                                       ts_cell_real (share_of (losses, time)),
                                       { losses->process > 0 ? losses->process : TS_NULL } });
}

static void
add_rows (TsTable *table, const TsLosses *losses)
{
  g_autoptr (GArray) causes = rank_causes (losses);

  for (TsShare share = 0; share < TS_N_SHARES; share++)
    if (losses->shares[share] > 0 || share == TS_SHARE_USED)
      add_row (table, losses, shares[share].key, _ (shares[share].title), FALSE,
               losses->shares[share]);
  for (guint i = 0; i < causes->len; i++)
    {
      TsCauseId cause = g_array_index (causes, TsCauseId, i);

      add_row (table, losses, ts_causes[cause]->id, _ (ts_causes[cause]->loss), TRUE,
               losses->costs[cause]);
    }
}

TS_TABLE_BUILDER (build_losses)
{
  g_autoptr (TsFindings) findings = ts_diagnose (scope, cancellable);
  TsTable *table = findings != NULL ? ts_table_new (columns, G_N_ELEMENTS (columns)) : NULL;

  for (guint i = 0; findings != NULL && i < findings->losses->len; i++)
    add_rows (table, &g_array_index (findings->losses, TsLosses, i));
  return table;
}

const TsTableSpec ts_losses_table = {
  .name = "losses",
  .summary = N_ ("How the elapsed time splits into what was used and what each cause cost"),
  TS_COLUMNS (columns),
  .needs = TS_NEEDS_SCHEDULER_EVENTS,
  .command = "losses",
  .build = build_losses,
};
