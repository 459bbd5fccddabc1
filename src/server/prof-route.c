/* /prof, with the parameter names of Hive's profiler servlet. */
#include <glib/gi18n-lib.h>

#include "export/profile-formats.h"
#include "export/results.h"
#include "profile/flat.h"
#include "server/routes.h"

#define DURATIONS ((TsRange){ TS_MS, 300 * TS_SECOND })
#define DELAYS ((TsRange){ 0, 60 * TS_SECOND })
#define USUAL_GRACE (2 * TS_SECOND)

typedef struct
{
  const TsProfileEvent *event;
  const TsProfileFormat *format;
  const char *control; /* "census", "profile" or NULL */
  TsTime duration;
  TsTime delay;
  gboolean by_thread;
  gboolean is_simple;
  gboolean is_reversed;
  int depth;
  TsFlameLook look;
} Order;

static void
write_flat (const TsProfileExport *what, TsOutput *output)
{
  g_autoptr (TsTable) table = ts_flat_table (what->profile);

  ts_write_table (table, TS_STYLE_TEXT, output);
}

/* Hive's outputs that are not among the formats for files, or have another name there. */
static const TsProfileFormat hive_formats[] = {
  { .name = "collapsed", .media_type = TS_PLAIN_TEXT, .write = ts_write_folded },
  { .name = "flat", .media_type = TS_PLAIN_TEXT, .write = write_flat },
  { .name = "summary", .media_type = TS_PLAIN_TEXT, .write = ts_write_profile_summary },
  { .name = "traces", .media_type = TS_PLAIN_TEXT, .write = ts_write_traces },
};

static gboolean
read_format (const TsRequest *request, Order *order, GError **error)
{
  const char *name = ts_request_get_text (request, "output");

  order->format = ts_profile_format_find (name != NULL ? name : "html", NULL);
  for (gsize i = 0; order->format == NULL && i < G_N_ELEMENTS (hive_formats); i++)
    if (g_ascii_strcasecmp (name, hive_formats[i].name) == 0)
      order->format = &hive_formats[i];
  return order->format != NULL
         || ts_refuse (error, _ ("There is no output “%s”; there are %s"), name,
                       "html, svg, collapsed, flat, tree, summary, traces, speedscope, pprof");
}

static gboolean
asks_for_census (const Order *order)
{
  return order->control != NULL && g_ascii_strcasecmp (order->control, "census") == 0;
}

static gboolean
check_control (const TsRequest *request, const Order *order, GError **error)
{
  TsLive *live = request->served_log->live;
  gboolean is_heap = g_str_equal (order->event->name, "heap");

  if (order->control == NULL)
    return TRUE;
  if (!request->is_trusted || request->is_cross_site)
    {
      g_set_error_literal (error, TS_REQUEST_ERROR, TS_REQUEST_ERROR_FORBIDDEN,
                           _ ("“control” is only for the user who started the server, or with "
                              "--token-file; and not for a page of another site"));
      return FALSE;
    }
  if (!asks_for_census (order) && g_ascii_strcasecmp (order->control, "profile") != 0)
    return ts_refuse (error, _ ("“control” takes census or profile"));
  if (!is_heap && (asks_for_census (order) || !g_str_equal (order->event->name, "cpu")))
    return ts_refuse (error, _ ("A census is for the event heap, and a profile for cpu or heap"));
  if (ts_request_get_text (request, "last") != NULL)
    return ts_refuse (error, _ ("“control” cannot change the past; leave out “last”"));
  return (live != NULL && ts_live_takes_commands (live))
         || ts_refuse (error, _ ("“control” needs a program with eventlog-socket, and --connect"));
}

/* pprof's -seconds adds its own parameter to the address, so that one wins. */
static gboolean
read_times (const TsRequest *request, Order *order, GError **error)
{
  if (ts_request_get_text (request, "last") != NULL
      && (ts_request_get_text (request, "duration") != NULL
          || ts_request_get_text (request, "seconds") != NULL))
    return ts_refuse (error, _ ("Give either “last” for the past or “duration” for the future"));
  return ts_request_get_time (request, "duration", DURATIONS, &order->duration, error)
         && ts_request_get_time (request, "seconds", DURATIONS, &order->duration, error)
         && ts_request_get_time (request, "refreshdelay", DELAYS, &order->delay, error);
}

