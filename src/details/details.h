/* What there is to say about one item: a title, labelled figures, and links to other items. It is
 * made on a worker, from the analyses that the tables use, and is then immutable. Its texts are
 * plain UTF-8, and may quote the log. */
#pragma once

#include "analysis/threads/thread-history.h"
#include "details/item.h"
#include "render/charts/chart.h"

typedef enum
{
  TS_DETAILS_FIGURES, /* how long and how much */
  TS_DETAILS_CAUSES,  /* who and why */
  TS_DETAILS_TIMES,   /* when */
  TS_N_DETAILS_COLUMNS
} TsDetailsColumn;

typedef enum
{
  TS_LINK_NONE,
  TS_LINK_ITEM,
  TS_LINK_TIME,    /* the start of the target's range */
  TS_LINK_FINDING, /* of the whole run */
  TS_LINK_SOURCE,  /* the value is a location */
} TsLinkKind;

typedef struct
{
  TsDetailsColumn column;
  const char *label;
  char *value;
  TsLinkKind link;
  TsItem target;
} TsDetailsRow;

typedef enum
{
  TS_PEER_PREVIOUS,
  TS_PEER_NEXT,
  TS_PEER_LONGEST,
  TS_N_PEERS
} TsPeer;

typedef struct
{
  TsItem item; /* as the analyses have it, which may be more than what was pointed at */
  char *title;
  GArray *rows;             /* TsDetailsRow */
  const char *peers_title;  /* what the peers are: "Runs of this thread"; or NULL */
  TsItem peers[TS_N_PEERS]; /* of kind TS_ITEM_NONE where there is none */
  gboolean is_partial;      /* being quick has left something out */
  TsChart *chart;           /* or NULL */
  TsThreadHistory *history; /* of its thread, if that was read */
} TsDetails;

typedef struct
{
  TsItem item;
  gboolean is_quick;        /* leave out the extras that take a pass over the whole log */
  TsThreadHistory *history; /* from earlier details of the same snapshot, or NULL */
} TsDetailsRequest;

/* The scope's range and filter are ignored. If the log has no such item, the title says so. NULL if
 * cancelled. */
TsDetails *ts_details_new (const TsScope *scope, const TsDetailsRequest *request,
                           GCancellable *cancellable);
void ts_details_free (TsDetails *details);

static inline const TsDetailsRow *
ts_details_row (const TsDetails *details, guint index)
{
  return &g_array_index (details->rows, TsDetailsRow, index);
}

/* The title, and then "label: value" for each row, on lines of their own. */
char *ts_details_to_text (const TsDetails *details);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsDetails, ts_details_free)
