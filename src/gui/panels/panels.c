#include "gui/panels/panels.h"

#include <glib/gi18n.h>

#include "analysis/run/spark-counts.h"
#include "analysis/spans/spans.h"
#include "gui/panels/events-panel.h"
#include "gui/panels/table-panel.h"
#include "gui/panels/tabs.h"
#include "gui/widgets/widget-theme.h"
#include "profile/heap.h"
#include "profile/time-samples.h"
#include "tables/list.h"

#define IS_NEW_KEY "ts-is-new-log"

/* The panels that are more than one table. The plain ones follow them, from the list of tables. */
static const struct
{
  const char *name;
  const char *title;
  GType (*get_type) (void);
  TsNeed needs;
} tabs[] = {
  { "summary", N_ ("Summary"), ts_summary_panel_get_type },
  { "threads", N_ ("Threads"), ts_threads_panel_get_type, TS_NEEDS_SCHEDULER_EVENTS },
  { "gc", N_ ("GC"), ts_gc_panel_get_type, TS_NEEDS_GC_EVENTS },
  { "sparks", N_ ("Sparks"), ts_sparks_panel_get_type, TS_NEEDS_SPARK_COUNTS },
  { "spans", N_ ("Spans"), ts_spans_panel_get_type, TS_NEEDS_SPANS },
  { "profile", N_ ("Profile"), ts_profile_panel_get_type, TS_NEEDS_TIME_PROFILE },
  { "heap", N_ ("Heap"), ts_heap_panel_get_type, TS_NEEDS_HEAP_PROFILE },
  { "events", N_ ("Events"), ts_events_panel_get_type },
  { "process", N_ ("Process"), ts_process_panel_get_type },
  { "path", N_ ("Path"), ts_path_panel_get_type, TS_NEEDS_SCHEDULER_EVENTS },
  { "phases", N_ ("Phases"), ts_phases_panel_get_type },
};

#define N_NUMBERED 9

/* With a screen reader running, GTK would look up each page's tab after removing it, and warn. */
static void
on_destroy (GtkWidget *panels)
{
  gtk_accessible_set_widget (GTK_ACCESSIBLE (gtk_widget_get_accessible (panels)), NULL);
}

/* The tabs that have no digit take turns, from the last one back. */
static int
find_extra_page (GtkNotebook *panels)
{
  int current = gtk_notebook_get_current_page (panels);
  int last = 0;
  int before = 0;

  for (int page = 0; page < gtk_notebook_get_n_pages (panels); page++)
    if (gtk_widget_get_visible (gtk_notebook_get_nth_page (panels, page)))
      {
        last = page;
        before = page >= N_NUMBERED && page < current ? page : before;
      }
  return before > 0 ? before : last;
}

/* Alt and a digit, as in browsers and terminals. 0 is for the tabs that only some logs have. */
static gboolean
on_window_key (GtkWidget *panels, const GdkEventKey *event)
{
  guint digit = event->keyval - GDK_KEY_0;

  if ((event->state & gtk_accelerator_get_default_mod_mask () & ~GDK_SHIFT_MASK) != GDK_MOD1_MASK
      || digit > 9 || !gtk_widget_get_mapped (panels))
    return GDK_EVENT_PROPAGATE;
  gtk_notebook_set_current_page (
      GTK_NOTEBOOK (panels), digit > 0 ? (int) digit - 1 : find_extra_page (GTK_NOTEBOOK (panels)));
  gtk_widget_grab_focus (panels);
  return GDK_EVENT_STOP;
}

static void
on_realize (GtkWidget *panels)
{
  g_signal_connect_object (gtk_widget_get_toplevel (panels), "key-press-event",
                           G_CALLBACK (on_window_key), panels, G_CONNECT_SWAPPED);
}

static void
on_opened (GObject *panels)
{
  g_object_set_data (panels, IS_NEW_KEY, GINT_TO_POINTER (TRUE));
}

