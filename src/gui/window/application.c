#include "gui/window/application.h"

#include <glib/gi18n-lib.h>

#include "format/run-picker.h"
#include "gui/widgets/actions.h"
#include "gui/widgets/resources.h"
#include "gui/window/comparing.h"
#include "gui/window/opening.h"
#include "perf/load.h"

struct _TsApplication
{
  GtkApplication parent;

  GPtrArray *sessions; /* those of the command line, until they have windows */
  char *compared_path; /* the second log of --compare, until then */
  gboolean has_disabled_gl;
};

G_DEFINE_FINAL_TYPE (TsApplication, ts_application, GTK_TYPE_APPLICATION)

static const struct
{
  const char *action;
  const char *keys[3];
} accelerators[] = {
  { "app.new-window", { "<Primary>n" } },
  { "app.quit", { "<Primary>q" } },
  { "win.open", { "<Primary>o" } },
  { "win.compare", { "<Primary><Shift>o" } },
  { "win.record", { "<Primary><Shift>r" } },
  { "win.reload", { "<Primary>r", "F5" } },
  { "win.export-image", { "<Primary>e" } },
  { "win.export-chart", { "<Primary><Alt>e" } },
  { "win.export-table", { "<Primary><Shift>e" } },
  { "win.save-selection", { "<Primary><Shift>s" } },
  { "win.copy-image", { "<Primary><Shift>c" } },
  { "win.close", { "<Primary>w" } },
  { "win.filter", { "<Primary><Shift>f" } },
  { "win.find", { "<Primary>f" } },
  { "win.find-next", { "F3" } },
  { "win.find-previous", { "<Shift>F3" } },
  { "win.source", { "F7" } },
  { "win.open-in-editor", { "F4" } },
  { "win.sidebar", { "F9" } },
  { "win.palette", { "<Primary><Shift>p" } },
  { "win.menu", { "F10" } },
  { "win.show-help-overlay", { "<Primary>question", "F1" } },
  { "timeline.go-to", { "<Primary>g" } },
  { "timeline.add-bookmark", { "<Primary>b" } },
  { "timeline.undelete-bookmark", { "<Primary>z" } },
  { "timeline.back", { "<Alt>Left" } },
  { "timeline.forward", { "<Alt>Right" } },
};

static void
on_about (GtkApplication *application)
{
  gtk_show_about_dialog (
      gtk_application_get_active_window (application), "version", TS_VERSION, "comments",
      _ ("A timeline viewer for GHC eventlogs.\nAn independent implementation of ThreadScope, in "
         "C."),
      "logo-icon-name", TS_APPLICATION_ID, "license-type", GTK_LICENSE_BSD_3, NULL);
}

static void
on_quit (GtkApplication *application)
{
  for (GList *windows; (windows = gtk_application_get_windows (application)) != NULL;)
    gtk_widget_destroy (windows->data);
}

static gboolean
refuse (GError **error, const char *message)
{
  g_set_error_literal (error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED, message);
  return FALSE;
}

/* For --follow, --connect and --keep. */
static gboolean
start_watching (TsApplication *self, GVariantDict *options, GError **error)
{
  g_autofree char *path = NULL;
  g_autoptr (TsLive) live = NULL;
  const char *file = NULL;
  const char *address = NULL;
  const char *limit = NULL;
  TsKeep keep = { 0 };
  TsSession *session;

  g_variant_dict_lookup (options, "follow", "^&ay", &file);
  g_variant_dict_lookup (options, "connect", "^&ay", &address);
  g_variant_dict_lookup (options, "keep", "&s", &limit);
  if (file == NULL && address == NULL && limit == NULL)
    return TRUE;
  if ((file == NULL) == (address == NULL))
    return refuse (error, _ ("Give either --follow or --connect"));
  if (limit != NULL && !ts_keep_parse (limit, &keep, error))
    return FALSE;
  live =
      file != NULL ? ts_live_follow (file, &keep, error) : ts_live_connect (address, &keep, error);
  if (live == NULL)
    return FALSE;
  path = file != NULL ? g_canonicalize_filename (file, NULL) : g_strdup (address);
  session = ts_session_new ();
  ts_session_watch (session, live, path);
  g_ptr_array_add (self->sessions, session);
  return TRUE;
}

