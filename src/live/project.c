#include "live/project.h"

#include <glib/gi18n-lib.h>

/* Runs @tool with @words, @options and @last, which may be NULL, and returns what it printed. */
static char *
ask (const char *tool, const char *words, const GPtrArray *options, const char *last,
     GError **error)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) split = g_strsplit (words, " ", -1);
  g_auto (GStrv) argv = NULL;
  g_autofree char *output = NULL;
  int status;

  g_strv_builder_add (builder, tool);
  g_strv_builder_addv (builder, (const char **) split);
  for (guint i = 0; i < options->len; i++)
    g_strv_builder_add (builder, options->pdata[i]);
  if (last != NULL)
    g_strv_builder_add (builder, last);
  argv = g_strv_builder_end (builder);
  if (g_spawn_sync (NULL, argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &output, NULL, &status,
                    error)
      && g_spawn_check_wait_status (status, error))
    return g_strchomp (g_steal_pointer (&output));
  g_prefix_error (error, "%s %s: ", tool, words);
  return NULL;
}

static char *
find_with_cabal (const char *tool, const GPtrArray *options, const char *name, GError **error)
{
  const char *target = name != NULL ? name : "exes";
  g_autofree char *built = ask (tool, "build -v1", options, target, error);

  return built != NULL ? ask (tool, "list-bin -v0", options, target, error) : NULL;
}

/* Without a name, "stack run" takes the project's first executable. */
static char *
find_with_stack (const char *tool, const GPtrArray *options, const char *name, GError **error)
{
  g_autofree char *built = ask (tool, "build", options, NULL, error);
  g_autofree char *root =
      built != NULL ? ask (tool, "path --local-install-root", options, NULL, error) : NULL;
  g_autofree char *targets = root != NULL && name == NULL
                                 ? ask (tool, "ide targets --stdout", options, NULL, error)
                                 : NULL;
  char *first = targets != NULL ? strstr (targets, ":exe:") : NULL;

  if (first != NULL)
    name = g_strdelimit (first + strlen (":exe:"), "\r\n", '\0');
  else if (targets != NULL)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                         _ ("The project has no executable"));
  return root != NULL && name != NULL ? g_build_filename (root, "bin", name, NULL) : NULL;
}

GStrv
ts_project_resolve_command (const char *const *command, GError **error)
{
  g_autofree char *tool = g_path_get_basename (command[0]);
  gboolean is_cabal = g_str_equal (tool, "cabal");
  g_autoptr (GPtrArray) options = g_ptr_array_new ();
  g_autoptr (GStrvBuilder) resolved = g_strv_builder_new ();
  g_autofree char *program = NULL;
  const char *name = NULL;
  const char *const *rest;

  if (!(is_cabal || g_str_equal (tool, "stack")) || g_strcmp0 (command[1], "run") != 0)
    return g_strdupv ((GStrv) command);
  for (rest = command + 2;
       *rest != NULL && !g_str_equal (*rest, "--") && (**rest == '-' || name == NULL); rest++)
    if (**rest == '-')
      g_ptr_array_add (options, (gpointer) *rest);
    else
      name = *rest;
  rest += g_strcmp0 (*rest, "--") == 0;
  if ((program = (is_cabal ? find_with_cabal : find_with_stack) (command[0], options, name, error))
      == NULL)
    return NULL;
  g_strv_builder_add (resolved, program);
  g_strv_builder_addv (resolved, (const char **) rest);
  return g_strv_builder_end (resolved);
}
