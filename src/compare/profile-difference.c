#include "compare/profile-difference.h"

#include <math.h>

#include "base/hash.h"
#include "perf/perf.h"
#include "profile/native-samples.h"
#include "profile/sample-source.h"

static TsProfile *
fold (const TsScope *scope, GCancellable *cancellable)
{
  const TsSampling *sampling = ts_default_samples (scope->snapshot, cancellable);

  return sampling != NULL && sampling->series->len > 0
             ? ts_sampling_fold (sampling, scope, 1 << TS_SITE_IDLE)
             : NULL;
}

/* The site of @merged with the name and module of @site. The first of them gives the location. */
static guint32
merge_site (TsStacks *merged, GHashTable *by_name, const TsSite *site)
{
  char *name = g_strdup_printf ("%zu %s%s", strlen (site->module), site->module, site->name);
  guint32 number = GPOINTER_TO_UINT (g_hash_table_lookup (by_name, name));

  if (number == 0)
    number = ts_stacks_copy_site (merged, site);
  g_hash_table_insert (by_name, name, GUINT_TO_POINTER (number));
  return number;
}

/* Copies the weights of @profile to the matching stacks of @merged. The caller must still sum them.
 */
static TsProfile *
copy_weights (TsStacks *merged, GHashTable *by_name, const TsProfile *profile)
{
  TsProfile *grafted = ts_profile_new (merged, profile->unit, profile->range);
  g_autofree guint32 *sites = g_new0 (guint32, profile->stacks->sites->len);
  g_autofree guint32 *nodes = g_new0 (guint32, profile->n_nodes);

  grafted->interval = profile->interval;
  ts_profile_add (grafted, TS_ROOT_NODE, profile->self[TS_ROOT_NODE]);
  for (guint32 i = 1; i < profile->n_nodes; i++)
    if (profile->total[i] > 0)
      {
        const TsStackNode *node = ts_stacks_node (profile->stacks, i);

        if (sites[node->site] == 0)
          sites[node->site] = merge_site (merged, by_name, ts_stacks_site_of (profile->stacks, i));
        nodes[i] = ts_stacks_push (merged, nodes[node->parent], sites[node->site]);
        ts_profile_add (grafted, nodes[i], profile->self[i]);
      }
  return grafted;
}

static GBytes *
baseline_of (const TsProfile *before, TsTime interval)
{
  double scale =
      before->interval > 0 && interval > 0 ? (double) before->interval / (double) interval : 1;
  gint64 *totals = g_new (gint64, before->n_nodes);

  for (guint i = 0; i < before->n_nodes; i++)
    totals[i] = llround (MIN ((double) before->total[i] * scale, (double) TS_TIME_MAX));
  return g_bytes_new_take (totals, before->n_nodes * sizeof *totals);
}

/* Cycles and page faults are both weighed in events, but cannot be compared. */
static gboolean
count_the_same (const TsSnapshot *before, const TsSnapshot *after)
{
  guint first;
  guint second;

  return ts_native_find_counter (before, NULL, &first, NULL)
         && ts_native_find_counter (after, NULL, &second, NULL)
         && g_str_equal (before->perf->counters[first].key, after->perf->counters[second].key);
}

TsProfileDifference *
ts_profile_difference_new (const TsScope *before, const TsScope *after, GCancellable *cancellable)
{
  g_autoptr (TsProfile) earlier = fold (before, cancellable);
  g_autoptr (TsProfile) later = earlier != NULL ? fold (after, cancellable) : NULL;
  g_autoptr (GHashTable) by_name =
      g_hash_table_new_full (ts_string_hash, g_str_equal, g_free, NULL);
  g_autoptr (TsProfile) grafted = NULL;
  TsProfileDifference *difference;
  TsStacks *merged;

  if (later == NULL || later->unit != earlier->unit
      || (later->unit == TS_WEIGHT_EVENTS && !count_the_same (before->snapshot, after->snapshot)))
    return NULL;
  merged = ts_stacks_new ();
  difference = g_new (TsProfileDifference, 1);
  difference->profile = copy_weights (merged, by_name, later);
  grafted = copy_weights (merged, by_name, earlier);
  ts_profile_sum (difference->profile);
  ts_profile_sum (grafted);
  difference->baseline = baseline_of (grafted, later->interval);
  ts_stacks_unref (merged);
  return difference;
}

void
ts_profile_difference_free (TsProfileDifference *difference)
{
  ts_profile_unref (difference->profile);
  g_bytes_unref (difference->baseline);
  g_free (difference);
}
