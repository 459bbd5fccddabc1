/* Showing a location takes two jobs. The first finds and reads the file, so that it appears at
 * once. The second counts its samples, as does every later job. */
#include "gui/source/source-pane.h"

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <limits.h>

#include "base/text-file.h"

#include "gui/source/editor.h"
#include "gui/source/source-search.h"
#include "gui/source/source-settings.h"
#include "gui/source/source-view.h"
#include "gui/widgets/actions.h"
#include "gui/widgets/paths.h"
#include "gui/widgets/resources.h"
#include "gui/widgets/settings.h"
#include "profile/flat.h"
#include "profile/native-samples.h"

typedef struct
{
  char *file;
  char *path; /* where it was found, or NULL */
  TsSampleSource source;
  char *log_path;
  GStrv folders;
  guint n_lines; /* of the file on show, or 0 if it is yet to be found */
} Options;

typedef struct
{
  gboolean is_search;
  TsSourceMatch match;
  char *text;
  GError *error; /* why the match cannot be read */
  gboolean is_newer;
  GArray *weights;
  TsWeightUnit unit;
} Result;

struct _TsSourcePane
{
  TsPanel parent;

  GtkLabel *title;
  GtkLabel *note;
  GtkStack *pages;
  GtkLabel *problem;
  GtkLabel *explanation;
  GtkLabel *status;
  TsSourceView *view;

  char *wanted;
  TsLocation location; /* in that */
  char *log_path;      /* of the log that it came from */
  gboolean needs_search;
  char *path; /* or NULL if it is missing */
  char *text; /* in the view */
};

G_DEFINE_FINAL_TYPE (TsSourcePane, ts_source_pane, TS_TYPE_PANEL)

/* Whether @path was written after @other. FALSE if either is missing. */
static gboolean
is_newer (const char *path, const char *other)
{
  GStatBuf first, second;

  return g_stat (path, &first) == 0 && g_stat (other, &second) == 0
         && first.st_mtime > second.st_mtime;
}

static gpointer
copy_options (TsPanel *panel)
{
  TsSourcePane *self = TS_SOURCE_PANE (panel);
  Options *options = g_new0 (Options, 1);

  options->file = g_strndup (self->location.file.bytes, self->location.file.length);
  options->path = g_strdup (self->path);
  options->source = ts_session_get_samples (ts_panel_get_session (panel));
  options->log_path = g_strdup (self->log_path);
  options->folders = ts_source_folders ();
  if (!self->needs_search)
    options->n_lines =
        gtk_text_buffer_get_line_count (gtk_text_view_get_buffer (GTK_TEXT_VIEW (self->view)));
  return options;
}

static void
options_free (gpointer data)
{
  Options *options = data;

  g_free (options->file);
  g_free (options->path);
  g_free (options->log_path);
  g_strfreev (options->folders);
  g_free (options);
}

static void
result_free (gpointer data)
{
  Result *result = data;

  ts_source_match_clear (&result->match);
  g_free (result->text);
  g_clear_error (&result->error);
  g_clear_pointer (&result->weights, g_array_unref);
  g_free (result);
}

static void
find_file (const Options *options, Result *result, GCancellable *cancellable)
{
  g_autofree char *log_path = g_canonicalize_filename (options->log_path, NULL);
  g_autofree char *folder = g_path_get_dirname (log_path);

  result->is_search = TRUE;
  result->match =
      ts_source_search (options->file, folder, (const char *const *) options->folders, cancellable);
  if (result->match.path == NULL)
    return;
  result->text = ts_text_file_read (result->match.path, &result->error);
  result->is_newer = is_newer (result->match.path, log_path);
}

static TsProfile *
fold_by_line (const TsScope *scope, TsSampleSource source, GCancellable *cancellable)
{
  const TsSampling *sampling;

  if (ts_sample_source_is_native (source))
    return ts_native_line_profile (scope, (guint) source, cancellable);
  sampling = ts_sample_source_read (source, scope->snapshot, cancellable);
  return sampling != NULL ? ts_sampling_fold (sampling, scope, 0) : NULL;
}

static gboolean
has_weight (const GArray *lines)
{
  for (guint i = 1; i < lines->len; i++)
    if (g_array_index (lines, TsWeights, i).total > 0)
      return TRUE;
  return FALSE;
}

static void
count_samples (const TsScope *scope, const Options *options, Result *result,
               GCancellable *cancellable)
{
  g_autoptr (TsProfile) profile = fold_by_line (scope, options->source, cancellable);

  if (profile == NULL)
    return;
  result->unit = profile->unit;
  result->weights = ts_line_weights (profile, ts_text (options->file), options->n_lines);

  /* The log has the path that the compiler was given, but debug information has the full path, so
   * try that too. */
  if (options->path != NULL && !has_weight (result->weights))
    {
      g_array_unref (result->weights);
      result->weights = ts_line_weights (profile, ts_text (options->path), options->n_lines);
    }
}

