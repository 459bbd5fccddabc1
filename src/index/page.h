/* A page holds up to 512 events of one lane and one block, in time order, packed and immutable.
 *
 * Its bytes have three parts. First comes a 16-bit "word" for each event, then a "number" for each,
 * of varying length (see page-numbers.h). Last comes a "rest" for each of the few events that need
 * more: a status or size, an info, and a payload as it was in the file. The words hold the numbers'
 * lengths, so packing and unpacking need no branch that depends on the data. */
#pragma once

#include "format/event.h"

#define TS_PAGE_EVENTS 512

/* The longest time between two events of a page. A later event must begin a new page. */
#define TS_PAGE_MAX_STEP ((TsTime) G_MAXUINT32)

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

/* The most that ts_page_pack () can need, if the payloads take at most @payload_size. */
gsize ts_page_size_bound (guint n_events, gsize payload_size);

/* Packs @events at @bytes, and points their payloads at the copies. Returns the size taken. */
gsize ts_page_pack (TsPage *page, TsEvent *events, guint n_events, guint8 *bytes);

/* Returns page->n_events. */
guint ts_page_unpack (const TsPage *page, TsEvent events[TS_PAGE_EVENTS]);

/* Returns how many events are of @kinds. It needs room for all of them. */
guint ts_page_unpack_kinds (const TsPage *page, const TsKindSet *kinds, TsEvent *events);
