/* The window's ways into recording, and into the dialog of several runs. */
#include "analysis/run/runtime-settings.h"
#include "gui/record/record-dialog.h"
#include "gui/widgets/actions.h"
#include "gui/window/comparing.h"
#include "gui/window/window-private.h"

static GtkWindow *
obtain_dialog (TsWindow *window)
{
  if (window->record_dialog == NULL)
    window->record_dialog = ts_record_dialog_new (GTK_WINDOW (window), window->session);
  return window->record_dialog;
}

static void
on_record (TsWindow *window)
{
  gtk_window_present (obtain_dialog (window));
}

static void
on_scale_logs (TsWindow *window, GVariant *paths)
{
  gtk_window_present (ts_trials_dialog_new (
      GTK_WINDOW (window),
      (TsTrialsRequest){ TS_TRIALS_LOGS, .logs = g_variant_dup_bytestring_array (paths, NULL) }));
}

/* The user's own log stays where it is. The two temporary ones last as long as their window. */
static void
compare_in_new_window (GtkWindow *parent, TsAttempt *attempt)
{
  g_autoptr (TsSession) session = ts_session_new ();
  GtkWidget *window;

  ts_session_open (session, attempt->logs[0]);
  window = ts_window_new (gtk_window_get_application (parent), session);
  ts_comparing_open (TS_WINDOW (window), attempt->logs[1]);
  g_signal_connect_swapped (window, "destroy", G_CALLBACK (ts_attempt_free), attempt);
  gtk_widget_show (window);
}

static void
on_try_flags (TsWindow *window, GVariant *flags)
{
  const TsSnapshot *snapshot = ts_session_get_snapshot (window->session);

  if (snapshot != NULL)
    ts_record_dialog_try (
        obtain_dialog (window),
        (TsTrialsRequest){
            TS_TRIALS_ATTEMPT,
            .n_caps = ts_runtime_settings_read (snapshot).is_threaded ? snapshot->n_caps : 0,
            g_variant_dup_string (flags, NULL), compare_in_new_window });
}

void
ts_window_init_record_actions (TsWindow *window)
{
  ts_action_add (window, "record", NULL, G_CALLBACK (on_record), window);
  ts_action_add (window, "scale-logs", "aay", G_CALLBACK (on_scale_logs), window);
  ts_action_add (window, "try-flags", "s", G_CALLBACK (on_try_flags), window);
}
