/* Decides a query for whole classes of events and for whole pages, so that few events need to be
 * read. */
#include "query/node.h"

#include "format/event-text.h"

TsNode *
ts_node_new (TsNodeKind kind)
{
  TsNode *node = g_new0 (TsNode, 1);

  node->kind = kind;
  node->children = g_ptr_array_new_with_free_func ((GDestroyNotify) ts_node_free);
  node->intervals = g_array_new (FALSE, FALSE, sizeof (TsInterval));
  node->patterns = g_ptr_array_new_with_free_func ((GDestroyNotify) ts_pattern_free);
  return node;
}

void
ts_node_free (TsNode *node)
{
  g_ptr_array_unref (node->children);
  g_array_unref (node->intervals);
  g_ptr_array_unref (node->patterns);
  g_free (node);
}

/* Do all events of @kind read alike, but for decimal numbers? */
static gboolean
has_fixed_wording (guint8 kind)
{
  const TsEventType *type = ts_event_type (kind);

  if (kind == TS_EVENT_STOP_THREAD)
    return TRUE;
  for (const char *field = type->wording; (field = strchr (field, '{')) != NULL; field++)
    if (field[strcspn (field, ":}")] == ':')
      return FALSE;
  return kind != TS_EVENT_UNKNOWN && !ts_event_type_is_variable (type);
}

static TsCertainty
judge_wording (const TsPattern *pattern, guint8 kind, guint status)
{
  static const guint8 zeros[TS_MAX_FIELDS * sizeof (guint64)];
  TsEvent sample = { .payload = zeros, .kind = kind };
  g_autoptr (GString) text = g_string_new (NULL);

  if (!has_fixed_wording (kind))
    return TS_MAYBE;
  sample.size = ts_kind_is_inline (kind) ? status : sizeof zeros;
  ts_event_append_text (&sample, NULL, text);
  if (!ts_pattern_could_match_wording (pattern, text->str))
    return TS_NEVER;
  return ts_pattern_is_only_words (pattern) ? TS_ALWAYS : TS_MAYBE;
}

static TsCertainty
combine (TsNodeKind kind, TsCertainty so_far, TsCertainty part)
{
  if (kind == TS_NODE_NOT)
    return TS_ALWAYS - part;
  return kind == TS_NODE_AND ? MIN (so_far, part) : MAX (so_far, part);
}

static TsCertainty
judge_number (const TsNode *node, guint64 number)
{
  return ts_node_has_number (node, number) != node->is_inverted ? TS_ALWAYS : TS_NEVER;
}

static TsCertainty
judge_class (const TsNode *node, guint class, guint8 kind)
{
  TsCertainty verdict = node->kind == TS_NODE_AND ? TS_ALWAYS : TS_NEVER;
  guint status = class >= TS_N_KINDS ? class - TS_N_KINDS : 0;

  switch (node->kind)
    {
    case TS_NODE_AND:
    case TS_NODE_OR:
    case TS_NODE_NOT:
      for (guint i = 0; i < node->children->len; i++)
        verdict = combine (node->kind, verdict,
                           ((const TsNode *) node->children->pdata[i])->verdicts[class]);
      return verdict;
    case TS_NODE_TYPE:
      return judge_number (node, kind);
    case TS_NODE_TEXT:
      return judge_wording (node->patterns->pdata[0], kind, status);
    case TS_NODE_FIELD:
      if (kind == TS_EVENT_STOP_THREAD && node->positions[kind] == 1 && status < TS_N_STOP_STATUSES)
        return judge_number (node, status);
      return node->positions[kind] < TS_MAX_FIELDS ? TS_MAYBE : TS_NEVER;
    default:
      return TS_MAYBE;
    }
}

void
ts_node_prepare (TsNode *node)
{
  for (guint i = 0; i < node->children->len; i++)
    ts_node_prepare (node->children->pdata[i]);
  for (guint class = 0; class < TS_N_CLASSES; class ++)
    {
      guint8 kind = class < TS_N_KINDS ? class : TS_EVENT_STOP_THREAD;

      if (class == TS_EVENT_STOP_THREAD || ts_event_type (kind) == NULL)
        continue;
      node->verdicts[class] = judge_class (node, class, kind);
      if (node->verdicts[class] != TS_NEVER)
        ts_kind_set_add (&node->possible, kind);
    }
}

static TsCertainty
judge_times (const TsNode *node, guint64 first, guint64 last)
{
  TsCertainty verdict = TS_NEVER;

  for (guint i = 0; i < node->intervals->len; i++)
    {
      TsInterval interval = g_array_index (node->intervals, TsInterval, i);

      if (interval.least <= first && interval.most >= last)
        verdict = TS_ALWAYS;
      else if (interval.least <= last && interval.most >= first)
        verdict = MAX (verdict, TS_MAYBE);
    }
  return node->is_inverted ? TS_ALWAYS - verdict : verdict;
}

TsCertainty
ts_node_judge_page (const TsNode *node, const TsPage *page, TsTime last)
{
  TsCertainty verdict = node->kind == TS_NODE_AND ? TS_ALWAYS : TS_NEVER;

  if (!ts_kind_set_meets (node->possible, page->kinds))
    return TS_NEVER;
  if (node->kind == TS_NODE_TIME)
    return judge_times (node, page->first_time, last);
  if (node->kind == TS_NODE_CAP)
    return page->cap == TS_NO_CAP ? TS_NEVER : judge_number (node, page->cap);
  if (node->children->len == 0)
    return TS_MAYBE;
  for (guint i = 0; i < node->children->len; i++)
    verdict =
        combine (node->kind, verdict, ts_node_judge_page (node->children->pdata[i], page, last));
  return verdict;
}
