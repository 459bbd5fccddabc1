/* Gives a window all the background work that it can be given. */
#pragma once

#include "gui/window.h"

/* Shows every page, sorts, searches, filters and draws, as far as the log is there for that. */
void ts_chores_begin (TsWindow *window);

/* Saves a file of each kind in the current folder. */
void ts_chores_export (TsWindow *window);

/* The names of those files. */
extern const char *const ts_chores_exported[];
