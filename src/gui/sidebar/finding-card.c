#include "gui/sidebar/finding-card.h"

#include <glib/gi18n-lib.h>

#include "gui/widgets/resources.h"
#include "gui/widgets/widget-theme.h"
#include "report/report.h"

struct _TsFindingCard
{
  GtkListBoxRow parent_instance;

  const TsFinding *finding;
  GtkLabel *title;
  GtkLabel *figure;
  GtkLabel *action;
  GtkToggleButton *opener;
  GtkImage *arrow;
  GtkLabel *cost;
  GtkWidget *paragraphs;
  GtkLabel *evidence;
  GtkLabel *advice;
  GtkWidget *try_button;
};

G_DEFINE_FINAL_TYPE (TsFindingCard, ts_finding_card, GTK_TYPE_LIST_BOX_ROW)

/* Keeps a number with its unit, and a flag in one piece. */
static void
forbid_bad_breaks (GtkLabel *label)
{
  g_autoptr (GRegex) whole = g_regex_new (
      "\\d ([nµm]?s|[kKMGT]?i?B)\\b|(\\+RTS |(?<= ))-[\\w-]{1,20}( -\\w{1,8})?", 0, 0, NULL);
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

static void
set_text (GtkLabel *label, const char *text)
{
  gtk_label_set_text (label, text);
  forbid_bad_breaks (label);
}

static void
on_toggled (TsFindingCard *self)
{
  gboolean is_open = ts_finding_card_is_open (self);

  gtk_widget_set_visible (self->paragraphs, is_open);
  g_object_set (self->arrow, "icon-name", is_open ? "pan-down-symbolic" : "pan-end-symbolic", NULL);
}

static void
on_copy (TsFindingCard *self)
{
  const TsFinding *finding = self->finding;
  g_autofree char *text = g_strjoin ("\n", finding->title, gtk_label_get_text (self->cost),
                                     finding->evidence, finding->advice, "", NULL);

  gtk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (self), GDK_SELECTION_CLIPBOARD),
                          text, -1);
}

static void
on_try (TsFindingCard *self)
{
  g_action_group_activate_action (gtk_widget_get_action_group (GTK_WIDGET (self), "win"),
                                  "try-flags", g_variant_new_string (self->finding->flags));
}

static void
ts_finding_card_class_init (TsFindingCardClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  gtk_widget_class_set_template_from_resource (widget_class, TS_RESOURCE ("finding-card.ui"));
  gtk_widget_class_bind_template_child (widget_class, TsFindingCard, title);
  gtk_widget_class_bind_template_child (widget_class, TsFindingCard, figure);
  gtk_widget_class_bind_template_child (widget_class, TsFindingCard, action);
  gtk_widget_class_bind_template_child (widget_class, TsFindingCard, opener);
  gtk_widget_class_bind_template_child (widget_class, TsFindingCard, arrow);
  gtk_widget_class_bind_template_child (widget_class, TsFindingCard, cost);
  gtk_widget_class_bind_template_child (widget_class, TsFindingCard, paragraphs);
  gtk_widget_class_bind_template_child (widget_class, TsFindingCard, evidence);
  gtk_widget_class_bind_template_child (widget_class, TsFindingCard, advice);
  gtk_widget_class_bind_template_child (widget_class, TsFindingCard, try_button);
  gtk_widget_class_bind_template_callback (widget_class, on_try);
  gtk_widget_class_bind_template_callback (widget_class, on_toggled);
  gtk_widget_class_bind_template_callback (widget_class, on_copy);
}

static void
ts_finding_card_init (TsFindingCard *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
ts_finding_card_new (const TsFinding *finding, gboolean is_open)
{
  gboolean has_instance = ts_range_length (finding->worst) > 0;
  TsFindingCard *self = g_object_new (TS_TYPE_FINDING_CARD, "activatable", has_instance, NULL);
  AtkObject *accessible = gtk_widget_get_accessible (GTK_WIDGET (self));
  g_autofree char *cost = ts_report_describe_cost (finding);
  g_autofree char *action = g_strdup_printf (_ ("→ %s"), finding->action);

  self->finding = finding;
  set_text (self->title, finding->title);
  set_text (self->figure, finding->figure);
  set_text (self->action, action);
  set_text (self->cost, cost);
  set_text (self->evidence, finding->evidence);
  set_text (self->advice, finding->advice);
  gtk_widget_set_visible (self->try_button, finding->flags != NULL);
  gtk_toggle_button_set_active (self->opener, is_open);
  ts_widget_set_class (self, "ts-warning", finding->severity == TS_SEVERITY_WARNING);
  atk_object_set_name (accessible, finding->title);
  if (has_instance)
    atk_object_set_description (accessible, _ ("Zooms to the worst instance"));
  return GTK_WIDGET (self);
}

gboolean
ts_finding_card_is_open (TsFindingCard *self)
{
  return gtk_toggle_button_get_active (self->opener);
}
