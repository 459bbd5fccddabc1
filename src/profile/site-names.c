#include "profile/site-names.h"

#include "base/hash.h"

static char *
name_in_detail (const TsSite *site, guint detail)
{
  const char *name = *site->name != '\0' ? site->name : "?";

  if (detail == 0 || (*site->module == '\0' && *site->location == '\0'))
    return g_strdup (name);
  if (detail == 1)
    return g_strdup_printf ("%s [%s]", name, *site->module != '\0' ? site->module : site->location);
  return g_strdup_printf ("%s [%s %s]", name, site->module, site->location);
}

static void
add_detail_to_shared (const TsStacks *stacks, GStrv names, guint detail)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (ts_string_hash, g_str_equal);
  g_autoptr (GHashTable) shared = g_hash_table_new_full (ts_string_hash, g_str_equal, g_free, NULL);

  for (guint32 site = 1; site < stacks->sites->len; site++)
    if (!g_hash_table_add (seen, names[site]))
      g_hash_table_add (shared, g_strdup (names[site]));
  for (guint32 site = 1; site < stacks->sites->len; site++)
    if (g_hash_table_contains (shared, names[site]))
      {
        g_free (names[site]);
        names[site] = name_in_detail (ts_stacks_site (stacks, site), detail);
      }
}

GStrv
ts_distinct_site_names (const TsStacks *stacks)
{
  GStrv names = g_new0 (char *, stacks->sites->len + 1);

  for (guint32 site = 0; site < stacks->sites->len; site++)
    names[site] = name_in_detail (ts_stacks_site (stacks, site), 0);
  add_detail_to_shared (stacks, names, 1);
  add_detail_to_shared (stacks, names, 2);
  return names;
}
