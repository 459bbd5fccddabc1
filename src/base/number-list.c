#include "base/number-list.h"

GArray *
ts_number_list_parse (const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  g_auto (GStrv) items =
      g_regex_split_simple ("\\s*[,;]\\s*|(?<=\\d)\\s+(?=\\d)", g_strstrip (valid), 0, 0);
  g_autoptr (GArray) runs = g_array_new (FALSE, FALSE, sizeof (TsNumberRun));

  for (GStrv item = items; *item != NULL; item++)
    {
      g_auto (GStrv) ends = g_regex_split_simple ("\\s*(?:-|–|\\.\\.)\\s*", *item, 0, 0);
      guint n_ends = g_strv_length (ends);
      guint64 a;
      guint64 b;

      if (n_ends == 0)
        continue;
      if (n_ends > 2 || !g_ascii_string_to_unsigned (ends[0], 10, 0, G_MAXUINT32, &a, NULL)
          || !g_ascii_string_to_unsigned (ends[n_ends - 1], 10, 0, G_MAXUINT32, &b, NULL))
        return NULL;
      g_array_append_vals (runs, &(TsNumberRun){ MIN (a, b), MAX (a, b) }, 1);
    }
  return runs->len > 0 ? g_steal_pointer (&runs) : NULL;
}

gboolean
ts_number_list_has (const GArray *runs, guint32 number)
{
  for (guint i = 0; i < runs->len; i++)
    if (number >= g_array_index (runs, TsNumberRun, i).first
        && number <= g_array_index (runs, TsNumberRun, i).last)
      return TRUE;
  return FALSE;
}
