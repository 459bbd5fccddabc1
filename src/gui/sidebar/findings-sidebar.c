#include "gui/sidebar/pages.h"

#include "analysis/run/breakdown.h"
#include "findings/verdict.h"
#include "gui/sidebar/finding-card.h"
#include "gui/widgets/resources.h"
#include "gui/widgets/widget-theme.h"
#include "report/report.h"

struct _TsFindingsSidebar
{
  TsPanel parent_instance;

  TsTimeline *timeline;
  GtkLabel *run;
  GtkLabel *tally;
  GtkLabel *extent;
  GtkLabel *losses;
  GtkListBox *cards;
  GtkLabel *flushing;
  TsFindings *findings; /* those on the cards */
  gboolean looks_ahead;
};

#define NOTABLE_FLUSHING 0.001

typedef struct
{
  TsFindings *findings;
  char *flushing; /* what writing the log cost, or NULL */
} Result;

G_DEFINE_FINAL_TYPE (TsFindingsSidebar, ts_findings_sidebar, TS_TYPE_PANEL)

static gpointer
compute (const TsScope *scope, gconstpointer options, GCancellable *cancellable)
{
  Result *result = g_new0 (Result, 1);
  TsTimeBreakdown breakdown;

  if (!ts_time_breakdown_compute (scope, &breakdown, cancellable))
    return result;
  if (ts_time_breakdown_share (&breakdown, breakdown.flushing) >= NOTABLE_FLUSHING)
    result->flushing = ts_time_breakdown_describe_flushing (&breakdown);
  result->findings = ts_diagnose (scope, cancellable);
  return result;
}

static void
free_result (gpointer data)
{
  g_clear_pointer (&((Result *) data)->findings, ts_findings_unref);
  g_free (((Result *) data)->flushing);
  g_free (data);
}

static void
show_tracks (TsFindingsSidebar *self, const TsFinding *finding)
{
  TsTrackList *tracks = ts_timeline_get_tracks (self->timeline);

  for (const char *const *id = finding->tracks; *id != NULL; id++)
    {
      const TsTrack *named = ts_track_list_obtain (tracks, *id);
      g_autofree char *family = g_strconcat (*id, "-", NULL);

      for (guint i = 0; i < tracks->tracks->len; i++)
        {
          TsTrack *track = ts_track_list_at (tracks, i);

          if ((named != NULL ? track == named : g_str_has_prefix (track->id, family))
              && !ts_track_is_shown (track))
            track->visibility = TS_TRACK_SHOWN;
        }
    }
  ts_timeline_tracks_changed (self->timeline);
}

static void
on_activated (TsFindingsSidebar *self, GtkListBoxRow *card)
{
  const TsFinding *finding = ts_findings_at (self->findings, gtk_list_box_row_get_index (card));
  TsSession *session = ts_panel_get_session (TS_PANEL (self));

  show_tracks (self, finding);
  ts_panel_select_aside (TS_PANEL (self), finding->worst);
  ts_session_reveal (session, finding->worst);
  if (finding->is_span)
    ts_session_show_item (session,
                          &(TsItem){ TS_ITEM_SPAN, finding->worst, finding->thread, TS_NO_CAP });
  else
    ts_session_set_thread (session, finding->thread);
}

static void
clear (TsPanel *panel)
{
  TsFindingsSidebar *self = TS_FINDINGS_SIDEBAR (panel);

  ts_container_clear (self->cards);
  g_clear_pointer (&self->findings, ts_findings_unref);
}

/* The ids of the findings whose cards are open. They stay open when the selection changes. */
static GPtrArray *
list_open_cards (TsFindingsSidebar *self)
{
  GPtrArray *ids = g_ptr_array_new ();

  for (guint i = 0; self->findings != NULL && i < self->findings->items->len; i++)
    if (ts_finding_card_is_open (
            TS_FINDING_CARD (gtk_list_box_get_row_at_index (self->cards, (int) i))))
      g_ptr_array_add (ids, (gpointer) ts_findings_at (self->findings, i)->id);
  return ids;
}

