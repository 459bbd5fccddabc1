#include "query/sieve.h"

#include "base/bytes.h"
#include "format/event-text.h"
#include "index/cursor.h"

#define MEMO_BITS 12

/* The answer for a recent event without a payload: to a pattern, most of them look alike. */
typedef struct
{
  const TsNode *node;
  guint64 thread;
  guint64 rest;
  gboolean passes;
} Memo;

struct TsSieve
{
  const TsHeader *header;
  GHashTable *labels;
  GError **error;
  GString *text;
  Memo memos[1 << MEMO_BITS];
};

TsSieve *
ts_sieve_new (const TsHeader *header, GHashTable *labels, GError **error)
{
  TsSieve *sieve = g_new0 (TsSieve, 1);

  sieve->header = header;
  sieve->labels = labels;
  sieve->error = error;
  sieve->text = g_string_new (NULL);
  return sieve;
}

void
ts_sieve_free (TsSieve *sieve)
{
  g_string_free (sieve->text, TRUE);
  g_free (sieve);
}

static gboolean
lists_text (TsSieve *sieve, const TsNode *node, TsText text)
{
  ts_text_append_utf8 (text, g_string_truncate (sieve->text, 0));
  for (guint i = 0; i < node->patterns->len; i++)
    if (ts_pattern_matches (node->patterns->pdata[i], sieve->text, sieve->error))
      return TRUE;
  return FALSE;
}

/* Without the second stage of loading, the labels have to be read from the log. */
static void
match_label_events (TsSieve *sieve, const TsNode *node, const TsSnapshot *snapshot,
                    TsIdMap *passing, GCancellable *cancellable)
{
  g_autoptr (TsCursor) cursor =
      ts_cursor_new (snapshot, TS_RANGE_ALL, TS_KINDS (TS_EVENT_THREAD_LABEL), TS_TIES_RUN_LAST);
  const TsEvent *label;

  while (!g_cancellable_is_cancelled (cancellable) && (label = ts_cursor_next (cursor)) != NULL)
    *ts_id_map_slot (passing, label->thread) =
        lists_text (sieve, node, ts_event_payload_text (label));
}

static void
match_labels_below (TsSieve *sieve, const TsNode *node, const TsScope *scope,
                    GCancellable *cancellable)
{
  TsIdMap *passing;

  for (guint i = 0; i < node->children->len; i++)
    match_labels_below (sieve, node->children->pdata[i], scope, cancellable);
  if (node->kind != TS_NODE_THREAD || node->patterns->len == 0)
    return;
  passing = ts_id_map_new ();
  g_hash_table_insert (sieve->labels, (gpointer) node, passing);
  if (scope->threads == NULL)
    {
      match_label_events (sieve, node, scope->snapshot, passing, cancellable);
      return;
    }
  for (gsize i = 0; i < scope->threads->table.length && !g_cancellable_is_cancelled (cancellable);
       i++)
    {
      const TsThread *thread = ts_array_at (&scope->threads->table, i);

      if (thread->label != NULL && lists_text (sieve, node, ts_thread_label (thread)))
        *ts_id_map_slot (passing, thread->id) = TRUE;
    }
}

GHashTable *
ts_match_labels (const TsNode *root, const TsScope *scope, GCancellable *cancellable,
                 GError **error)
{
  GHashTable *labels = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) ts_id_map_free);
  g_autoptr (TsSieve) sieve = ts_sieve_new (scope->snapshot->header, labels, error);

  match_labels_below (sieve, root, scope, cancellable);
  return labels;
}

static gboolean
lists_value (TsSieve *sieve, const TsNode *node, const TsField *field, TsValue value)
{
  switch (field->type)
    {
    case TS_FIELD_TEXT:
    case TS_FIELD_STRING:
      return lists_text (sieve, node, value.text);
    case TS_FIELD_STRINGS:
      while (value.text.length > 0)
        if (lists_text (sieve, node, ts_text_take_string (&value.text)))
          return TRUE;
      return FALSE;
    case TS_FIELD_STACK:
      for (gsize i = 0; i < value.number; i++)
        if (ts_node_lists (node, ts_load_be32 ((const guint8 *) value.text.bytes + 4 * i)))
          return TRUE;
      return FALSE;
    default:
      return ts_node_lists (node, value.number);
    }
}

static gboolean
field_passes (TsSieve *sieve, const TsNode *node, const TsEvent *event)
{
  guint position = node->positions[event->kind];
  TsValue values[TS_MAX_FIELDS];

  return position < ts_event_read (event, values)
         && lists_value (sieve, node, &ts_event_type (event->kind)->fields[position],
                         values[position])
                != node->is_inverted;
}

