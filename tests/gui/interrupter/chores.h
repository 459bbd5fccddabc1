/* Gives a window all the background work that it can be given. */
#pragma once

#include "gui/window/window.h"

/* Shows every page, sorts, searches, filters and draws, as far as the log is there for that. */
void ts_chores_begin (TsWindow *window);

/* Saves a file of each kind in the current folder. */
void ts_chores_export (TsWindow *window);

/* The names of those files. */
extern const char *const ts_chores_exported[];

/* Each of these starts one kind of task, in a window whose log has been read. */
void ts_chores_sort (TsWindow *window);
void ts_chores_search_flames (TsWindow *window);
void ts_chores_record (TsWindow *window);

/* Shows each panel and each page of the sidebar in turn. */
void ts_chores_on_each_page (TsWindow *window, void (*func) (TsWindow *window));

/* The first widget of @type that is @widget or inside it, or NULL. */
gpointer ts_chores_find (gpointer widget, GType type);