/* A window for each of @files, except that a perf recording joins its one eventlog. */
static gboolean
start_loading (TsApplication *self, const char **files, GVariantDict *options, GError **error)
{
  g_autoptr (GPtrArray) paths = g_ptr_array_new ();
  const char *perf = NULL;
  const char *time = NULL;
  const char *run_text = NULL;
  gint64 offset = 0;
  guint run = 0;

  for (gsize i = 0; files != NULL && files[i] != NULL; i++)
    g_ptr_array_add (paths, (gpointer) files[i]);
  g_variant_dict_lookup (options, "perf-offset", "&s", &time);
  if (!g_variant_dict_lookup (options, "perf", "^&ay", &perf))
    perf = ts_opening_take_perf (paths);
  if (perf != NULL
      && (paths->len > 1 || self->sessions->len > 0
          || (paths->len == 1 && ts_is_perf_file (paths->pdata[0]))))
    return refuse (error, _ ("A perf recording goes with one eventlog file"));
  if (time != NULL && (perf == NULL || paths->len == 0))
    return refuse (error, _ ("--perf-offset needs an eventlog and a perf recording"));
  if (time != NULL && !ts_perf_offset_parse (time, &offset, error))
    return FALSE;
  if (g_variant_dict_lookup (options, "run", "&s", &run_text) && paths->len == 0)
    return refuse (error, _ ("--run needs an eventlog file"));
  if (run_text != NULL && !ts_run_number_parse (run_text, &run, error))
    return FALSE;
  if (perf != NULL && paths->len == 0)
    g_ptr_array_add (paths, (gpointer) g_steal_pointer (&perf));
  for (guint i = 0; i < paths->len; i++)
    {
      TsSession *session = ts_session_new ();

      ts_session_open_run (session, paths->pdata[i], run);
      if (perf != NULL)
        ts_session_add_perf (session, perf, time != NULL ? &offset : NULL);
      g_ptr_array_add (self->sessions, session);
    }
  return TRUE;
}

/* Runs before GTK starts, so that the logs are read while it does. */
static int
ts_application_handle_local_options (GApplication *application, GVariantDict *options)
{
  TsApplication *self = TS_APPLICATION (application);
  g_autofree const char **paths = NULL;
  g_autoptr (GError) error = NULL;

  /* GDK has read it by now, and the programs that we start should not inherit it. */
  if (self->has_disabled_gl)
    g_unsetenv ("GDK_GL");
  if (g_variant_dict_contains (options, "version"))
    {
      g_print ("threadscope %s\n", TS_VERSION);
      return EXIT_SUCCESS;
    }
  g_variant_dict_lookup (options, G_OPTION_REMAINING, "^a&ay", &paths);
  if (g_variant_dict_contains (options, "compare"))
    {
      if (paths == NULL || g_strv_length ((GStrv) paths) != 2)
        {
          g_printerr ("threadscope: %s\n", _ ("--compare takes two logs: BEFORE AFTER"));
          return EXIT_FAILURE;
        }
      self->compared_path = g_strdup (g_steal_pointer (&paths[1]));
    }
  if (!start_watching (self, options, &error) || !start_loading (self, paths, options, &error))
    {
      g_printerr ("threadscope: %s\n", error->message);
      return EXIT_FAILURE;
    }
  if (!gtk_init_check (NULL, NULL))
    {
      g_printerr ("threadscope: %s\n",
                  _ ("There is no display to open a window on; threadscope-cli works without one"));
      return EXIT_FAILURE;
    }
  return -1;
}

