/* The words that mark the two ends of a span. Pairs are interned: they live for ever, and equal
 * ones have one address. Wherever one is taken, NULL stands for START and STOP. */
#pragma once

#include "base/text.h"
#include "index/run.h"

#define TS_SPAN_START "START"
#define TS_SPAN_STOP "STOP"

typedef struct TsSpanPrefixes
{
  const char *start;
  const char *stop;
  /* Each has its own, so that a snapshot keeps their spans apart. */
  TsDerived pairs;
  TsDerived times;
  TsDerived kinds;
} TsSpanPrefixes;

/* Spaces around either are ignored, and NULL or a blank is the usual word. Equal ones are an error
 * in G_OPTION_ERROR. */
const TsSpanPrefixes *ts_span_prefixes_get (const char *start, const char *stop, GError **error);

static inline const TsSpanPrefixes *
ts_span_prefixes_or_usual (const TsSpanPrefixes *prefixes)
{
  return prefixes != NULL ? prefixes : ts_span_prefixes_get (NULL, NULL, NULL);
}
