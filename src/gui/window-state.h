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
