/* Says how to get spans from a log whose messages give few or none. */
#pragma once

#include "analysis/spans/spans.h"

/* New sentences, or NULL if most of @spans are matched or the messages suggest nothing. It reads
 * the first few thousand messages, so call it on a worker. */
char *ts_spans_suggest (const TsScope *scope, const TsSpans *spans);

/* Whether the program is GHC, which says so among its first messages. */
gboolean ts_program_is_compiler (const TsSnapshot *snapshot);
