#include "gui/record/record-form.h"

#include <glib/gi18n-lib.h>
#include <unistd.h>

#include "gui/tasks/job.h"
#include "gui/widgets/paths.h"
#include "gui/widgets/resources.h"
#include "gui/widgets/settings.h"
#include "live/project.h"

#define FLUSH_INTERVAL TS_SECOND

struct _TsRecordForm
{
  GtkGrid parent;
  GtkEntry *program;
  GtkEntry *arguments;
  GtkEntry *folder;
  GtkEntry *log;
  GtkComboBoxText *capabilities;
  GtkComboBoxText *heap_profile;
  GtkToggleButton *sparks;
  GtkToggleButton *time_profile;
  GtkToggleButton *perf;
  GtkToggleButton *live;
  GtkToggleButton *flush;
  GtkLabel *flush_warning;
  GtkMenuButton *executables;
  GCancellable *listing;
};

G_DEFINE_FINAL_TYPE (TsRecordForm, ts_record_form, GTK_TYPE_GRID)

typedef struct
{
  char *program; /* NULL if it is blank, as are the next two */
  char *folder;
  char *log;
  char *arguments;
  TsRecordOptions options;
  int console;
} Answers;

static void
free_answers (gpointer data)
{
  Answers *answers = data;

  if (answers->console > 0)
    close (answers->console);
  g_free (answers->program);
  g_free (answers->folder);
  g_free (answers->log);
  g_free (answers->arguments);
  g_free (answers);
}

static char *
read_path (GtkEntry *entry)
{
  g_autofree char *text = g_strstrip (g_strdup (gtk_entry_get_text (entry)));

  if (g_str_equal (text, "~") || g_str_has_prefix (text, "~/"))
    return g_build_filename (g_get_home_dir (), text + 1, NULL);
  return *text != '\0' ? g_steal_pointer (&text) : NULL;
}

static int
read_capabilities (TsRecordForm *self)
{
  const char *id = gtk_combo_box_get_active_id (GTK_COMBO_BOX (self->capabilities));

  return id != NULL ? (int) g_ascii_strtoll (id, NULL, 10) : 0;
}

guint
ts_record_form_count_caps (TsRecordForm *self)
{
  int count = read_capabilities (self);

  return count == TS_RECORD_ALL_CORES ? MIN (g_get_num_processors (), TS_RECORD_MAX_CAPABILITIES)
                                      : (guint) count;
}

static Answers *
read_answers (TsRecordForm *self)
{
  Answers *answers = g_new0 (Answers, 1);
  int heap_row = gtk_combo_box_get_active (GTK_COMBO_BOX (self->heap_profile));
  gboolean flushes = ts_record_form_is_live (self) && gtk_toggle_button_get_active (self->flush);

  answers->program = read_path (self->program);
  answers->folder = read_path (self->folder);
  answers->log = read_path (self->log);
  answers->arguments = g_strdup (gtk_entry_get_text (self->arguments));
  answers->options = (TsRecordOptions){
    .capabilities = read_capabilities (self),
    .sparks = gtk_toggle_button_get_active (self->sparks),
    .time_profile = gtk_toggle_button_get_active (self->time_profile),
    .heap_profile = heap_row > 0 ? ts_record_breakdowns[heap_row - 1].name : NULL,
    .perf = gtk_toggle_button_get_active (self->perf),
    .flush_interval = flushes ? FLUSH_INTERVAL : 0,
  };
  return answers;
}

static gboolean
names_project (const char *program)
{
  g_auto (GStrv) words = NULL;

  return program != NULL && g_shell_parse_argv (program, NULL, &words, NULL)
         && ts_project_is_command ((const char *const *) words);
}

gboolean
ts_record_form_needs_build (TsRecordForm *self)
{
  return names_project (gtk_entry_get_text (self->program));
}

