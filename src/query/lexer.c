#include "query/lexer.h"

#include <threadscope/error.h>

#include "query/names.h"
#include "query/node.h"

#define OPERATORS "=<>~"

static const char *const keywords[] = { "and", "or", "not", "then", "within", "by", NULL };

/* Keywords as programming languages and shells spell them. */
static const char *const symbols[][2] = {
  { "and", "&&" }, { "and", "&" }, { "or", "||" }, { "or", "|" }, { "not", "!" },
};

/* Spaces include the invisible characters that pasted text often carries. */
static gboolean
is_blank (const char *at)
{
  gunichar character = g_utf8_get_char (at);

  return g_unichar_isspace (character) || g_unichar_type (character) == G_UNICODE_FORMAT;
}

static gsize
operator_length (const char *at)
{
  gsize negation = *at == '!';
  gsize length = strspn (at + negation, OPERATORS);

  return length > 0 ? negation + length : 0;
}

static gboolean
is_connective (const char *at)
{
  return (*at == '&' || *at == '|') && at[1] == *at;
}

static gboolean
ends_word (const char *at)
{
  return *at == '\0' || is_blank (at) || strchr ("(),", *at) != NULL || operator_length (at) > 0
         || is_connective (at);
}

/* Where a value is due, “!” and “:” are ordinary text. */
static gboolean
awaits_value (const TsLexer *lexer)
{
  return lexer->token == TS_TOKEN_OPERATOR || lexer->token == TS_TOKEN_COMMA;
}

/* Whether the colon at @colon makes a test of the word that begins at @start, as in “type:marker”.
 * Before a space it is more often a part of a message, as in “size: 3”, so there it counts only
 * after the fields that are common to all events. */
static gboolean
is_field_colon (const char *start, const char *colon)
{
  g_autofree char *word =
      *colon == ':' && colon[1] != ':' ? g_strndup (start, colon - start) : NULL;
  const TsName *field = word != NULL ? ts_names_find (ts_names_of_fields (), word) : NULL;

  return field != NULL && (field->number != TS_NODE_FIELD || !is_blank (colon + 1));
}

/* What closes the quotation or regular expression that opens at @at, or NULL. */
static const char *
find_closer (const char *at)
{
  static const char *const pairs[][2] = {
    { "\"", "\"" }, { "'", "'" }, { "“", "”" }, { "‘", "’" }, { "/", "/" }
  };

  for (gsize i = 0; i < G_N_ELEMENTS (pairs); i++)
    if (g_str_has_prefix (at, pairs[i][0]))
      return pairs[i][1];
  return NULL;
}

static const char *
read_enclosed (TsLexer *lexer, const char *start, const char *closer)
{
  const char *at = g_utf8_next_char (start);

  lexer->inside.start = at - lexer->text;
  while (*at != '\0' && !g_str_has_prefix (at, closer))
    at += *at == '\\' && at[1] != '\0' ? 2 : 1;
  lexer->inside.end = at - lexer->text;
  lexer->token = *at == '\0' ? TS_TOKEN_UNCLOSED : *start == '/' ? TS_TOKEN_REGEX : TS_TOKEN_QUOTED;
  if (*at != '\0')
    at += strlen (closer);
  while (lexer->token == TS_TOKEN_REGEX && !ends_word (at))
    at = g_utf8_next_char (at);
  return at;
}

static const char *
find_word_end (const TsLexer *lexer, const char *start)
{
  const char *at = start;

  if (is_connective (start))
    return start + 2;
  if (*start == '!' && !awaits_value (lexer))
    return start + 1;
  while (!ends_word (at) && (awaits_value (lexer) || !is_field_colon (start, at)))
    at = g_utf8_next_char (at);
  return at;
}

static const char *
read_bare (TsLexer *lexer, const char *start)
{
  /* A word ends just before a colon only if it is a field. */
  gboolean has_colon = *start == ':' && lexer->token == TS_TOKEN_WORD
                       && is_field_colon (lexer->text + lexer->place.start, start);
  const char *at = start + has_colon + operator_length (start + has_colon);

  if (at > start)
    lexer->token = TS_TOKEN_OPERATOR;
  else if (*at == '\0')
    lexer->token = TS_TOKEN_END;
  else if (strchr ("(),", *at++) != NULL)
    lexer->token = *start == '(' ? TS_TOKEN_OPEN : *start == ')' ? TS_TOKEN_CLOSE : TS_TOKEN_COMMA;
  else
    {
      at = find_word_end (lexer, start);
      lexer->token = TS_TOKEN_WORD;
    }
  lexer->inside = (TsQueryPlace){ start - lexer->text, at - lexer->text };
  return at;
}

void
ts_lexer_advance (TsLexer *lexer)
{
  const char *start = lexer->text + lexer->place.end;
  const char *closer;
  const char *end;

  while (is_blank (start))
    start = g_utf8_next_char (start);
  closer = find_closer (start);
  end = closer != NULL ? read_enclosed (lexer, start, closer) : read_bare (lexer, start);
  lexer->place = (TsQueryPlace){ start - lexer->text, end - lexer->text };
}

TsLexer
ts_lexer_peek (const TsLexer *lexer)
{
  TsLexer next = *lexer;

  ts_lexer_advance (&next);
  return next;
}

static gboolean
is_spelt (const TsLexer *lexer, const char *word)
{
  return lexer->place.end - lexer->place.start == strlen (word)
         && g_ascii_strncasecmp (lexer->text + lexer->place.start, word, strlen (word)) == 0;
}

gboolean
ts_lexer_is (const TsLexer *lexer, const char *word)
{
  for (gsize i = 0; i < G_N_ELEMENTS (symbols); i++)
    if (g_str_equal (word, symbols[i][0]) && is_spelt (lexer, symbols[i][1]))
      return TRUE;
  return is_spelt (lexer, word);
}

gboolean
ts_lexer_is_keyword (const TsLexer *lexer)
{
  for (gsize i = 0; keywords[i] != NULL; i++)
    if (ts_lexer_is (lexer, keywords[i]))
      return TRUE;
  return FALSE;
}

gboolean
ts_lexer_take (TsLexer *lexer, const char *word)
{
  if (!ts_lexer_is (lexer, word))
    return FALSE;
  ts_lexer_advance (lexer);
  return TRUE;
}

char *
ts_lexer_dup (const TsLexer *lexer)
{
  const char *closer =
      lexer->token == TS_TOKEN_QUOTED ? find_closer (lexer->text + lexer->place.start) : NULL;
  GString *text = g_string_new (NULL);

  for (const char *at = lexer->text + lexer->inside.start; at < lexer->text + lexer->inside.end;
       at++)
    {
      if (closer != NULL && *at == '\\' && (at[1] == '\\' || g_str_has_prefix (at + 1, closer)))
        at++;
      g_string_append_c (text, *at);
    }
  return g_string_free (text, FALSE);
}

gboolean
ts_lexer_fail (const TsLexer *lexer, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_propagate_error (lexer->error,
                     g_error_new_valist (TS_ERROR, TS_ERROR_BAD_VALUE, format, arguments));
  va_end (arguments);
  if (lexer->fault != NULL)
    *lexer->fault = lexer->place;
  return FALSE;
}
