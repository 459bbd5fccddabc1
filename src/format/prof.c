#include "format/prof.h"

#include "base/hash.h"

TsProf *
ts_prof_read (TsLines *lines)
{
  TsProf *prof = g_atomic_rc_box_new (TsProf);

  *prof = (TsProf){
    .command = g_string_new (NULL),
    .centres = g_array_new (FALSE, FALSE, sizeof (TsProfCentre)),
    .stacks = g_array_new (FALSE, FALSE, sizeof (TsProfStack)),
    .retainer_sets = g_hash_table_new_full (ts_string_hash, g_str_equal, g_free, g_free),
    .strings = g_string_chunk_new (4096),
  };
  ts_prof_read_text (prof, lines);
  return prof;
}

TsProf *
ts_prof_ref (const TsProf *prof)
{
  return g_atomic_rc_box_acquire ((TsProf *) prof);
}

static void
prof_clear (gpointer data)
{
  TsProf *prof = data;

  g_string_free (prof->command, TRUE);
  g_array_unref (prof->centres);
  g_array_unref (prof->stacks);
  g_hash_table_unref (prof->retainer_sets);
  g_string_chunk_free (prof->strings);
}

void
ts_prof_unref (TsProf *prof)
{
  g_atomic_rc_box_release_full (prof, prof_clear);
}

/* Whether the innermost centre of @stack, "Main.f,Main.main", is called @name. The runtime cuts a
 * band's name short, so its last name may be only a beginning. */
static gboolean
is_called (const char *stack, const char *name, gboolean is_last)
{
  g_autofree char *centre = g_strdup_printf (".%.*s,", (int) strcspn (stack, ","), stack);
  g_autofree char *wanted = g_strconcat (".", name, is_last ? "" : ",", NULL);

  return strstr (centre, wanted) != NULL;
}

/* The runtime numbers the sets anew at each census, and lists those of the last. So a number counts
 * only if the names agree too. */
char *
ts_prof_spell_retainers (const TsProf *prof, const char *band)
{
  const char *end = prof != NULL ? strchr (band, ')') : NULL;
  g_autofree char *number = end != NULL ? g_strndup (band, end + 1 - band) : NULL;
  const char *set = end != NULL ? g_hash_table_lookup (prof->retainer_sets, number) : NULL;
  g_auto (GStrv) names = NULL;
  g_auto (GStrv) stacks = NULL;
  g_autoptr (GString) text = NULL;

  if (set == NULL)
    return NULL;
  names = g_strsplit (end + 1, ",", -1);
  stacks = g_strsplit (set, ">, <", -1);
  text = g_string_new (number);
  if (g_strv_length (names) > g_strv_length (stacks))
    return NULL;
  for (guint i = 0, n_names = g_strv_length (names); stacks[i] != NULL; i++)
    {
      g_autofree char *stack = g_strdup (*stacks[i] != '\0' ? stacks[i] : "MAIN");

      if (i < n_names && !is_called (stack, names[i], i + 1 == n_names))
        return NULL;
      g_string_append_printf (text, "%s%s", i > 0 ? ", " : "", g_strdelimit (stack, ",", '/'));
    }
  return g_string_free (g_steal_pointer (&text), FALSE);
}
