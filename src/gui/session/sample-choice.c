#include "gui/session/sample-choice.h"

#define CHOICE_KEY "ts-sample-source"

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
