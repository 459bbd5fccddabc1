/* +RTS -p prints only shares, to 0.1%. The ticks and bytes estimated from them add up to the
 * file's totals, and each stack's is within the rounding of its share. They follow the inherited
 * shares and the summary too, so that many stacks that print as 0.0 do not vanish. */
#include "profile/prof-samples.h"

#include <glib/gi18n-lib.h>

#include "profile/cost-centres.h"

/* Returns the node of each stack. As in a log, idling and GC lie beside MAIN and not under it. */
static guint32 *
push_stacks (const TsProf *prof, TsStacks *stacks)
{
  g_autofree guint32 *sites = g_new0 (guint32, prof->centres->len);
  guint32 *nodes = g_new (guint32, prof->stacks->len);

  for (guint i = 0; i < prof->stacks->len; i++)
    {
      const TsProfStack *stack = ts_prof_stack (prof, i);
      const TsProfCentre *centre = &g_array_index (prof->centres, TsProfCentre, stack->centre);
      guint32 *site = &sites[stack->centre];

      if (*site == 0)
        *site = ts_cost_centre_site (stacks, ts_text (centre->name), ts_text (centre->module),
                                     ts_text (centre->location));
      nodes[i] = ts_stacks_push (stacks,
                                 stack->parent != TS_PROF_NO_PARENT
                                         && ts_stacks_site (stacks, *site)->kind == TS_SITE_CODE
                                     ? nodes[stack->parent]
                                     : TS_ROOT_NODE,
                                 *site);
    }
  return nodes;
}

static TsSampling *
sample_cost (const TsProf *prof, TsProfCost cost, const TsStacks *stacks, const guint32 *nodes)
{
  static const TsWeightUnit units[] = { TS_WEIGHT_SAMPLES, TS_WEIGHT_BYTES, TS_WEIGHT_ENTRIES };
  TsSampling *sampling = ts_sampling_new (units[cost]);
  TsSampleSeries *series = ts_sampling_add_series (sampling, g_strdup (_ ("Whole run")), TS_NO_CAP);

  ts_stacks_unref (sampling->stacks);
  sampling->stacks = ts_stacks_ref (stacks);
  sampling->interval = prof->tick;
  sampling->is_timeless = TRUE;
  series->weights = g_array_new (FALSE, FALSE, sizeof (gint64));
  for (guint i = 0; i < prof->stacks->len; i++)
    if (ts_prof_stack (prof, i)->costs[cost] > 0)
      {
        g_array_append_vals (series->times, &(TsTime){ 0 }, 1);
        g_array_append_val (series->stacks, nodes[i]);
        g_array_append_val (series->weights, ts_prof_stack (prof, i)->costs[cost]);
      }
  return sampling;
}

static gpointer
make (gconstpointer snapshot, GCancellable *cancellable)
{
  const TsProf *prof = ((const TsSnapshot *) snapshot)->prof;
  g_autoptr (TsStacks) stacks = ts_stacks_new ();
  g_autofree guint32 *nodes = push_stacks (prof, stacks);
  GPtrArray *by_cost = g_ptr_array_new_with_free_func ((GDestroyNotify) ts_sampling_free);
  TsSampling *ticks;

  for (TsProfCost cost = 0; cost < TS_N_PROF_COSTS; cost++)
    g_ptr_array_add (by_cost, sample_cost (prof, cost, stacks, nodes));
  ticks = by_cost->pdata[TS_PROF_TICKS];
  ticks->bytes = by_cost->pdata[TS_PROF_BYTES];
  ticks->entries = by_cost->pdata[TS_PROF_ENTRIES];
  return by_cost;
}

const TsSampling *
ts_prof_samples (const TsSnapshot *snapshot, TsProfCost cost, GCancellable *cancellable)
{
  static const TsDerived kind = { make, (GDestroyNotify) g_ptr_array_unref };
  const GPtrArray *by_cost = ts_run_get (snapshot->run, &kind, snapshot, cancellable);

  return by_cost != NULL ? by_cost->pdata[cost] : NULL;
}
