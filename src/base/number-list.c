#include "base/number-list.h"

static gboolean
read_number (const char *text, guint32 *number)
{
  guint64 value;

  if (!g_ascii_string_to_unsigned (text, 10, 0, G_MAXUINT32, &value, NULL))
    return FALSE;
  *number = (guint32) value;
  return TRUE;
}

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
      guint32 a;
      guint32 b;

      if (n_ends == 0)
        continue;
      if (n_ends > 2 || !read_number (ends[0], &a) || !read_number (ends[n_ends - 1], &b))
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
