#include "profile/views.h"

#include "profile/flat.h"
#include "profile/time-samples.h"

TsProfileChoice *
ts_profile_choice_copy (const TsProfileChoice *choice)
{
  if (choice->stacks != NULL)
    ts_stacks_ref (choice->stacks);
  return g_memdup2 (choice, sizeof *choice);
}

void
ts_profile_choice_free (TsProfileChoice *choice)
{
  g_clear_pointer (&choice->stacks, ts_stacks_unref);
  g_free (choice);
}

guint
ts_profile_choice_skipped (const TsProfileChoice *choice)
{
  return choice->includes_runtime ? 0 : 1 << TS_SITE_IDLE | 1 << TS_SITE_GC | 1 << TS_SITE_RUNTIME;
}

/* Folds every sample and leaves kinds out afterwards, so that their weight can be reported. */
static void
fold (TsProfileResult *result, const TsSampling *sampling, const TsScope *scope)
{
  g_autoptr (TsProfile) all = ts_sampling_fold (sampling, scope, 0);
  guint skipped = ts_profile_choice_skipped (&result->choice);

  result->profile = ts_profile_new (all->stacks, all->unit, all->range);
  result->profile->interval = all->interval;
  if (all->bytes != NULL)
    {
      result->profile->bytes = ts_sampling_fold (sampling->bytes, scope, skipped);
      result->profile->entries = ts_sampling_fold (sampling->entries, scope, skipped);
    }
  for (guint32 node = 0; node < all->n_nodes; node++)
    {
      TsSiteKind kind = ts_stacks_node (all->stacks, node)->kind;

      result->by_kind[kind] = ts_weight_add (result->by_kind[kind], all->self[node]);
      if ((skipped >> kind & 1) == 0)
        ts_profile_add (result->profile, node, all->self[node]);
    }
  ts_profile_sum (result->profile);
}

/* With nothing chosen, the callers are those of the heaviest site. */
static void
tabulate (TsProfileResult *result)
{
  guint32 *site = &result->choice.site;

  result->flat = ts_flat_table (result->profile);
  if (result->choice.view == TS_PROFILE_CALLERS && *site == 0 && result->flat->n_rows > 0)
    *site = ts_flat_site_at (result->flat, 0);
  for (gsize row = 0; row < result->flat->n_rows && result->chosen_row < 0; row++)
    if (ts_flat_site_at (result->flat, row) == *site)
      result->chosen_row = (gssize) row;
  if (result->choice.view != TS_PROFILE_CALLERS)
    return;
  result->callers = ts_flat_callers (result->profile, *site);
  result->callees = ts_flat_callees (result->profile, *site);
}

TsProfileResult *
ts_profile_result_new (const TsScope *scope, const TsProfileChoice *choice,
                       GCancellable *cancellable)
{
  const TsSampling *sampling = ts_sample_source_read (choice->source, scope->snapshot, cancellable);
  g_autoptr (TsProfile) inverted = NULL;
  TsProfileResult *result;

  if (sampling == NULL)
    return NULL;
  result = g_new (TsProfileResult, 1);
  *result = (TsProfileResult){ .choice = *choice, .chosen_row = -1 };
  result->choice.stacks = sampling->stacks;
  result->has_cost_centres =
      !ts_sample_source_is_native (choice->source) && !ts_time_samples_are_stacks (scope->snapshot);
  if (choice->stacks != NULL)
    result->choice.site =
        ts_stacks_find_site (sampling->stacks, ts_stacks_site (choice->stacks, choice->site));
  if (sampling->series->len == 0)
    return result;
  fold (result, sampling, scope);
  if (g_cancellable_is_cancelled (cancellable))
    return result;
  if (choice->view == TS_PROFILE_INVERTED)
    inverted = ts_profile_restack (result->profile, G_MAXUINT, FALSE, TRUE);
  if (choice->view == TS_PROFILE_FLAT || choice->view == TS_PROFILE_CALLERS)
    tabulate (result);
  else
    result->calls = ts_call_tree_new (inverted != NULL ? inverted : result->profile);
  return result;
}

void
ts_profile_result_free (TsProfileResult *result)
{
  g_clear_pointer (&result->profile, ts_profile_unref);
  g_clear_pointer (&result->calls, ts_call_tree_unref);
  g_clear_pointer (&result->flat, ts_table_unref);
  g_clear_pointer (&result->callers, ts_table_unref);
  g_clear_pointer (&result->callees, ts_table_unref);
  g_free (result);
}
