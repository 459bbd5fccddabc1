/* Cuts a query into tokens, one at a time. To backtrack, copy the struct and restore it later. */
#pragma once

#include "query/query.h"

typedef enum
{
  TS_TOKEN_END,
  TS_TOKEN_WORD,
  TS_TOKEN_QUOTED,
  TS_TOKEN_REGEX,
  TS_TOKEN_UNCLOSED, /* either of those, without its end */
  TS_TOKEN_OPERATOR,
  TS_TOKEN_COMMA,
  TS_TOKEN_OPEN,
  TS_TOKEN_CLOSE,
} TsTokenKind;

typedef struct
{
  const char *text; /* valid UTF-8 */
  TsTokenKind token;
  TsQueryPlace place;
  TsQueryPlace inside; /* without quotes, or slashes and flags */
  TsQueryPlace *fault;
  GError **error;
} TsLexer;

void ts_lexer_advance (TsLexer *lexer);

/* A copy of the lexer that has advanced by one token. */
TsLexer ts_lexer_peek (const TsLexer *lexer);

/* Is the token this word or operator, in any letter case? “&&” is “and”, and so on. */
gboolean ts_lexer_is (const TsLexer *lexer, const char *word);
gboolean ts_lexer_is_keyword (const TsLexer *lexer);

/* Advances if the token is @word. */
gboolean ts_lexer_take (TsLexer *lexer, const char *word);

/* What the token stands for, without quotes and escapes. */
char *ts_lexer_dup (const TsLexer *lexer);

/* Sets the error, marks this token as the place of the fault, and returns FALSE. */
G_GNUC_PRINTF (2, 3) gboolean ts_lexer_fail (const TsLexer *lexer, const char *format, ...);
