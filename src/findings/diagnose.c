/* Gathers the evidence once, splits the lost time among the causes, and lists those that matter. */
#include <glib/gi18n-lib.h>

#include "analysis/run/process.h"
#include "analysis/spans/span-hints.h"
#include "analysis/spans/span-prefixes.h"
#include "base/order.h"
#include "findings/cause.h"
#include "index/sharing.h"

#define USUAL_NOTE_SHARE 0.1
#define USUAL_WARNING_SHARE (1.0 / 6) /* as if one of two capabilities idled for a third */

/* Time lost in many small parts is still lost, so then the largest part is listed. */
#define NOTABLE_LOSS 0.25
#define GRAVE_LOSS 0.5

static TsCauseId
find_costliest (const TsLosses *losses)
{
  TsCauseId costliest = 0;

  for (TsCauseId cause = 0; cause < TS_N_CAUSES; cause++)
    if (losses->costs[cause] > losses->costs[costliest])
      costliest = cause;
  return costliest;
}

static TsFinding
rate (const TsEvidence *evidence, TsCauseId id, guint variant)
{
  const TsCause *cause = ts_causes[id];
  TsTime cost = evidence->losses.costs[id];
  TsTime lost = id == find_costliest (&evidence->losses) ? evidence->losses.lost : 0;
  TsFinding finding = { id,
                        cause->id,
                        TS_SEVERITY_NONE,
                        .cost = cost > 0 ? cost : TS_NULL,
                        .weight = cost,
                        .tracks = cause->tracks,
                        .variant = variant };

  ts_finding_raise (
      &finding,
      ts_is_costly (evidence, cost,
                    cause->warning_share > 0 ? cause->warning_share : USUAL_WARNING_SHARE)
          || (ts_is_costly (evidence, lost, GRAVE_LOSS) && cost >= TS_MIN_COST),
      ts_is_costly (evidence, cost, cause->note_share > 0 ? cause->note_share : USUAL_NOTE_SHARE)
          || ts_is_costly (evidence, lost, NOTABLE_LOSS));
  if (cause->rate != NULL)
    cause->rate (evidence, &finding);
  if (cause->is_only_note)
    finding.severity = MAX (finding.severity, TS_SEVERITY_NOTE);
  return finding;
}

static int
compare_findings (gconstpointer a, gconstpointer b)
{
  const TsFinding *first = a;
  const TsFinding *second = b;

  if (first->severity != second->severity)
    return (int) first->severity - (int) second->severity;
  if (first->cause >= TS_CAUSE_UNEXPLAINED || second->cause >= TS_CAUSE_UNEXPLAINED)
    return (int) first->cause - (int) second->cause;
  return TS_COMPARE (second->weight, first->weight);
}

static TsFindings *
judge (const TsEvidence *evidence)
{
  TsAdvisor advisor = { &evidence->settings, evidence->schedule.n_caps };
  TsFindings *findings = ts_findings_new ();

  g_array_append_val (findings->losses, evidence->losses);
  for (TsCauseId cause = 0; cause < TS_N_CAUSES; cause++)
    for (guint variant = 0;
         variant < (ts_causes[cause]->count != NULL ? ts_causes[cause]->count (evidence) : 1);
         variant++)
      {
        TsFinding finding = rate (evidence, cause, variant);

        if (finding.severity != TS_SEVERITY_NONE)
          g_array_append_val (findings->items, finding);
      }
  g_array_sort (findings->items, compare_findings);
  for (guint i = 0; i < findings->items->len; i++)
    {
      TsFinding *finding = &g_array_index (findings->items, TsFinding, i);
      const TsCause *cause = ts_causes[finding->cause];

      cause->describe (evidence, finding);
      if (finding->title == NULL)
        finding->title = g_strdup (_ (cause->title));
      if (cause->advise != NULL)
        cause->advise (evidence, &advisor, finding);
    }
  return findings;
}

/* In a log that is cut short, each capability's events stop at a different time. */
static TsRange
known_range (const TsScope *scope)
{
  const TsSnapshot *snapshot = scope->snapshot;
  TsRange known = snapshot->span;

  for (guint i = 0; i < snapshot->n_caps; i++)
    if (snapshot->lanes[i].states.known_until > 0)
      known.end = CLAMP (snapshot->lanes[i].states.known_until, known.start, known.end);
  return ts_range_clamp (scope->range, known);
}

static void
gather_schedule (gpointer data)
{
  TsEvidence *evidence = data;

  ts_schedule_gather (&evidence->schedule, evidence->scope, evidence->range, &evidence->settings,
                      evidence->cancellable);
}

