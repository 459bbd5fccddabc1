#include "compare/verdict.h"

#include <glib/gi18n-lib.h>

#include "analysis/run/summary.h"

#define SLIGHT_CHANGE 0.02 /* two runs of one program differ by this much */
#define NOTABLE_RUNNING 1.1

/* Patterns of keys. */
static const char *const less_is_better[] = {
  "elapsed_ns",

  "gc_elapsed_ns",
  "bytes_allocated",
  "max_*_bytes",
  "gc.bytes_copied",
  "gc.*_ns",
  "gc.*_ns.*",
  "sparks.overflowed",
  "sparks.dud",
  "sparks.gcd",
  "sparks.fizzled",
  "capability_sparks.All.overflowed",
  "capability_sparks.All.dud",
  "capability_sparks.All.gcd",
  "capability_sparks.All.fizzled",
  "spans.*_ns",
  "waits.*_ns",
  "threads.*.runnable_ns",
  "bands.*_bytes",
  NULL,
};

static const char *const more_is_better[] = {
  "productivity", "gc.work_balance", "sparks.converted", "capability_sparks.All.converted", NULL,
};

/* Times are in nanoseconds, and NAN if the log lacks them. */
typedef struct
{
  double elapsed;
  double running; /* summed over the capabilities */
  double in_gc;
  guint n_caps;
} Run;

static Run
measure (const TsScope *scope)
{
  g_autoptr (TsFigures) figures = ts_figures_new ();
  double elapsed = (double) ts_range_length (ts_scope_span (scope));
  gint64 in_gc;

  ts_summary_add (figures, scope);
  in_gc = ts_figures_find (figures, "gc_elapsed_ns")->value.integer;
  return (Run){ .elapsed = elapsed,
                .running = elapsed * ts_figures_find (figures, "capabilities_used")->value.real,
                .in_gc = in_gc != TS_NULL ? (double) in_gc : NAN,
                .n_caps = scope->snapshot->n_caps };
}

static TsFormatted
format_factor (double factor, const char *format)
{
  TsFormatted out;

  g_ascii_formatd (out.text, sizeof out.text, factor < 100 ? format : "%.0f", factor);
  return out;
}

/* Returns whether the speed changed. */
static gboolean
append_speed (GString *text, const Run *before, const Run *after)
{
  gboolean is_faster = after->elapsed < before->elapsed;
  double factor = is_faster ? before->elapsed / after->elapsed : after->elapsed / before->elapsed;
  gboolean has_changed = factor >= 1 + SLIGHT_CHANGE;

  if (has_changed)
    g_string_append_printf (text, is_faster ? _ ("%s times faster") : _ ("%s times slower"),
                            format_factor (factor, "%.2f").text);
  else
    g_string_append (text, _ ("About as fast"));
  if (after->n_caps != before->n_caps && after->n_caps > 0)
    g_string_append_printf (
        text,
        g_dngettext (GETTEXT_PACKAGE, " on %u capability", " on %u capabilities", after->n_caps),
        after->n_caps);
  return has_changed;
}

static void
append_running (GString *text, double factor)
{
  if (isfinite (factor) && factor >= NOTABLE_RUNNING)
    g_string_append_printf (text, _ (", running %s times as long in all"),
                            format_factor (factor, "%.1f").text);
  else if (factor <= 1 / NOTABLE_RUNNING)
    g_string_append_printf (text, _ (", running %s less in all"),
                            ts_format_share (1 - factor).text);
}

static void
append_gc (GString *text, const Run *before, const Run *after)
{
  double change = after->in_gc - before->in_gc;

  g_string_append_printf (text,
                          change < 0 ? _ (", with %s less in GC") : _ (", with %s more in GC"),
                          ts_format_duration ((TsTime) fabs (change)).text);
}

static char *
describe (const char *prefix, const TsScope *earlier, const TsScope *later)
{
  Run before = measure (earlier);
  Run after = measure (later);
  GString *text;
  gboolean is_due_to_gc;

  if (before.elapsed <= 0 || after.elapsed <= 0)
    return g_strdup (_ ("One run has no events here, so their speeds cannot be compared"));
  text = g_string_new (prefix);
  is_due_to_gc = append_speed (text, &before, &after)
                 && (after.in_gc - before.in_gc) / (after.elapsed - before.elapsed) >= 0.5;
  if (!is_due_to_gc || after.n_caps != before.n_caps)
    append_running (text, after.running / before.running);
  if (is_due_to_gc)
    append_gc (text, &before, &after);
  return g_string_free (text, FALSE);
}

char *
ts_verdict_describe (const TsScope *before, const TsScope *after)
{
  TsScope scopes[2] = { *before, *after };
  gboolean is_widened = ts_range_length (before->range) == ts_range_length (after->range)
                        && !(ts_scope_is_whole (before) && ts_scope_is_whole (after));

  for (guint side = 0; side < 2; side++)
    {
      if (is_widened)
        scopes[side].range = scopes[side].snapshot->extent;
      if (ts_scope_lacks_end (&scopes[side]))
        return g_strdup (
            _ ("One log ends before its run does, so their speeds cannot be compared"));
    }
  return describe (is_widened ? _ ("Whole runs: ") : "", &scopes[TS_BEFORE], &scopes[TS_AFTER]);
}

static gboolean
matches_any (const char *const *patterns, const char *key)
{
  for (; *patterns != NULL; patterns++)
    if (g_pattern_match_simple (*patterns, key))
      return TRUE;
  return FALSE;
}

TsJudgement
ts_difference_judge (const TsDifference *difference)
{
  double change = difference->values[TS_RELATIVE_CHANGE];

  if (isnan (change) || fabs (change) < SLIGHT_CHANGE)
    return TS_CHANGE_NEUTRAL;
  if (matches_any (less_is_better, difference->key))
    return change < 0 ? TS_CHANGE_BETTER : TS_CHANGE_WORSE;
  if (matches_any (more_is_better, difference->key))
    return change > 0 ? TS_CHANGE_BETTER : TS_CHANGE_WORSE;
  return TS_CHANGE_NEUTRAL;
}

const char *
ts_judgement_title (TsJudgement judgement)
{
  return judgement == TS_CHANGE_BETTER  ? _ ("better")
         : judgement == TS_CHANGE_WORSE ? _ ("worse")
                                        : "";
}
