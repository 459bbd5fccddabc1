/* Which samples the Profile panel and the source pane show. A session has one choice for both. */
#pragma once

#include "gui/session/session.h"
#include "profile/sample-source.h"

/* The user's choice if the open log has it, or else the first that it has. */
TsSampleSource ts_sample_source_get (TsSession *session);
void ts_sample_source_choose (TsSession *session, TsSampleSource source);

/* Calls @callback with @object after each choice, for as long as that lives. */
void ts_sample_source_watch (TsSession *session, GCallback callback, gpointer object);
