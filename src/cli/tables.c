#include "cli/tables.h"

#include <glib/gi18n-lib.h>

#include "tables/list.h"

#define MAX_OPTIONS 16

/* The tables of the command that runs, its options, and what was given for each option. The command
 * "table" uses none of them. */
static GPtrArray *tables;
static GOptionEntry options[MAX_OPTIONS + 1];
static gboolean flags[MAX_OPTIONS];
static char *values[MAX_OPTIONS];

static gboolean
print (TsInvocation *invocation, const TsTableSpec *spec, const char *argument, GError **error)
{
  g_autoptr (TsTable) table = NULL;

  if (spec->ignores_filter
      && (invocation->choice.caps != NULL || invocation->choice.threads != NULL))
    return ts_usage_error (
        error, _ ("The table “%s” is of the whole program, so --cap and --thread do not apply"),
        spec->name);
  invocation->table.argument = argument;
  if (!ts_table_check_argument (spec, argument, error))
    {
      if (tables != NULL && argument != NULL)
        g_prefix_error (error, "--%s: ", spec->parameter->option);
      return ts_blame_usage (error);
    }
  return ts_invocation_open (invocation, error)
         && (table = ts_invocation_build_table (invocation, spec, error)) != NULL
         && ts_invocation_print_table (invocation, table, error);
}

static gboolean
run_by_name (TsInvocation *invocation, GError **error)
{
  const TsTableSpec *spec = ts_tables_find (invocation->arguments[1], error);

  return spec != NULL ? print (invocation, spec, invocation->arguments[2], error)
                      : ts_blame_usage (error);
}

const TsCommand ts_table_command = {
  .name = "table",
  .usage = N_ ("FILE NAME [ARGUMENT]"),
  .summary = N_ ("Any table, by the name that the libraries and the server know it by"),
  .min_arguments = 2,
  .max_arguments = 3,
  .flags = TS_PRINTS_TABLE | TS_TAKES_FILTER | TS_TAKES_PREFIXES | TS_TAKES_PERF | TS_OPENS_PERF,
  .run = run_by_name,
};

/* The words of @spec's command: its name, and then its flags without their dashes. */
static GStrv
split_command (const TsTableSpec *spec)
{
  return g_strsplit (spec->command != NULL ? spec->command : " ", " --", -1);
}

static gboolean
is_followed (const TsTableSpec *spec, guint option)
{
  return spec->parameter != NULL
         && g_strcmp0 (spec->parameter->follows, options[option].long_name) == 0;
}

/* The value of the parameter's option, after that of the option which it follows. */
static char *
join_argument (const TsTableSpec *spec, const char *own)
{
  for (guint i = 0; own != NULL && options[i].long_name != NULL; i++)
    if (is_followed (spec, i))
      return g_strconcat (values[i] != NULL ? values[i] : "", " #", own + (*own == '#'), NULL);
  return g_strdup (own);
}

/* Whether the options that were given choose @spec. Its parameter stands for its flags, so that
 * --group-by needs no --group. */
static gboolean
is_chosen (const TsTableSpec *spec, const char **argument)
{
  g_auto (GStrv) words = split_command (spec);
  guint n_flags = 0;

  *argument = NULL;
  for (guint i = 0; options[i].long_name != NULL; i++)
    if (flags[i] && g_strv_contains ((const char *const *) words + 1, options[i].long_name))
      n_flags++;
    else if (values[i] != NULL && spec->parameter != NULL
             && g_strcmp0 (spec->parameter->option, options[i].long_name) == 0)
      *argument = values[i];
    else if (flags[i] || (values[i] != NULL && !is_followed (spec, i)))
      return FALSE;
  return *argument != NULL
         || (n_flags == g_strv_length (words + 1)
             && (spec->parameter == NULL || !spec->parameter->is_required));
}

static gboolean
run_by_options (TsInvocation *invocation, GError **error)
{
  g_autoptr (GString) forms = g_string_new (NULL);
  const char *argument;

  for (guint i = 0; i < tables->len; i++)
    {
      const TsTableSpec *spec = tables->pdata[i];

      if (is_chosen (spec, &argument))
        {
          g_autofree char *joined = join_argument (spec, argument);

          return print (invocation, spec, joined, error);
        }
      g_string_append_printf (forms, "%s“%s”", i > 0 ? ", " : "", spec->command);
    }
  return ts_usage_error (error, _ ("These options do not go together. Choose one of %s"),
                         forms->str);
}

/* Without a @placeholder it is a flag. */
static void
add_option (const char *name, const char *summary, const char *placeholder)
{
  guint i = 0;

  while (options[i].long_name != NULL && !g_str_equal (options[i].long_name, name))
    i++;
  g_assert (i < MAX_OPTIONS);
  if (options[i].long_name == NULL)
    options[i] = (GOptionEntry){ g_intern_string (name),
                                 0,
                                 0,
                                 placeholder != NULL ? G_OPTION_ARG_FILENAME : G_OPTION_ARG_NONE,
                                 placeholder != NULL ? (gpointer) &values[i] : &flags[i],
                                 summary,
                                 placeholder };
}

static void
add_table (TsCommand *command, const TsTableSpec *spec)
{
  g_auto (GStrv) words = split_command (spec);

  if (!g_str_equal (words[0], command->name))
    return;
  g_ptr_array_add (tables, (gpointer) spec);
  for (char **flag = words + 1; *flag != NULL; flag++)
    add_option (*flag, spec->summary, NULL);
  if (spec->parameter != NULL && spec->parameter->option != NULL)
    add_option (spec->parameter->option, spec->parameter->summary, spec->parameter->placeholder);
  command->flags |= (spec->ignores_filter ? 0 : TS_TAKES_FILTER)
                    | (spec->needs == TS_NEEDS_SPANS ? TS_TAKES_PREFIXES : 0)
                    | (spec->needs == TS_NEEDS_PERF ? TS_TAKES_PERF | TS_OPENS_PERF : 0);
}

gboolean
ts_table_heads_command (const TsTableSpec *spec)
{
  return spec->command != NULL && g_str_equal (spec->command, spec->name);
}

int
ts_table_command_main (const TsTableSpec *head, GStrv arguments)
{
  g_autoptr (GPtrArray) own_tables = tables = g_ptr_array_new ();
  TsCommand command = { head->name, .summary = head->summary, .flags = TS_PRINTS_TABLE,
                        .options = options, .run = run_by_options };

  for (const TsTableSpec *const *spec = ts_tables; *spec != NULL; spec++)
    add_table (&command, *spec);
  return ts_command_main (command, arguments);
}