static gboolean
wording_passes (TsSieve *sieve, const TsNode *node, const TsEvent *event)
{
  ts_event_append_text (event, sieve->header, g_string_truncate (sieve->text, 0));
  return ts_pattern_matches (node->patterns->pdata[0], sieve->text, sieve->error);
}

static inline Memo *
find_memo (TsSieve *sieve, const TsNode *node, guint64 thread, guint64 rest, gboolean *is_known)
{
  const guint64 golden = 0x9e3779b97f4a7c15U;
  guint64 hash = ((thread + (guintptr) node) * golden + rest) * golden;
  Memo *memo = &sieve->memos[hash >> (64 - MEMO_BITS)];

  *is_known = memo->node == node && memo->thread == thread && memo->rest == rest;
  if (!*is_known)
    *memo = (Memo){ node, thread, rest, FALSE };
  return memo;
}

static gboolean
text_passes (TsSieve *sieve, const TsNode *node, const TsEvent *event)
{
  const TsPattern *pattern = node->patterns->pdata[0];
  guint64 info = event->info;
  guint64 thread = 0;
  gboolean is_known;
  Memo *memo;

  if (ts_kind_is_inline (event->kind))
    {
      if (!ts_pattern_suits_numbers (pattern,
                                     (guint32[]){ event->thread, event->status, event->info }, 3))
        return FALSE;
      thread = ts_pattern_number_class (pattern, event->thread);
      info = ts_pattern_number_class (pattern, event->info);
    }
  else if (event->size > 0 || event->kind == TS_EVENT_THREAD_LABEL)
    return wording_passes (sieve, node, event);
  memo = find_memo (sieve, node, thread, info << 24 | (guint64) event->status << 8 | event->kind,
                    &is_known);
  if (!is_known)
    memo->passes = wording_passes (sieve, node, event);
  return memo->passes;
}

static gboolean
label_passes (TsSieve *sieve, const TsNode *node, guint32 thread)
{
  gboolean is_known;
  Memo *memo = find_memo (sieve, node, thread, 0, &is_known);

  if (!is_known)
    memo->passes = ts_id_map_lookup (g_hash_table_lookup (sieve->labels, node), thread) != 0;
  return memo->passes;
}

static inline gboolean
leaf_passes (TsSieve *sieve, const TsNode *node, const TsEvent *event)
{
  switch (node->kind)
    {
    case TS_NODE_TIME:
      return ts_node_lists (node, event->time) != node->is_inverted;
    case TS_NODE_CAP:
      return event->cap != TS_NO_CAP && ts_node_lists (node, event->cap) != node->is_inverted;
    case TS_NODE_THREAD:
      return event->thread != 0
             && (ts_node_lists (node, event->thread)
                 || (node->patterns->len > 0 && label_passes (sieve, node, event->thread)))
                    != node->is_inverted;
    case TS_NODE_TEXT:
      return text_passes (sieve, node, event);
    default:
      return field_passes (sieve, node, event);
    }
}

/* Sets the verdict of each of @slots. */
static void
settle (TsSieve *sieve, const TsNode *node, const TsEvent *events, guint16 *slots, guint n_slots,
        guint8 *verdicts)
{
  if (node->children->len == 0)
    {
      for (guint i = 0; i < n_slots; i++)
        verdicts[slots[i]] = leaf_passes (sieve, node, &events[slots[i]]) ? TS_ALWAYS : TS_NEVER;
      return;
    }
  for (guint i = 0; i < n_slots; i++)
    verdicts[slots[i]] = node->kind == TS_NODE_NOT ? TS_ALWAYS : TS_NEVER;
  for (guint child = 0; child < node->children->len; child++)
    {
      guint16 passed[TS_PAGE_EVENTS];
      guint n_passed;

      memcpy (passed, slots, n_slots * sizeof *slots);
      n_passed = ts_sieve_sift (sieve, node->children->pdata[child], events, passed, n_slots);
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
ts_sieve_sift (TsSieve *sieve, const TsNode *node, const TsEvent *events, guint16 *slots,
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
    settle (sieve, node, events, unsure, n_unsure, verdicts);
  for (guint i = 0; i < n_slots; i++)
    {
      guint16 slot = slots[i];

      slots[n_kept] = slot;
      n_kept += verdicts[slot] == TS_ALWAYS;
    }
  return n_kept;
}
