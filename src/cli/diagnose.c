#include <glib/gi18n-lib.h>

#include "cli/command.h"
#include "export/plain.h"
#include "findings/finding.h"

#define LINE_WIDTH 79
#define INDENT "  "

static char *fail_on;

static const GOptionEntry options[] = {
  { "fail-on", 0, 0, G_OPTION_ARG_FILENAME, &fail_on,
    N_ ("Exit with 3 if there is a finding this grave, or graver"), "warning|note" },
  G_OPTION_ENTRY_NULL,
};

static gboolean
read_severity (TsSeverity *severity, GError **error)
{
  g_autofree char *name = g_strstrip (g_filename_display_name (fail_on));

  for (*severity = TS_SEVERITY_WARNING; *severity <= TS_SEVERITY_NOTE; (*severity)++)
    if (g_ascii_strcasecmp (name, ts_severity_key (*severity)) == 0)
      return TRUE;
  g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
               _ ("--fail-on: “%s” is neither “warning” nor “note”"), name);
  return FALSE;
}

static void
append_paragraph (GString *out, const char *heading, const char *text)
{
  g_autofree char *whole = g_strconcat (heading, text, NULL);
  g_auto (GStrv) words = g_strsplit (whole, " ", -1);
  glong column = 0;

  for (char **word = words; *word != NULL; word++)
    {
      glong width = ts_plain_width (*word);

      if (column > 0 && column + 1 + width > LINE_WIDTH)
        {
          g_string_append_c (out, '\n');
          column = 0;
        }
      g_string_append_printf (out, "%s%s", column == 0 ? INDENT : " ", *word);
      column += width + (column == 0 ? (glong) strlen (INDENT) : 1);
    }
  g_string_append_c (out, '\n');
}

static void
append_finding (GString *out, const TsFinding *finding)
{
  g_string_append_printf (out, "%s: %s [%s]\n", ts_severity_title (finding->severity),
                          finding->title, finding->id);
  append_paragraph (out, "", finding->evidence);
  append_paragraph (out, _ ("Advice: "), finding->advice);
  if (finding->cost != TS_NULL)
    append_paragraph (out, _ ("Cost: up to "), ts_format_duration (finding->cost).text);
  if (ts_range_length (finding->worst) > 0)
    g_string_append_printf (out,
                            INDENT "%s --from %" G_GINT64_FORMAT "us --to %" G_GINT64_FORMAT "us\n",
                            _ ("Worst instance:"), finding->worst.start / TS_US,
                            (finding->worst.end + TS_US - 1) / TS_US);
}

static gboolean
print (const TsInvocation *invocation, const TsFindings *findings, GError **error)
{
  g_autoptr (TsTable) table = ts_findings_table (findings);
  g_autoptr (TsOutput) output = NULL;

  if (invocation->style != TS_STYLE_TEXT)
    return ts_invocation_print_table (invocation, table, error);
  if ((output = ts_invocation_open_output (invocation, "-", error)) == NULL)
    return FALSE;
  if (findings->items->len == 0)
    g_string_append_printf (output->text, "%s\n", _ ("No problems found."));
  for (guint i = 0; i < findings->items->len; i++)
    append_finding (g_string_append (output->text, i > 0 ? "\n" : ""),
                    ts_findings_at (findings, i));
  return ts_output_close (output, error);
}

static gboolean
run (TsInvocation *invocation, GError **error)
{
  g_autoptr (TsScope) scope = NULL;
  g_autoptr (TsFindings) findings = NULL;
  TsSeverity severity = TS_SEVERITY_WARNING;

  if ((fail_on != NULL && !read_severity (&severity, error))
      || (scope = ts_invocation_load (invocation, invocation->arguments[0], error)) == NULL)
    return FALSE;
  findings = ts_diagnose (scope, NULL);
  invocation->check_failed = fail_on != NULL && ts_findings_count (findings, severity) > 0;
  return print (invocation, findings, error);
}

const TsCommand ts_diagnose_command = {
  .name = "diagnose",
  .usage = N_ ("FILE"),
  .summary = N_ ("What is wrong with a run, the evidence, and what to try"),
  .min_arguments = 1,
  .max_arguments = 1,
  .flags = TS_TAKES_RANGE | TS_TAKES_FILTER | TS_TAKES_STYLE | TS_TAKES_OUTPUT | TS_TAKES_PERF,
  .options = options,
  .run = run,
};
