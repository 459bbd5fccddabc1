#include "render/tracks/group-track.h"

#include <glib/gi18n-lib.h>

#include "analysis/threads/gc-losses.h"
#include "base/units.h"
#include "render/canvas/time-axis.h"
#include "render/timeline/thread-colours.h"
#include "render/tracks/thread-track.h"

#define MAX_TITLE 80

typedef struct
{
  char *rule;
  char *name; /* NULL for the rest */
  guint states;
  gboolean is_managers;
} GroupData;

/* An entry of the track cache. */
typedef struct
{
  TsThreadGroups *groups;
  GPtrArray *losses; /* TsGroupLosses, for each group */
} Counted;

static void
counted_free (gpointer data)
{
  Counted *counted = data;

  ts_thread_groups_free (counted->groups);
  g_ptr_array_unref (counted->losses);
  g_free (counted);
}

static void
make_groups (const TsScope *scope, TsCacheEntry *entries, guint n_entries,
             GCancellable *cancellable)
{
  for (guint i = 0; i < n_entries; i++)
    {
      g_autoptr (TsThreadGroups) groups = ts_thread_groups_new (scope, entries[i].key, cancellable);
      Counted counted;

      if (groups == NULL || !ts_thread_groups_count (groups, scope->snapshot, cancellable))
        return;
      entries[i].size =
          ts_arena_get_size (groups->arena) + ts_threads_peek (scope->snapshot)->table.length;
      counted.losses = g_ptr_array_new_with_free_func ((GDestroyNotify) ts_group_losses_free);
      for (guint k = 0; k < groups->groups->len; k++)
        {
          TsGroupLosses *losses =
              ts_group_losses_new (&g_array_index (groups->groups, TsThreadGroup, k).counts,
                                   ts_stops_get (scope->snapshot));

          g_ptr_array_add (counted.losses, losses);
          entries[i].size += losses->stops->len * sizeof (guint64);
        }
      counted.groups = g_steal_pointer (&groups);
      entries[i].value = g_memdup2 (&counted, sizeof counted);
    }
}

/* One pass over the log counts every group of a rule. */
static const Counted *
get_counted (const TsView *view, const GroupData *data)
{
  static const TsProducer producer = { make_groups, counted_free, TRUE };

  return ts_threads_peek (ts_view_indexed (view)) != NULL
             ? ts_track_cache_get (view->cache, &producer, data->rule)
             : NULL;
}

static const TsThreadGroup *
find_group (const Counted *counted, const GroupData *data)
{
  return counted != NULL ? ts_thread_groups_find (counted->groups, data->name) : NULL;
}

static void
read_columns (const Counted *counted, const TsThreadGroup *group, const TsTime *edges,
              guint n_columns, TsThreadTimes *times)
{
  gsize index = group - (const TsThreadGroup *) counted->groups->groups->data;

  ts_count_series_columns (&group->counts, edges, n_columns, times);
  ts_group_losses_apply (counted->losses->pdata[index], &group->counts, edges, n_columns, times);
}

static double
most_at_once (const TsFrame *frame, const TsThreadTimes *times)
{
  double most = 1;

  for (guint i = 0; i < frame->n_columns; i++)
    {
      double total = 0;

      for (guint state = 0; state < TS_N_THREAD_PARTS; state++)
        total += (double) times[i].ns[state];
      most = MAX (most, total / (double) ts_frame_column_length (frame, i));
    }
  return ceil (most - 1e-6);
}

static char *
count_threads (const TsThreadGroup *group)
{
  guint32 count = group != NULL ? group->n_threads : 0;

  return g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%s thread", "%s threads", count),
                          ts_format_count (count).text);
}

static void
build (TsTrack *track, TsFrame *frame, TsBox box, TsScene *scene)
{
  const GroupData *data = track->data;
  const Counted *counted = get_counted (&frame->view, data);
  const TsThreadGroup *group = find_group (counted, data);
  g_autofree TsThreadTimes *times = g_new (TsThreadTimes, frame->n_columns);
  g_autofree char *members = count_threads (group);
  double ceiling;

  if (counted == NULL)
    ts_scene_hatch (scene, box, frame->colours[TS_COLOUR_UNKNOWN]);
  else if (group == NULL)
    ts_frame_label (frame, scene, box, frame->colours[TS_COLOUR_FAINT_TEXT],
                    _ ("No thread matches."));
  if (group == NULL)
    return;
  read_columns (counted, group, frame->edges, frame->n_columns, times);
  ceiling = most_at_once (frame, times);
  ts_thread_states_build (frame, times, ceiling, data->is_managers, box, scene);
  ts_track_build_axis (frame, box, ts_format_count ((gint64) ceiling).text, scene);
  if (box.height >= 2 * frame->line_height - 2)
    ts_frame_label_gutter (frame, scene,
                           (TsBox){ box.x - frame->line_height, box.y + frame->line_height - 1,
                                    box.width, frame->line_height },
                           TS_COLOUR_FAINT_TEXT, members);
}

