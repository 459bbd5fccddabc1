/* Keeps the newest events of a live log in view, until the user moves it. */
#include "gui/timeline/timeline-private.h"

#define FIRST_TAIL (10 * TS_SECOND)

static GSimpleAction *
tail_action (TsTimeline *self)
{
  return G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self->actions), "tail"));
}

void
ts_timeline_move_tail (TsTimeline *self)
{
  TsTime end = self->navigation.extent.end;

  if (self->tail > 0)
    ts_navigation_show (&self->navigation,
                        (TsRange){ MAX (end - self->tail, self->navigation.extent.start), end });
}

void
ts_timeline_set_tail (TsTimeline *self, gboolean is_wanted)
{
  gboolean is_whole = ts_range_equal (self->navigation.range, self->navigation.extent);
  gboolean is_live = ts_session_get_watch (self->session) != NULL;
  TsTime length = ts_range_length (self->navigation.range);

  self->tail = !is_wanted || !is_live ? 0 : is_whole ? MAX (length, FIRST_TAIL) : length;
  g_simple_action_set_state (tail_action (self), g_variant_new_boolean (self->tail > 0));
  g_simple_action_set_enabled (tail_action (self), is_live);
  ts_timeline_move_tail (self);
}

static void
change_tail (GSimpleAction *action, GVariant *state, gpointer self)
{
  ts_timeline_set_tail (self, g_variant_get_boolean (state));
  ts_timeline_end_move (self);
}

void
ts_timeline_init_tail (TsTimeline *self)
{
  g_action_map_add_action_entries (G_ACTION_MAP (self->actions),
                                   &(GActionEntry){ "tail", NULL, NULL, "false", change_tail }, 1,
                                   self);
}
