/*   query = any { "then" any } { "within" time | "by" key }
 *   any   = all { "or" all }
 *   all   = one { ["and"] one }
 *   one   = "not" one | "(" any ")" | term
 */
#include <glib/gi18n-lib.h>

#include "query/terms.h"

static TsNode *parse_group (TsLexer *lexer, TsNodeKind kind, guint depth);

/* The token cannot stand where it does. */
static gboolean
reject (const TsLexer *lexer)
{
  g_autofree char *word = ts_lexer_dup (lexer);

  if (lexer->token == TS_TOKEN_END)
    return ts_lexer_fail (lexer, _ ("Something to look for is missing here"));
  return ts_lexer_fail (
      lexer, _ ("“%s” is out of place; to find it as text, put it in quotation marks"), word);
}

static gboolean
begins_one (const TsLexer *lexer)
{
  if (ts_lexer_is_keyword (lexer))
    return ts_lexer_is (lexer, "not");
  return lexer->token != TS_TOKEN_END && lexer->token != TS_TOKEN_CLOSE
         && lexer->token != TS_TOKEN_OPERATOR && lexer->token != TS_TOKEN_COMMA;
}

static gboolean
add_child (GPtrArray *children, TsNode *child)
{
  if (child != NULL)
    g_ptr_array_add (children, child);
  return child != NULL;
}

static TsNode *
parse_brackets (TsLexer *lexer, guint depth)
{
  TsLexer opening = *lexer;
  g_autoptr (TsNode) node = NULL;

  ts_lexer_advance (lexer);
  node = parse_group (lexer, TS_NODE_OR, depth);
  if (node == NULL || ts_lexer_take (lexer, ")"))
    return g_steal_pointer (&node);
  if (lexer->token == TS_TOKEN_END)
    ts_lexer_fail (&opening, _ ("This bracket is never closed"));
  else if (ts_lexer_is (lexer, "then"))
    ts_lexer_fail (lexer, _ ("A sequence cannot stand inside brackets"));
  else
    reject (lexer);
  return NULL;
}

static TsNode *
parse_one (TsLexer *lexer, guint depth)
{
  g_autoptr (TsNode) negation = NULL;

  if (!begins_one (lexer))
    {
      reject (lexer);
      return NULL;
    }
  if (lexer->token != TS_TOKEN_OPEN && !ts_lexer_is (lexer, "not"))
    return ts_parse_term (lexer);
  if (depth == TS_QUERY_MAX_DEPTH)
    {
      ts_lexer_fail (lexer, _ ("Brackets and “not” may be at most %d deep"), TS_QUERY_MAX_DEPTH);
      return NULL;
    }
  if (!ts_lexer_take (lexer, "not"))
    return parse_brackets (lexer, depth + 1);
  negation = ts_node_new (TS_NODE_NOT);
  return add_child (negation->children, parse_one (lexer, depth + 1)) ? g_steal_pointer (&negation)
                                                                      : NULL;
}

static gboolean
reads_text (const TsNode *node)
{
  for (guint i = 0; i < node->children->len; i++)
    if (reads_text (node->children->pdata[i]))
      return TRUE;
  return node->patterns->len > 0;
}

static int
compare_costs (gconstpointer a, gconstpointer b)
{
  return reads_text (*(TsNode *const *) a) - reads_text (*(TsNode *const *) b);
}

/* Parses "any" or "all". It puts the cheap parts first, and does without a group of one. */
static TsNode *
parse_group (TsLexer *lexer, TsNodeKind kind, guint depth)
{
  g_autoptr (TsNode) group = ts_node_new (kind);
  gboolean is_any = kind == TS_NODE_OR;

  do
    if (!add_child (group->children,
                    is_any ? parse_group (lexer, TS_NODE_AND, depth) : parse_one (lexer, depth)))
      return NULL;
  while (is_any ? ts_lexer_take (lexer, "or") : ts_lexer_take (lexer, "and") || begins_one (lexer));
  g_ptr_array_sort (group->children, compare_costs);
  return group->children->len == 1 ? g_ptr_array_steal_index (group->children, 0)
                                   : g_steal_pointer (&group);
}

