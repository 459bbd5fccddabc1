#include "gui/sidebar/pages.h"

#include <glib/gi18n-lib.h>

#include "analysis/scope/needs.h"
#include "gui/sidebar/breakdown-view.h"
#include "gui/widgets/resources.h"
#include "gui/widgets/widget-theme.h"
#include "report/report.h"

struct _TsFindingsSidebar
{
  TsPanel parent_instance;

  TsTimeline *timeline;
  GtkLabel *run;
  GtkContainer *page;
  TsFindings *findings; /* those on the cards */
  gboolean looks_ahead;
};

typedef struct
{
  TsTimeBreakdown breakdown;
  TsFindings *findings;
} Result;

G_DEFINE_FINAL_TYPE (TsFindingsSidebar, ts_findings_sidebar, TS_TYPE_PANEL)

static gpointer
compute (const TsScope *scope, gconstpointer options, GCancellable *cancellable)
{
  Result *result = g_new0 (Result, 1);

  if (ts_time_breakdown_compute (scope, &result->breakdown, cancellable))
    result->findings = ts_diagnose (scope, cancellable);
  return result;
}

static void
free_result (gpointer data)
{
  g_clear_pointer (&((Result *) data)->findings, ts_findings_free);
  g_free (data);
}

/* Keeps a number with its unit, and a flag in one piece. */
static void
forbid_bad_breaks (GtkLabel *label)
{
  g_autoptr (GRegex) whole =
      g_regex_new ("\\d ([nµm]?s|[kMGT]?B)\\b|(\\+RTS |(?<= ))-[\\w-]{1,20}", 0, 0, NULL);
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();
  g_autoptr (GMatchInfo) match = NULL;

  for (g_regex_match (whole, gtk_label_get_text (label), 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL))
    {
      PangoAttribute *attribute = pango_attr_allow_breaks_new (FALSE);
      int start;
      int end;

      g_match_info_fetch_pos (match, 0, &start, &end);
      attribute->start_index = start;
      attribute->end_index = end;
      pango_attr_list_insert (attributes, attribute);
    }
  gtk_label_set_attributes (label, attributes);
}

/* @style may be NULL. */
static GtkWidget *
add_text (gpointer box, const char *text, const char *style)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "hexpand", TRUE,
                                   "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "width-chars",
                                   14, "max-width-chars", 14, NULL);

  forbid_bad_breaks (GTK_LABEL (label));
  if (style != NULL)
    ts_widget_set_class (label, style, TRUE);
  gtk_container_add (box, label);
  return label;
}

static GtkWidget *
add_box (gpointer parent, GtkOrientation orientation, int margin)
{
  GtkWidget *box =
      g_object_new (GTK_TYPE_BOX, "orientation", orientation, "spacing", 6, "margin", margin, NULL);

  gtk_container_add (parent, box);
  return box;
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
  ts_session_set_thread (session, finding->thread);
  ts_session_reveal (session, finding->worst);
}

static void
on_copy (GtkWidget *button, const TsFinding *finding)
{
  g_autofree char *verdict = ts_report_describe_cost (finding);
  g_autofree char *text =
      g_strjoin ("\n", finding->title, verdict, finding->evidence, finding->advice, "", NULL);

  gtk_clipboard_set_text (gtk_widget_get_clipboard (button, GDK_SELECTION_CLIPBOARD), text, -1);
}

static GtkWidget *
copy_button_new (const TsFinding *finding)
{
  GtkWidget *button = gtk_button_new_from_icon_name ("edit-copy-symbolic", GTK_ICON_SIZE_MENU);

  g_object_set (button, "relief", GTK_RELIEF_NONE, "valign", GTK_ALIGN_START, "tooltip-text",
                _ ("Copy the finding"), NULL);
  atk_object_set_name (gtk_widget_get_accessible (button), _ ("Copy the finding"));
  g_signal_connect (button, "clicked", G_CALLBACK (on_copy), (gpointer) finding);
  return button;
}

