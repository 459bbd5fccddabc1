#include "base/choices.h"

#include <threadscope/error.h>

static const char *const *
row_at (TsChoices choices, gsize position)
{
  return (gconstpointer) ((const char *) choices.rows + position * choices.row_size);
}

static char *
key_of (const char *name)
{
  return g_strdelimit (g_strstrip (g_ascii_strdown (name, -1)), "_ ", '-');
}

gconstpointer
ts_choices_find (TsChoices choices, const char *typed)
{
  g_autofree char *wanted = key_of (typed);

  for (gsize i = 0; i < choices.n_rows; i++)
    {
      g_autofree char *key = key_of (*row_at (choices, i));

      if (g_str_equal (key, wanted))
        return row_at (choices, i);
    }
  return NULL;
}

char *
ts_choices_join (TsChoices choices)
{
  GString *list = g_string_new (NULL);

  for (gsize i = 0; i < choices.n_rows; i++)
    g_string_append_printf (list, "%s%s", i > 0 ? ", " : "", *row_at (choices, i));
  return g_string_free (list, FALSE);
}

gconstpointer
ts_choices_pick (TsChoices choices, const char *typed, const char *complaint, GError **error)
{
  gconstpointer row = ts_choices_find (choices, typed);
  g_autofree char *valid = g_strstrip (g_utf8_make_valid (typed, -1));
  g_autofree char *list = row == NULL ? ts_choices_join (choices) : NULL;

  if (row == NULL)
    g_set_error (error, TS_ERROR, TS_ERROR_BAD_VALUE, complaint, valid, list);
  return row;
}
