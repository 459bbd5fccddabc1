#include "compare/alignment.h"

#include "base/hash.h"
#include "index/cursor.h"
#include "index/markers.h"

#define MAX_TEXTS 100000 /* a limit, since a program may give every marker a new number */
#define MAX_LINE 200

static TsCursor *
markers_of (const TsSnapshot *snapshot)
{
  return ts_cursor_new (snapshot, TS_RANGE_ALL, TS_KINDS (TS_EVENT_MARKER), TS_TIES_IN_FILE_ORDER);
}

static GHashTable *
first_times (const TsSnapshot *snapshot, GCancellable *cancellable)
{
  GHashTable *times = g_hash_table_new_full (ts_string_hash, g_str_equal, g_free, g_free);
  g_autoptr (TsCursor) markers = markers_of (snapshot);
  const TsEvent *marker;

  while (g_hash_table_size (times) < MAX_TEXTS && !g_cancellable_is_cancelled (cancellable)
         && (marker = ts_cursor_next (markers)) != NULL)
    {
      g_autofree char *text = ts_text_to_utf8 (ts_event_payload_text (marker));

      if (ts_marker_begins_phase (marker) && !g_hash_table_contains (times, text))
        g_hash_table_insert (times, g_steal_pointer (&text),
                             g_memdup2 (&marker->time, sizeof (TsTime)));
    }
  return times;
}

static void
alignment_clear (gpointer alignment)
{
  g_free (((TsAlignment *) alignment)->marker);
}

GArray *
ts_alignments_new (const TsSnapshot *first, const TsSnapshot *second, GCancellable *cancellable)
{
  GArray *alignments = g_array_new (FALSE, FALSE, sizeof (TsAlignment));
  g_autoptr (GHashTable) times = first_times (second, cancellable);
  g_autoptr (TsCursor) markers = markers_of (first);
  const TsEvent *marker;

  g_array_set_clear_func (alignments, alignment_clear);
  while (alignments->len < TS_MAX_ALIGNMENTS && g_hash_table_size (times) > 0
         && !g_cancellable_is_cancelled (cancellable)
         && (marker = ts_cursor_next (markers)) != NULL)
    {
      g_autofree char *text = ts_text_to_utf8 (ts_event_payload_text (marker));
      const TsTime *time = g_hash_table_lookup (times, text);

      if (time != NULL)
        {
          TsAlignment found = { ts_text_to_line (ts_text (text), MAX_LINE), *time - marker->time };

          g_array_append_val (alignments, found);
          g_hash_table_remove (times, text);
        }
    }
  return alignments;
}