static TsRecording *
prepare (const Answers *answers, GCancellable *cancellable, GError **error)
{
  g_auto (GStrv) typed = NULL;
  g_autofree char *program = NULL;
  g_autofree char *line = NULL;
  g_auto (GStrv) command = NULL;

  if (answers->program == NULL)
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_FAILED, _ ("Choose a program to record"));
      return NULL;
    }
  program = !names_project (answers->program) ? g_shell_quote (answers->program)
            : strstr (answers->program, " -- ") != NULL
                ? g_strdup (answers->program)
                : g_strconcat (answers->program, " --", NULL);
  line = g_strjoin (" ", program, answers->arguments, NULL);
  if (!g_shell_parse_argv (line, NULL, &typed, NULL))
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_FAILED,
                           _ ("The arguments have an unclosed quote, or end with a backslash"));
      return NULL;
    }
  command =
      ts_project_resolve_command (&(TsProject){ answers->folder, answers->console, cancellable },
                                  (const char *const *) typed, error);
  if (command == NULL)
    return NULL;
  return ts_recording_new ((const char *const *) command, answers->folder, answers->log,
                           &answers->options, error);
}

static void
prepare_thread (GTask *task, gpointer source, gpointer answers, GCancellable *cancellable)
{
  GError *error = NULL;
  TsRecording *recording = prepare (answers, cancellable, &error);

  if (recording == NULL)
    g_task_return_error (task, error);
  else
    g_task_return_pointer (task, recording, (GDestroyNotify) ts_recording_free);
}

void
ts_record_form_prepare_async (TsRecordForm *self, int console, GCancellable *cancellable,
                              GAsyncReadyCallback callback, gpointer data)
{
  g_autoptr (GTask) task = g_task_new (NULL, cancellable, callback, data);
  Answers *answers = read_answers (self);

  answers->console = console;
  g_task_set_task_data (task, answers, free_answers);
  g_task_run_in_thread (task, prepare_thread);
}

TsRecording *
ts_record_form_prepare_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}

gboolean
ts_record_form_is_live (TsRecordForm *self)
{
  return gtk_toggle_button_get_active (self->live);
}

static void
on_chosen (GtkFileChooser *chooser, int response, GtkEntry *entry)
{
  g_autofree char *path =
      response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_filename (chooser) : NULL;
  g_autofree char *text = path != NULL ? g_filename_display_name (path) : NULL;

  if (text != NULL)
    gtk_entry_set_text (entry, text);
}

static void
choose (TsRecordForm *self, GtkEntry *entry, const char *title, GtkFileChooserAction action)
{
  g_autofree char *path = read_path (entry);
  GtkFileChooser *chooser = ts_file_chooser_new (self, title, action);

  if (path != NULL && g_path_is_absolute (path))
    gtk_file_chooser_set_filename (chooser, path);
  g_signal_connect_object (chooser, "response", G_CALLBACK (on_chosen), entry, 0);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}

static void
choose_program (TsRecordForm *self)
{
  choose (self, self->program, _ ("Choose a Program"), GTK_FILE_CHOOSER_ACTION_OPEN);
}

static void
choose_folder (TsRecordForm *self)
{
  choose (self, self->folder, _ ("Choose a Folder"), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER);
}

static gpointer
list_commands (const TsScope *scope, gpointer folder, GCancellable *cancellable, GError **error)
{
  return ts_project_list_commands (folder != NULL ? folder : ".");
}

static void
choose_command (TsRecordForm *self, GtkMenuItem *item)
{
  gtk_entry_set_text (self->program, gtk_menu_item_get_label (item));
}

static void
offer_commands (gpointer form, gpointer result, const GError *error)
{
  TsRecordForm *self = form;
  g_auto (GStrv) commands = result;
  GtkWidget *menu = gtk_menu_new ();

  for (char **command = commands; *command != NULL; command++)
    {
      GtkWidget *item = g_object_new (GTK_TYPE_MENU_ITEM, "label", *command, "visible", TRUE, NULL);

      g_signal_connect_swapped (item, "activate", G_CALLBACK (choose_command), self);
      gtk_container_add (GTK_CONTAINER (menu), item);
    }
  gtk_menu_button_set_popup (self->executables, menu);
  gtk_widget_set_visible (GTK_WIDGET (self->executables), *commands != NULL);
}

static void
look_for_project (TsRecordForm *self)
{
  static const TsJobClass job = { list_commands, offer_commands, g_free,
                                  (GDestroyNotify) g_strfreev };

  if (gtk_widget_get_mapped (GTK_WIDGET (self)))
    ts_job_start (&self->listing, &job, self, NULL, read_path (self->folder));
  else
    ts_job_stop (&self->listing);
}