static gboolean
parse_key (TsLexer *lexer, TsQuery *query)
{
  if (ts_lexer_take (lexer, "thread"))
    query->by = TS_BY_THREAD;
  else if (ts_lexer_take (lexer, "cap"))
    query->by = TS_BY_CAP;
  else
    return ts_lexer_fail (lexer, _ ("A sequence goes “by thread” or “by cap”"));
  return TRUE;
}

static gboolean
parse_clause (TsLexer *lexer, TsQuery *query)
{
  if (query->steps->len == 1 && (ts_lexer_is (lexer, "within") || ts_lexer_is (lexer, "by")))
    return ts_lexer_fail (lexer, _ ("This word follows a sequence, such as “A then B”; to find it "
                                    "as text, put it in quotation marks"));
  if (query->within == TS_TIME_MAX && ts_lexer_take (lexer, "within"))
    return ts_parse_time (lexer, &query->within);
  if (query->by == TS_BY_NOTHING && ts_lexer_take (lexer, "by"))
    return parse_key (lexer, query);
  if (query->within != TS_TIME_MAX || query->by != TS_BY_NOTHING)
    return ts_lexer_fail (lexer, _ ("“within” and “by” come last, once each"));
  return reject (lexer);
}

static gboolean
parse_query (TsLexer *lexer, TsQuery *query)
{
  do
    {
      if (query->steps->len == TS_QUERY_MAX_STEPS)
        return ts_lexer_fail (lexer, _ ("A sequence may have at most %d steps"),
                              TS_QUERY_MAX_STEPS);
      if (!add_child (query->steps, parse_group (lexer, TS_NODE_OR, 0)))
        return FALSE;
    }
  while (ts_lexer_take (lexer, "then"));
  while (lexer->token != TS_TOKEN_END)
    if (!parse_clause (lexer, query))
      return FALSE;
  return TRUE;
}

static gboolean
check_text (TsLexer lexer)
{
  const char *end;

  if (!g_utf8_validate (lexer.text, -1, &end))
    {
      lexer.place = (TsQueryPlace){ end - lexer.text, end - lexer.text + 1 };
      return ts_lexer_fail (&lexer, _ ("The query is not UTF-8 text"));
    }
  if (g_utf8_strlen (lexer.text, -1) <= TS_QUERY_MAX_LENGTH)
    return TRUE;
  lexer.place.start = g_utf8_offset_to_pointer (lexer.text, TS_QUERY_MAX_LENGTH) - lexer.text;
  lexer.place.end = end - lexer.text;
  return ts_lexer_fail (&lexer, _ ("A query may have at most %d characters"), TS_QUERY_MAX_LENGTH);
}

TsQuery *
ts_query_parse (const char *text, TsQueryPlace *fault, GError **error)
{
  TsLexer lexer = { .text = text, .fault = fault, .error = error };
  g_autoptr (TsQuery) query = g_atomic_rc_box_new0 (TsQuery);

  query->steps = g_ptr_array_new_with_free_func ((GDestroyNotify) ts_node_free);
  query->within = TS_TIME_MAX;
  if (!check_text (lexer))
    return NULL;
  ts_lexer_advance (&lexer);
  if (!parse_query (&lexer, query))
    return NULL;
  for (guint i = 0; i < query->steps->len; i++)
    ts_node_prepare (query->steps->pdata[i]);
  return g_steal_pointer (&query);
}

TsQuery *
ts_query_ref (const TsQuery *query)
{
  return g_atomic_rc_box_acquire ((TsQuery *) query);
}

static void
clear_query (gpointer query)
{
  g_ptr_array_unref (((TsQuery *) query)->steps);
}

void
ts_query_unref (TsQuery *query)
{
  g_atomic_rc_box_release_full (query, clear_query);
}
