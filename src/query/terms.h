/* Parses the leaves of a query. Each function begins at its first token, and ends after its last.
 */
#pragma once

#include "query/lexer.h"
#include "query/node.h"

/* Text, a regular expression, or a test of a field. */
TsNode *ts_parse_term (TsLexer *lexer);

/* Parses a time. Its unit may be a separate word, as in "5 ms". */
gboolean ts_parse_time (TsLexer *lexer, TsTime *time);