static void
show (TsPanel *panel, const TsScope *scope, gpointer data)
{
  TsFindingsSidebar *self = TS_FINDINGS_SIDEBAR (panel);
  Result *result = data;
  g_autofree char *tally = ts_findings_describe (result->findings);
  g_autofree char *extent = ts_report_describe_scope (scope);
  g_autofree char *losses = ts_findings_describe_losses (result->findings);
  g_autoptr (GPtrArray) open = list_open_cards (self);
  gboolean is_first = self->findings == NULL;

  clear (panel);
  self->findings = g_steal_pointer (&result->findings);
  gtk_label_set_text (self->tally, tally);
  gtk_label_set_text (self->extent, extent);
  gtk_label_set_text (self->losses, losses);
  gtk_widget_set_visible (GTK_WIDGET (self->losses), *losses != '\0');
  gtk_label_set_text (self->flushing, result->flushing);
  gtk_widget_set_visible (GTK_WIDGET (self->flushing), result->flushing != NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->cards), self->findings->items->len > 0);
  for (guint i = 0; i < self->findings->items->len; i++)
    {
      const TsFinding *finding = ts_findings_at (self->findings, i);
      gboolean is_open = g_ptr_array_find_with_equal_func (open, finding->id, g_str_equal, NULL);

      gtk_container_add (GTK_CONTAINER (self->cards), ts_finding_card_new (finding, is_open));
    }
  if (is_first && self->findings->items->len > 0 && !ts_findings_are_clean (self->findings))
    g_signal_emit_by_name (self, "found");
}

/* Each log is examined once while the page is hidden, to learn whether the page should come to the
 * front. */
static gboolean
works_unseen (TsPanel *panel)
{
  return TS_FINDINGS_SIDEBAR (panel)->findings == NULL && TS_FINDINGS_SIDEBAR (panel)->looks_ahead;
}

static void
ts_findings_sidebar_class_init (TsFindingsSidebarClass *class)
{
  TsPanelClass *panel_class = TS_PANEL_CLASS (class);

  panel_class->needs_threads = TRUE;
  panel_class->reads_perf = TRUE;
  panel_class->compute = compute;
  panel_class->free_result = free_result;
  panel_class->show = show;
  panel_class->clear = clear;
  panel_class->works_unseen = works_unseen;
  g_signal_new ("found", TS_TYPE_FINDINGS_SIDEBAR, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 0);
}

static void
ts_findings_sidebar_init (TsFindingsSidebar *self)
{
  g_autoptr (GtkBuilder) builder =
      gtk_builder_new_from_resource (TS_RESOURCE ("findings-sidebar.ui"));

  self->run = GTK_LABEL (gtk_builder_get_object (builder, "run"));
  self->tally = GTK_LABEL (gtk_builder_get_object (builder, "tally"));
  self->extent = GTK_LABEL (gtk_builder_get_object (builder, "extent"));
  self->losses = GTK_LABEL (gtk_builder_get_object (builder, "losses"));
  self->cards = GTK_LIST_BOX (gtk_builder_get_object (builder, "cards"));
  self->flushing = GTK_LABEL (gtk_builder_get_object (builder, "flushing"));
  g_signal_connect_swapped (self->cards, "row-activated", G_CALLBACK (on_activated), self);
  gtk_container_set_focus_vadjustment (GTK_CONTAINER (gtk_builder_get_object (builder, "page")),
                                       GTK_ADJUSTMENT (gtk_builder_get_object (builder, "scroll")));
  ts_panel_set_content (TS_PANEL (self), GTK_WIDGET (gtk_builder_get_object (builder, "content")));
}

void
ts_findings_sidebar_name_run (TsFindingsSidebar *self, const char *markup)
{
  gtk_label_set_markup (self->run, markup != NULL ? markup : "");
  gtk_widget_set_visible (GTK_WIDGET (self->run), markup != NULL);
}

GtkWidget *
ts_findings_sidebar_new (TsTimeline *timeline)
{
  TsFindingsSidebar *self =
      g_object_new (TS_TYPE_FINDINGS_SIDEBAR, "session", ts_timeline_get_session (timeline), NULL);

  self->timeline = timeline;
  return GTK_WIDGET (self);
}

void
ts_findings_sidebar_look_ahead (TsFindingsSidebar *self, gboolean looks_ahead)
{
  self->looks_ahead = looks_ahead;
}
