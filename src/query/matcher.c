#include "query/matcher.h"

#include "base/bytes.h"
#include "format/event-text.h"
#include "index/cursor.h"

#define MEMO_BITS 12

/* A cached answer for an event without a payload. Most such events are alike as far as a pattern
 * can tell, so few have to be formatted. */
typedef struct
{
  const TsNode *node;
  guint64 thread;
  guint64 rest;
  gboolean passes;
} Memo;

struct TsMatcher
{
  const TsHeader *header;
  GHashTable *labels;
  GError **error;
  GString *text;
  Memo memos[1 << MEMO_BITS];
};

TsMatcher *
ts_matcher_new (const TsHeader *header, GHashTable *labels, GError **error)
{
  TsMatcher *matcher = g_new0 (TsMatcher, 1);

  matcher->header = header;
  matcher->labels = labels;
  matcher->error = error;
  matcher->text = g_string_new (NULL);
  return matcher;
}

void
ts_matcher_free (TsMatcher *matcher)
{
  g_string_free (matcher->text, TRUE);
  g_free (matcher);
}

static gboolean
any_pattern_matches (TsMatcher *matcher, const TsNode *node, TsText text)
{
  ts_text_append_utf8 (text, g_string_truncate (matcher->text, 0));
  for (guint i = 0; i < node->patterns->len; i++)
    if (ts_pattern_matches (node->patterns->pdata[i], matcher->text, matcher->error))
      return TRUE;
  return FALSE;
}

/* The labels are read from the log, so that a query need not wait for the first replay. */
static void
match_labels_below (TsMatcher *matcher, const TsNode *node, const TsScope *scope,
                    GCancellable *cancellable)
{
  g_autoptr (TsCursor) cursor = NULL;
  const TsEvent *label;
  TsIdMap *passing;

  for (guint i = 0; i < node->children->len; i++)
    match_labels_below (matcher, node->children->pdata[i], scope, cancellable);
  if (node->kind != TS_NODE_THREAD || node->patterns->len == 0)
    return;
  passing = ts_id_map_new ();
  g_hash_table_insert (matcher->labels, (gpointer) node, passing);
  cursor = ts_cursor_new (scope->snapshot, TS_RANGE_ALL, TS_KINDS (TS_EVENT_THREAD_LABEL),
                          TS_TIES_RUN_LAST);
  while (!g_cancellable_is_cancelled (cancellable) && (label = ts_cursor_next (cursor)) != NULL)
    *ts_id_map_slot (passing, label->thread) =
        ts_event_names_thread (label)
        && any_pattern_matches (matcher, node, ts_event_payload_text (label));
}

GHashTable *
ts_match_labels (const TsNode *root, const TsScope *scope, GCancellable *cancellable,
                 GError **error)
{
  GHashTable *labels = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) ts_id_map_free);
  g_autoptr (TsMatcher) matcher = ts_matcher_new (scope->snapshot->header, labels, error);

  match_labels_below (matcher, root, scope, cancellable);
  return labels;
}

static gboolean
value_passes (TsMatcher *matcher, const TsNode *node, const TsField *field, TsValue value)
{
  switch (field->type)
    {
    case TS_FIELD_TEXT:
    case TS_FIELD_STRING:
      return any_pattern_matches (matcher, node, value.text);
    case TS_FIELD_STRINGS:
      while (value.text.length > 0)
        if (any_pattern_matches (matcher, node, ts_text_take_string (&value.text)))
          return TRUE;
      return FALSE;
    case TS_FIELD_STACK:
      for (gsize i = 0; i < value.number; i++)
        if (ts_node_has_number (node, ts_load_be32 ((const guint8 *) value.text.bytes + 4 * i)))
          return TRUE;
      return FALSE;
    default:
      return ts_node_has_number (node, value.number);
    }
}

static gboolean
field_passes (TsMatcher *matcher, const TsNode *node, const TsEvent *event)
{
  guint position = node->positions[event->kind];
  TsValue values[TS_MAX_FIELDS];

  return position < ts_event_read (event, values)
         && value_passes (matcher, node, &ts_event_type (event->kind)->fields[position],
                          values[position])
                != node->is_inverted;
}

static gboolean
wording_passes (TsMatcher *matcher, const TsNode *node, const TsEvent *event)
{
  ts_event_append_text (event, matcher->header, g_string_truncate (matcher->text, 0));
  return ts_pattern_matches (node->patterns->pdata[0], matcher->text, matcher->error);
}

