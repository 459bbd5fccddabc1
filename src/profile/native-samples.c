#include "profile/native-samples.h"

#include <glib/gi18n-lib.h>
#include <threadscope/error.h>

#include "profile/native-stacks.h"

typedef struct
{
  TsNativeCode code;
  GPtrArray *samplings; /* by counter */
} Native;

gboolean
ts_has_native_samples (const TsSnapshot *snapshot)
{
  return ts_native_find_counter (snapshot, NULL, &(guint){ 0 }, NULL);
}

/* "cpu_core/cycles/u" and "cycles:u" are both cycles. */
static gboolean
is_called (const TsPerfCounter *counter, const char *name)
{
  g_auto (GStrv) parts = g_strsplit_set (counter->name, ":/", -1);

  if (g_ascii_strcasecmp (name, "cpu") == 0)
    return counter->is_time || is_called (counter, "cycles") || is_called (counter, "cpu-cycles");
  for (guint i = 0; i < 2 && parts[i] != NULL; i++)
    if (strlen (name) > 1 && g_ascii_strcasecmp (name, parts[i]) == 0)
      return TRUE;
  return FALSE;
}

static void
explain_absence (const TsPerf *perf, const char *name, GError **error)
{
  g_autoptr (GString) names = g_string_new (NULL);

  for (guint i = 0; perf != NULL && i < perf->n_counters; i++)
    g_string_append_printf (names, "%s%s", i > 0 ? ", " : "", perf->counters[i].name);
  if (perf == NULL)
    g_set_error_literal (error, TS_ERROR, TS_ERROR_NOT_RECORDED,
                         _ ("There is no perf recording. Make one with “threadscope-cli record "
                            "--perf”, and name it with --perf"));
  else if (name == NULL)
    g_set_error_literal (error, TS_ERROR, TS_ERROR_NOT_RECORDED,
                         _ ("The perf recording has no samples"));
  else
    g_set_error (error, TS_ERROR, TS_ERROR_NOT_RECORDED,
                 _ ("The perf recording has no counter “%s”; it has %s"), name, names->str);
}

gboolean
ts_native_find_counter (const TsSnapshot *snapshot, const char *name, guint *counter,
                        GError **error)
{
  const TsPerf *perf = snapshot->perf;
  guint n_counters = perf != NULL ? perf->n_counters : 0;
  g_autofree char *typed = name != NULL ? g_strstrip (g_utf8_make_valid (name, -1)) : NULL;

  for (*counter = 0; *counter < n_counters; ++*counter)
    if (typed != NULL ? g_ascii_strcasecmp (typed, perf->counters[*counter].name) == 0
                      : perf->counters[*counter].n_samples > 0)
      return TRUE;
  for (*counter = 0; typed != NULL && *counter < n_counters; ++*counter)
    if (is_called (&perf->counters[*counter], typed))
      return TRUE;
  explain_absence (perf, typed, error);
  return FALSE;
}

static void
native_free (gpointer data)
{
  Native *native = data;

  ts_native_code_clear (&native->code);
  g_ptr_array_unref (native->samplings);
  g_free (native);
}

/* All counters at once, since the samples of one help to attribute those of another. */
static gpointer
make (gconstpointer source, GCancellable *cancellable)
{
  const TsSnapshot *snapshot = source;
  Native *native = g_new (Native, 1);
  g_autoptr (TsAttributor) attributor = NULL;

  *native = (Native){ ts_native_code_classify (snapshot->perf),
                      g_ptr_array_new_with_free_func ((GDestroyNotify) ts_sampling_free) };
  attributor = ts_attributor_new (snapshot, &native->code, cancellable);
  for (guint i = 0; attributor != NULL && i < snapshot->perf->n_counters; i++)
    g_ptr_array_add (native->samplings,
                     ts_native_sampling_new (snapshot, &native->code, attributor, i, cancellable));
  if (attributor == NULL || g_cancellable_is_cancelled (cancellable))
    g_clear_pointer (&native, native_free);
  return native;
}

static const Native *
get_native (const TsSnapshot *snapshot, GCancellable *cancellable)
{
  static const TsDerived kind = { make, native_free, .uses_perf = TRUE };

  return ts_run_get (snapshot->run, &kind, snapshot, cancellable);
}

const TsSampling *
ts_native_samples (const TsSnapshot *snapshot, guint counter, GCancellable *cancellable)
{
  const Native *native = get_native (snapshot, cancellable);

  return native != NULL ? native->samplings->pdata[counter] : NULL;
}

/* The weight of the scope's samples, by chain. */
static gint64 *
weigh_chains (const TsScope *scope, const TsSampling *sampling, guint counter)
{
  const TsPerf *perf = scope->snapshot->perf;
  gint64 *weights = g_new0 (gint64, perf->chains.length + 1);

  for (guint i = 0; i < perf->counters[counter].series.length; i++)
    {
      const TsPerfSeries *taken = ts_array_at (&perf->counters[counter].series, i);
      const TsSampleSeries *series = ts_sampling_series (sampling, i);
      gsize end = ts_sample_series_count_before (series, scope->range.end);

      for (gsize k = ts_sample_series_count_before (series, scope->range.start); k < end; k++)
        if (ts_sample_is_chosen (scope, series, k))
          {
            const TsPerfSample *sample = ts_array_at (&taken->samples, k);

            weights[sample->chain] =
                ts_weight_add (weights[sample->chain], g_array_index (series->weights, gint64, k));
          }
    }
  return weights;
}

static guint32
push_lines (TsStacks *stacks, const TsPerf *perf, const GArray *frames, guint32 *sites)
{
  guint32 stack = TS_ROOT_NODE;

  for (guint i = 0; i < frames->len; i++)
    {
      guint32 number = g_array_index (frames, guint32, i);
      const TsPerfFrame *frame = ts_array_at (&perf->frames, number);

      if (sites[number] == 0)
        sites[number] =
            ts_stacks_copy_site (stacks, &(TsSite){ frame->name, frame->module, frame->location });
      stack = ts_stacks_push (stacks, stack, sites[number]);
    }
  return stack;
}

TsProfile *
ts_native_line_profile (const TsScope *scope, guint counter, GCancellable *cancellable)
{
  const TsPerf *perf = scope->snapshot->perf;
  const Native *native = get_native (scope->snapshot, cancellable);
  g_autoptr (TsStacks) stacks = ts_stacks_new ();
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autofree guint32 *sites = g_new0 (guint32, perf->frames.length);
  g_autofree gint64 *weights = NULL;
  const TsSampling *sampling;
  TsProfile *profile;

  if (native == NULL)
    return NULL;
  sampling = native->samplings->pdata[counter];
  weights = weigh_chains (scope, sampling, counter);
  profile = ts_profile_new (stacks, sampling->unit, ts_scope_span (scope));
  for (guint32 chain = 0; chain < perf->chains.length; chain++)
    if (weights[chain] > 0)
      {
        ts_native_code_list_frames (&native->code, chain, frames);
        ts_profile_add (profile, push_lines (stacks, perf, frames, sites), weights[chain]);
      }
  ts_profile_sum (profile);
  return profile;
}
