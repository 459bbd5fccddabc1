/* Draws the states of an OS thread or of a CPU. A column shows each state's exact share. */
#pragma once

#include "perf/perf.h"
#include "render/timeline/track.h"

typedef struct
{
  const TsPerf *perf;
  const TsArray *changes; /* TsOsChange */
  gboolean is_cpu;        /* its intervals are named after threads, not states */
} TsOsRow;

void ts_os_row_build (const TsOsRow *row, const TsFrame *frame, TsBox box, TsScene *scene);

/* Adds to a tooltip that has its title. */
void ts_os_row_hit (const TsOsRow *row, const TsView *view, double x, TsHit *hit);

/* Adds legend entries for the states from TS_OS_ON_CPU to @last. */
void ts_os_states_list_legend (TsOsState last, const TsTheme *theme, GArray *legend);

/* Returns a title such as "4711 prog:w". */
char *ts_os_thread_title (const TsOsThread *thread);
