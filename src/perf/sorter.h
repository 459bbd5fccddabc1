/* Puts records in time order. perf copies each CPU's buffer in turn, which is a round, so the input
 * is a few long ascending runs; and once a round has ended, no record is still to come that is
 * older than those of the round before. A record is copied once, and costs a step of a heap of
 * runs. */
#pragma once

#include "perf/record.h"

typedef struct TsPerfSorter TsPerfSorter;

typedef struct
{
  guint64 time;
  guint64 offset; /* in the file */
  const TsPerfEvent *event;
  guint64 size;
  guint8 bytes[];
} TsPerfEntry;

TsPerfSorter *ts_perf_sorter_new (void);
void ts_perf_sorter_free (TsPerfSorter *self);

/* Take all the records that are ready before calling either of these two. Adding returns whether it
 * ended the round, which it does when the round outgrows its memory. */
gboolean ts_perf_sorter_add (TsPerfSorter *self, const TsPerfEntry *entry, const guint8 *bytes);
void ts_perf_sorter_end_round (TsPerfSorter *self);

/* Makes everything ready. */
void ts_perf_sorter_finish (TsPerfSorter *self);

/* NULL if none is ready. It is valid until the next is added. */
const TsPerfEntry *ts_perf_sorter_take (TsPerfSorter *self);
