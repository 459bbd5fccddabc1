/* A parsed query, for the files of this layer. */
#pragma once

#include "format/event-table.h"
#include "query/pattern.h"
#include "query/query.h"

/* Events of one class have the same wording: a class is a kind, or a reason for stopping. */
#define TS_N_CLASSES (TS_N_KINDS + TS_N_STOP_STATUSES + 1)

/* The order matters: "and" takes the least certainty of its parts, and "or" the greatest. */
typedef enum
{
  TS_NEVER,
  TS_MAYBE,
  TS_ALWAYS
} TsCertainty;

typedef enum
{
  TS_NODE_AND,
  TS_NODE_OR,
  TS_NODE_NOT,
  TS_NODE_TYPE,
  TS_NODE_TEXT,
  TS_NODE_TIME,
  TS_NODE_CAP,
  TS_NODE_THREAD,
  TS_NODE_FIELD,
} TsNodeKind;

typedef enum
{
  TS_BY_NOTHING,
  TS_BY_THREAD,
  TS_BY_CAP
} TsSequenceKey;

/* It includes both ends. */
typedef struct
{
  guint64 least;
  guint64 most;
} TsInterval;

typedef struct
{
  TsNodeKind kind;
  GPtrArray *children; /* TsNode */

  /* A value passes if it fits any of these, or with is_inverted none. */
  GArray *intervals;   /* TsInterval */
  GPtrArray *patterns; /* TsPattern */
  gboolean is_inverted;
  guint8 positions[TS_N_KINDS]; /* of the field in each kind that has it */

  /* Whether each class of event passes, as far as is known without reading the event. */
  guint8 verdicts[TS_N_CLASSES];
  TsKindSet possible;
} TsNode;

struct TsQuery
{
  GPtrArray *steps; /* TsNode; several make a sequence */
  TsTime within;
  TsSequenceKey by;
};

static inline guint
ts_event_class (const TsEvent *event)
{
  guint stop_offset = TS_N_KINDS - TS_EVENT_STOP_THREAD + MIN (event->status, TS_N_STOP_STATUSES);

  return event->kind + (stop_offset & -(guint) (event->kind == TS_EVENT_STOP_THREAD));
}

TsNode *ts_node_new (TsNodeKind kind);
void ts_node_free (TsNode *node);

/* Fills in the verdicts of @node and of all below it. */
void ts_node_prepare (TsNode *node);

static inline gboolean
ts_node_has_number (const TsNode *node, guint64 number)
{
  gboolean is_listed = FALSE;

  for (guint i = 0; i < node->intervals->len; i++)
    {
      TsInterval interval = g_array_index (node->intervals, TsInterval, i);

      is_listed |= number - interval.least <= interval.most - interval.least;
    }
  return is_listed;
}

/* For the events of @page, which are no later than @last. */
TsCertainty ts_node_judge_page (const TsNode *node, const TsPage *page, TsTime last);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsNode, ts_node_free)
