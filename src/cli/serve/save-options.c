#include "cli/serve/save-options.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <unistd.h>

#include "cli/command.h"
#include "live/save-rule.h"

static char **conditions;
static char *folder;
static char *last_text;
static char *interval_text;
static char *max_text;
static gboolean includes_private;

const GOptionEntry ts_save_entries[] = {
  { "save-if", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &conditions,
    N_ ("Save the recent log on 'pause>TIME', 'span>TIME' or 'span:NAME>TIME'"), N_ ("CONDITION") },
  { "save-dir", 0, 0, G_OPTION_ARG_FILENAME, &folder, N_ ("Save in this folder (the current one)"),
    N_ ("FOLDER") },
  { "save-last", 0, 0, G_OPTION_ARG_FILENAME, &last_text, N_ ("Save this much of the log (10s)"),
    N_ ("TIME") },
  { "save-interval", 0, 0, G_OPTION_ARG_FILENAME, &interval_text,
    N_ ("Save at most once in this time (60s)"), N_ ("TIME") },
  { "save-max", 0, 0, G_OPTION_ARG_FILENAME, &max_text,
    N_ ("Save nothing while the folder has this many saved logs (10)"), N_ ("N") },
  { "include-private", 0, 0, G_OPTION_ARG_NONE, &includes_private,
    N_ ("Keep the program’s arguments and environment in saved logs") },
  G_OPTION_ENTRY_NULL,
};

static void
report (const char *message)
{
  ts_complain ("%s", message);
}

static gboolean
read_time (const char *option, const char *text, TsTime *time, GError **error)
{
  return text == NULL || ts_time_parse (text, time, NULL)
         || ts_usage_error (error, _ ("%s takes a time, such as 30s or 5min"), option);
}

static gboolean
check_folder (const char *path, GError **error)
{
  g_autofree char *inside = g_strconcat (path, *path != '\0' ? "/." : "", NULL);
  g_autofree char *name = g_filename_display_name (path);

  return access (inside, R_OK | W_OK | X_OK) == 0
         || ts_usage_error (error, _ ("Cannot save logs in “%s”: %s"), name, g_strerror (errno));
}

gboolean
ts_save_options_read (TsSaverOptions *options, gboolean is_live, GError **error)
{
  guint64 max_files = 10;

  *options = (TsSaverOptions){ .folder = folder != NULL ? folder : ".",
                               .length = 10 * TS_SECOND,
                               .interval = 60 * TS_SECOND,
                               .readers = { .mask = 0700 },
                               .includes_private = includes_private,
                               .report = report };
  if (conditions == NULL)
    return (folder == NULL && last_text == NULL && interval_text == NULL && max_text == NULL
            && !includes_private)
           || ts_usage_error (error, _ ("--include-private and the other --save options need "
                                        "--save-if"));
  if (!is_live)
    return ts_usage_error (error, _ ("--save-if is for a live log; of a finished one, use “cut”"));
  if (max_text != NULL && !g_ascii_string_to_unsigned (max_text, 10, 1, G_MAXINT, &max_files, NULL))
    return ts_usage_error (error, _ ("--save-max takes a whole number above 0"));
  options->max_files = max_files;
  if (!read_time ("--save-last", last_text, &options->length, error)
      || !read_time ("--save-interval", interval_text, &options->interval, error)
      || !check_folder (options->folder, error))
    return FALSE;
  options->rules = ts_save_rules_parse ((const char *const *) conditions, error);
  return options->rules != NULL || ts_blame_usage (error);
}
