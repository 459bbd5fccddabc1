#include "render/timeline/shared-scales.h"

/* The tables are from text to double. */
struct TsAccord
{
  TsAccord *other;
  gboolean is_first;
  GHashTable *draft;
  GHashTable *notes; /* of the last whole picture */
};

static TsAccord *
accord_new (gboolean is_first)
{
  return g_memdup2 (&(TsAccord){ NULL, is_first,
                                 g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free),
                                 g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free) },
                    sizeof (TsAccord));
}

void
ts_accord_new_pair (TsAccord **first, TsAccord **second)
{
  *first = accord_new (TRUE);
  *second = accord_new (FALSE);
  (*first)->other = *second;
  (*second)->other = *first;
}

void
ts_accord_free (TsAccord *accord)
{
  g_hash_table_unref (accord->draft);
  g_hash_table_unref (accord->notes);
  g_free (accord);
}

static gboolean
differs_from (gpointer key, gpointer value, gpointer table)
{
  const double *other = g_hash_table_lookup (table, key);

  return other == NULL || *other != *(double *) value;
}

gboolean
ts_accord_end_picture (TsAccord *accord)
{
  GHashTable *old = accord->notes;
  gboolean is_changed = g_hash_table_size (old) != g_hash_table_size (accord->draft)
                        || g_hash_table_find (accord->draft, differs_from, old) != NULL;

  g_hash_table_remove_all (old);
  accord->notes = accord->draft;
  accord->draft = old;
  return is_changed;
}

/* Notes @own, and returns the other's or 0. */
static double
exchange (TsAccord *accord, const char *kind, const char *name, double own)
{
  char *key = g_strconcat (kind, " ", name, NULL);
  const double *other = g_hash_table_lookup (accord->other->notes, key);

  g_hash_table_insert (accord->draft, key, g_memdup2 (&own, sizeof own));
  return other != NULL ? *other : 0;
}

double
ts_accord_ceiling (TsAccord *accord, const char *kind, const char *name, double own)
{
  double other = accord != NULL ? exchange (accord, kind, name, own) : 0;

  return MAX (own, other);
}

TsColour
ts_accord_colour (TsAccord *accord, const char *kind, const char *name, TsColour own)
{
  double other = exchange (accord, kind, name, accord->is_first ? own : 0);

  return accord->is_first ? own : (TsColour) other;
}

static gboolean
is_colour (gpointer key, gpointer value, gpointer colour)
{
  return *(double *) value == *(TsColour *) colour;
}

gboolean
ts_accord_is_taken (const TsAccord *accord, TsColour colour)
{
  return g_hash_table_find (accord->other->notes, is_colour, &colour) != NULL;
}
