#include <glib/gi18n-lib.h>

#include "cli/command.h"
#include "rewrite/merge.h"

static gboolean
run (TsInvocation *invocation, GError **error)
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
  .run = run,
};
