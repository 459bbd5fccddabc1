#include <errno.h>
#include <glib/gi18n-lib.h>
#include <locale.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/serve.h"
#include "cli/tables.h"
#include "platform/process.h"
#include "tables/list.h"

extern const TsCommand ts_stats_command, ts_diagnose_command, ts_breakdown_command,
    ts_critical_path_command, ts_tail_command, ts_table_command, ts_profile_command,
    ts_heap_command, ts_show_command, ts_query_command, ts_compare_command, ts_report_command,
    ts_export_command, ts_speedscope_command, ts_convert_command, ts_validate_command,
    ts_cut_command, ts_merge_command, ts_record_command, ts_scale_command, ts_tune_command;

/* The commands that are not made from the list of tables. */
static const TsCommand *const commands[] = {
  &ts_stats_command,  &ts_diagnose_command,   &ts_breakdown_command, &ts_critical_path_command,
  &ts_tail_command,   &ts_table_command,      &ts_profile_command,   &ts_heap_command,
  &ts_show_command,   &ts_query_command,      &ts_compare_command,   &ts_report_command,
  &ts_export_command, &ts_speedscope_command, &ts_convert_command,   &ts_validate_command,
  &ts_cut_command,    &ts_merge_command,      &ts_record_command,    &ts_scale_command,
  &ts_tune_command,
#ifdef TS_HAS_SERVER
  &ts_serve_command,
#endif
};

static const TsCommand *
find_command (const char *name)
{
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    if (g_ascii_strcasecmp (name, commands[i]->name) == 0)
      return commands[i];
  return NULL;
}

static void
print_usage (void (*print) (const char *format, ...))
{
  print ("%s\n\n", _ ("Usage:\n  threadscope-cli COMMAND [OPTION…] FILE"));
  print ("%s\n\n",
         _ ("Reads GHC eventlogs. FILE may be “-”, a pipe, or compressed with gzip, xz or zstd."));
  print ("%s\n", _ ("Commands:"));
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    {
      for (guint k = 0; commands[i] == &ts_table_command && ts_tables[k] != NULL; k++)
        if (ts_table_heads_command (ts_tables[k]) && find_command (ts_tables[k]->name) == NULL)
          print ("  %-13s %s\n", ts_tables[k]->name, _ (ts_tables[k]->summary));
      print ("  %-13s %s\n", commands[i]->name, ts_command_get_summary (commands[i]));
    }
  print ("\n%s\n", _ ("“threadscope-cli COMMAND --help” lists a command’s options."));
}

/* Becomes threadscope-serve, which lies beside this program. It returns only on failure. */
static int
hand_over (const char *started_as, GStrv arguments)
{
  g_autofree char *self = ts_process_find_program (started_as);
  g_autofree char *folder = g_path_get_dirname (self != NULL ? self : "/");
  g_autofree char *program = g_build_filename (folder, "threadscope-serve", NULL);
  g_autofree char *name = g_filename_display_name (program);

  arguments[0] = program;
  execv (program, arguments);
  ts_complain (_ ("Cannot start %s: %s"), name, g_strerror (errno));
  return TS_EXIT_FAILED;
}

int
main (int argc, char **argv)
{
  g_autofree char *name = NULL;
  const TsCommand *command;
  const TsTableSpec *table;

  (void) setlocale (LC_ALL, "");
  bindtextdomain (GETTEXT_PACKAGE, TS_LOCALE_DIR);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  ts_process_return_freed_memory ();

  if (argc < 2)
    {
      print_usage (g_printerr);
      return TS_EXIT_USAGE;
    }
  if ((command = find_command (argv[1])) != NULL)
    return command == &ts_serve_command ? hand_over (argv[0], argv + 1)
                                        : ts_command_main (*command, argv + 1);
  if ((table = ts_tables_find (argv[1], NULL)) != NULL && ts_table_heads_command (table))
    return ts_table_command_main (table, argv + 1);

  if (g_strv_contains ((const char *[]){ "-h", "--help", "help", NULL }, argv[1]))
    {
      print_usage (g_print);
      return TS_EXIT_DONE;
    }
  if (g_strv_contains ((const char *[]){ "-v", "--version", NULL }, argv[1]))
    {
      g_print ("threadscope-cli %s\n", TS_VERSION);
      return TS_EXIT_DONE;
    }
  name = g_filename_display_name (argv[1]);
  ts_complain (_ ("“%s” is not a command; see “threadscope-cli --help”"), name);
  return TS_EXIT_USAGE;
}