static GtkWidget *
card_new (const TsFinding *finding)
{
  gboolean has_instance = ts_range_length (finding->worst) > 0;
  GtkWidget *card = g_object_new (GTK_TYPE_LIST_BOX_ROW, "activatable", has_instance, NULL);
  GtkWidget *body = add_box (card, GTK_ORIENTATION_VERTICAL, 6);
  GtkWidget *head = add_box (body, GTK_ORIENTATION_HORIZONTAL, 0);
  g_autofree char *verdict = ts_report_describe_cost (finding);

  add_text (head, finding->title, "ts-heading");
  gtk_container_add (GTK_CONTAINER (head), copy_button_new (finding));
  add_text (body, verdict, "dim-label");
  add_text (body, finding->evidence, NULL);
  add_text (body, finding->advice, "ts-advice");
  ts_widget_set_class (card, finding->severity == TS_SEVERITY_WARNING ? "ts-warning" : "ts-note",
                       TRUE);
  atk_object_set_name (gtk_widget_get_accessible (card), finding->title);
  if (has_instance)
    atk_object_set_description (gtk_widget_get_accessible (card),
                                _ ("Zooms to the worst instance"));
  return card;
}

static void
add_cards (TsFindingsSidebar *self)
{
  GtkWidget *list = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);

  for (guint i = 0; i < self->findings->items->len; i++)
    gtk_container_add (GTK_CONTAINER (list), card_new (ts_findings_at (self->findings, i)));
  atk_object_set_name (gtk_widget_get_accessible (list), _ ("List of findings"));
  g_signal_connect_swapped (list, "row-activated", G_CALLBACK (on_activated), self);
  gtk_container_add (self->page, list);
}

static void
clear (TsPanel *panel)
{
  TsFindingsSidebar *self = TS_FINDINGS_SIDEBAR (panel);

  ts_container_clear (self->page);
  g_clear_pointer (&self->findings, ts_findings_free);
}

static void
show (TsPanel *panel, const TsScope *scope, gpointer data)
{
  TsFindingsSidebar *self = TS_FINDINGS_SIDEBAR (panel);
  Result *result = data;
  gboolean has_warning = ts_findings_count (result->findings, TS_SEVERITY_WARNING) > 0;
  gboolean has_note = ts_findings_count (result->findings, TS_SEVERITY_NOTE) > 0;
  g_autofree char *extent = ts_report_describe_scope (scope);
  gboolean is_first = self->findings == NULL;
  GtkWidget *top;

  clear (panel);
  self->findings = g_steal_pointer (&result->findings);
  top = add_box (self->page, GTK_ORIENTATION_VERTICAL, 10);
  add_text (top, _ ("Where the time went"), "ts-heading");
  add_text (top, extent, "dim-label");
  if (ts_need_is_met (TS_NEEDS_SCHEDULER_EVENTS, scope->snapshot))
    gtk_container_add (GTK_CONTAINER (top), ts_breakdown_view_new (&result->breakdown));
  else
    add_text (top, ts_need_advise (TS_NEEDS_SCHEDULER_EVENTS), NULL);
  if (!has_warning)
    {
      gtk_widget_set_margin_top (add_text (top, _ ("No problems found"), "ts-heading"), 12);
      add_text (top,
                has_note ? _ ("The notes below may still be of use.")
                         : _ ("Nothing that the log records stands out."),
                "dim-label");
    }
  add_cards (self);
  gtk_widget_show_all (GTK_WIDGET (self->page));
  if (is_first && (has_warning || has_note))
    g_signal_emit_by_name (self, "found");
}

/* Each log is examined once while the page is hidden, to learn whether the page should come to the
 * front. */
static gboolean
works_unseen (TsPanel *panel)
{
  const TsSnapshot *snapshot = ts_session_get_snapshot (ts_panel_get_session (panel));

  return TS_FINDINGS_SIDEBAR (panel)->findings == NULL && !ts_snapshot_is_large (snapshot)
         && TS_FINDINGS_SIDEBAR (panel)->looks_ahead;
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
  self->page = GTK_CONTAINER (gtk_builder_get_object (builder, "page"));
  gtk_container_set_focus_vadjustment (self->page,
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
