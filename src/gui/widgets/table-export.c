#include "gui/widgets/table-export.h"

#include <glib/gi18n-lib.h>

#include "analysis/run/process.h"
#include "export/results.h"
#include "gui/widgets/figures-view.h"
#include "gui/widgets/panel.h"
#include "gui/widgets/saving.h"
#include "gui/widgets/table-view.h"

#define COMMAND_KEY "process.command"

/* What the view showed when it was asked: figures, or a table.  */
typedef struct
{
  TsFigures *figures;
  TsTable *table;
  char *public_command; /* or NULL, if the figures lack the command */
} Shown;

static void
shown_free (gpointer data)
{
  Shown *shown = data;

  g_clear_pointer (&shown->figures, ts_figures_free);
  g_clear_pointer (&shown->table, ts_table_unref);
  g_free (shown->public_command);
  g_free (shown);
}

static gboolean
write_shown (gpointer job, guint format, TsOutput *output, GError **error)
{
  const Shown *shown = job;
  TsResultStyle style = format == 0 ? TS_STYLE_CSV : TS_STYLE_JSON;

  if (shown->public_command != NULL && !output->includes_private)
    ((TsFigure *) ts_figures_find (shown->figures, COMMAND_KEY))->value.text =
        ts_text (shown->public_command);
  if (shown->figures != NULL)
    ts_write_figures (shown->figures, style, output);
  else
    ts_write_table (shown->table, style, output);
  return TRUE;
}

/* The name of the tab that holds @view, or NULL. */
static char *
name_of (GtkWidget *view)
{
  GtkWidget *panel = gtk_widget_get_ancestor (view, TS_TYPE_PANEL);
  GtkWidget *tabs = panel != NULL ? gtk_widget_get_parent (panel) : NULL;
  const char *title =
      GTK_IS_NOTEBOOK (tabs) ? gtk_notebook_get_tab_label_text (GTK_NOTEBOOK (tabs), panel) : NULL;

  return title != NULL ? g_utf8_strdown (title, -1) : NULL;
}

void
ts_table_export_ask (GtkWidget *view)
{
  static const char *const extensions[] = { "csv", "json", NULL };
  TsSaveClass class = { N_ ("Export Table"), extensions, .write = write_shown,
                        .free_data = shown_free };
  TsSession *session = ts_panel_find_session (view);
  g_autofree char *name = name_of (view);
  Shown *shown = g_new0 (Shown, 1);

  if (TS_IS_FIGURES_VIEW (view))
    shown->figures = ts_figures_view_copy_figures (TS_FIGURES_VIEW (view));
  else
    shown->table = ts_table_view_ref_table (TS_TABLE_VIEW (view));
  if (shown->figures != NULL && ts_figures_find (shown->figures, COMMAND_KEY) != NULL)
    shown->public_command = ts_process_command_line (ts_session_get_snapshot (session), FALSE);
  class.may_hold_private = shown->public_command != NULL;
  if (shown->figures != NULL || shown->table != NULL)
    ts_save_ask (view, session, &class, shown, name, NULL);
  else
    shown_free (shown);
}

void
ts_table_export_add_to_menu (GtkWidget *view, GtkMenu *menu)
{
  GtkWidget *item = gtk_menu_item_new_with_mnemonic (
      TS_IS_FIGURES_VIEW (view) ? _ ("_Export Figures…") : _ ("_Export Table…"));

  g_signal_connect_object (item, "activate", G_CALLBACK (ts_table_export_ask), view,
                           G_CONNECT_SWAPPED);
  gtk_widget_show (item);
  gtk_menu_shell_append (GTK_MENU_SHELL (menu), item);
}
