/* Gives a new window the size, panes and options that the user left the last one with. */
#pragma once

#include <gtk/gtk.h>

typedef struct
{
  GtkWindow *window;
  GtkWidget *sidebar; /* the first child of a GtkPaned */
  GtkStack *sidebar_pages;
  GtkPaned *views;
  GActionGroup *timeline_actions;
} TsWindowParts;

/* Call it before the window is shown. */
void ts_window_state_attach (TsWindowParts parts);

/* Whether the sidebar is shown, and the user has never chosen its page. */
gboolean ts_window_state_takes_suggestions (GtkWidget *window);

/* If so, turns to that page unless the user is at work in the sidebar. This is not saved. */
void ts_window_state_suggest_page (GtkWidget *window, const char *name);