static gpointer
compute (const TsScope *scope, gconstpointer data, GCancellable *cancellable)
{
  const Options *options = data;
  Result *result = g_new0 (Result, 1);

  if (options->n_lines == 0)
    find_file (options, result, cancellable);
  else
    count_samples (scope, options, result, cancellable);
  return result;
}

static void
update_status (TsSourcePane *self)
{
  g_autofree char *text = NULL;
  guint line, column;

  ts_source_view_get_cursor (self->view, &line, &column);
  text = ts_source_view_describe (self->view, line);
  if (text == NULL)
    text = g_strdup_printf (_ ("Line %u"), line);
  gtk_label_set_text (self->status, text);
}

static void
set_note (TsSourcePane *self, const char *note)
{
  gtk_label_set_text (self->note, note);
  gtk_widget_set_visible (GTK_WIDGET (self->note), *note != '\0');
}

static void
show_problem (TsSourcePane *self, const Result *result)
{
  g_autofree char *file = ts_text_to_line (self->location.file, PATH_MAX);
  g_autofree char *problem =
      g_strdup_printf (result->error != NULL ? _ ("Cannot show %s") : _ ("Cannot find %s"), file);
  g_autoptr (GString) text = g_string_new (NULL);

  ts_text_append_utf8 (ts_text (result->error != NULL
                                    ? result->error->message
                                    : _ ("Looked in these folders and their source folders:")),
                       text);
  for (guint i = 0; result->error == NULL && i < result->match.places->len; i++)
    ts_text_append_utf8 (ts_text (result->match.places->pdata[i]), g_string_append_c (text, '\n'));
  gtk_label_set_text (self->problem, problem);
  gtk_label_set_text (self->explanation, text->str);
  set_note (self, "");
  gtk_stack_set_visible_child_name (self->pages, "problem");
}

static void
show_code (TsSourcePane *self, Result *result)
{
  g_autofree char *file = ts_text_to_line (self->location.file, PATH_MAX);
  g_autoptr (GString) note = g_string_new (NULL);

  if (g_strcmp0 (self->text, result->text) != 0)
    {
      g_free (self->text);
      self->text = g_steal_pointer (&result->text);
      ts_source_view_set_weights (self->view, NULL, TS_WEIGHT_SAMPLES);
      ts_source_view_set_text (self->view, self->path, self->text);
    }
  gtk_stack_set_visible_child_name (self->pages, "code");
  if (!ts_source_view_mark (self->view, &self->location))
    g_string_append_printf (note, _ ("The file ends before line %u.\n"), self->location.line);
  if (!result->match.is_whole)
    g_string_append_printf (note, _ ("The log names %s, which may be another file.\n"), file);
  if (result->is_newer)
    g_string_append (note, _ ("The file is newer than the log: lines may have moved.\n"));
  set_note (self, g_strchomp (note->str));
}

static void
show_title (TsSourcePane *self)
{
  g_autofree char *title = ts_text_to_line (self->location.text, PATH_MAX);

  if (self->path != NULL)
    {
      g_autofree char *folder = ts_path_display_folder (self->path);
      g_autofree char *name = ts_path_display_name (self->path);

      g_free (title);
      title = g_build_filename (folder, name, NULL);
    }
  gtk_label_set_text (self->title, title);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->title), title);
}

static void
show (TsPanel *panel, const TsScope *scope, gpointer data)
{
  TsSourcePane *self = TS_SOURCE_PANE (panel);
  Result *result = data;

  if (result->is_search)
    {
      self->needs_search = FALSE;
      g_free (self->path);
      self->path = g_strdup (result->match.path);
      ts_action_enable (gtk_widget_get_toplevel (GTK_WIDGET (self)), "open-in-editor",
                        self->path != NULL);
      show_title (self);
      if (result->text != NULL)
        show_code (self, result);
      else
        show_problem (self, result);
      gtk_widget_queue_resize (GTK_WIDGET (self->pages));
      ts_panel_recompute (panel);
    }
  else
    ts_source_view_set_weights (self->view, result->weights, result->unit);
  update_status (self);
}

static void
search_again (TsSourcePane *self)
{
  self->needs_search = TRUE;
  ts_panel_recompute (TS_PANEL (self));
}

