/* The query language of docs/reference/queries.md. A parsed query is immutable, and suits any
 * log. */
#pragma once

#include "analysis/scope/scope.h"
#include "query/matches.h"

#define TS_QUERY_MAX_LENGTH 2000 /* characters */
#define TS_QUERY_MAX_DEPTH 32
#define TS_QUERY_MAX_STEPS 8

typedef struct TsQuery TsQuery;

/* Some bytes of a query's text. */
typedef struct
{
  gsize start;
  gsize end;
} TsQueryPlace;

/* On failure it sets @fault, which may be NULL, to what the error is about. */
TsQuery *ts_query_parse (const char *text, TsQueryPlace *fault, GError **error);
TsQuery *ts_query_ref (const TsQuery *query);
void ts_query_unref (TsQuery *query);

/* Searches the range of @scope, through its filter, on every processor. Its threads may be NULL. It
 * fails if it is cancelled, or if a regular expression backtracks without end. */
TsMatches *ts_query_run (const TsQuery *query, const TsScope *scope, GCancellable *cancellable,
                         GError **error);

/* The names that could finish the word before byte @position, and would replace @word. */
GStrv ts_query_complete (const char *text, gsize position, TsQueryPlace *word);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsQuery, ts_query_unref)
