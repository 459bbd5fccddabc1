#include "gui/window/bars.h"

#include <glib/gi18n-lib.h>

#include "base/units.h"
#include "gui/widgets/actions.h"
#include "gui/widgets/paths.h"
#include "gui/widgets/resources.h"

struct _TsLiveBar
{
  GtkInfoBar parent_instance;
  TsSession *session;
  GtkLabel *label;
  GtkWidget *follow;
  GtkWidget *profile;
  GtkWidget *save;
  GtkWidget *stop;
  gboolean is_stopped;
  const char *last_command; /* a sentence about it, or NULL */
};

G_DEFINE_FINAL_TYPE (TsLiveBar, ts_live_bar, GTK_TYPE_INFO_BAR)

/* Nothing answers a command, so the bar says only that it was sent. */
static const struct
{
  const char *name;
  TsControlCommand command;
  const char *sentence;
} commands[] = {
  { "census", TS_CONTROL_TAKE_CENSUS, N_ ("Asked for a heap census") },
  { "start-heap", TS_CONTROL_START_HEAP_PROFILE, N_ ("Asked to start the heap profile") },
  { "stop-heap", TS_CONTROL_STOP_HEAP_PROFILE, N_ ("Asked to stop the heap profile") },
  { "start-time", TS_CONTROL_START_TIME_PROFILE, N_ ("Asked to start the time profile") },
  { "stop-time", TS_CONTROL_STOP_TIME_PROFILE, N_ ("Asked to stop the time profile") },
};

static const char *
state_format (const TsLiveBar *self, TsLiveState state)
{
  static const char *const formats[] = {
    [TS_LIVE_WAITING] = N_ ("Waiting for “%s”."),
    [TS_LIVE_CONNECTED] = N_ ("Watching “%s”."),
    [TS_LIVE_RECONNECTING] = N_ ("Lost “%s”; trying again."),
    [TS_LIVE_ENDED] = N_ ("The run in “%s” has ended; watching for another."),
    [TS_LIVE_FAILED] = N_ ("Could not watch “%s”."),
  };

  return self->is_stopped ? _ ("Stopped watching “%s”.") : _ (formats[state]);
}

static void
append_sentence (GString *text, const char *sentence)
{
  g_string_append_printf (text, " %s%s", sentence, g_str_has_suffix (sentence, ".") ? "" : ".");
}

static void
append_delays (GString *text, const TsLiveStatus *status, const TsSnapshot *snapshot)
{
  g_autoptr (GArray) lagging = snapshot != NULL ? ts_live_list_lagging (snapshot) : NULL;

  if (status->buffering)
    append_sentence (text,
                     _ ("The runtime is still buffering: a capability writes only after 2 MB of "
                        "events, or at exit. From GHC 9.2 on, a thread can call flushEventLog"));
  else if (lagging != NULL && lagging->len > 0)
    g_string_append_printf (
        text,
        ngettext (" %u capability is still buffering; its events will fill in.",
                  " %u capabilities are still buffering; their events will fill in.", lagging->len),
        lagging->len);
}

static char *
describe (TsLiveBar *self, const TsWatch *watch, const TsLiveStatus *status)
{
  g_autofree char *name = ts_path_display_name (ts_watch_get_name (watch));
  GString *text = g_string_new (NULL);

  g_string_printf (text, state_format (self, status->state), name);
  if (status->message[0] != '\0')
    append_sentence (text, status->message);
  if (status->state == TS_LIVE_CONNECTED)
    append_delays (text, status, ts_watch_get_newest (watch));
  if (self->last_command != NULL)
    append_sentence (text, self->last_command);
  if (status->oldest_time > 0)
    g_string_append_printf (text, _ (" History before %s was dropped."),
                            ts_format_duration (status->oldest_time).text);
  if (status->bytes_dropped > 0)
    g_string_append_printf (text, _ (" %s came too fast, and are missing."),
                            ts_format_bytes ((double) status->bytes_dropped).text);
  if (status->is_fifo && status->state == TS_LIVE_CONNECTED)
    append_sentence (
        text,
        _ ("This is a FIFO: if you stop or quit, the program runs on, and its log is discarded"));
  return g_string_free (text, FALSE);
}

