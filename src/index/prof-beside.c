#include "index/prof-beside.h"

#include "base/bytes.h"
#include "base/id-map.h"
#include "format/event-table.h"
#include "format/sniff.h"
#include "index/cursor.h"

/* In a sample's payload, after the capability and the tick. */
#define DEPTH_OFFSET 12

static const char *const packings[] = { "", ".gz", ".xz", ".zst", ".bz2" };

static char *
find_file (const char *path)
{
  g_autoptr (GRegex) ending =
      g_regex_new ("\\.(eventlog|hp)(\\.(gz|xz|zst|bz2))?$", G_REGEX_RAW, 0, NULL);
  g_autofree char *stem = g_regex_replace_literal (ending, path, -1, 0, "", 0, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (packings) && !g_str_equal (stem, path); i++)
    {
      g_autofree char *beside = g_strconcat (stem, ".prof", packings[i], NULL);

      if (g_file_test (beside, G_FILE_TEST_IS_REGULAR))
        return g_steal_pointer (&beside);
    }
  return NULL;
}

/* The .prof file has the same arguments in another order. With only retainer sets, it has none. */
static gboolean
has_arguments (const TsProf *prof, const TsSnapshot *log)
{
  const TsEvent *event = ts_snapshot_find_metadata (log, TS_EVENT_ARGUMENTS);
  TsText rest = event != NULL ? ts_event_get (event, "text").text : ts_text ("");

  for (ts_text_take_string (&rest); rest.length > 0 && prof->command->len > 0;)
    {
      TsText word = ts_text_take_string (&rest);

      if (memmem (word.bytes, word.length, "RTS", 3) == NULL
          && memmem (prof->command->str, prof->command->len, word.bytes, word.length) == NULL)
        return FALSE;
    }
  return TRUE;
}

/* Two runs of one command seldom have the same number of ticks. Only -pa and -pj count those of
 * the runtime's own cost centres. */
static gboolean
has_counts (const TsProf *prof, const TsSnapshot *log, GCancellable *cancellable)
{
  g_autoptr (TsCursor) cursor = ts_cursor_new (
      log, TS_RANGE_ALL, TS_KINDS (TS_EVENT_COST_CENTRE, TS_EVENT_TIME_SAMPLE, TS_EVENT_CENSUS_END),
      TS_TIES_IN_FILE_ORDER);
  g_autoptr (TsIdMap) built_in = ts_id_map_new ();
  gint64 ticks = prof->totals[TS_PROF_TICKS];
  /* Each piece of damage loses a few samples. */
  gint64 lost = log->problems.length > 0 ? ticks / 100 : 0;
  gint64 all = 0;
  gint64 own = 0;
  guint64 n_censuses = 0;

  for (const TsEvent *event;
       !g_cancellable_is_cancelled (cancellable) && (event = ts_cursor_next (cursor)) != NULL;)
    if (event->kind == TS_EVENT_CENSUS_END)
      n_censuses++;
    else if (event->kind == TS_EVENT_COST_CENTRE)
      *ts_id_map_slot (built_in, ts_load_be32 (event->payload)) =
          ts_text_equal (ts_event_get (event, "location").text, ts_text ("<built-in>"))
          && !ts_text_equal (ts_event_get (event, "label").text, ts_text ("MAIN"));
    else
      {
        all++;
        own += event->size < DEPTH_OFFSET + 5 || event->payload[DEPTH_OFFSET] != 1
               || !ts_id_map_lookup (built_in, ts_load_be32 (event->payload + DEPTH_OFFSET + 1));
      }
  if (all == 0)
    return n_censuses > 0 && n_censuses == prof->n_retainer_censuses;
  return (all <= ticks && all >= ticks - lost) || (own <= ticks && own >= ticks - lost);
}

TsProf *
ts_prof_find_beside (const char *path, const TsSnapshot *log, GCancellable *cancellable)
{
  /* A cut or a merge does not stand for the whole run. */
  gboolean may_have_one = log->extents == NULL
                          && (ts_snapshot_has (log, TS_EVENT_TIME_SAMPLE)
                              || ts_snapshot_has (log, TS_EVENT_CENSUS_LABEL));
  g_autofree char *beside = may_have_one ? find_file (path) : NULL;
  g_autoptr (TsSource) source = beside != NULL ? ts_source_open (beside, cancellable, NULL) : NULL;
  g_auto (TsLines) lines = ts_lines_of (source);
  g_autoptr (TsProf) prof = NULL;

  if (source == NULL || ts_sniff_kind (source) != TS_FILE_PROF)
    return NULL;
  prof = ts_prof_read (&lines);
  return lines.error == NULL && has_arguments (prof, log) && has_counts (prof, log, cancellable)
             ? g_steal_pointer (&prof)
             : NULL;
}
