#include "live/project.h"

#include <glib/gi18n-lib.h>
#include <glob.h>
#include <signal.h>
#include <unistd.h>

typedef struct
{
  const TsProject *project;
  const char *name;
  GPtrArray *options;
} Tool;

/* A terminal's Ctrl+C reaches the tool's compilers by itself. Elsewhere that takes a group. */
static void
lead_group (gpointer data)
{
  (void) setpgid (0, 0);
}

static char *
read_output (const TsProject *project, const char *const *argv, GError **error)
{
  g_autoptr (GSubprocessLauncher) launcher =
      g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDOUT_PIPE);
  g_autoptr (GSubprocess) process = NULL;
  g_autoptr (GBytes) output = NULL;
  g_autofree char *id = NULL;

  if (project->folder != NULL)
    g_subprocess_launcher_set_cwd (launcher, project->folder);
  if (project->console > 0)
    {
      g_subprocess_launcher_take_stderr_fd (launcher, dup (project->console));
      g_subprocess_launcher_set_child_setup (launcher, lead_group, NULL, NULL);
    }
  if ((process = g_subprocess_launcher_spawnv (launcher, argv, error)) == NULL)
    return NULL;
  id = g_strdup (g_subprocess_get_identifier (process));
  if (g_subprocess_communicate (process, NULL, project->cancellable, &output, NULL, error))
    return g_subprocess_wait_check (process, NULL, error) ? g_strchomp (
               g_strndup (g_bytes_get_size (output) > 0 ? g_bytes_get_data (output, NULL) : "",
                          g_bytes_get_size (output)))
                                                          : NULL;
  if (id != NULL && project->console > 0)
    (void) kill ((GPid) -g_ascii_strtoll (id, NULL, 10), SIGTERM);
  return NULL;
}

/* Runs the tool with @words, its options and @last, which may be NULL, and returns what it printed.
 */
static char *
ask (const Tool *tool, const char *words, const char *last, GError **error)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) split = g_strsplit (words, " ", -1);
  g_auto (GStrv) argv = NULL;
  char *output;

  g_strv_builder_add (builder, tool->name);
  g_strv_builder_addv (builder, (const char **) split);
  for (guint i = 0; i < tool->options->len; i++)
    g_strv_builder_add (builder, tool->options->pdata[i]);
  if (last != NULL)
    g_strv_builder_add (builder, last);
  argv = g_strv_builder_end (builder);
  if ((output = read_output (tool->project, (const char *const *) argv, error)) == NULL)
    g_prefix_error (error, "%s %s: ", tool->name, words);
  return output;
}

static char *
find_with_cabal (const Tool *tool, const char *name, GError **error)
{
  const char *target = name != NULL ? name : "exes";
  g_autofree char *built = ask (tool, "build -v1", target, error);

  return built != NULL ? ask (tool, "list-bin -v0", target, error) : NULL;
}

/* Without a name, "stack run" takes the project's first executable. */
static char *
find_with_stack (const Tool *tool, const char *name, GError **error)
{
  g_autofree char *built = ask (tool, "build", NULL, error);
  g_autofree char *root =
      built != NULL ? ask (tool, "path --local-install-root", NULL, error) : NULL;
  g_autofree char *targets =
      root != NULL && name == NULL ? ask (tool, "ide targets --stdout", NULL, error) : NULL;
  char *first = targets != NULL ? strstr (targets, ":exe:") : NULL;

  if (first != NULL)
    name = g_strdelimit (first + strlen (":exe:"), "\r\n", '\0');
  else if (targets != NULL)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                         _ ("The project has no executable"));
  return root != NULL && name != NULL ? g_build_filename (root, "bin", name, NULL) : NULL;
}

static gboolean
is_tool (const char *path, const char *name)
{
  g_autofree char *base = g_path_get_basename (path);

  return g_str_equal (base, name);
}

gboolean
ts_project_is_command (const char *const *command)
{
  return (is_tool (command[0], "cabal") || is_tool (command[0], "stack"))
         && g_strcmp0 (command[1], "run") == 0;
}

GStrv
ts_project_resolve_command (const TsProject *project, const char *const *command, GError **error)
{
  g_autoptr (GPtrArray) options = g_ptr_array_new ();
  g_autoptr (GStrvBuilder) resolved = g_strv_builder_new ();
  Tool tool = { project, command[0], options };
  g_autofree char *program = NULL;
  const char *name = NULL;
  const char *const *rest;

  if (!ts_project_is_command (command))
    return g_strdupv ((GStrv) command);
  for (rest = command + 2;
       *rest != NULL && !g_str_equal (*rest, "--") && (**rest == '-' || name == NULL); rest++)
    if (**rest == '-')
      g_ptr_array_add (options, (gpointer) *rest);
    else
      name = *rest;
  rest += g_strcmp0 (*rest, "--") == 0;
  program = (is_tool (tool.name, "cabal") ? find_with_cabal : find_with_stack) (&tool, name, error);
  if (program == NULL)
    return NULL;
  g_strv_builder_add (resolved, program);
  g_strv_builder_addv (resolved, (const char **) rest);
  return g_strv_builder_end (resolved);
}

static void
list_package (const char *path, const char *tool, GStrvBuilder *commands)
{
  g_autoptr (GRegex) stanza =
      g_regex_new ("^(?:\\xef\\xbb\\xbf)?executable[ \\t]+\"?([[:alnum:]][\\w-]*)",
                   G_REGEX_MULTILINE | G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  g_autofree char *text = NULL;

  if (!g_file_test (path, G_FILE_TEST_IS_REGULAR) || !g_file_get_contents (path, &text, NULL, NULL))
    return;
  for (g_regex_match (stanza, text, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL))
    {
      g_autofree char *name = g_match_info_fetch (match, 1);
      g_autofree char *command = g_strconcat (tool, " run ", name, NULL);

      if (g_str_is_ascii (name))
        g_strv_builder_add (commands, command);
    }
}

static void
list_packages (const char *folder, const char *pattern, const char *tool, GStrvBuilder *commands)
{
  g_autoptr (GRegex) special = g_regex_new ("[][*?\\\\]", G_REGEX_RAW, 0, NULL);
  g_autofree char *escaped = g_regex_replace (special, folder, -1, 0, "\\\\\\0", 0, NULL);
  g_autofree char *whole = g_build_filename (escaped, pattern, NULL);
  glob_t found = { 0 };

  (void) glob (whole, 0, NULL, &found);
  for (gsize i = 0; i < found.gl_pathc; i++)
    list_package (found.gl_pathv[i], tool, commands);
  globfree (&found);
}

static gboolean
has_file (const char *folder, const char *name)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);

  return g_file_test (path, G_FILE_TEST_EXISTS);
}

GStrv
ts_project_list_commands (const char *folder)
{
  g_autoptr (GStrvBuilder) commands = g_strv_builder_new ();
  gboolean has_stack = has_file (folder, "stack.yaml");

  list_packages (folder, "*.cabal", has_stack ? "stack" : "cabal", commands);
  if (has_stack || has_file (folder, "cabal.project"))
    list_packages (folder, "*/*.cabal", has_stack ? "stack" : "cabal", commands);
  return g_strv_builder_end (commands);
}
