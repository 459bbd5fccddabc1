#include "query/terms.h"

#include <glib/gi18n-lib.h>

#include "analysis/threads/thread-groups.h"
#include "base/size.h"
#include "query/names.h"

typedef enum
{
  BELOW = 1 << 0,
  EQUAL = 1 << 1,
  ABOVE = 1 << 2,
  CONTAINS = 1 << 3,
  INVERTED = 1 << 4,
  TEXT_CONTAINS = 1 << 5, /* a colon compares names and numbers whole, but not text */
} Relation;

/* A test of a field, while it is read. */
typedef struct
{
  TsNode *node;
  const char *field;
  Relation relation;
  gboolean holds_text;
} Test;

static gboolean
expect_value (const TsLexer *lexer)
{
  if (lexer->token == TS_TOKEN_UNCLOSED)
    return ts_lexer_fail (lexer, lexer->text[lexer->place.start] == '/'
                                     ? _ ("This regular expression needs a closing “/”")
                                     : _ ("This text needs a closing quotation mark"));
  return lexer->token == TS_TOKEN_WORD || lexer->token == TS_TOKEN_QUOTED
         || lexer->token == TS_TOKEN_REGEX || ts_lexer_fail (lexer, _ ("A value is missing here"));
}

/* For the name of a group of threads, such as “worker-#”. */
static TsPattern *
new_group_pattern (const char *name, gboolean is_whole, GError **error)
{
  g_autofree char *plain = g_regex_escape_string (name, -1);
  g_autofree char *numbered = ts_thread_pattern_expand_numbers (plain);
  g_autofree char *source = g_strconcat (is_whole ? "^" : "", numbered, is_whole ? "$" : "", NULL);

  return ts_pattern_new_regex (source, TRUE, error);
}

static gboolean
add_pattern (TsLexer *lexer, TsNode *node, gboolean is_whole)
{
  g_autofree char *text = ts_lexer_dup (lexer);
  g_autoptr (GError) error = NULL;
  TsPattern *pattern;

  if (lexer->token == TS_TOKEN_REGEX)
    {
      gsize n_flags = lexer->place.end - lexer->inside.end - 1;

      if (n_flags > 1 || (n_flags == 1 && lexer->text[lexer->place.end - 1] != 'i'))
        return ts_lexer_fail (
            lexer, _ ("Only “i” may follow a regular expression; put a path in quotation marks"));
      pattern = ts_pattern_new_regex (text, n_flags > 0, &error);
    }
  else if (node->kind == TS_NODE_THREAD && strchr (text, '#') != NULL)
    pattern = new_group_pattern (text, is_whole, &error);
  else
    pattern = ts_pattern_new_text (text, is_whole);
  if (error != NULL)
    return ts_lexer_fail (lexer, "%s", error->message);
  g_ptr_array_add (node->patterns, pattern);
  ts_lexer_advance (lexer);
  return TRUE;
}

static void
add_interval (TsNode *node, guint64 least, guint64 most)
{
  g_array_append_vals (node->intervals, &(TsInterval){ least, most }, 1);
}

static void
add_number (const Test *test, guint64 number)
{
  if ((test->relation & BELOW) && number > 0)
    add_interval (test->node, 0, number - 1);
  if (test->relation & EQUAL)
    add_interval (test->node, number, number);
  if ((test->relation & ABOVE) && number < G_MAXUINT64)
    add_interval (test->node, number + 1, G_MAXUINT64);
}

static gboolean
add_name (TsLexer *lexer, const Test *test, const TsName *names, const char *word)
{
  guint n_before = test->node->intervals->len;
  const char *near = NULL;

  if (test->relation & (BELOW | ABOVE))
    return ts_lexer_fail (lexer, _ ("Names have no order: compare them with =, != or ~"));
  for (; names->name != NULL; names++)
    if (test->relation & CONTAINS ? ts_name_contains (names->name, word)
                                  : ts_name_equal (names->name, word))
      add_interval (test->node, names->number, names->number);
    else if (near == NULL
             && (ts_name_contains (names->name, word) || ts_name_contains (word, names->name)))
      near = names->name;
  if (test->node->intervals->len == n_before)
    return near != NULL ? ts_lexer_fail (lexer, _ ("There is no %s “%s”; did you mean “%s”?"),
                                         test->field, word, near)
                        : ts_lexer_fail (lexer, _ ("There is no %s “%s”"), test->field, word);
  ts_lexer_advance (lexer);
  return TRUE;
}

