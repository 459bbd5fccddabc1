/* One span and those within it, with what the time of each went to. */
#pragma once

#include "analysis/spans/tail.h"

#define TS_MAX_TREE_SPANS 1000
#define TS_MAX_DRAWN_SPANS 40
#define TS_TREE_COLUMNS 1024

typedef struct
{
  guint32 span;
  guint depth;
  TsTime spent[TS_N_SPENT]; /* these add up to its length */
  char *holder;             /* of its longest wait that had one, or NULL */
  /* For the first TS_MAX_DRAWN_SPANS: the share of each of TS_TREE_COLUMNS equal parts of the root
   * that went to each cause. */
  float (*columns)[TS_N_SPENT];
} TsSpanNode;

typedef struct
{
  TsRange range;
  GArray *nodes;   /* TsSpanNode, each before those within it */
  gboolean is_cut; /* there were more than TS_MAX_TREE_SPANS */
} TsSpanTree;

/* @root is a matched span of @spans, which have their parents. For workers; NULL if cancelled. */
TsSpanTree *ts_span_tree_new (const TsSnapshot *snapshot, const TsSpans *spans, guint32 root,
                              GCancellable *cancellable);
void ts_span_tree_free (TsSpanTree *tree);

/* The longest matched span of the scope that has @number, as in "START 7 request" or "request 7".
 * With a NULL @name it may have any. If it is cancelled, it returns TS_NO_SPAN without an error. */
guint32 ts_span_find_by_number (const TsScope *scope, const char *name, const char *number,
                                GCancellable *cancellable, GError **error);

/* Splits "request 7", "7 request", "#7" or "request #7". FALSE if it is none of those. @name is set
 * to NULL if there is none. */
gboolean ts_span_reference_parse (const char *text, char **name, char **number);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsSpanTree, ts_span_tree_free)
