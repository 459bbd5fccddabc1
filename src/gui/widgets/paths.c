#include "gui/widgets/paths.h"

#include <glib/gi18n-lib.h>
#include <limits.h>

#include "base/text.h"

#define PACKED_OR_NOT(glob) glob, glob ".gz", glob ".xz", glob ".zst", glob ".bz2"

static const char *const patterns[] = { PACKED_OR_NOT ("*.eventlog"), PACKED_OR_NOT ("*.hp"),
                                        PACKED_OR_NOT ("*.prof") };

gboolean
ts_path_is_log (const char *path)
{
  g_autofree char *name = g_filename_display_basename (path);

  for (gsize i = 0; i < G_N_ELEMENTS (patterns); i++)
    if (g_pattern_match_simple (patterns[i], name))
      return TRUE;
  return FALSE;
}

GtkFileFilter *
ts_log_filter_new (void)
{
  GtkFileFilter *filter = gtk_file_filter_new ();

  gtk_file_filter_set_name (filter, _ ("GHC eventlogs and profiles"));
  for (gsize i = 0; i < G_N_ELEMENTS (patterns); i++)
    gtk_file_filter_add_pattern (filter, patterns[i]);
  return filter;
}

static GtkFileFilter *
take_perf_files (GtkFileFilter *filter, const char *name)
{
  static const char *const perf_patterns[] = { "*perf*.data", "*perf*.data.*", "*.perf" };

  gtk_file_filter_set_name (filter, name);
  for (gsize i = 0; i < G_N_ELEMENTS (perf_patterns); i++)
    gtk_file_filter_add_pattern (filter, perf_patterns[i]);
  return filter;
}

GtkFileFilter *
ts_perf_filter_new (void)
{
  return take_perf_files (gtk_file_filter_new (), _ ("perf recordings"));
}

GtkFileFilter *
ts_any_filter_new (void)
{
  return take_perf_files (ts_log_filter_new (), _ ("GHC eventlogs, profiles and perf recordings"));
}

GtkFileChooser *
ts_file_chooser_new (gpointer widget, const char *title, GtkFileChooserAction action)
{
  gpointer chooser = gtk_file_chooser_native_new (
      title, GTK_WINDOW (gtk_widget_get_toplevel (widget)), action, NULL, NULL);

  gtk_native_dialog_set_modal (chooser, TRUE);
  g_signal_connect_after (chooser, "response", G_CALLBACK (g_object_unref), NULL);
  g_signal_connect_object (widget, "destroy", G_CALLBACK (g_object_unref), chooser,
                           G_CONNECT_SWAPPED);
  return chooser;
}

char *
ts_path_display_name (const char *path)
{
  g_autofree char *name = g_filename_display_basename (path);

  return ts_text_to_line (ts_text (g_str_equal (path, "-") ? _ ("Standard input") : name),
                          PATH_MAX);
}

char *
ts_path_display_folder (const char *path)
{
  g_autofree char *folder = g_path_get_dirname (path);
  const char *home = g_get_home_dir ();
  gsize length = strlen (home);
  gboolean is_at_home =
      g_str_has_prefix (folder, home) && (folder[length] == '/' || folder[length] == '\0');
  g_autofree char *shortened =
      is_at_home ? g_strconcat ("~", folder + length, NULL) : g_strdup (folder);
  g_autofree char *name = g_filename_display_name (shortened);

  return ts_text_to_line (ts_text (name), PATH_MAX);
}