static inline Memo *
find_memo (TsMatcher *matcher, const TsNode *node, guint64 thread, guint64 rest, gboolean *is_known)
{
  const guint64 golden = 0x9e3779b97f4a7c15U;
  guint64 hash = ((thread + (guintptr) node) * golden + rest) * golden;
  Memo *memo = &matcher->memos[hash >> (64 - MEMO_BITS)];

  *is_known = memo->node == node && memo->thread == thread && memo->rest == rest;
  if (!*is_known)
    *memo = (Memo){ node, thread, rest, FALSE };
  return memo;
}

static gboolean
text_passes (TsMatcher *matcher, const TsNode *node, const TsEvent *event)
{
  const TsPattern *pattern = node->patterns->pdata[0];
  guint64 info = event->info;
  guint64 thread = 0;
  gboolean is_known;
  Memo *memo;

  if (ts_kind_is_inline (event->kind))
    {
      if (!ts_pattern_could_match_numbers (
              pattern, (guint32[]){ event->thread, event->status, event->info }, 3))
        return FALSE;
      thread = ts_pattern_number_class (pattern, event->thread);
      info = ts_pattern_number_class (pattern, event->info);
    }
  else if (event->size > 0 || event->kind == TS_EVENT_THREAD_LABEL)
    return wording_passes (matcher, node, event);
  memo = find_memo (matcher, node, thread, info << 24 | (guint64) event->status << 8 | event->kind,
                    &is_known);
  if (!is_known)
    memo->passes = wording_passes (matcher, node, event);
  return memo->passes;
}

static gboolean
label_passes (TsMatcher *matcher, const TsNode *node, guint32 thread)
{
  gboolean is_known;
  Memo *memo = find_memo (matcher, node, thread, 0, &is_known);

  if (!is_known)
    memo->passes = ts_id_map_lookup (g_hash_table_lookup (matcher->labels, node), thread) != 0;
  return memo->passes;
}

static inline gboolean
leaf_passes (TsMatcher *matcher, const TsNode *node, const TsEvent *event)
{
  switch (node->kind)
    {
    case TS_NODE_TIME:
      return ts_node_has_number (node, event->time) != node->is_inverted;
    case TS_NODE_CAP:
      return event->cap != TS_NO_CAP && ts_node_has_number (node, event->cap) != node->is_inverted;
    case TS_NODE_THREAD:
      return event->thread != 0
             && (ts_node_has_number (node, event->thread)
                 || (node->patterns->len > 0 && label_passes (matcher, node, event->thread)))
                    != node->is_inverted;
    case TS_NODE_TEXT:
      return text_passes (matcher, node, event);
    default:
      return field_passes (matcher, node, event);
    }
}

/* Sets the verdict of each of @slots. */
static void
decide_slots (TsMatcher *matcher, const TsNode *node, const TsEvent *events, guint16 *slots,
              guint n_slots, guint8 *verdicts)
{
  if (node->children->len == 0)
    {
      for (guint i = 0; i < n_slots; i++)
        verdicts[slots[i]] = leaf_passes (matcher, node, &events[slots[i]]) ? TS_ALWAYS : TS_NEVER;
      return;
    }
  for (guint i = 0; i < n_slots; i++)
    verdicts[slots[i]] = node->kind == TS_NODE_NOT ? TS_ALWAYS : TS_NEVER;
  for (guint child = 0; child < node->children->len; child++)
    {
      guint16 passed[TS_PAGE_EVENTS];
      guint n_passed;

      memcpy (passed, slots, n_slots * sizeof *slots);
      n_passed = ts_matcher_filter (matcher, node->children->pdata[child], events, passed, n_slots);
      if (node->kind == TS_NODE_AND && child + 1 < node->children->len)
        {
          memcpy (slots, passed, n_passed * sizeof *slots);
          n_slots = n_passed;
          continue;
        }
      for (guint i = 0; i < n_passed; i++)
        verdicts[passed[i]] = node->kind == TS_NODE_NOT ? TS_NEVER : TS_ALWAYS;
    }
}

guint
ts_matcher_filter (TsMatcher *matcher, const TsNode *node, const TsEvent *events, guint16 *slots,
                   guint n_slots)
{
  guint8 verdicts[TS_PAGE_EVENTS];
  guint16 unsure[TS_PAGE_EVENTS];
  guint n_unsure = 0;
  guint n_kept = 0;

  for (guint i = 0; i < n_slots; i++)
    {
      guint8 verdict = node->verdicts[ts_event_class (&events[slots[i]])];

      verdicts[slots[i]] = verdict;
      unsure[n_unsure] = slots[i];
      n_unsure += verdict == TS_MAYBE;
    }
  if (n_unsure > 0)
    decide_slots (matcher, node, events, unsure, n_unsure, verdicts);
  for (guint i = 0; i < n_slots; i++)
    {
      guint16 slot = slots[i];

      slots[n_kept] = slot;
      n_kept += verdicts[slot] == TS_ALWAYS;
    }
  return n_kept;
}
