/* The colours of thread states, in the row of one thread and in that of a group. The runtime's I/O
 * and timer managers wait in a foreign call, so for them that state is drawn as idle. */
#pragma once

#include "analysis/threads/thread-account.h"
#include "render/timeline/track.h"

/* Here and below, a @state may also be TS_THREAD_STOPPED_BY_GC. */
TsColourId ts_thread_state_colour (guint state, gboolean is_manager);

/* Translated. */
const char *ts_thread_state_name (guint state, gboolean is_manager);

/* A bit for each state that some thread of the log is ever in. */
guint ts_thread_states_in (const TsScope *scope);
void ts_thread_states_list_legend (guint states, gboolean is_manager, const TsTheme *theme,
                                   GArray *legend);

/* Stacks the @times of each column, so that the top of @box stands for @n_threads. */
void ts_thread_states_build (const TsFrame *frame, const TsThreadTimes *times, double n_threads,
                             gboolean is_manager, TsBox box, TsScene *scene);
