#include "gui/sample-source.h"

#include <glib/gi18n.h>

#include "profile/native-samples.h"
#include "profile/time-samples.h"

#define CHOICE_KEY "ts-sample-source"

GArray *
ts_sample_sources (const TsSnapshot *snapshot)
{
  GArray *sources = g_array_new (FALSE, FALSE, sizeof (TsSampleSource));
  TsSampleSource source = TS_COST_CENTRE_SAMPLES;

  if (ts_snapshot_has (snapshot, TS_EVENT_TIME_SAMPLE))
    g_array_append_val (sources, source);
  for (source = 0; snapshot->perf != NULL && (guint) source < snapshot->perf->n_counters; source++)
    if (snapshot->perf->counters[source].n_samples > 0)
      g_array_append_val (sources, source);
  return sources;
}

const char *
ts_sample_source_title (TsSampleSource source, const TsSnapshot *snapshot)
{
  return ts_sample_source_is_native (source) ? snapshot->perf->counters[source].name
                                             : _ ("Cost centres");
}

const TsSampling *
ts_sample_source_read (TsSampleSource source, const TsSnapshot *snapshot, GCancellable *cancellable)
{
  return ts_sample_source_is_native (source)
             ? ts_native_samples (snapshot, (guint) source, cancellable)
             : ts_time_samples (snapshot, cancellable);
}

/* An action's state is a value that tells of its changes. */
static GSimpleAction *
choice_of (TsSession *session)
{
  GSimpleAction *choice = g_object_get_data (G_OBJECT (session), CHOICE_KEY);

  if (choice == NULL)
    {
      choice = g_simple_action_new_stateful ("sample-source", NULL,
                                             g_variant_new_int32 (TS_COST_CENTRE_SAMPLES));
      g_object_set_data_full (G_OBJECT (session), CHOICE_KEY, choice, g_object_unref);
    }
  return choice;
}

TsSampleSource
ts_sample_source_get (TsSession *session)
{
  const TsSnapshot *snapshot = ts_session_get_snapshot (session);
  g_autoptr (GVariant) state = g_action_get_state (G_ACTION (choice_of (session)));
  g_autoptr (GArray) sources = snapshot != NULL ? ts_sample_sources (snapshot) : NULL;
  TsSampleSource chosen = g_variant_get_int32 (state);

  if (sources == NULL || sources->len == 0)
    return TS_COST_CENTRE_SAMPLES;
  for (guint i = 0; i < sources->len; i++)
    if (g_array_index (sources, TsSampleSource, i) == chosen)
      return chosen;
  return g_array_index (sources, TsSampleSource, 0);
}

void
ts_sample_source_choose (TsSession *session, TsSampleSource source)
{
  g_simple_action_set_state (choice_of (session), g_variant_new_int32 (source));
}

void
ts_sample_source_watch (TsSession *session, GCallback callback, gpointer object)
{
  g_signal_connect_object (choice_of (session), "notify::state", callback, object,
                           G_CONNECT_SWAPPED);
}
