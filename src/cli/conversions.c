/* The commands that turn logs into another file: "convert", "cut" and "merge". */

#include <glib/gi18n-lib.h>

#include "cli/command.h"
#include "export/chrome.h"
#include "rewrite/cut.h"
#include "rewrite/merge.h"

static gboolean
run_convert (TsInvocation *invocation, GError **error)
{
  const char *path = invocation->output_path != NULL ? invocation->output_path : "";
  g_autofree char *name = g_ascii_strdown (path, -1);

  if (g_regex_match_simple ("\\.(zst|xz|bz2|zip)$", name, G_REGEX_RAW, 0))
    return ts_usage_error (error,
                           _ ("A trace is compressed only with gzip; end its name with .gz"));
  if (!ts_invocation_open (invocation, error))
    return FALSE;
  if (g_str_has_suffix (name, ".gz"))
    ts_output_compress (invocation->output);
  ts_chrome_write (invocation->scope, invocation->output);
  return ts_output_close (invocation->output, error);
}

const TsCommand ts_convert_command = {
  .name = "convert",
  .usage = N_ ("FILE --to chrome"),
  .summary = N_ ("The run as Trace Event JSON, for Perfetto"),
  .min_arguments = 1,
  .max_arguments = 1,
  .flags = TS_TAKES_RANGE | TS_TAKES_FILTER | TS_TAKES_OUTPUT,
  .target = "chrome",
  .run = run_convert,
};

static gboolean
run_cut (TsInvocation *invocation, GError **error)
{

  if (invocation->output_path == NULL)
    return ts_usage_error (error, _ ("cut needs -o OUT, or “-o -” for standard output"));
  return ts_invocation_open (invocation, error)
         && ts_cut_write (invocation->scope, invocation->output, NULL)
         && ts_output_close (invocation->output, error);
}

const TsCommand ts_cut_command = {
  .name = "cut",
  .usage = N_ ("FILE -o OUT"),
  .summary = N_ ("A range of a log as a small eventlog of its own"),
  .min_arguments = 1,
  .max_arguments = 1,
  .flags =
      TS_TAKES_RANGE | TS_TAKES_FILTER | TS_TAKES_PREFIXES | TS_TAKES_OUTPUT | TS_TAKES_PRIVATE,
  .run = run_cut,
};

static gboolean
run_merge (TsInvocation *invocation, GError **error)
{
  g_autoptr (TsOutput) output = NULL;
  g_autoptr (GPtrArray) scopes = g_ptr_array_new_with_free_func ((GDestroyNotify) ts_scope_free);

  invocation->output_path = invocation->arguments[0];
  /* In “merge a b”, it is likelier that OUT was forgotten than that a is to be lost. */
  if (invocation->n_arguments == 2 && !invocation->is_forced
      && g_file_test (invocation->output_path, G_FILE_TEST_IS_REGULAR))
    return ts_usage_error (
        error, _ ("The first name is the output, and a copy of one log would replace it; "
                  "give it another name, or add --force"));
  if ((output = ts_invocation_open_output (invocation, error)) == NULL)
    return FALSE;
  for (guint i = 1; i < invocation->n_arguments; i++)
    {
      TsScope *scope = ts_invocation_load (invocation, invocation->arguments[i], error);

      if (scope == NULL)
        return FALSE;
      g_ptr_array_add (scopes, scope);
    }
  return ts_merge_write ((const TsScope *const *) scopes->pdata, scopes->len, output, error)
         && ts_output_close (output, error);
}

const TsCommand ts_merge_command = {
  .name = "merge",
  .usage = N_ ("OUT FILE..."),
  .summary = N_ ("Several logs as one, with their capabilities and threads numbered apart"),
  .min_arguments = 2,
  .max_arguments = G_MAXUINT,
  .flags = TS_TAKES_RANGE | TS_TAKES_PREFIXES | TS_TAKES_OUTPUT_FIRST | TS_TAKES_PRIVATE,
  .run = run_merge,
};