/* A log with only a profile has nothing for the first tab. That is known once all of it is read. */
static void
on_snapshot_changed (GtkWidget *panels, TsSession *session)
{
  const TsSnapshot *snapshot = ts_session_get_snapshot (session);

  if (snapshot->state == TS_TRACE_LOADING
      || g_object_steal_data (G_OBJECT (panels), IS_NEW_KEY) == NULL
      || gtk_notebook_get_current_page (GTK_NOTEBOOK (panels)) != 0
      || ts_snapshot_has (snapshot, TS_EVENT_RUN_THREAD)
      || ts_snapshot_has (snapshot, TS_EVENT_GC_START))
    return;
  if (ts_has_time_samples (snapshot) || snapshot->file_kind == TS_FILE_PROF
      || snapshot->perf != NULL)
    ts_panels_show (panels, "profile");
  else if (ts_snapshot_has_censuses (snapshot))
    ts_panels_show (panels, "heap");
}

/* Why a tab that has this @need would be empty for the whole log, or NULL. */
static char *
explain_emptiness (TsNeed need, const TsScope *scope)
{
  const TsSnapshot *snapshot = scope->snapshot;
  gboolean is_met = need == TS_NEEDS_SPANS
                        ? ts_spans_are_likely (scope)
                        : ts_need_is_met (need, snapshot)
                              || (need == TS_NEEDS_TIME_PROFILE && snapshot->perf != NULL);

  if (!is_met)
    return g_strdup_printf ("%s. %s", ts_need_describe_lack (need), ts_need_advise (need));
  if (need == TS_NEEDS_SPARK_COUNTS && !ts_snapshot_has_sparks (snapshot))
    return g_strdup (_ ("The program made no sparks."));
  return NULL;
}

/* An empty tab is dimmed and not moved, so that Alt and a digit means the same for every log. */
static void
dim_empty_tabs (GtkNotebook *panels, TsSession *session)
{
  TsScope scope = ts_session_get_scope (session);

  for (guint i = 0; i < G_N_ELEMENTS (tabs) && scope.snapshot != NULL; i++)
    {
      GtkWidget *label =
          gtk_notebook_get_tab_label (panels, gtk_notebook_get_nth_page (panels, (int) i));
      g_autofree char *reason = explain_emptiness (tabs[i].needs, &scope);

      ts_widget_set_class (label, "ts-empty-tab", reason != NULL);
      gtk_widget_set_tooltip_text (label, reason);
    }
}

GtkWidget *
ts_panels_new (TsSession *session)
{
  GtkWidget *panels = g_object_new (GTK_TYPE_NOTEBOOK, "visible", TRUE, "scrollable", TRUE,
                                    "show-border", FALSE, NULL);

  atk_object_set_name (gtk_widget_get_accessible (panels), _ ("Panels"));
  g_signal_connect (panels, "realize", G_CALLBACK (on_realize), NULL);
  g_signal_connect (panels, "destroy", G_CALLBACK (on_destroy), NULL);
  for (guint i = 0; i < G_N_ELEMENTS (tabs); i++)
    gtk_notebook_append_page (GTK_NOTEBOOK (panels),
                              g_object_new (tabs[i].get_type (), "session", session, NULL),
                              gtk_label_new (_ (tabs[i].title)));
  for (const TsTableSpec *const *spec = ts_tables; *spec != NULL; spec++)
    if ((*spec)->tab != NULL)
      gtk_notebook_append_page (GTK_NOTEBOOK (panels), ts_table_panel_new (session, *spec),
                                gtk_label_new (_ ((*spec)->tab)));
  ts_session_listen (session, "opened", G_CALLBACK (on_opened), panels);
  ts_session_listen (session, "snapshot-changed", G_CALLBACK (on_snapshot_changed), panels);
  ts_session_listen (session, "snapshot-changed", G_CALLBACK (dim_empty_tabs), panels);
  ts_session_listen (session, "filter-changed", G_CALLBACK (dim_empty_tabs), panels);
  return panels;
}

TsPanel *
ts_panels_show (GtkWidget *panels, const char *name)
{
  for (guint i = 0; i < G_N_ELEMENTS (tabs); i++)
    if (g_str_equal (tabs[i].name, name))
      {
        gtk_notebook_set_current_page (GTK_NOTEBOOK (panels), i);
        return TS_PANEL (gtk_notebook_get_nth_page (GTK_NOTEBOOK (panels), i));
      }
  return NULL;
}
