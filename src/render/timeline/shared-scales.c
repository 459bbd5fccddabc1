#include "render/timeline/shared-scales.h"

/* The tables map "kind name" to a double, which is the top of an axis or a colour. */
struct TsSharedScales
{
  TsSharedScales *other;
  gboolean is_first;
  GHashTable *draft;
  GHashTable *published; /* the values of the last finished frame */
};

static TsSharedScales *
scales_new (gboolean is_first)
{
  return g_memdup2 (
      &(TsSharedScales){ NULL, is_first,
                         g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free),
                         g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free) },
      sizeof (TsSharedScales));
}

void
ts_shared_scales_new_pair (TsSharedScales **first, TsSharedScales **second)
{
  *first = scales_new (TRUE);
  *second = scales_new (FALSE);
  (*first)->other = *second;
  (*second)->other = *first;
}

void
ts_shared_scales_free (TsSharedScales *scales)
{
  g_hash_table_unref (scales->draft);
  g_hash_table_unref (scales->published);
  g_free (scales);
}

static gboolean
differs_from (gpointer key, gpointer value, gpointer table)
{
  const double *other = g_hash_table_lookup (table, key);

  return other == NULL || *other != *(double *) value;
}

gboolean
ts_shared_scales_end_frame (TsSharedScales *scales)
{
  GHashTable *old = scales->published;
  gboolean is_changed = g_hash_table_size (old) != g_hash_table_size (scales->draft)
                        || g_hash_table_find (scales->draft, differs_from, old) != NULL;

  g_hash_table_remove_all (old);
  scales->published = scales->draft;
  scales->draft = old;
  return is_changed;
}

/* Records @own, and returns the other timeline's value, or 0. */
static double
exchange (TsSharedScales *scales, const char *kind, const char *name, double own)
{
  char *key = g_strconcat (kind, " ", name, NULL);
  const double *other = g_hash_table_lookup (scales->other->published, key);

  g_hash_table_insert (scales->draft, key, g_memdup2 (&own, sizeof own));
  return other != NULL ? *other : 0;
}

double
ts_shared_scales_ceiling (TsSharedScales *scales, const char *kind, const char *name, double own)
{
  double other = scales != NULL ? exchange (scales, kind, name, own) : 0;

  return MAX (own, other);
}

TsColour
ts_shared_scales_colour (TsSharedScales *scales, const char *kind, const char *name, TsColour own)
{
  double other = exchange (scales, kind, name, scales->is_first ? own : 0);

  return scales->is_first ? own : (TsColour) other;
}

static gboolean
is_colour (gpointer key, gpointer value, gpointer colour)
{
  return *(double *) value == *(TsColour *) colour;
}

gboolean
ts_shared_scales_is_taken (const TsSharedScales *scales, TsColour colour)
{
  return g_hash_table_find (scales->other->published, is_colour, &colour) != NULL;
}
