#include "gui/export/exports.h"

#include <glib/gi18n.h>

#include "analysis/spans/span-filter.h"
#include "export/profile-formats.h"
#include "gui/widgets/panel.h"
#include "gui/widgets/paths.h"
#include "gui/widgets/saving.h"

#define FORMAT_KEY "ts-format"

typedef struct
{
  const TsProfileFormat *format;
  TsSampleSource source;
  TsScope *scope;
  guint skipped;
  char *title;
  const char *span;
  const char *extensions[2];
} Job;

static void
job_free (gpointer data)
{
  Job *job = data;

  ts_scope_free (job->scope);
  g_free (job->title);
  g_free (job);
}

static gboolean
write_profile (gpointer data, guint format, TsOutput *output, GError **error)
{
  const Job *job = data;
  const TsSampling *sampling = ts_sample_source_read (job->source, job->scope->snapshot, NULL);
  g_autoptr (TsScope) scope = job->span != NULL
                                  ? ts_scope_new_in_spans (job->scope, job->span, NULL, error)
                                  : ts_scope_copy (job->scope);
  g_autoptr (TsProfile) profile =
      scope != NULL ? ts_sampling_fold (sampling, scope, job->skipped) : NULL;

  if (profile == NULL)
    return FALSE;
  job->format->write (&(TsProfileExport){ profile, job->title, sampling, scope, job->skipped },
                      output);
  return TRUE;
}

static void
on_activate (GtkWidget *item, const TsProfileChoice *choice)
{
  GtkWidget *button = gtk_menu_get_attach_widget (GTK_MENU (gtk_widget_get_parent (item)));
  TsSession *session = ts_panel_find_session (button);
  TsScope scope = ts_session_get_scope (session);
  const TsProfileFormat *format = g_object_get_data (G_OBJECT (item), FORMAT_KEY);
  Job *job = g_new (Job, 1);
  TsSaveClass class = { N_ ("Export Profile"), job->extensions, .write = write_profile,
                        .free_data = job_free };

  *job = (Job){ format,
                ts_session_get_samples (session),
                ts_scope_copy (&scope),
                ts_profile_choice_skipped (choice),
                ts_path_display_name (ts_session_get_path (session)),
                choice->span };
  job->extensions[0] = format->suffix != NULL ? strrchr (format->suffix, '.') + 1 : "txt";
  ts_save_ask (button, session, &class, job, "profile", NULL);
}

void
ts_profile_export_attach (GtkMenuButton *button, const TsProfileChoice *choice)
{
  GtkWidget *menu = g_object_new (GTK_TYPE_MENU, "halign", GTK_ALIGN_END, NULL);
  guint n_formats;
  const TsProfileFormat *formats = ts_profile_formats (&n_formats);

  for (guint i = 0; i < n_formats; i++)
    {
      GtkWidget *item = gtk_menu_item_new_with_label (_ (formats[i].title));

      g_object_set_data (G_OBJECT (item), FORMAT_KEY, (gpointer) &formats[i]);
      g_signal_connect (item, "activate", G_CALLBACK (on_activate), (gpointer) choice);
      gtk_container_add (GTK_CONTAINER (menu), item);
    }
  gtk_widget_show_all (menu);
  gtk_menu_button_set_popup (button, menu);
}
