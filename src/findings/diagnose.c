#include <glib/gi18n-lib.h>

#include "analysis/gc/gc-stats.h"
#include "analysis/run/process.h"
#include "base/order.h"
#include "findings/rules.h"

TsFormatted
ts_rule_format_part (const TsRuleInput *input, TsTime time)
{
  TsFormatted part;

  g_snprintf (part.text, sizeof part.text, "%s (%s)", ts_format_duration (time).text,
              ts_format_share ((double) time / (double) input->wall).text);
  return part;
}

TsFormatted
ts_rule_format_times (gint64 count)
{
  TsFormatted times;

  if (count == 1)
    g_strlcpy (times.text, _ ("once"), sizeof times.text);
  else
    g_snprintf (times.text, sizeof times.text, _ ("%s times"), ts_format_count (count).text);
  return times;
}

TsTime
ts_rule_idle_cost (const TsRuleInput *input, TsTime underused)
{
  const TsSchedule *schedule = &input->schedule;

  return (TsTime) (schedule->idle * (double) MIN (underused, schedule->underused)
                   / (double) MAX (schedule->underused, 1));
}

static TsVerdict
missing (const char *id, const char *title, const char *evidence, const char *flag)
{
  return (TsVerdict){
    { id, TS_SEVERITY_NOTE, g_strdup (title), g_strdup (evidence),
      g_strdup_printf (
          _ ("Run the program with +RTS -l, or add “%s” to the event classes that follow -l."),
          flag),
      TS_NULL, .is_unchecked = TRUE, .figure = g_strdup (_ ("Some checks were left out")),
      .action = g_strdup (_ ("Record with +RTS -l")) },
    .weight = G_MININT64
  };
}

static TsVerdict
rule_no_scheduler_events (const TsRuleInput *input)
{
  if (ts_snapshot_has (input->scope->snapshot, TS_EVENT_RUN_THREAD))
    return TS_QUIET;
  return missing (
      "no-scheduler-events", _ ("The log has no scheduler events"),
      _ ("Idle capabilities, blocking, deadlock and scheduler latency were not checked."), "s");
}

static TsVerdict
rule_no_gc_events (const TsRuleInput *input)
{
  if (ts_gc_was_recorded (input->scope->snapshot))
    return TS_QUIET;
  return missing ("no-gc-events", _ ("The log has no collector events"),
                  _ ("Time in GC, pauses, heap growth and deadlock were not checked."), "g");
}

static TsVerdict
rule_no_spark_events (const TsRuleInput *input)
{
  if (!input->schedule.has_spark_threads
      || ts_kind_set_meets (input->scope->snapshot->kinds,
                            ts_kind_set_union (TS_SPARK_KINDS, TS_KINDS (TS_EVENT_SPARK_COUNTERS))))
    return TS_QUIET;
  return missing ("no-spark-events", _ ("The log has no spark counters"),
                  _ ("The program ran sparks, but what became of them was not checked."), "p");
}

/* The rule for idle capabilities follows those that can explain them. */
static TsRule *const rules[] = {
  ts_rule_deadlock,        ts_rule_descheduled,       ts_rule_gc_sync,
  ts_rule_sparks_overflow, ts_rule_sparks_wasted,     ts_rule_sparks_trivial,
  ts_rule_blackhole,       ts_rule_mvar_contention,   ts_rule_mvar_held,
  ts_rule_stm_waiting,     ts_rule_heap_growth,       ts_rule_long_pause,
  ts_rule_gc_heavy,        ts_rule_scheduler_latency, ts_rule_idle_capabilities,
  ts_rule_slow_span,       rule_no_scheduler_events,  rule_no_gc_events,
  rule_no_spark_events,
};

static int
compare_verdicts (gconstpointer a, gconstpointer b)
{
  const TsVerdict *first = a;
  const TsVerdict *second = b;

  if (first->finding.severity != second->finding.severity)
    return (int) first->finding.severity - (int) second->finding.severity;
  return TS_COMPARE (second->weight, first->weight);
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

static TsFindings *
judge (TsRuleInput *input)
{
  g_autoptr (GArray) verdicts = g_array_new (FALSE, FALSE, sizeof (TsVerdict));
  TsFindings *findings = ts_findings_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (rules); i++)
    {
      TsVerdict verdict = rules[i](input);

      if (verdict.finding.id == NULL)
        continue;
      input->idleness_is_explained |=
          verdict.explains_idleness && verdict.finding.severity == TS_SEVERITY_WARNING;
      g_array_append_val (verdicts, verdict);
    }
  g_array_sort (verdicts, compare_verdicts);
  for (guint i = 0; i < verdicts->len; i++)
    g_array_append_val (findings->items, g_array_index (verdicts, TsVerdict, i).finding);
  return findings;
}

static TsFindings *
diagnose_process (const TsScope *scope, GCancellable *cancellable)
{
  TsRange range = known_range (scope);
  g_auto (TsCollections) gc = ts_collections_gather (scope->snapshot, range);
  TsRuleInput input = { scope, range, ts_range_length (range), gc, cancellable };
  g_autoptr (TsFindings) findings = NULL;

  if (!ts_schedule_gather (&input.schedule, scope, range, &gc, cancellable)
      || (input.threads = ts_threads_get (scope->snapshot, cancellable)) == NULL)
    return NULL;
  findings = judge (&input);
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

TsFindings *
ts_diagnose (const TsScope *scope, GCancellable *cancellable)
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
