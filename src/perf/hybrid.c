#include "perf/hybrid.h"

#include <linux/perf_event.h>

#include "base/hash.h"

/* Returns the PMU of @event, or NULL if it names none. */
static char *
split_name (const TsPerfEvent *event, char **shared_name)
{
  g_auto (GStrv) parts = g_strsplit (event->name, "/", 3);
  gboolean is_generic = event->type == PERF_TYPE_HARDWARE || event->type == PERF_TYPE_HW_CACHE;

  /* Only the precision (p, P) may differ from one PMU to the next, so it is left out. */
  if (g_strv_length (parts) == 3)
    {
      g_auto (GStrv) inner = g_strsplit (parts[1], ":", 2);
      g_autoptr (GString) modifiers = g_string_new (inner[0] != NULL ? inner[1] : NULL);

      g_string_append (modifiers, parts[2]);
      g_string_replace (modifiers, "p", "", 0);
      g_string_replace (modifiers, "P", "", 0);
      *shared_name = g_strjoin (":", inner[0], modifiers->len > 0 ? modifiers->str : NULL, NULL);
      return g_strdup (parts[0]);
    }
  /* The kernel's generic events have the number of their PMU in the upper half of their config. */
  if (!is_generic || event->config >> 32 == 0)
    return NULL;
  *shared_name = g_strdup (event->name);
  return g_strdup_printf ("%u", (guint) (event->config >> 32));
}

GPtrArray *
ts_perf_name_hybrid_events (const GPtrArray *events)
{
  GPtrArray *names = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GHashTable) seen = g_hash_table_new_full (ts_string_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) counts = g_hash_table_new_full (ts_string_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < events->len; i++)
    {
      g_autofree char *name = NULL;
      g_autofree char *pmu = split_name (events->pdata[i], &name);
      /* An event that was asked for twice on one PMU must not count twice. */
      gboolean joins = pmu != NULL && g_hash_table_add (seen, g_strjoin ("/", pmu, name, NULL));

      if (joins)
        g_hash_table_insert (
            counts, g_strdup (name),
            GUINT_TO_POINTER (GPOINTER_TO_UINT (g_hash_table_lookup (counts, name)) + 1));
      g_ptr_array_add (names, joins ? g_steal_pointer (&name) : NULL);
    }
  for (guint i = 0; i < names->len; i++)
    if (names->pdata[i] != NULL
        && GPOINTER_TO_UINT (g_hash_table_lookup (counts, names->pdata[i])) < 2)
      g_clear_pointer (&names->pdata[i], g_free);
  return names;
}
