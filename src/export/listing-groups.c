/* The text of `ghc-events show threads` and `show caps`. */

#include "base/order.h"
#include "export/listing.h"
#include "format/event-text.h"
#include "index/cursor.h"

#define NOBODY (-1)

typedef struct
{
  gint64 thread; /* or NOBODY */
  TsRange times; /* of its first and last events */
  gsize n_events;
  gsize filled; /* where its next event goes among those held */
} Group;

/* One pass over a range, which gives each event to a thread. */
typedef struct
{
  const TsScope *scope;
  TsCursor *cursor;
  gint64 running[TS_MAX_CAPS + 1]; /* one more than the thread, so that 0 is NOBODY */
} Pass;

static void
append_heading (gint64 id, GString *out)
{
  if (id == NOBODY)
    g_string_append (out, "Nothing\n");
  else
    g_string_append_printf (out, "Just %" G_GINT64_FORMAT "\n", id);
}

static gboolean
write_event (const TsScope *scope, const TsEvent *event, TsOutput *output)
{
  g_string_append_len (output->text, "  ", 2);
  ts_event_append_line (event, scope->snapshot->header, output->text);
  g_string_append_c (output->text, '\n');
  return ts_output_drain (output);
}

static void
write_lane (const TsScope *scope, const TsLane *lane, TsOutput *output)
{
  g_autoptr (TsCursor) cursor =
      ts_cursor_new_for_lanes (&lane, 1, scope->range, TS_ALL_KINDS, TS_TIES_IN_FILE_ORDER);
  gboolean has_heading = FALSE;

  for (const TsEvent *event; (event = ts_cursor_next (cursor)) != NULL;)
    if (ts_filter_passes (scope->filter, event))
      {
        if (!has_heading)
          append_heading (lane->cap != TS_NO_CAP ? lane->cap : NOBODY, output->text);
        has_heading = TRUE;
        if (!write_event (scope, event, output))
          break;
      }
}

void
ts_listing_write_by_cap (const TsScope *scope, TsOutput *output)
{
  const TsSnapshot *snapshot = scope->snapshot;

  ts_listing_append_types (snapshot->header, output->text);
  g_string_append (output->text, "Cap Indexed Events:\n");
  write_lane (scope, &snapshot->lanes[snapshot->n_caps], output);
  for (guint i = 0; i < snapshot->n_caps; i++)
    write_lane (scope, &snapshot->lanes[i], output);
  g_string_append_c (output->text, '\n');
}

/* As ghc-events has it: a label goes to the thread that set it, and a wake-up to the woken thread
 * only on that thread's own capability. */
static gint64
owner_of (Pass *pass, const TsEvent *event)
{
  gint64 *running = &pass->running[MIN (event->cap, TS_MAX_CAPS)];

  if (event->kind == TS_EVENT_RUN_THREAD || event->kind == TS_EVENT_STOP_THREAD)
    *running = event->kind == TS_EVENT_RUN_THREAD ? (gint64) event->thread + 1 : 0;
  if (event->kind == TS_EVENT_WAKE_THREAD && event->other_cap != event->cap)
    return NOBODY;
  if (event->kind == TS_EVENT_THREAD_LABEL || event->kind == TS_EVENT_OLD_RUN_SPARK
      || event->kind == TS_EVENT_OLD_STEAL_SPARK)
    return *running - 1;
  /* The index knows who was running when the pass began. */
  return ts_kind_is_inline (event->kind) || event->thread != 0 ? (gint64) event->thread
                                                               : *running - 1;
}

static const TsEvent *
pass_next (Pass *pass, gint64 *owner)
{
  for (const TsEvent *event; (event = ts_cursor_next (pass->cursor)) != NULL;)
    {
      *owner = owner_of (pass, event);
      if (ts_filter_passes (pass->scope->filter, event))
        return event;
    }
  return NULL;
}

