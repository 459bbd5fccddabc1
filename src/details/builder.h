/* What the files that describe each kind of item share. */
#pragma once

#include <glib/gi18n-lib.h>

#include "base/units.h"
#include "details/details.h"

#define TS_DETAILS_LONGEST_NAME 200

typedef struct
{
  TsDetails *details;
  const TsDetailsRequest *request;
  TsScope scope; /* the whole run, with no filter */
  const TsThreads *threads;
  const TsStops *stops;
  GCancellable *cancellable;
  gboolean has_passed_item; /* among the peers that have been offered */
} TsDetailsBuilder;

/* Each of these sets the title, unless the log has no such @item or it is cancelled. */
void ts_details_describe_interval (TsDetailsBuilder *self, TsItem item);
void ts_details_describe_thread (TsDetailsBuilder *self, TsItem item);
void ts_details_describe_pause (TsDetailsBuilder *self, TsItem item);
void ts_details_describe_capability (TsDetailsBuilder *self, TsItem item);
void ts_details_describe_spark (TsDetailsBuilder *self, TsItem item);
void ts_details_describe_span (TsDetailsBuilder *self, TsItem item);
void ts_details_describe_marker (TsDetailsBuilder *self, TsItem item);
void ts_details_describe_band (TsDetailsBuilder *self, TsItem item);

/* The scope of @range on @cap, or on all with TS_NO_CAP. */
TsScope *ts_details_narrow_scope (TsDetailsBuilder *self, TsRange range, guint cap);

/* Labels are translated, and static. The row is valid until the next is added. */
G_GNUC_PRINTF (4, 5)
TsDetailsRow *ts_details_add (TsDetailsBuilder *self, TsDetailsColumn column, const char *label,
                              const char *format, ...);
void ts_details_add_duration (TsDetailsBuilder *self, const char *label, TsTime duration);

/* "3.0 ms (25.0%)". A part of zero is left out. */
void ts_details_add_part (TsDetailsBuilder *self, const char *label, TsTime part, TsTime whole);

/* The parts of the capability account within @range, of @cap or else of all. */
void ts_details_add_account (TsDetailsBuilder *self, TsRange range, guint cap);

/* The rest add links. */
void ts_details_add_item (TsDetailsBuilder *self, const char *label, const char *value,
                          TsItem item);
void ts_details_add_time (TsDetailsBuilder *self, const char *label, TsTime time);
void ts_details_add_range (TsDetailsBuilder *self, TsRange range);

/* "worker (thread 7), on HEC 1". @thread may be 0, or @cap TS_NO_CAP. */
void ts_details_add_thread (TsDetailsBuilder *self, const char *label, guint32 thread, guint cap);

/* Offers each item of the same kind in order, among them the one described, to be its peer. */
void ts_details_offer_peer (TsDetailsBuilder *self, TsItem peer);

/* Whether to work out something that takes a pass over the whole log. */
gboolean ts_details_may_be_slow (TsDetailsBuilder *self);
