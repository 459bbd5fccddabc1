#include <glib/gi18n-lib.h>

#include "analysis/run/time-of-day.h"
#include "analysis/table/table-order.h"
#include "cli/checks.h"
#include "export/plain.h"
#include "findings/verdict.h"

#define INDENT "  "

static char *fail_on;
static GStrv ignore_lists;

static const GOptionEntry options[] = {
  { "fail-on", 0, 0, G_OPTION_ARG_FILENAME, &fail_on,
    N_ ("Exit with 3 if there is a finding this grave, or graver"), "warning|note" },
  { "ignore", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &ignore_lists,
    N_ ("Leave this finding out of --fail-on; may be repeated"), N_ ("ID") },
  G_OPTION_ENTRY_NULL,
};

static gboolean
read_severity (TsSeverity *severity, GError **error)
{
  g_autofree char *name = g_strstrip (g_filename_display_name (fail_on));

  for (*severity = TS_SEVERITY_WARNING; *severity <= TS_SEVERITY_NOTE; (*severity)++)
    if (g_ascii_strcasecmp (name, ts_severity_key (*severity)) == 0)
      return TRUE;
  return ts_usage_error (error, _ ("--fail-on: “%s” is neither “warning” nor “note”"), name);
}

static gboolean
read_ignored (GHashTable *ignored, GError **error)
{
  for (char **list = ignore_lists; list != NULL && *list != NULL; list++)
    {
      g_auto (GStrv) names = g_strsplit (*list, ",", -1);

      for (char **name = names; *name != NULL; name++)
        {
          const char *id = ts_finding_id_find (*name, error);

          if (id == NULL)
            {
              g_prefix_error_literal (error, "--ignore: ");
              return ts_blame_usage (error);
            }
          g_hash_table_add (ignored, (gpointer) id);
        }
    }
  return TRUE;
}

static void
append_paragraph (GString *out, const char *heading, const char *text)
{
  g_autofree char *whole = g_strconcat (heading, text, NULL);

  ts_plain_append_paragraph (out, INDENT, whole);
}

static void
append_finding (GString *out, const TsFinding *finding, const TsInvocation *invocation)
{
  g_autofree char *began =
      invocation->shows_time_of_day && ts_range_length (finding->worst) > 0
          ? ts_time_of_day_format (invocation->scope->snapshot, finding->worst.start, TRUE)
          : NULL;

  g_string_append_printf (out, "%s: %s [%s]\n", ts_severity_title (finding->severity),
                          finding->title, finding->id);
  append_paragraph (out, "", finding->evidence);
  append_paragraph (out, _ ("Advice: "), finding->advice);
  if (finding->cost != TS_NULL)
    append_paragraph (out, _ ("Cost: "), ts_format_duration (finding->cost).text);
  if (ts_range_length (finding->worst) > 0)
    g_string_append_printf (out,
                            INDENT "%s --from %" G_GINT64_FORMAT "us --to %" G_GINT64_FORMAT "us\n",
                            _ ("Worst instance:"), finding->worst.start / TS_US,
                            (finding->worst.end + TS_US - 1) / TS_US);
  if (began != NULL)
    append_paragraph (out, _ ("It began at "), began);
}

static void
append_verdict (GString *out, const TsFindings *findings)
{
  g_autofree char *losses = ts_findings_describe_losses (findings);
  g_autofree char *tally = ts_findings_describe (findings);
  g_auto (GStrv) lines = g_strsplit (losses, "\n", -1);

  for (char **line = lines; *line != NULL; line++)
    ts_plain_append_paragraph (out, "", *line);
  if (findings->items->len == 0 || ts_findings_are_clean (findings))
    g_string_append_printf (out, "%s.\n", tally);
}

static gboolean
print (const TsInvocation *invocation, const TsFindings *findings, GError **error)
{
  g_autoptr (TsTable) all = ts_findings_table (findings);
  g_autoptr (TsTable) table = ts_invocation_arrange (invocation, all, error);
  TsOutput *output = invocation->output;

  if (table == NULL)
    return FALSE;
  if (invocation->style != TS_STYLE_TEXT)
    return ts_invocation_print_table (invocation, table, error);
  append_verdict (output->text, findings);
  for (guint i = 0; i < table->n_rows; i++)
    append_finding (g_string_append (output->text, output->text->len > 0 ? "\n" : ""),
                    ts_findings_at (findings, ts_table_get_source_row (table, i)), invocation);
  return ts_output_close (output, error);
}

static gboolean
check (TsInvocation *invocation, const TsFindings *findings, TsSeverity severity,
       GHashTable *ignored, GError **error)
{
  ts_checks_examine_log (invocation, invocation->scope, invocation->arguments[0], NULL);
  for (guint i = 0; i < findings->items->len; i++)
    {
      const TsFinding *finding = ts_findings_at (findings, i);

      if (g_hash_table_contains (ignored, finding->id))
        continue;
      if (finding->severity <= severity)
        {
          ts_complain (_ ("failed: %s: %s"), finding->id, finding->title);
          invocation->check_failed = TRUE;
        }
      else if (finding->is_unchecked)
        ts_checks_report_missing (invocation, finding->id, finding->title);
    }
  return ts_checks_finish (invocation, error);
}

static gboolean
run (TsInvocation *invocation, GError **error)
{
  g_autoptr (GHashTable) ignored = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (TsFindings) findings = NULL;
  TsSeverity severity = TS_SEVERITY_WARNING;

  if ((fail_on != NULL && !read_severity (&severity, error)) || !read_ignored (ignored, error)
      || !ts_invocation_open (invocation, error))
    return FALSE;
  findings = ts_diagnose (invocation->scope, NULL);
  return print (invocation, findings, error)
         && (fail_on == NULL || check (invocation, findings, severity, ignored, error));
}

const TsCommand ts_diagnose_command = {
  .name = "diagnose",
  .flags = TS_PRINTS_TABLE | TS_TAKES_FILTER | TS_TAKES_PERF | TS_TAKES_CHECKS,
  .options = options,
  .run = run,
};