/* "12", "0xff", "1.5MB". */
static gboolean
read_number (const char *text, guint64 *number)
{
  double bytes;

  if (g_ascii_strncasecmp (text, "0x", 2) == 0)
    return g_ascii_string_to_unsigned (text + 2, 16, 0, G_MAXUINT64, number, NULL);
  if (g_ascii_string_to_unsigned (text, 10, 0, G_MAXUINT64, number, NULL))
    return TRUE;
  if (!ts_size_parse (text, &bytes) || bytes >= (double) G_MAXUINT64)
    return FALSE;
  *number = (guint64) bytes;
  return TRUE;
}

/* The token joined to the next, if that is a word which could be its unit. */
static char *
dup_with_unit (const TsLexer *lexer)
{
  TsLexer next = ts_lexer_peek (lexer);
  g_autofree char *number = ts_lexer_dup (lexer);
  g_autofree char *unit = ts_lexer_dup (&next);

  if (lexer->token != TS_TOKEN_WORD || next.token != TS_TOKEN_WORD || g_ascii_isdigit (*unit)
      || number[strspn (number, "0123456789.")] != '\0')
    return NULL;
  return g_strconcat (number, unit, NULL);
}

gboolean
ts_parse_time (TsLexer *lexer, TsTime *time)
{
  g_autofree char *word = ts_lexer_dup (lexer);
  g_autofree char *joined = dup_with_unit (lexer);
  g_autoptr (GError) error = NULL;

  if (!expect_value (lexer))
    return FALSE;
  if (joined != NULL && ts_time_parse (joined, time, NULL))
    ts_lexer_advance (lexer);
  else if (!ts_time_parse (word, time, &error))
    return ts_lexer_fail (lexer, "%s", error->message);
  ts_lexer_advance (lexer);
  return TRUE;
}

static gboolean
is_time (const Test *test)
{
  static const char *const times[] = { "time", "census_time", "period", "interval", NULL };

  return g_strv_contains (times, test->field);
}

static gboolean
read_end (const Test *test, const char *text, guint64 *number)
{
  TsTime time;

  if (!is_time (test))
    return read_number (text, number);
  if (!ts_time_parse (text, &time, NULL))
    return FALSE;
  *number = time;
  return TRUE;
}

/* "0-3", "1s..2s". FALSE if @word is no range. As elsewhere, a range of times leaves out its end.
 */
static gboolean
add_range (TsLexer *lexer, const Test *test, const char *word)
{
  g_auto (GStrv) ends = g_regex_split_simple ("-|–|\\.\\.", word, 0, 0);
  guint64 first;
  guint64 last;

  if (lexer->token != TS_TOKEN_WORD || test->holds_text || test->node->kind == TS_NODE_TYPE
      || (test->relation & (BELOW | ABOVE | CONTAINS)) || g_strv_length (ends) != 2
      || !read_end (test, ends[0], &first) || !read_end (test, ends[1], &last))
    return FALSE;
  add_interval (test->node, MIN (first, last),
                MAX (first, last) - (is_time (test) && first != last));
  ts_lexer_advance (lexer);
  return TRUE;
}

static gboolean
add_quantity (TsLexer *lexer, const Test *test, const char *word)
{
  g_autofree char *joined = dup_with_unit (lexer);
  guint64 number = 0;
  TsTime time = 0;

  if (test->relation & CONTAINS)
    return ts_lexer_fail (lexer, _ ("“%s” is a number: compare it with =, !=, < or >"),
                          test->field);
  if (is_time (test))
    {
      if (!ts_parse_time (lexer, &time))
        return FALSE;
      add_number (test, time);
      return TRUE;
    }
  if (joined != NULL && read_number (joined, &number))
    ts_lexer_advance (lexer);
  else if (!read_number (word, &number))
    return ts_lexer_fail (lexer, _ ("“%s” is not a whole number, such as 12, 0xff or 4MB"), word);
  add_number (test, number);
  ts_lexer_advance (lexer);
  return TRUE;
}

