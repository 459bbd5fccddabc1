#include "query/query.h"

#include <glib/gi18n-lib.h>

#include "cli/command.h"
#include "export/plain.h"
#include "format/event-text.h"

#define CONTEXT 60 /* characters on either side of a fault */

static gboolean only_count;

static const GOptionEntry options[] = { { "count", 'c', 0, G_OPTION_ARG_NONE, &only_count,
                                          N_ ("Print only the number of matching events"), NULL },
                                        G_OPTION_ENTRY_NULL };

/* The query around @fault, and under it a line that points there. */
static char *
point_at (const char *text, TsQueryPlace fault)
{
  g_autofree char *all_before = ts_text_to_line ((TsText){ text, fault.start }, G_MAXSIZE);
  const char *before =
      g_utf8_offset_to_pointer (all_before, MAX (0, g_utf8_strlen (all_before, -1) - CONTEXT));
  g_autofree char *at =
      ts_text_to_line ((TsText){ text + fault.start, fault.end - fault.start }, CONTEXT);
  g_autofree char *after = ts_text_to_line (ts_text (text + fault.end), CONTEXT);
  g_autofree char *carets = g_strnfill (*at != '\0' ? ts_plain_width (at) : 1, '^');

  return g_strdup_printf ("  %s%s%s\n  %*s%s", before, at, after, (int) ts_plain_width (before), "",
                          carets);
}

static void
write_matches (const TsMatches *matches, TsOutput *output)
{
  g_autoptr (TsMatchReader) reader = ts_match_reader_new (matches, 0, FALSE);
  const TsMatch *match;

  while (ts_output_drain (output) && (match = ts_match_reader_next (reader)) != NULL)
    {
      ts_event_append_line (&match->event, ts_matches_get_snapshot (matches)->header, output->text);
      g_string_append_c (output->text, '\n');
    }
}

static gboolean
run (TsInvocation *invocation, GError **error)
{
  g_autoptr (GError) failure = NULL;
  TsQueryPlace fault;
  g_autoptr (TsQuery) query = ts_query_parse (invocation->arguments[1], &fault, &failure);
  g_autofree char *pointer = query == NULL ? point_at (invocation->arguments[1], fault) : NULL;
  g_autoptr (TsMatches) matches = NULL;

  if (query == NULL)
    return ts_usage_error (error, "%s\n%s", failure->message, pointer);
  if (!ts_invocation_open (invocation, error)
      || (matches = ts_query_run (query, invocation->scope, NULL, error)) == NULL)
    return FALSE;
  if (only_count)
    g_string_append_printf (invocation->output->text, "%" G_GUINT64_FORMAT "\n",
                            ts_matches_count (matches));
  else
    write_matches (matches, invocation->output);
  return ts_output_close (invocation->output, error);
}

const TsCommand ts_query_command = {
  .name = "query",
  .usage = N_ ("FILE EXPR"),
  .summary = N_ ("The events that match a query, as “show” prints them"),
  .min_arguments = 2,
  .max_arguments = 2,
  .flags = TS_TAKES_RANGE | TS_TAKES_FILTER | TS_TAKES_OUTPUT,
  .options = options,
  .run = run,
};
