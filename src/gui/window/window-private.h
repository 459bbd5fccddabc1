/* The parts of the main window, for the files of this folder that add its features. */
#pragma once

#include "export/timeline-image.h"
#include "gui/panels/details-pane.h"
#include "gui/sidebar/pages.h"
#include "gui/window/notices.h"
#include "gui/window/window.h"

struct _TsWindow
{
  GtkApplicationWindow parent;

  GtkHeaderBar *header_bar;
  GtkWidget *sidebar_button;
  GtkWidget *zoom_buttons;
  GtkWidget *search_button;
  GtkWidget *view_switch;
  GtkMenuButton *menu_button;
  TsNotices *notices;
  GtkStack *pages;
  GtkContainer *viewer;
  GtkWidget *sidebar;
  GtkContainer *sidebar_switcher;
  GtkStack *sidebar_pages;
  GtkPaned *views;
  GtkPaned *source_paned;
  GtkBox *runs; /* the first run, and any that it is compared with */
  GtkContainer *first_run;
  GtkWidget *first_bar;
  GtkLabel *first_heading;

  TsSession *session;
  TsTimeline *timeline;
  GtkNotebook *panels;
  TsDetailsPane *details;
  TsFindingsSidebar *findings;

  GtkWindow *record_dialog;      /* made on first use */
  TsImageSize image_size;        /* of the last exported image, or zero */
  GPtrArray *withheld_actions;   /* see log-actions.c */
  struct TsComparing *comparing; /* see comparing.c */
  struct TsWindowState *state;   /* see window-state.c */
};

/* Each of these is defined in the file that it is named after, and called once the views exist. */
void ts_window_init_comparing (TsWindow *window);
void ts_window_init_export_actions (TsWindow *window);
void ts_window_init_log_actions (TsWindow *window);
void ts_window_init_palette (TsWindow *window);
void ts_window_init_record_actions (TsWindow *window);
void ts_window_init_state (TsWindow *window);
