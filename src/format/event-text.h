/* Events in words: those of `ghc-events show`, which users' scripts know. Always valid UTF-8. */
#pragma once

#include "format/header.h"

/* "running thread 4". @header describes the events that the table lacks. */
void ts_event_append_text (const TsEvent *event, const TsHeader *header, GString *out);

/* "1234: cap 0: running thread 4", with no newline. */
void ts_event_append_line (const TsEvent *event, const TsHeader *header, GString *out);

/* "blocked on an MVar" */
void ts_stop_status_append_text (guint status, guint32 info, GString *out);
