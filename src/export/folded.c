/* Folded stacks, as flamegraph.pl reads them: "outer;inner weight". */
#include "export/profile-formats.h"
#include "profile/site-names.h"

/* The format cannot quote. A semicolon would end the frame, and a last word that is a number
 * would be read as a second weight. */
static char *
make_harmless (const char *name)
{
  g_autofree char *line = ts_text_to_line (ts_text (name), G_MAXSIZE);
  GString *text = g_string_new (line);
  char *space;

  g_string_replace (text, ";", "；", 0);
  space = strrchr (text->str, ' ');
  if (space != NULL && space[1 + strspn (space + 1, "0123456789.")] == '\0')
    *space = '_';
  return g_string_free (text, FALSE);
}

void
ts_write_folded (const TsProfileExport *what, TsOutput *output)
{
  const TsProfile *profile = what->profile;
  g_auto (GStrv) names = ts_distinct_site_names (profile->stacks);
  g_autoptr (GArray) sites = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (char **name = names; *name != NULL; name++)
    {
      g_autofree char *raw = *name;

      *name = make_harmless (raw);
    }
  for (guint32 node = 0; node < profile->n_nodes && ts_output_drain (output); node++)
    if (profile->self[node] > 0)
      {
        ts_stacks_list_sites (profile->stacks, node, sites);
        if (sites->len == 0)
          g_string_append (output->text, names[0]);
        for (guint i = 0; i < sites->len; i++)
          {
            g_string_append (output->text, i > 0 ? ";" : "");
            g_string_append (output->text, names[g_array_index (sites, guint32, i)]);
          }
        g_string_append_printf (output->text, " %" G_GINT64_FORMAT "\n", profile->self[node]);
      }
}
