#include "gui/panels/tail-panel.h"

#include <glib/gi18n.h>

#include "analysis/spans/tail-table.h"
#include "gui/widgets/table-view.h"

/* A job's options, and its result. */
typedef struct
{
  char *name;
  TsRange range;
  TsTable *table;
  char *summary;
} Work;

struct _TsTailPanel
{
  TsPanel parent_instance;

  GtkLabel *summary;
  TsTableView *view;
  char *name;
  TsRange range;
};

G_DEFINE_FINAL_TYPE (TsTailPanel, ts_tail_panel, TS_TYPE_PANEL)

void
ts_tail_panel_set_name (TsTailPanel *self, TsText name, TsRange range)
{
  g_free (self->name);
  self->name = g_strndup (name.bytes, name.length);
  self->range = range;
  ts_panel_recompute (TS_PANEL (self));
}

static gpointer
copy_options (TsPanel *panel)
{
  const TsTailPanel *self = TS_TAIL_PANEL (panel);

  return g_memdup2 (&(Work){ g_strdup (self->name != NULL ? self->name : ""), self->range },
                    sizeof (Work));
}

static void
work_free (gpointer data)
{
  Work *work = data;

  g_free (work->name);
  g_clear_pointer (&work->table, ts_table_unref);
  g_free (work->summary);
  g_free (work);
}

static gpointer
compute (const TsScope *scope, gconstpointer data, GCancellable *cancellable)
{
  const Work *options = data;
  Work *result = g_new0 (Work, 1);
  TsScope part = *scope;

  part.range = options->range;
  result->table = ts_tail_table_new (&part, options->name, TS_USUAL_PERCENTILE, &result->summary,
                                     cancellable, NULL);
  return result;
}

static void
show (TsPanel *panel, const TsScope *scope, gpointer data)
{
  TsTailPanel *self = TS_TAIL_PANEL (panel);
  const Work *result = data;

  ts_table_view_set_table (self->view, result->table);
  gtk_label_set_text (self->summary, result->summary != NULL ? result->summary : "");
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->summary), result->summary);
  if (!ts_need_is_met (TS_NEEDS_SCHEDULER_EVENTS, scope->snapshot))
    ts_panel_show_lack (panel, TS_NEEDS_SCHEDULER_EVENTS);
  else if (result->table == NULL)
    ts_panel_show_advice (panel, _ ("Select a name that has several spans"), "");
}

static void
build (TsPanel *panel)
{
  static const TsTableLook look = { { "excess_ns", "cause", "span", "released_by", "*" } };
  TsTailPanel *self = TS_TAIL_PANEL (panel);
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 3);

  self->summary =
      g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "wrap", TRUE, "lines", 4, "ellipsize",
                    PANGO_ELLIPSIZE_END, "max-width-chars", 20, "margin-start", 6, NULL);
  self->view = TS_TABLE_VIEW (ts_table_view_new (_ ("Extra time of the slowest spans")));
  ts_table_view_set_look (self->view, &look);
  gtk_container_add (GTK_CONTAINER (box), GTK_WIDGET (self->summary));
  gtk_box_pack_start (GTK_BOX (box), GTK_WIDGET (self->view), TRUE, TRUE, 0);
  ts_panel_set_content (panel, box);
}

static void
ts_tail_panel_finalize (GObject *object)
{
  g_free (TS_TAIL_PANEL (object)->name);
  G_OBJECT_CLASS (ts_tail_panel_parent_class)->finalize (object);
}

static void
ts_tail_panel_class_init (TsTailPanelClass *class)
{
  TsPanelClass *panel_class = TS_PANEL_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = ts_tail_panel_finalize;
  panel_class->needs_threads = TRUE;
  panel_class->ignores_selection = TRUE;
  panel_class->build = build;
  panel_class->copy_options = copy_options;
  panel_class->free_options = work_free;
  panel_class->compute = compute;
  panel_class->free_result = work_free;
  panel_class->show = show;
}

static void
ts_tail_panel_init (TsTailPanel *self)
{
}
