#include <glib/gi18n-lib.h>
#include <locale.h>

#include "cli/command.h"
#include "cli/serve.h"

extern const TsCommand ts_stats_command;
extern const TsCommand ts_diagnose_command;
extern const TsCommand ts_breakdown_command;
extern const TsCommand ts_report_command;
extern const TsCommand ts_show_command;
extern const TsCommand ts_query_command;
extern const TsCommand ts_threads_command;
extern const TsCommand ts_gc_command;
extern const TsCommand ts_spans_command;
extern const TsCommand ts_export_command;
extern const TsCommand ts_profile_command;
extern const TsCommand ts_speedscope_command;
extern const TsCommand ts_heap_command;
extern const TsCommand ts_ticky_command;
extern const TsCommand ts_perf_command;
extern const TsCommand ts_compare_command;
extern const TsCommand ts_convert_command;
extern const TsCommand ts_validate_command;
extern const TsCommand ts_cut_command;
extern const TsCommand ts_merge_command;
extern const TsCommand ts_record_command;

static const TsCommand *const commands[] = {
  &ts_stats_command,   &ts_breakdown_command, &ts_diagnose_command, &ts_show_command,
  &ts_query_command,   &ts_threads_command,   &ts_gc_command,       &ts_spans_command,
  &ts_export_command,  &ts_report_command,    &ts_profile_command,  &ts_speedscope_command,
  &ts_heap_command,    &ts_ticky_command,     &ts_perf_command,     &ts_compare_command,
  &ts_convert_command, &ts_validate_command,  &ts_cut_command,      &ts_merge_command,
  &ts_record_command,
#ifdef TS_HAS_SERVER
  &ts_serve_command,
#endif
};

static void
print_usage (void (*print) (const char *format, ...))
{
  print ("%s\n\n", _ ("Usage:\n  threadscope-cli COMMAND [OPTION…] FILE"));
  print ("%s\n\n",
         _ ("Reads GHC eventlogs. FILE may be “-”, a pipe, or compressed with gzip, xz or zstd."));
  print ("%s\n", _ ("Commands:"));
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    print ("  %-12s%s\n", commands[i]->name, _ (commands[i]->summary));
  print ("\n%s\n", _ ("“threadscope-cli COMMAND --help” lists a command’s options."));
}

int
main (int argc, char **argv)
{
  g_autofree char *name = NULL;

  (void) setlocale (LC_ALL, "");
  bindtextdomain (GETTEXT_PACKAGE, TS_LOCALE_DIR);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");

  if (argc < 2)
    {
      print_usage (g_printerr);
      return TS_EXIT_USAGE;
    }
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    if (g_ascii_strcasecmp (argv[1], commands[i]->name) == 0)
      return commands[i] == &ts_serve_command ? ts_serve_hand_over (argv + 1)
                                              : ts_command_main (commands[i], argv + 1);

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
