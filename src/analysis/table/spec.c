#include "analysis/table/spec.h"

#include <glib/gi18n-lib.h>
#include <threadscope/error.h>

#include "analysis/scope/label-pattern.h"
#include "analysis/table/table-order.h"

gboolean
ts_table_check_argument (const TsTableSpec *spec, const char *argument, GError **error)
{
  const TsParameter *parameter = spec->parameter;

  if (argument != NULL && parameter == NULL)
    g_set_error (error, TS_ERROR, TS_ERROR_BAD_VALUE, _ ("The table “%s” takes no argument"),
                 spec->name);
  else if (argument == NULL && parameter != NULL && parameter->is_required)
    g_set_error (error, TS_ERROR, TS_ERROR_BAD_VALUE, _ ("The table “%s” needs an argument, %s"),
                 spec->name, _ (parameter->placeholder));
  else
    return argument == NULL || parameter->check == NULL || parameter->check (argument, error);
  return FALSE;
}

TsTable *
ts_table_build (const TsTableSpec *spec, const TsScope *scope, const TsTableOptions *options,
                GCancellable *cancellable, GError **error)
{
  TsTableOptions asked = options != NULL ? *options : (TsTableOptions){ 0 };
  g_autoptr (TsTable) table = NULL;

  if (!ts_table_check_argument (spec, asked.argument, error)
      || (!ts_need_is_optional (spec->needs)
          && !ts_need_check (spec->needs, scope->snapshot, error)))
    return NULL;
  table = spec->build (scope, &asked, cancellable, error);
  if (table != NULL && !g_cancellable_is_cancelled (cancellable))
    return ts_table_arrange (table, asked.sort != NULL ? asked.sort : spec->order, asked.limit,
                             cancellable, error);
  if (error != NULL && *error == NULL)
    g_cancellable_set_error_if_cancelled (cancellable, error);
  return NULL;
}

char *
ts_table_warn (const TsTableSpec *spec, const TsScope *scope, const char *argument,
               const TsTable *table)
{
  char *warning = spec->warn != NULL ? spec->warn (scope, argument, table) : NULL;
  g_autoptr (GError) lack = NULL;

  return warning != NULL || ts_need_check (spec->needs, scope->snapshot, &lack)
             ? warning
             : g_strdup (lack->message);
}

gboolean
ts_group_parameter_compile (const char *argument, GRegex **pattern, GError **error)
{
  g_autofree char *valid = argument != NULL ? g_utf8_make_valid (argument, -1) : NULL;
  g_autoptr (GError) cause = NULL;

  *pattern = valid != NULL ? ts_thread_pattern_compile (valid, &cause) : NULL;
  if (cause != NULL)
    g_set_error_literal (error, TS_ERROR, TS_ERROR_BAD_VALUE, cause->message);
  return cause == NULL;
}

static gboolean
check_pattern (const char *argument, GError **error)
{
  g_autoptr (GRegex) pattern = NULL;

  return ts_group_parameter_compile (argument, &pattern, error);
}

const TsParameter ts_group_parameter = { "group-by", N_ ("REGEX"),
                                         N_ ("Add up threads by what this matches in their labels"),
                                         .check = check_pattern };
