/* A page: up to 512 events of one lane and one block, in time order, packed and immutable.
 *
 * Its bytes are three columns: a kind for each event, a control byte for each, then their data. The
 * control byte gives the byte lengths of three little-endian numbers: the step in time (bits 0-2),
 * the zigzag step in thread id (3-5), and the rest (6-7: 0, 1, 2 or 6 bytes), which is the status
 * or payload size with the info above it. A payload follows as it was in the file. Lengths kept
 * apart from the data let both directions run without a branch that depends on it. */
#pragma once

#include "format/event.h"

#define TS_PAGE_EVENTS 512

/* A longer step between two events does not fit, and must begin a new page. */
#define TS_PAGE_MAX_STEP ((G_GINT64_CONSTANT (1) << 56) - 1)

typedef struct
{
  TsTime first_time;
  guint64 first_ordinal; /* within the lane */
  const guint8 *bytes;
  TsKindSet kinds;
  guint32 sequence; /* of its block: the file's order, which settles ties between lanes */
  guint16 n_events;
  guint16 cap;
} TsPage;

/* The most that ts_page_pack () can need. */
gsize ts_page_size_bound (const TsEvent *events, guint n_events);

/* Packs @events at @bytes, and points their payloads at the copies. Returns the size taken. */
gsize ts_page_pack (TsPage *page, TsEvent *events, guint n_events, guint8 *bytes);

/* Returns page->n_events. */
guint ts_page_unpack (const TsPage *page, TsEvent events[TS_PAGE_EVENTS]);
