#include "query/lexer.h"
#include "query/names.h"

/* The names that may follow the tokens so far, or NULL if it is not a place for a name. */
static const TsName *
find_candidates (const TsLexer *previous, const TsLexer *field)
{
  static const TsName keys[] = { { "thread", 0 }, { "cap", 0 }, { NULL, 0 } };

  if (previous->token == TS_TOKEN_OPERATOR || previous->token == TS_TOKEN_COMMA)
    return ts_lexer_is (field, "type")     ? ts_names_of_types ()
           : ts_lexer_is (field, "status") ? ts_status_names
                                           : NULL;
  if (ts_lexer_is (previous, "by"))
    return keys;
  return ts_lexer_is (previous, "within") ? NULL : ts_names_of_fields ();
}

/* Those that begin with @typed come first. A field comes with its "=". */
static void
add_completions (GPtrArray *found, const TsName *names, const char *typed)
{
  gboolean are_fields = names == ts_names_of_fields ();
  guint n_prefixed = 0;

  if (are_fields ? *typed == '\0' : ts_names_find (names, typed) != NULL)
    return;
  for (const TsName *name = names; name->name != NULL; name++)
    {
      if (name > names && g_str_equal (name->name, name[-1].name))
        continue;
      if (g_ascii_strncasecmp (name->name, typed, strlen (typed)) == 0)
        g_ptr_array_insert (found, (int) n_prefixed++,
                            g_strconcat (name->name, are_fields ? "=" : "", NULL));
      else if (!are_fields && ts_name_contains (name->name, typed))
        g_ptr_array_add (found, g_strdup (name->name));
    }
}

GStrv
ts_query_complete (const char *text, gsize position, TsQueryPlace *word)
{
  g_autofree char *before = g_strndup (text, position);
  g_autofree char *valid = g_utf8_make_valid (before, -1);
  GPtrArray *found = g_ptr_array_new ();
  TsLexer previous = { .text = valid };
  TsLexer field = previous;
  TsLexer last = ts_lexer_peek (&previous);
  const TsName *names;

  while (last.token != TS_TOKEN_END
         && (valid[last.place.end] != '\0' || last.token >= TS_TOKEN_OPERATOR))
    {
      if (last.token == TS_TOKEN_OPERATOR)
        field = previous;
      previous = last;
      ts_lexer_advance (&last);
    }
  *word = last.place;
  names = find_candidates (&previous, &field);
  if (names != NULL && last.token <= TS_TOKEN_WORD && !ts_lexer_is_keyword (&last))
    add_completions (found, names, valid + word->start);
  g_ptr_array_add (found, NULL);
  return (GStrv) g_ptr_array_free (found, FALSE);
}
