/* Tells whether a second header begins another run of a program, or restarts the log of the same
 * one. A restart keeps the clock, and a new run's clock begins again. */
#pragma once

#include "format/block.h"

/* All zeros is a run that has had no block. */
typedef struct
{
  TsTime first_flush;
  TsTime last_flush;
  TsTime flushed[TS_MAX_CAPS + 1]; /* the last is of the global buffer */
} TsRunClock;

void ts_run_clock_add_block (TsRunClock *clock, const TsBlock *block);

/* @first is the first block after the header. @is_cut if the stream before had no end marker. */
gboolean ts_run_clock_goes_back (const TsRunClock *clock, const TsBlock *first, gboolean is_cut);

/* A program that restarts its logging has logged nothing in between. So this reports a gap for each
 * capability that has had a block. */
void ts_run_clock_report_gaps (const TsRunClock *clock, void (*gap) (guint16 cap, gpointer data),
                               gpointer data);
