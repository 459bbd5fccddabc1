/* The breadcrumbs and the search above a flame graph. */
#include <glib/gi18n.h>

#include "base/units.h"
#include "gui/tasks/job.h"
#include "gui/tasks/release.h"
#include "gui/widgets/flame-view-private.h"
#include "gui/widgets/widget-theme.h"

#define MAX_CRUMBS 5 /* after the root's */
#define NODE_KEY "ts-node"

typedef struct
{
  TsProfile *profile;
  char *text;
} Query;

/* The focus must leave first, since the crumb is about to go. */
static void
on_crumb_clicked (TsFlameView *self, GObject *crumb)
{
  gtk_widget_grab_focus (self->area);
  ts_flame_view_zoom (self, GPOINTER_TO_UINT (g_object_get_data (crumb, NODE_KEY)));
}

static void
prepend (TsFlameView *self, GtkWidget *widget)
{
  gtk_container_add_with_properties (self->crumbs, widget, "position", 0, NULL);
  gtk_widget_show_all (widget);
}

static void
prepend_crumb (TsFlameView *self, guint32 node)
{
  g_autofree char *name = ts_flame_node_name (self->calls->profile, node);
  GtkWidget *crumb = g_object_new (GTK_TYPE_BUTTON, "label", name, "relief", GTK_RELIEF_NONE,
                                   "tooltip-text", name, NULL);

  g_object_set (gtk_bin_get_child (GTK_BIN (crumb)), "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  g_object_set_data (G_OBJECT (crumb), NODE_KEY, GUINT_TO_POINTER (node));
  g_signal_connect_swapped (crumb, "clicked", G_CALLBACK (on_crumb_clicked), self);
  prepend (self, crumb);
}

void
ts_flame_bar_show_crumbs (TsFlameView *self)
{
  guint32 node = self->zoom.node;

  ts_container_clear (self->crumbs);
  if (self->calls == NULL)
    return;
  for (guint i = 0; i < MAX_CRUMBS && node != TS_ROOT_NODE; i++)
    {
      prepend_crumb (self, node);
      prepend (self, gtk_label_new ("›"));
      node = ts_stacks_node (self->calls->profile->stacks, node)->parent;
    }
  if (node != TS_ROOT_NODE)
    prepend (self, gtk_label_new ("› … "));
  prepend_crumb (self, TS_ROOT_NODE);
}

static void
query_free (gpointer data)
{
  Query *query = data;

  ts_profile_unref (query->profile);
  g_free (query->text);
  g_free (query);
}

static gpointer
find_sites (const TsScope *scope, gpointer data, GCancellable *cancellable, GError **error)
{
  const Query *query = data;

  return g_cancellable_is_cancelled (cancellable)
             ? NULL
             : ts_site_search_new (query->profile, query->text);
}

static char *
describe_matches (const TsProfile *profile, gint64 weight)
{
  g_autofree char *amount = ts_profile_describe_weight (profile, weight);

  if (weight == 0)
    return g_strdup (_ ("No matches"));
  return g_strdup_printf (
      _ ("Matched %s: %s"),
      ts_format_share ((double) weight / (double) profile->total[TS_ROOT_NODE]).text, amount);
}

/* Takes @result, which may be NULL. */
static void
show_search (gpointer view, gpointer result, const GError *error)
{
  TsFlameView *self = view;
  TsSiteSearch *search = result;
  g_autofree char *text =
      search != NULL ? describe_matches (self->calls->profile, search->weight) : g_strdup ("");

  ts_release_in_background (self->search, (GDestroyNotify) ts_site_search_unref);
  self->search = search;
  gtk_label_set_text (self->matched, text);
  gtk_widget_queue_draw (self->area);
}

void
ts_flame_bar_search (TsFlameView *self)
{
  static const TsJobClass job = { find_sites, show_search, query_free,
                                  (GDestroyNotify) ts_site_search_unref };
  const char *text = gtk_entry_get_text (self->entry);
  Query *query;

  ts_job_stop (&self->searching);
  if (self->calls == NULL || text[strspn (text, " \t")] == '\0')
    {
      show_search (self, NULL, NULL);
      return;
    }
  query = g_new (Query, 1);
  *query = (Query){ ts_profile_ref (self->calls->profile), g_strdup (text) };
  ts_job_start (&self->searching, &job, self, NULL, query);
}