static void
gather_requests (gpointer data)
{
  TsEvidence *evidence = data;

  ts_requests_gather (&evidence->requests, evidence->scope, evidence->cancellable);
}

static TsFindings *
diagnose_process (const TsScope *scope, GCancellable *cancellable)
{
  TsRange known = known_range (scope);
  TsEvidence evidence = { scope,
                          ts_range_clamp ((TsRange){ 0, ts_find_exit_collection (scope->snapshot) },
                                          known),
                          ts_range_length (ts_scope_span (scope)),
                          cancellable,
                          ts_runtime_settings_read (scope->snapshot),
                          ts_program_is_compiler (scope->snapshot) };
  g_autoptr (TsFindings) findings = NULL;

  ts_share_replays (
      (TsSharedJob[]){ { gather_schedule, &evidence }, { gather_requests, &evidence } }, 2);
  if (!g_cancellable_is_cancelled (cancellable)
      && (evidence.threads = ts_threads_get (scope->snapshot, cancellable)) != NULL)
    {
      evidence.gc = ts_collections_gather (&evidence, known);
      evidence.memory = ts_memory_gather (&evidence);
      evidence.sparks = ts_spark_use_gather (scope, evidence.range, &evidence.schedule);
      evidence.losses = ts_losses_split (&evidence);
      findings = judge (&evidence);
    }
  ts_memory_clear (&evidence.memory);
  ts_requests_clear (&evidence.requests);
  return g_cancellable_is_cancelled (cancellable) ? NULL : g_steal_pointer (&findings);
}

static int
compare_severities (gconstpointer a, gconstpointer b)
{
  return (int) ((const TsFinding *) a)->severity - (int) ((const TsFinding *) b)->severity;
}

static void
move_findings (TsFindings *all, TsFindings *found, guint number, const TsSnapshot *process)
{
  g_autofree char *program = ts_process_program_name (process);

  g_array_index (found->losses, TsLosses, 0).process = number;
  g_array_append_vals (all->losses, found->losses->data, 1);
  for (guint i = 0; i < found->items->len; i++)
    {
      TsFinding finding = g_array_index (found->items, TsFinding, i);
      g_autofree char *title = finding.title;

      finding.title = program != NULL
                          ? g_strdup_printf (_ ("Process %u (%s): %s"), number, program, title)
                          : g_strdup_printf (_ ("Process %u: %s"), number, title);
      g_array_append_val (all->items, finding);
      g_array_index (found->items, TsFinding, i) = (TsFinding){ 0 };
    }
}

static TsFindings *
diagnose (const TsScope *scope, GCancellable *cancellable)
{
  g_autoptr (GPtrArray) processes = ts_scope_list_processes (scope);
  g_autoptr (TsFindings) all = NULL;

  if (processes->len == 1)
    return diagnose_process (scope, cancellable);
  all = ts_findings_new ();
  for (guint i = 0; i < processes->len; i++)
    {
      const TsScope *process = processes->pdata[i];
      g_autoptr (TsFindings) found = NULL;

      if (ts_filter_count_caps (scope->filter, process->snapshot) == 0)
        continue;
      found = diagnose_process (process, cancellable);
      if (found == NULL)
        return NULL;
      move_findings (all, found, i + 1, process->snapshot);
    }
  g_array_sort (all->items, compare_severities);
  return g_steal_pointer (&all);
}

static gpointer
diagnose_run (gconstpointer snapshot, GCancellable *cancellable)
{
  return diagnose (&(TsScope){ snapshot, ts_snapshot_narrow (snapshot, TS_RANGE_ALL) },
                   cancellable);
}

static const TsDerived of_run = { diagnose_run, (GDestroyNotify) ts_findings_unref, TRUE };

TsFindings *
ts_diagnose (const TsScope *scope, GCancellable *cancellable)
{
  const TsSnapshot *snapshot = scope->snapshot;
  gpointer kept;

  if (!ts_range_equal (scope->range, ts_snapshot_narrow (snapshot, TS_RANGE_ALL))
      || scope->filter != NULL
      || ts_span_prefixes_or_usual (scope->span_prefixes) != ts_span_prefixes_or_usual (NULL))
    return diagnose (scope, cancellable);
  kept = (gpointer) ts_run_get (snapshot->run, &of_run, snapshot, cancellable);
  return kept != NULL ? g_atomic_rc_box_acquire (kept) : NULL;
}

gboolean
ts_run_is_diagnosed (const TsSnapshot *snapshot)
{
  return ts_run_peek (snapshot->run, &of_run) != NULL;
}
