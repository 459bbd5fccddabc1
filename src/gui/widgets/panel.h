/* The base of every tab under the timeline. It decides when to compute: only while the panel is on
 * screen, on a worker, one job at a time. While the scope keeps changing each job may finish, so
 * that a drag or a load shows progress; once the selection rests, a job for an old one is
 * cancelled.
 *
 * A subclass fills in the class, calls ts_panel_set_content () from its init, and is listed in
 * gui/panels/panels.c. A plain table needs no subclass: see table-panel.h. The session is there
 * from constructed () on. */
#pragma once

#include <gtk/gtk.h>

#include "analysis/scope/needs.h"
#include "gui/session/session.h"

#define TS_TYPE_PANEL (ts_panel_get_type ())
G_DECLARE_DERIVABLE_TYPE (TsPanel, ts_panel, TS, PANEL, GtkOverlay)

struct _TsPanelClass
{
  GtkOverlayClass parent_class;

  gboolean needs_threads;     /* compute only once the scope has them */
  gboolean ignores_selection; /* the scope is always the whole run */
  gboolean reads_perf;        /* it has something to show for a perf recording alone */

  /* Optional: makes the content when the panel is first shown, before any other function here is
   * called. Most panels are never looked at, and a new window should not wait for them. */
  void (*build) (TsPanel *self);

  /* Optional: a copy of the panel's own settings, for the worker. */
  gpointer (*copy_options) (TsPanel *self);
  GDestroyNotify free_options;

  /* On a worker, so it must not touch the panel. Once cancelled it may return NULL. */
  gpointer (*compute) (const TsScope *scope, gconstpointer options, GCancellable *cancellable);
  GDestroyNotify free_result;

  /* Both arguments are borrowed. The content appears unless this calls ts_panel_show_advice (). */
  void (*show) (TsPanel *self, const TsScope *scope, gpointer result);

  /* Optional: another log has been opened, or the panel is about to be destroyed, so let go of all
   * that came from the old log. */
  void (*clear) (TsPanel *self);

  /* Optional: whether to compute now although the panel is not on screen. */
  gboolean (*works_unseen) (TsPanel *self);
};

TsSession *ts_panel_get_session (TsPanel *self);

/* The session of the panel that contains @widget. */
TsSession *ts_panel_find_session (gpointer widget);

/* Gives a session to a widget that is in no panel. */
void ts_widget_set_session (gpointer widget, TsSession *session);

void ts_panel_set_content (TsPanel *self, GtkWidget *content);

/* The options have changed: drops the job under way and computes again. */
void ts_panel_recompute (TsPanel *self);

/* Selects @range for all the other views: this one keeps what it shows. */
void ts_panel_select_aside (TsPanel *self, TsRange range);

/* From show (): puts @title and a sentence or two of @advice, which may be empty, in place of the
 * content. */
void ts_panel_show_advice (TsPanel *self, const char *title, const char *advice);

/* The same for a log that does not meet @need: says so, and how to record it. */
void ts_panel_show_lack (TsPanel *self, TsNeed need);

/* From show (): gives @paned's first child @share of the width, unless the user has chosen. */
void ts_panel_place_divider (TsPanel *self, GtkPaned *paned, double share);
