/* How thread states look, on the row of one thread and on that of a group. */
#pragma once

#include "render/track.h"

TsRole ts_thread_state_role (TsThreadState state);

/* A bit for each state that some thread of the log is ever in. */
guint ts_thread_states_in (const TsScope *scope);
void ts_thread_states_list_keys (guint states, const TsTheme *theme, GArray *keys);

/* Stacks the @times of each column, so that the top of @box stands for @n_threads. */
void ts_thread_states_build (const TsFrame *frame, const TsThreadTimes *times, double n_threads,
                             TsBox box, TsScene *scene);