static void
load_styles (void)
{
  g_auto (GStrv) names =
      g_resources_enumerate_children (TS_RESOURCE (""), G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);

  for (gsize i = 0; names[i] != NULL; i++)
    if (g_str_has_suffix (names[i], ".css"))
      {
        g_autoptr (GtkCssProvider) styles = gtk_css_provider_new ();
        g_autofree char *path = g_strconcat (TS_RESOURCE (""), names[i], NULL);

        gtk_css_provider_load_from_resource (styles, path);
        gtk_style_context_add_provider_for_screen (gdk_screen_get_default (),
                                                   GTK_STYLE_PROVIDER (styles),
                                                   GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
      }
}

static void
ts_application_startup (GApplication *application)
{
  G_APPLICATION_CLASS (ts_application_parent_class)->startup (application);

  ts_action_add (application, "new-window", NULL, G_CALLBACK (g_application_activate), application);
  ts_action_add (application, "about", NULL, G_CALLBACK (on_about), application);
  ts_action_add (application, "quit", NULL, G_CALLBACK (on_quit), application);
  for (gsize i = 0; i < G_N_ELEMENTS (accelerators); i++)
    gtk_application_set_accels_for_action (GTK_APPLICATION (application), accelerators[i].action,
                                           accelerators[i].keys);
  gtk_window_set_default_icon_name (TS_APPLICATION_ID);
  load_styles ();
}

static void
ts_application_activate (GApplication *application)
{
  TsApplication *self = TS_APPLICATION (application);

  if (self->sessions->len == 0)
    g_ptr_array_add (self->sessions, ts_session_new ());
  for (guint i = 0; i < self->sessions->len; i++)
    {
      GtkWidget *window = ts_window_new (GTK_APPLICATION (self), self->sessions->pdata[i]);

      if (self->compared_path != NULL)
        ts_comparing_open (TS_WINDOW (window), self->compared_path);
      gtk_widget_show (window);
    }
  g_clear_pointer (&self->compared_path, g_free);
  g_ptr_array_set_size (self->sessions, 0);
}

static void
ts_application_finalize (GObject *object)
{
  g_ptr_array_unref (TS_APPLICATION (object)->sessions);
  g_free (TS_APPLICATION (object)->compared_path);
  G_OBJECT_CLASS (ts_application_parent_class)->finalize (object);
}

static void
ts_application_class_init (TsApplicationClass *klass)
{
  GApplicationClass *application_class = G_APPLICATION_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ts_application_finalize;
  application_class->handle_local_options = ts_application_handle_local_options;
  application_class->startup = ts_application_startup;
  application_class->activate = ts_application_activate;
}

static void
ts_application_init (TsApplication *self)
{
  const GOptionEntry options[] = {
    { "compare", 0, 0, G_OPTION_ARG_NONE, NULL,
      _ ("Show two logs, BEFORE and AFTER, in one window"), NULL },
    { "follow", 0, 0, G_OPTION_ARG_FILENAME, NULL, _ ("Watch a growing file or a FIFO"),
      _ ("FILE") },
    { "connect", 0, 0, G_OPTION_ARG_FILENAME, NULL,
      _ ("Watch an eventlog-socket: HOST:PORT, or a path"), _ ("ADDRESS") },
    { "keep", 0, 0, G_OPTION_ARG_STRING, NULL,
      _ ("Hold only this much history, such as 30s or 100M"), _ ("LIMIT") },
    { "run", 0, 0, G_OPTION_ARG_STRING, NULL,
      _ ("Show this run of a file that holds several, counting from 1"), _ ("N") },
    { "perf", 0, 0, G_OPTION_ARG_FILENAME, NULL, _ ("Show this perf recording beside the eventlog"),
      _ ("FILE") },
    { "perf-offset", 0, 0, G_OPTION_ARG_STRING, NULL,
      _ ("Put perf's first record at this time of the eventlog"), _ ("TIME") },
    { "version", 'v', 0, G_OPTION_ARG_NONE, NULL, _ ("Show the version"), NULL },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, NULL, NULL, _ ("[FILE…]") },
    { NULL },
  };

  /* Nothing here uses OpenGL, but GDK would load a whole driver just to choose a visual. */
  self->has_disabled_gl = g_getenv ("GDK_GL") == NULL && g_setenv ("GDK_GL", "disable", FALSE);
  self->sessions = g_ptr_array_new_with_free_func (g_object_unref);
  g_application_add_main_option_entries (G_APPLICATION (self), options);
  g_application_set_option_context_summary (
      G_APPLICATION (self),
      _ ("Shows the timeline of each GHC eventlog in a window of its own.\nFILE may be “-”, a "
         "pipe, or compressed with gzip, xz or zstd.\nAn eventlog and a perf.data share one "
         "window."));
}

TsApplication *
ts_application_new (void)
{
  g_set_application_name ("ThreadScope");
  return g_object_new (TS_TYPE_APPLICATION, "application-id", TS_APPLICATION_ID, "flags",
                       G_APPLICATION_NON_UNIQUE, NULL);
}