static gboolean
read_order (const TsRequest *request, Order *order, GError **error)
{
  const char *event = ts_request_get_text (request, "event");

  order->control = ts_request_get_text (request, "control");
  if (event == NULL)
    event = asks_for_census (order) ? "heap" : "cpu";
  order->event = ts_profile_event_find (event, error);
  return order->event != NULL && check_control (request, order, error)
         && read_format (request, order, error) && read_times (request, order, error)
         && ts_request_get_flag (request, "thread", &order->by_thread, error)
         && ts_request_get_flag (request, "simple", &order->is_simple, error)
         && ts_request_get_flag (request, "reverse", &order->is_reversed, error)
         && ts_request_get_int (request, "jstackdepth", &order->depth, error)
         && ts_request_get_int (request, "width", &order->look.width, error)
         && ts_request_get_int (request, "height", &order->look.frame_height, error)
         && ts_request_get_real (request, "minwidth", &order->look.least_width, error)
         && ts_flame_look_check (&order->look, error);
}

static gboolean
take_window (TsRequest *request, const Order *order, GError **error)
{
  if (ts_request_get_text (request, "last") != NULL)
    return ts_request_look_back (request, error)
           && ts_served_log_check_event (request->served_log, order->event, error);
  if (order->control != NULL)
    request->window = ts_served_log_command (
        request->served_log, order->event, asks_for_census (order), order->duration,
        USUAL_GRACE + order->delay, request->cancellable, error);
  else
    request->window = ts_served_log_wait (request->served_log, order->event, order->duration,
                                          USUAL_GRACE + order->delay, request->cancellable, error);
  return request->window != NULL;
}

/* Takes @profile. */
static TsProfile *
reshape (TsProfile *profile, const Order *order)
{
  g_autoptr (TsProfile) whole = profile;

  if (!order->is_simple && !order->is_reversed && order->depth == G_MAXINT)
    return g_steal_pointer (&whole);
  return ts_profile_restack (whole, order->depth, order->is_simple, order->is_reversed);
}

static void
write_reply (TsRequest *request, Order *order, const TsProfile *profile)
{
  const TsLogWindow *window = request->window;
  g_autofree char *title = g_strdup_printf ("%s · %s", request->title, _ (order->event->title));
  gboolean is_empty = profile->total[TS_ROOT_NODE] == 0;

  /* Folded stacks are read by programs, so the note about missing data is added only when there are
   * no stacks. */
  if (g_str_equal (order->format->media_type, TS_PLAIN_TEXT)
      && (is_empty || order->format->write != ts_write_folded))
    g_string_append_printf (request->output->text, "# %s\n", window->note);
  if (is_empty)
    order->look.subtitle = window->note;
  request->media_type = order->format->media_type;
  order->format->write (&(TsProfileExport){ profile, title, .scope = window->scope,
                                            .look = &order->look, .note = window->note },
                        request->output);
}

static gboolean
answer (TsRequest *request, GError **error)
{
  Order order = { .duration = 10 * TS_SECOND, .depth = G_MAXINT, .look = TS_FLAME_LOOK_INIT };
  g_autoptr (TsProfile) profile = NULL;

  if (!read_order (request, &order, error) || !take_window (request, &order, error))
    return FALSE;
  if (order.event->needs == TS_NEEDS_PROF_FILE
      && !ts_profile_event_check_scope (order.event, request->window->scope, error))
    return FALSE;
  profile = ts_profile_event_make (order.event, request->window->scope, order.by_thread,
                                   request->cancellable);
  if (g_cancellable_set_error_if_cancelled (request->cancellable, error))
    return FALSE;
  profile = reshape (profile, &order);
  write_reply (request, &order, profile);
  return TRUE;
}

const TsRoute ts_prof_route = {
  "/prof",
  (const char *const[]){ "event", "output", "duration", "seconds", "last", "refreshdelay", "thread",
                         "simple", "reverse", "jstackdepth", "width", "height", "minwidth",
                         "control", NULL },
  answer,
  .holds_only_names = TRUE,
};