static void
remember (const char *key, gpointer widget, const char *property)
{
  GSettings *settings = ts_settings_for (key);

  /* Read once, so that the dialogs of two windows do not type into each other. */
  if (settings != NULL)
    g_settings_bind (settings, key, widget, property,
                     G_SETTINGS_BIND_GET | G_SETTINGS_BIND_SET | G_SETTINGS_BIND_GET_NO_CHANGES);
}

static void
fill_choices (TsRecordForm *self)
{
  guint most = MIN (MAX (g_get_num_processors (), 8), TS_RECORD_MAX_CAPABILITIES);

  G_STATIC_ASSERT (TS_RECORD_ALL_CORES == -1);
  gtk_combo_box_text_append (self->capabilities, "0", _ ("The program’s choice"));
  gtk_combo_box_text_append (self->capabilities, "-1", _ ("One for each core"));
  for (guint n = 1; n <= most; n++)
    {
      g_autofree char *number = g_strdup_printf ("%u", n);

      gtk_combo_box_text_append (self->capabilities, number, number);
    }
  gtk_combo_box_text_append (self->heap_profile, "", _ ("None"));
  for (const TsRecordBreakdown *row = ts_record_breakdowns; row->name != NULL; row++)
    gtk_combo_box_text_append (self->heap_profile, row->name, _ (row->label));
  gtk_combo_box_set_active (GTK_COMBO_BOX (self->capabilities), 0);
  gtk_combo_box_set_active (GTK_COMBO_BOX (self->heap_profile), 0);
}

static void
ts_record_form_init (TsRecordForm *self)
{
  g_autofree char *current = g_get_current_dir ();
  g_autofree char *current_name = g_filename_display_name (current);

  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_entry_set_placeholder_text (self->folder, current_name);
  gtk_label_set_text (self->flush_warning, ts_recording_flush_warning ());
  fill_choices (self);
  g_signal_connect (self, "map", G_CALLBACK (look_for_project), NULL);
  g_signal_connect (self, "unmap", G_CALLBACK (look_for_project), NULL);
  g_signal_connect_swapped (self->folder, "changed", G_CALLBACK (look_for_project), self);
  remember ("record-program", self->program, "text");
  remember ("record-arguments", self->arguments, "text");
  remember ("record-folder", self->folder, "text");
  remember ("record-log", self->log, "text");
  remember ("record-capabilities", self->capabilities, "active-id");
  remember ("record-heap-profile", self->heap_profile, "active-id");
  remember ("record-sparks", self->sparks, "active");
  remember ("record-time-profile", self->time_profile, "active");
  remember ("record-perf", self->perf, "active");
  remember ("record-live", self->live, "active");
  remember ("record-flush", self->flush, "active");
}

static void
ts_record_form_class_init (TsRecordFormClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  gtk_widget_class_set_template_from_resource (widget_class, TS_RESOURCE ("record-form.ui"));
  gtk_widget_class_bind_template_child (widget_class, TsRecordForm, program);
  gtk_widget_class_bind_template_child (widget_class, TsRecordForm, arguments);
  gtk_widget_class_bind_template_child (widget_class, TsRecordForm, folder);
  gtk_widget_class_bind_template_child (widget_class, TsRecordForm, log);
  gtk_widget_class_bind_template_child (widget_class, TsRecordForm, capabilities);
  gtk_widget_class_bind_template_child (widget_class, TsRecordForm, heap_profile);
  gtk_widget_class_bind_template_child (widget_class, TsRecordForm, sparks);
  gtk_widget_class_bind_template_child (widget_class, TsRecordForm, time_profile);
  gtk_widget_class_bind_template_child (widget_class, TsRecordForm, perf);
  gtk_widget_class_bind_template_child (widget_class, TsRecordForm, live);
  gtk_widget_class_bind_template_child (widget_class, TsRecordForm, flush);
  gtk_widget_class_bind_template_child (widget_class, TsRecordForm, flush_warning);
  gtk_widget_class_bind_template_child (widget_class, TsRecordForm, executables);
  gtk_widget_class_bind_template_callback (widget_class, choose_program);
  gtk_widget_class_bind_template_callback (widget_class, choose_folder);
}
