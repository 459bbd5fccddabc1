#include <glib/gi18n-lib.h>

#include "api/tables.h"
#include "cli/arrange.h"

static gboolean is_grouped;
static char *group_by;
static TsArrangement arrangement;

static const GOptionEntry options[] = {
  TS_ARRANGEMENT_OPTIONS (arrangement, N_ ("Sort by this column, such as running or blocked")),
  { "group", 0, 0, G_OPTION_ARG_NONE, &is_grouped,
    N_ ("Add up threads whose labels differ only in numbers"), NULL },
  { "group-by", 0, 0, G_OPTION_ARG_FILENAME, &group_by,
    N_ ("Add up threads by what this matches in their labels"), N_ ("REGEX") },
  G_OPTION_ENTRY_NULL,
};

static gboolean
check_options (GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autoptr (GRegex) pattern = group_by != NULL ? ts_group_pattern_new (group_by, &cause) : NULL;

  if (cause == NULL)
    return ts_arrangement_check (&arrangement, error);
  g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, "--group-by: %s", cause->message);
  return FALSE;
}

static gboolean
run (TsInvocation *invocation, GError **error)
{
  const TsNamedTable *named =
      ts_named_table_find (is_grouped || group_by != NULL ? "thread-groups" : "threads", NULL);
  g_autoptr (TsScope) scope = NULL;
  g_autoptr (TsTable) table = NULL;

  if (!check_options (error)
      || (scope = ts_invocation_load (invocation, invocation->arguments[0], error)) == NULL)
    return FALSE;
  if (scope->threads->table.length == 0)
    ts_complain (_ ("warning: the log has no thread events; run the program with +RTS -l"));
  table = named->make (scope, group_by, NULL, error);
  return table != NULL
         && ts_arrangement_print (&arrangement, invocation, table, named->order, error);
}

const TsCommand ts_threads_command = {
  .name = "threads",
  .usage = N_ ("FILE"),
  .summary = N_ ("Each thread’s time running, runnable, blocked and in foreign calls"),
  .min_arguments = 1,
  .max_arguments = 1,
  .flags = TS_TAKES_RANGE | TS_TAKES_FILTER | TS_TAKES_STYLE | TS_TAKES_OUTPUT | TS_NEEDS_THREADS,
  .options = options,
  .run = run,
};
