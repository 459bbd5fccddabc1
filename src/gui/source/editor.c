#include "gui/source/editor.h"

#include <glib/gi18n-lib.h>

#include "base/text-file.h"
#include "gui/source/source-settings.h"

static void
report (TsWindow *window, const GError *error)
{
  g_autofree char *message = g_utf8_make_valid (error->message, -1);
  g_autofree char *cause =
      g_strdup_printf (_ ("%s\nSet the editor’s command in the source pane’s settings."), message);

  ts_window_show_error (window, _ ("Cannot open the editor"), cause);
}

/* The editor may outlive the window, and must not keep its log in memory. */
static void
on_editor_ended (GObject *editor, GAsyncResult *result, gpointer data)
{
  g_autofree GWeakRef *weak = data;
  g_autoptr (TsWindow) window = g_weak_ref_get (weak);
  g_autoptr (GError) error = NULL;

  g_weak_ref_clear (weak);
  if (!g_subprocess_wait_check_finish (G_SUBPROCESS (editor), result, &error) && window != NULL
      && gtk_widget_get_visible (GTK_WIDGET (window)))
    report (window, error);
}

/* As plain text whatever it holds, so that no handler runs it. */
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
ts_editor_open (TsWindow *window, const char *path, guint line, guint column)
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

      g_weak_ref_init (weak, window);
      g_subprocess_wait_check_async (editor, NULL, on_editor_ended, weak);
    }
  if (error != NULL)
    report (window, error);
}