/* The pane stays open when its log is reloaded, and closes when another log is opened. */
static void
clear (TsPanel *panel)
{
  TsSourcePane *self = TS_SOURCE_PANE (panel);

  if (g_strcmp0 (self->log_path, ts_session_get_path (ts_panel_get_session (panel))) != 0)
    gtk_widget_hide (GTK_WIDGET (self));
  search_again (self);
}

void
ts_source_pane_open_in_editor (TsSourcePane *self)
{
  guint line = self->location.line, column = MAX (self->location.column, 1);

  if (g_str_equal (gtk_stack_get_visible_child_name (self->pages), "code"))
    ts_source_view_get_cursor (self->view, &line, &column);
  ts_editor_open (ts_panel_get_session (TS_PANEL (self)), self->path, line, column);
}

static gboolean
ts_source_pane_key_press_event (GtkWidget *widget, GdkEventKey *event)
{
  if (event->keyval != GDK_KEY_Escape)
    return GTK_WIDGET_CLASS (ts_source_pane_parent_class)->key_press_event (widget, event);
  gtk_widget_hide (widget);
  return GDK_EVENT_STOP;
}

static void
ts_source_pane_finalize (GObject *object)
{
  TsSourcePane *self = TS_SOURCE_PANE (object);

  g_free (self->wanted);
  g_free (self->log_path);
  g_free (self->path);
  g_free (self->text);
  G_OBJECT_CLASS (ts_source_pane_parent_class)->finalize (object);
}

static void
ts_source_pane_class_init (TsSourcePaneClass *class)
{
  TsPanelClass *panel_class = TS_PANEL_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = ts_source_pane_finalize;
  GTK_WIDGET_CLASS (class)->key_press_event = ts_source_pane_key_press_event;
  panel_class->copy_options = copy_options;
  panel_class->free_options = options_free;
  panel_class->reads_perf = TRUE;
  panel_class->compute = compute;
  panel_class->free_result = result_free;
  panel_class->show = show;
  panel_class->clear = clear;
  g_type_ensure (TS_TYPE_SOURCE_VIEW);
}

static void
ts_source_pane_init (TsSourcePane *self)
{
  g_autoptr (GtkBuilder) builder = gtk_builder_new_from_resource (TS_RESOURCE ("source-pane.ui"));
  g_autoptr (GtkWidget) popover = ts_source_settings_new (TS_PANEL (self));
  GSettings *settings = ts_settings_for (TS_SOURCE_FOLDERS_KEY);

  self->title = GTK_LABEL (gtk_builder_get_object (builder, "title"));
  self->note = GTK_LABEL (gtk_builder_get_object (builder, "note"));
  self->pages = GTK_STACK (gtk_builder_get_object (builder, "pages"));
  self->problem = GTK_LABEL (gtk_builder_get_object (builder, "problem"));
  self->explanation = GTK_LABEL (gtk_builder_get_object (builder, "explanation"));
  self->status = GTK_LABEL (gtk_builder_get_object (builder, "status"));
  self->view = TS_SOURCE_VIEW (gtk_builder_get_object (builder, "view"));
  g_object_set (gtk_builder_get_object (builder, "settings"), "popover", popover, NULL);

  g_signal_connect_swapped (gtk_builder_get_object (builder, "close"), "clicked",
                            G_CALLBACK (gtk_widget_hide), self);
  g_signal_connect_swapped (gtk_builder_get_object (builder, "add"), "clicked",
                            G_CALLBACK (ts_source_ask_for_folder), self);
  g_signal_connect_swapped (gtk_text_view_get_buffer (GTK_TEXT_VIEW (self->view)),
                            "notify::cursor-position", G_CALLBACK (update_status), self);
  if (settings != NULL)
    g_signal_connect_object (settings, "changed::" TS_SOURCE_FOLDERS_KEY, G_CALLBACK (search_again),
                             self, G_CONNECT_SWAPPED);
  atk_object_set_name (gtk_widget_get_accessible (GTK_WIDGET (self)), _ ("Source"));
  /* A name given to a GtkSourceView in the template is lost. */
  atk_object_set_name (gtk_widget_get_accessible (GTK_WIDGET (self->view)), _ ("Source code"));
  ts_panel_set_content (TS_PANEL (self), GTK_WIDGET (gtk_builder_get_object (builder, "content")));
}

void
ts_source_pane_show (TsSourcePane *self, const char *text)
{
  g_free (self->wanted);
  self->wanted = g_strdup (text);
  if (!ts_location_parse (ts_text (self->wanted), &self->location))
    ts_location_find (ts_text (self->wanted), &self->location);
  g_free (self->log_path);
  self->log_path = g_strdup (ts_session_get_path (ts_panel_get_session (TS_PANEL (self))));
  search_again (self);
  gtk_widget_show (GTK_WIDGET (self));
}