static gboolean
add_value (TsLexer *lexer, const Test *test)
{
  g_autofree char *word = ts_lexer_dup (lexer);
  gboolean is_ordered = (test->relation & (BELOW | ABOVE)) != 0;
  gboolean is_number = lexer->token == TS_TOKEN_WORD && !(test->relation & CONTAINS)
                       && word[strspn (word, "0123456789")] == '\0';

  if (!expect_value (lexer))
    return FALSE;
  if (add_range (lexer, test, word))
    return TRUE;
  if (test->node->kind == TS_NODE_TYPE)
    return add_name (lexer, test, ts_names_of_types (), word);
  if (g_str_equal (test->field, "status") && !is_number)
    return add_name (lexer, test, ts_status_names, word);
  if (test->holds_text && is_ordered)
    return ts_lexer_fail (lexer, _ ("“%s” is text: compare it with =, != or ~"), test->field);
  if (test->holds_text || (test->node->kind == TS_NODE_THREAD && !is_number && !is_ordered))
    return add_pattern (lexer, test->node, !(test->relation & (CONTAINS | TEXT_CONTAINS)));
  return add_quantity (lexer, test, word);
}

static gboolean
parse_relation (TsLexer *lexer, Relation *relation)
{
  static const TsName operators[] = {
    { "=", EQUAL },
    { "==", EQUAL },
    { "!=", EQUAL | INVERTED },
    { "<", BELOW },
    { ">", ABOVE },
    { "<=", BELOW | EQUAL },
    { ">=", ABOVE | EQUAL },
    { "~", CONTAINS },
    { "!~", CONTAINS | INVERTED },
    { ":", EQUAL | TEXT_CONTAINS },
  };

  /* “bytes:>1MB” is “bytes>1MB”. */
  if (lexer->text[lexer->place.start] == ':' && !ts_lexer_is (lexer, ":"))
    lexer->place.start++;
  for (gsize i = 0; i < G_N_ELEMENTS (operators); i++)
    if (ts_lexer_take (lexer, operators[i].name))
      {
        *relation = operators[i].number;
        return TRUE;
      }
  return ts_lexer_fail (lexer, _ ("The comparisons are =, !=, <, <=, >, >=, ~ and !~"));
}

static void
locate_field (Test *test)
{
  memset (test->node->positions, TS_MAX_FIELDS, sizeof test->node->positions);
  for (const TsName *name = ts_names_of_types (); name->name != NULL; name++)
    {
      const TsEventType *type = ts_event_type (name->number);
      int position = ts_event_type_find_field (type, test->field);

      if (position < 0)
        continue;
      test->node->positions[name->number] = position;
      test->holds_text = !ts_field_is_number (&type->fields[position])
                         && type->fields[position].type != TS_FIELD_STACK;
    }
}

static TsNode *
parse_test (TsLexer *lexer)
{
  g_autofree char *word = ts_lexer_dup (lexer);
  const TsName *field = ts_names_find (ts_names_of_fields (), word);
  g_autoptr (TsNode) node = NULL;
  Test test;

  if (field == NULL)
    {
      ts_lexer_fail (lexer, _ ("There is no field “%s”; to find text, put it in quotation marks"),
                     word);
      return NULL;
    }
  node = ts_node_new (field->number);
  test = (Test){ .node = node, .field = field->name };
  locate_field (&test);
  ts_lexer_advance (lexer);
  if (!parse_relation (lexer, &test.relation) || !add_value (lexer, &test))
    return NULL;
  node->is_inverted = (test.relation & INVERTED) != 0;
  while (lexer->token == TS_TOKEN_COMMA)
    {
      if (test.relation & (BELOW | ABOVE))
        {
          ts_lexer_fail (lexer, _ ("< and > take one value, written without commas"));
          return NULL;
        }
      ts_lexer_advance (lexer);
      if (!add_value (lexer, &test))
        return NULL;
    }
  return g_steal_pointer (&node);
}

TsNode *
ts_parse_term (TsLexer *lexer)
{
  g_autoptr (TsNode) node = NULL;

  if (lexer->token == TS_TOKEN_WORD && ts_lexer_peek (lexer).token == TS_TOKEN_OPERATOR)
    return parse_test (lexer);
  node = ts_node_new (TS_NODE_TEXT);
  return expect_value (lexer) && add_pattern (lexer, node, FALSE) ? g_steal_pointer (&node) : NULL;
}
