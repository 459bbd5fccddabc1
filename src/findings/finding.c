#include "findings/finding.h"

#include <glib/gi18n-lib.h>

#include "analysis/table/spec.h"
#include "base/choices.h"
#include "findings/cause.h"

#define LITTLE_LOSS 0.15

static void
finding_clear (gpointer data)
{
  TsFinding *finding = data;

  g_free (finding->title);
  g_free (finding->evidence);
  g_free (finding->advice);
  g_free (finding->flags);
  g_free (finding->figure);
  g_free (finding->action);
}

TsFindings *
ts_findings_new (void)
{
  TsFindings *findings = g_atomic_rc_box_new (TsFindings);

  findings->items = g_array_new (FALSE, FALSE, sizeof (TsFinding));
  findings->losses = g_array_new (FALSE, FALSE, sizeof (TsLosses));
  g_array_set_clear_func (findings->items, finding_clear);
  return findings;
}

static void
findings_clear (gpointer data)
{
  TsFindings *findings = data;

  g_array_unref (findings->items);
  g_array_unref (findings->losses);
}

void
ts_findings_unref (TsFindings *findings)
{
  g_atomic_rc_box_release_full (findings, findings_clear);
}

const char *
ts_finding_id_find (const char *typed, GError **error)
{
  const char *ids[TS_N_CAUSES];
  const char *const *id;

  for (guint i = 0; i < TS_N_CAUSES; i++)
    ids[i] = ts_causes[i]->id;
  id = ts_choices_pick (TS_CHOICES_OF (ids), typed, _ ("There is no finding “%s”; there are %s"),
                        error);
  return id != NULL ? *id : NULL;
}

guint
ts_findings_count (const TsFindings *findings, TsSeverity severity)
{
  guint count = 0;

  for (guint i = 0; i < findings->items->len; i++)
    count += ts_findings_at (findings, i)->severity <= severity;
  return count;
}

gboolean
ts_findings_are_clean (const TsFindings *findings)
{
  for (guint i = 0; i < findings->items->len; i++)
    if (ts_findings_at (findings, i)->cause != TS_CAUSE_NOT_CHECKED)
      return FALSE;
  for (guint i = 0; i < findings->losses->len; i++)
    {
      const TsLosses *losses = &g_array_index (findings->losses, TsLosses, i);

      if ((losses->elapsed < TS_MIN_COST && findings->items->len > 0)
          || (losses->lost >= TS_MIN_COST
              && (double) losses->lost > LITTLE_LOSS * (double) losses->elapsed))
        return FALSE;
    }
  return TRUE;
}

void
ts_words_append (char **text, const char *more)
{
  g_autofree char *before = *text;

  *text = before != NULL ? g_strjoin (" ", before, more, NULL) : g_strdup (more);
}

char *
ts_findings_describe (const TsFindings *findings)
{
  guint n_warnings = ts_findings_count (findings, TS_SEVERITY_WARNING);
  guint n_notes = findings->items->len - n_warnings;
  GString *text;

  if (ts_findings_are_clean (findings))
    return g_strdup (_ ("No problems found"));
  if (findings->items->len == 0)
    return g_strdup (_ ("No single cause stands out"));
  text = g_string_new (_ ("No warnings"));
  if (n_warnings > 0)
    g_string_printf (text, g_dngettext (GETTEXT_PACKAGE, "%u warning", "%u warnings", n_warnings),
                     n_warnings);
  if (n_notes > 0)
    g_string_append_printf (text, g_dngettext (GETTEXT_PACKAGE, ", %u note", ", %u notes", n_notes),
                            n_notes);
  return g_string_free (text, FALSE);
}

static const TsColumnSpec columns[] = {
  { "id", N_ ("Rule"), TS_UNIT_TEXT, N_ ("The finding’s name for scripts") },
  { "severity", N_ ("Severity"), TS_UNIT_TEXT, N_ ("warning or note") },
  { "title", N_ ("Finding"), TS_UNIT_TEXT, N_ ("What is wrong") },
  { "evidence", N_ ("Evidence"), TS_UNIT_TEXT, N_ ("The figures that show it") },
  { "advice", N_ ("Advice"), TS_UNIT_TEXT, N_ ("What to try") },
  { "start_ns", N_ ("Start"), TS_UNIT_TIME, N_ ("Where its worst instance begins") },
  { "end_ns", N_ ("End"), TS_UNIT_TIME, N_ ("Where that ends") },
  { "cost_ns", N_ ("Cost"), TS_UNIT_DURATION, N_ ("Its part of the lost time") },
  { "thread", N_ ("Thread"), TS_UNIT_ID, N_ ("The thread most concerned") },
  { "flags", N_ ("Flags"), TS_UNIT_TEXT, N_ ("The runtime flags that the advice names") },
  { "bytes_per_minute", N_ ("A minute"), TS_UNIT_BYTES, N_ ("How fast memory grows") },
};

TsTable *
ts_findings_table (const TsFindings *findings)
{
  TsTable *table = ts_table_new (columns, G_N_ELEMENTS (columns));

  for (guint i = 0; i < findings->items->len; i++)
    {
      const TsFinding *finding = ts_findings_at (findings, i);
      gboolean has_place = ts_range_length (finding->worst) > 0;

      ts_table_add_row (
          table,
          (TsCell[]){ ts_cell_text (ts_text (finding->id)),
                      ts_cell_text (ts_text (ts_severity_key (finding->severity))),
                      ts_cell_text (ts_text (finding->title)),
                      ts_cell_text (ts_text (finding->evidence)),
                      ts_cell_text (ts_text (finding->advice)),
                      { has_place ? finding->worst.start : TS_NULL },
                      { has_place ? finding->worst.end : TS_NULL },
                      { finding->cost },
                      { finding->thread != 0 ? finding->thread : TS_NULL },
                      ts_cell_text (ts_text (finding->flags)),
                      { finding->bytes_per_minute > 0 ? finding->bytes_per_minute : TS_NULL } });
    }
  return table;
}

const char *
ts_severity_key (TsSeverity severity)
{
  return severity == TS_SEVERITY_WARNING ? "warning" : "note";
}

const char *
ts_severity_title (TsSeverity severity)
{
  return severity == TS_SEVERITY_WARNING ? _ ("Warning") : _ ("Note");
}

TS_TABLE_BUILDER (build_findings)
{
  g_autoptr (TsFindings) findings = ts_diagnose (scope, cancellable);

  return findings != NULL ? ts_findings_table (findings) : NULL;
}

const TsTableSpec ts_diagnose_table = {
  .name = "diagnose",
  .summary = N_ ("What is wrong with a run, the evidence, and what to try"),
  TS_COLUMNS (columns),
  .command = "diagnose",
  .build = build_findings,
};
