/* Which samples the Profile panel and the source pane show. A session has one choice for both. */
#pragma once

#include "gui/session.h"
#include "profile/sampling.h"

#define TS_COST_CENTRE_SAMPLES (-1)

/* That, or a place in TsPerf.counters. */
typedef int TsSampleSource;

static inline gboolean
ts_sample_source_is_native (TsSampleSource source)
{
  return source != TS_COST_CENTRE_SAMPLES;
}

/* Those that @snapshot has samples for, the default first. */
GArray *ts_sample_sources (const TsSnapshot *snapshot);

const char *ts_sample_source_title (TsSampleSource source, const TsSnapshot *snapshot);

/* On a worker. It belongs to the snapshot, and is NULL if cancelled. */
const TsSampling *ts_sample_source_read (TsSampleSource source, const TsSnapshot *snapshot,
                                         GCancellable *cancellable);

/* The user's choice if the open log has it, or else the default. */
TsSampleSource ts_sample_source_get (TsSession *session);
void ts_sample_source_choose (TsSession *session, TsSampleSource source);

/* Calls @callback with @object after each choice, for as long as that lives. */
void ts_sample_source_watch (TsSession *session, GCallback callback, gpointer object);