static void
update (TsLiveBar *self)
{
  const TsWatch *watch = ts_session_get_watch (self->session);
  g_autofree char *text = NULL;
  TsLiveStatus status;

  gtk_widget_set_visible (GTK_WIDGET (self), watch != NULL);
  if (watch == NULL || self->label == NULL)
    {
      self->is_stopped = FALSE;
      self->last_command = NULL;
      return;
    }
  status = ts_live_get_status (ts_watch_get_live (watch));
  if (status.state != TS_LIVE_CONNECTED)
    self->last_command = NULL;
  text = describe (self, watch, &status);
  /* Setting even the same text would lay the window out again. */
  if (!g_str_equal (text, gtk_label_get_text (self->label)))
    gtk_label_set_text (self->label, text);
  gtk_info_bar_set_message_type (
      GTK_INFO_BAR (self), status.state == TS_LIVE_FAILED ? GTK_MESSAGE_ERROR : GTK_MESSAGE_INFO);
  gtk_widget_set_visible (self->follow, ts_watch_get_newest (watch) != NULL);
  gtk_widget_set_visible (self->profile, ts_live_takes_commands (ts_watch_get_live (watch)));
  gtk_widget_set_sensitive (self->profile, !self->is_stopped && status.state == TS_LIVE_CONNECTED);
  gtk_widget_set_visible (self->save, ts_watch_get_newest (watch) != NULL);
  gtk_widget_set_sensitive (self->stop, !self->is_stopped && status.state != TS_LIVE_FAILED);
}

static void
on_stop (TsLiveBar *self)
{
  self->is_stopped = TRUE;
  ts_live_stop (ts_watch_get_live (ts_session_get_watch (self->session)));
  update (self);
}

static void
on_command (TsLiveBar *self, GVariant *parameter)
{
  const TsWatch *watch = ts_session_get_watch (self->session);
  g_autoptr (GError) error = NULL;

  for (gsize i = 0; watch != NULL && i < G_N_ELEMENTS (commands); i++)
    {
      if (!g_str_equal (commands[i].name, g_variant_get_string (parameter, NULL)))
        continue;
      self->last_command = NULL;
      if (ts_live_send (ts_watch_get_live (watch), commands[i].command, &error))
        self->last_command = _ (commands[i].sentence);
      else
        ts_session_report_error (self->session, _ ("Could not ask the program"), error->message);
    }
  update (self);
}

static void
ts_live_bar_class_init (TsLiveBarClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  gtk_widget_class_set_template_from_resource (widget_class, TS_RESOURCE ("live-bar.ui"));
  gtk_widget_class_bind_template_child (widget_class, TsLiveBar, label);
  gtk_widget_class_bind_template_child (widget_class, TsLiveBar, follow);
  gtk_widget_class_bind_template_child (widget_class, TsLiveBar, profile);
  gtk_widget_class_bind_template_child (widget_class, TsLiveBar, save);
  gtk_widget_class_bind_template_child (widget_class, TsLiveBar, stop);
  gtk_widget_class_bind_template_callback (widget_class, on_stop);
}

static void
ts_live_bar_init (TsLiveBar *self)
{
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();

  gtk_widget_init_template (GTK_WIDGET (self));
  ts_action_add (actions, "command", "s", G_CALLBACK (on_command), self);
  gtk_widget_insert_action_group (GTK_WIDGET (self), "live", G_ACTION_GROUP (actions));
}

GtkWidget *
ts_live_bar_new (TsSession *session)
{
  TsLiveBar *self = g_object_new (TS_TYPE_LIVE_BAR, NULL);

  self->session = session;
  ts_session_listen (session, "watch-changed", G_CALLBACK (update), self);
  update (self);
  return GTK_WIDGET (self);
}