static void
hit (TsTrack *track, const TsView *view, TsBox box, double x, double y, TsHit *found)
{
  const GroupData *data = track->data;
  const Counted *counted = get_counted (view, data);
  const TsThreadGroup *group = find_group (counted, data);
  TsRange pixel = ts_viewport_times (&view->viewport, x, x + 1);
  g_autofree char *members = count_threads (group);
  TsThreadTimes times;

  if (group == NULL)
    return;
  read_columns (counted, group, (TsTime[]){ pixel.start, pixel.end }, 1, &times);
  ts_hit_say (found, "%s: %s", track->title, members);
  ts_hit_say (found, _ ("At %s"),
              ts_format_moment (pixel.start, pixel.start, ts_range_length (pixel)).text);
  for (guint state = 0; state < TS_N_THREAD_PARTS; state++)
    if (times.ns[state] > 0)
      ts_hit_say (
          found, "%s: %s", ts_thread_state_name (state, data->is_managers),
          ts_format_amount ((double) times.ns[state] / (double) ts_range_length (pixel)).text);
}

static void
list_legend (TsTrack *track, const TsTheme *theme, GArray *legend)
{
  const GroupData *data = track->data;

  ts_thread_states_list_legend (data->states, data->is_managers, theme, legend);
}

static void
free_data (gpointer data)
{
  g_free (((GroupData *) data)->rule);
  g_free (((GroupData *) data)->name);
  g_free (data);
}

static const TsTrackClass group_track = { { 1.3, 2.6, 6 }, build,     hit,
                                          list_legend,     free_data, .has_header = TRUE };

char *
ts_group_track_id (const char *rule, const char *name)
{
  g_autofree char *escaped = name != NULL ? g_uri_escape_string (name, "#", FALSE) : NULL;

  return name != NULL ? g_strdup_printf ("part-%s:%s", escaped, rule)
                      : g_strconcat ("rest:", rule, NULL);
}

static gboolean
read_id (const char *id, GroupData *data)
{
  const char *colon = strchr (id, ':');
  g_autoptr (GRegex) regex = NULL;

  if (g_str_has_prefix (id, "group-"))
    *data = (GroupData){ g_strdup_printf ("%c%s", TS_GROUP_MATCHES, id + strlen ("group-")),
                         g_strdup ("") };
  else if (g_str_has_prefix (id, "rest:"))
    data->rule = g_strdup (colon + 1);
  else if (g_str_has_prefix (id, "part-") && colon != NULL)
    *data = (GroupData){ g_strdup (colon + 1),
                         g_uri_unescape_segment (id + strlen ("part-"), colon, NULL) };
  if (data->rule != NULL && data->rule[0] != '\0')
    regex = ts_thread_pattern_compile (data->rule + 1, NULL);
  return regex != NULL;
}

static char *
title_of (const GroupData *data)
{
  const char *name = data->rule[0] == TS_GROUP_MATCHES ? data->rule + 1 : data->name;

  return name == NULL      ? g_strdup (_ ("Other threads"))
         : name[0] != '\0' ? ts_text_to_line (ts_text (name), MAX_TITLE)
         : data->rule[0] == TS_GROUP_BY_MATCH || data->rule[0] == TS_GROUP_MATCHES
             ? g_strdup (_ ("Matching threads"))
             : g_strdup (_ ("No label"));
}

TsTrack *
ts_group_track_make (TsTrackList *list, const char *id)
{
  GroupData *data = g_new0 (GroupData, 1);
  TsTrack *track;

  if (!g_utf8_validate (id, -1, NULL) || !read_id (id, data))
    {
      free_data (data);
      return NULL;
    }
  track = ts_track_list_register (list, (TsTrackSpec){ &group_track, id, N_ ("Thread rows"),
                                                       N_ ("Thread rows"), TS_PLACE_THREADS,
                                                       TS_NO_CAP, TRUE });
  data->is_managers = data->name != NULL && ts_label_names_manager (ts_text (data->name));
  track->data = data;
  ts_track_list_rename (list, track, title_of (data));
  return track;
}

void
ts_group_tracks_update (TsTrackList *list, const TsScope *scope)
{
  guint states = ts_thread_states_in (scope);

  for (guint i = 0; i < list->tracks->len; i++)
    if (ts_track_list_at (list, i)->class == &group_track)
      {
        GroupData *data = ts_track_list_at (list, i)->data;

        data->states = states;
        ts_track_set_runtime (ts_track_list_at (list, i), scope, data->is_managers);
      }
}