static int
compare_groups (gconstpointer a, gconstpointer b)
{
  return TS_COMPARE (((const Group *) a)->thread, ((const Group *) b)->thread);
}

/* Returns a group for each thread, after one for the events of no thread, which may be empty.
 * @places gets the index of each thread's group. */
static GArray *
count_groups (const TsScope *scope, TsIdMap *places)
{
  g_autoptr (TsCursor) cursor =
      ts_cursor_new (scope->snapshot, scope->range, TS_ALL_KINDS, TS_TIES_IN_FILE_ORDER);
  Pass pass = { scope, cursor };
  GArray *groups = g_array_new (FALSE, FALSE, sizeof (Group));
  Group fresh = { .thread = NOBODY, .times = { scope->range.start, scope->range.start } };
  gint64 owner;

  g_array_append_val (groups, fresh);
  for (const TsEvent *event; (event = pass_next (&pass, &owner)) != NULL;)
    {
      guint32 *place = owner != NOBODY ? ts_id_map_slot (places, owner) : NULL;
      Group *group;

      if (place != NULL && *place == 0)
        {
          fresh = (Group){ .thread = owner, .times.start = event->time };
          *place = g_array_append_val (groups, fresh)->len - 1;
        }
      group = &g_array_index (groups, Group, place != NULL ? *place : 0);
      group->times.end = event->time;
      group->n_events++;
    }
  g_array_sort (groups, compare_groups);
  for (guint i = 1; i < groups->len; i++)
    *ts_id_map_slot (places, g_array_index (groups, Group, i).thread) = i;
  return groups;
}

/* One pass over the log: it writes the group at @first as its events come, and buffers the events
 * of as many later groups as fit. Returns the index of the first group that is left. */
static guint
write_groups (const TsScope *scope, GArray *all, TsIdMap *places, guint first, gsize budget,
              TsOutput *output)
{
  Group *groups = (Group *) all->data;
  TsRange times = groups[first].times;
  g_autoptr (TsCursor) cursor = NULL;
  Pass pass = { scope };
  g_autofree TsEvent *held = NULL;
  gsize n_held = 0;
  guint end = first + 1;
  gint64 owner;

  for (; end < all->len && n_held + groups[end].n_events <= budget; end++)
    {
      groups[end].filled = n_held;
      n_held += groups[end].n_events;
      times = (TsRange){ MIN (times.start, groups[end].times.start),
                         MAX (times.end, groups[end].times.end) };
    }
  held = g_new (TsEvent, n_held + 1);
  times.end = MIN (times.end + 1, scope->range.end);
  pass.cursor = cursor =
      ts_cursor_new (scope->snapshot, times, TS_ALL_KINDS, TS_TIES_IN_FILE_ORDER);

  if (groups[first].n_events > 0)
    append_heading (groups[first].thread, output->text);
  for (const TsEvent *event; (event = pass_next (&pass, &owner)) != NULL;)
    {
      guint place = owner != NOBODY ? *ts_id_map_slot (places, owner) : 0;

      if (place == first && !write_event (scope, event, output))
        return all->len;
      if (place > first && place < end)
        held[groups[place].filled++] = *event;
    }
  for (guint i = first + 1; i < end; i++)
    {
      append_heading (groups[i].thread, output->text);
      for (gsize k = groups[i].filled - groups[i].n_events; k < groups[i].filled; k++)
        write_event (scope, &held[k], output);
    }
  return end;
}

void
ts_listing_write_by_thread (const TsScope *scope, gsize budget, TsOutput *output)
{
  g_autoptr (TsIdMap) places = ts_id_map_new ();
  g_autoptr (GArray) groups = count_groups (scope, places);

  ts_listing_append_types (scope->snapshot->header, output->text);
  g_string_append (output->text, "Thread Indexed Events:\n");
  for (guint next = 0; next < groups->len;)
    next = write_groups (scope, groups, places, next, budget, output);
  g_string_append_c (output->text, '\n');
}
