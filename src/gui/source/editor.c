#include "gui/source/editor.h"

#include <glib/gi18n-lib.h>
#include <threadscope/error.h>

#include "gui/source/source-settings.h"

/* Returns whether @word names the file. */
static gboolean
fill_word (const char *word, const char *path, guint line, guint column, GString *out)
{
  gboolean has_file = FALSE;

  for (const char *at = word; *at != '\0'; at++)
    {
      if (*at != '%' || at[1] == '\0' || strchr ("flc%", at[1]) == NULL)
        {
          g_string_append_c (out, *at);
          continue;
        }
      at++;
      has_file |= *at == 'f';
      if (*at == 'f' || *at == '%')
        g_string_append (out, *at == 'f' ? path : "%");
      else
        g_string_append_printf (out, "%u", *at == 'l' ? line : column);
    }
  return has_file;
}

GStrv
ts_editor_command (const char *template, const char *path, guint line, guint column, GError **error)
{
  g_autoptr (GStrvBuilder) command = g_strv_builder_new ();
  g_auto (GStrv) words = NULL;
  gboolean has_file = FALSE;

  g_return_val_if_fail (g_path_is_absolute (path), NULL);

  if (!g_shell_parse_argv (template, NULL, &words, error))
    return NULL;
  for (gsize i = 0; words[i] != NULL; i++)
    {
      gboolean is_at_home = g_str_has_prefix (words[i], "~/");
      g_autoptr (GString) word = g_string_new (is_at_home ? g_get_home_dir () : "");
      gboolean is_file = fill_word (words[i] + is_at_home, path, line, column, word);

      /* A word with spaces is a script for some shell, in which the file's name would be code. */
      if (is_file && (i == 0 || strpbrk (words[i], " \t\n") != NULL))
        {
          g_set_error (error, TS_ERROR, TS_ERROR_BAD_VALUE, "%s",
                       /* xgettext:no-c-format */
                       _ ("%f must come after the program, and not inside a quoted command."));
          return NULL;
        }
      has_file |= is_file;
      g_strv_builder_add (command, word->str);
    }
  if (!has_file)
    g_strv_builder_add (command, path);
  return g_strv_builder_end (command);
}

static void
report (TsSession *session, const GError *error)
{
  g_autofree char *message = g_utf8_make_valid (error->message, -1);
  g_autofree char *cause =
      g_strdup_printf (_ ("%s\nSet the editor’s command in the source pane’s settings."), message);

  ts_session_report_error (session, _ ("Cannot open the editor"), cause);
}

/* The editor may outlive the window, and must not keep its log in memory. */
static void
on_editor_ended (GObject *editor, GAsyncResult *result, gpointer data)
{
  g_autofree GWeakRef *weak = data;
  g_autoptr (TsSession) session = g_weak_ref_get (weak);
  g_autoptr (GError) error = NULL;

  g_weak_ref_clear (weak);
  if (!g_subprocess_wait_check_finish (G_SUBPROCESS (editor), result, &error) && session != NULL)
    report (session, error);
}

/* Opens the file as plain text whatever it contains, so that no handler can execute it. */
static void
open_by_desktop (const char *path, GError **error)
{
  g_autoptr (GAppInfo) editor = g_app_info_get_default_for_type ("text/plain", FALSE);
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GdkAppLaunchContext) context =
      gdk_display_get_app_launch_context (gdk_display_get_default ());

  if (editor == NULL)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                         _ ("The desktop has no program for text files."));
  else
    g_app_info_launch (editor, &(GList){ .data = file }, G_APP_LAUNCH_CONTEXT (context), error);
}

void
ts_editor_open (TsSession *session, const char *path, guint line, guint column)
{
  g_autofree char *template = ts_editor_template ();
  g_autoptr (GSubprocess) editor = NULL;
  g_autoptr (GError) error = NULL;
  g_auto (GStrv) command = NULL;

  if (*template == '\0')
    open_by_desktop (path, &error);
  else
    command = ts_editor_command (template, path, line, column, &error);
  if (command != NULL)
    editor = g_subprocess_newv ((const char *const *) command, G_SUBPROCESS_FLAGS_NONE, &error);
  if (editor != NULL)
    {
      GWeakRef *weak = g_new (GWeakRef, 1);

      g_weak_ref_init (weak, session);
      g_subprocess_wait_check_async (editor, NULL, on_editor_ended, weak);
    }
  if (error != NULL)
    report (session, error);
}
