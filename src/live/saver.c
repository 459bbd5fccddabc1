#include "live/saver.h"

#include <glib/gi18n-lib.h>
#include <unistd.h>

#include "base/units.h"
#include "live/save-rule.h"
#include "rewrite/cut.h"

#define FILE_PREFIX "slow-"
#define FILE_SUFFIX ".eventlog"
#define MAX_NAME 100
#define POLL_US (20 * G_TIME_SPAN_MILLISECOND)
#define LEAST_REST (200 * G_TIME_SPAN_MILLISECOND)
#define REST_PER_WORK 9                   /* so that looking takes about a tenth of the time */
#define PATIENCE (2 * G_TIME_SPAN_SECOND) /* for capabilities that are still buffering */

struct TsSaver
{
  TsLive *live;
  TsSaverOptions options;
  GThread *thread;
  _Atomic guint64 n_saved;
  _Atomic guint64 n_skipped;

  guint run;
  TsTime handled_until; /* what ended by then has been saved or skipped */
  gint64 waiting_since; /* for the rest of an item's events; or 0 */
  gint64 next_save;
  gboolean is_full;
};

G_GNUC_PRINTF (2, 3) static void report (const TsSaver *saver, const char *format, ...)
{
  g_autofree char *message = NULL;
  va_list arguments;

  va_start (arguments, format);
  message = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  saver->options.report (message);
}

/* The folder is counted each time, so the limit holds across restarts, and the user makes room by
 * taking files away. */
static gboolean
has_room (TsSaver *saver)
{
  g_autoptr (GDir) folder = g_dir_open (saver->options.folder, 0, NULL);
  gboolean was_full = saver->is_full;
  guint count = 0;

  for (const char *name; folder != NULL && (name = g_dir_read_name (folder)) != NULL;)
    count += g_str_has_prefix (name, FILE_PREFIX) && g_str_has_suffix (name, FILE_SUFFIX);
  saver->is_full = count >= saver->options.max_files;
  if (saver->is_full && !was_full)
    report (saver,
            _ ("the folder has its limit of saved logs (%u); no more are saved until some "
               "are removed"),
            saver->options.max_files);
  return !saver->is_full;
}

static gboolean
check_absent (const char *path, GError **error)
{
  g_autofree char *name = g_filename_display_name (path);
  struct stat status;

  if (lstat (path, &status) != 0)
    return TRUE;
  g_set_error (error, G_IO_ERROR, G_IO_ERROR_EXISTS, _ ("%s exists already"), name);
  return FALSE;
}

/* With the process id, servers that share a folder never choose the same name. */
static char *
make_path (const TsSaver *saver, const TsSlowItem *item)
{
  g_autoptr (GDateTime) now = g_date_time_new_now_utc ();
  g_autofree char *stamp = g_date_time_format (now, "%Y%m%dT%H%M%S.%fZ");
  g_autofree char *name = g_strdup_printf (FILE_PREFIX "%s-%d-%s" FILE_SUFFIX, stamp, getpid (),
                                           item->is_pause ? "pause" : "span");

  return g_build_filename (saver->options.folder, name, NULL);
}

static void
report_saved (const TsSaver *saver, const TsSlowItem *item, const char *path)
{
  g_autofree char *file = g_filename_display_name (path);
  g_autofree char *name = item->is_pause ? NULL : ts_text_to_line (item->span_name, MAX_NAME);
  TsFormatted length = ts_format_duration (ts_range_length (item->range));
  TsFormatted start = ts_format_duration (item->range.start);

  if (item->is_pause)
    report (saver, _ ("a pause at %s took %s: saved %s"), start.text, length.text, file);
  else
    report (saver, _ ("the span “%s” at %s took %s: saved %s"), name, start.text, length.text,
            file);
}

static gboolean
save (const TsSaver *saver, const TsSnapshot *snapshot, const TsSlowItem *item)
{
  TsRange range = { MIN (item->range.start, item->range.end - saver->options.length),
                    item->range.end + 1 };
  TsScope scope = { snapshot, ts_snapshot_narrow (snapshot, ts_range_clamp (range, TS_RANGE_ALL)) };
  g_autofree char *path = make_path (saver, item);
  g_autoptr (GError) error = NULL;
  g_autoptr (TsOutput) output =
      ts_output_open_full (path, saver->options.readers, check_absent, &error);

  if (output != NULL)
    {
      output->includes_private = saver->options.includes_private;
      ts_cut_write (&scope, output, NULL);
      ts_output_close (output, &error);
    }
  if (error != NULL)
    report (saver, _ ("the log was not saved: %s"), error->message);
  else
    report_saved (saver, item, path);
  return error == NULL;
}

/* A failure waits for the interval too, so that a full disk is not tried again and again. */
static gboolean
save_if_allowed (TsSaver *saver, const TsSnapshot *snapshot, const TsSlowItem *item)
{
  gint64 now = g_get_monotonic_time ();

  if (now < saver->next_save || !has_room (saver))
    return FALSE;
  saver->next_save = now + saver->options.interval / TS_US;
  return save (saver, snapshot, item);
}

static gboolean
should_wait (TsSaver *saver, const TsSnapshot *snapshot, const TsSlowItem *item)
{
  if (snapshot->state != TS_TRACE_LOADING || snapshot->known_until > item->range.end)
    return FALSE;
  if (saver->waiting_since == 0)
    saver->waiting_since = g_get_monotonic_time ();
  return g_get_monotonic_time () < saver->waiting_since + PATIENCE;
}

static void
look (TsSaver *saver)
{
  guint run = ts_live_get_status (saver->live).run;
  g_autoptr (TsSnapshot) snapshot = ts_live_snapshot (saver->live);
  TsLiveStatus status = ts_live_get_status (saver->live);
  g_autoptr (GArray) items = NULL;

  if (status.run != run || snapshot->n_events == 0)
    return;
  if (run != saver->run)
    saver->handled_until = saver->waiting_since = 0;
  saver->run = run;
  items = ts_save_rules_find (saver->options.rules, snapshot,
                              MAX (saver->handled_until, snapshot->extent.start));
  for (guint i = 0; i < items->len; i++)
    {
      const TsSlowItem *item = &g_array_index (items, TsSlowItem, i);

      /* Two rules may find the same item. */
      if (item->range.end <= saver->handled_until)
        continue;
      if (!status.is_final && should_wait (saver, snapshot, item))
        return;
      saver->handled_until = item->range.end;
      if (save_if_allowed (saver, snapshot, item))
        saver->n_saved++;
      else
        saver->n_skipped++;
    }
  saver->waiting_since = 0;
}

static gpointer
watch (gpointer data)
{
  TsSaver *saver = data;
  guint64 seen = 0;
  guint seen_trims = 0;
  gint64 due = 0;

  for (; !ts_live_get_status (saver->live).is_final; g_usleep (POLL_US))
    {
      guint64 changes = ts_live_get_changes (saver->live);
      gint64 began = g_get_monotonic_time ();
      guint n_trims = ts_live_get_status (saver->live).n_trims;
      gint64 ended;

      /* A trim ends the rest, since later trims would drop what we have not seen. */
      if ((began < due && n_trims == seen_trims) || (changes == seen && saver->waiting_since == 0))
        continue;
      seen = changes;
      seen_trims = n_trims;
      look (saver);
      ended = g_get_monotonic_time ();
      due = ended + MAX (LEAST_REST, (ended - began) * REST_PER_WORK);
    }
  look (saver);
  return NULL;
}

TsSaver *
ts_saver_start (TsLive *live, const TsSaverOptions *options)
{
  TsSaver *saver = g_new0 (TsSaver, 1);

  saver->live = ts_live_ref (live);
  saver->options = *options;
  saver->thread = g_thread_new ("live-save", watch, saver);
  return saver;
}

TsSaverCounts
ts_saver_get_counts (TsSaver *saver)
{
  return (TsSaverCounts){ saver->n_saved, saver->n_skipped };
}

void
ts_saver_finish (TsSaver *saver)
{
  ts_live_stop (saver->live);
  g_thread_join (saver->thread);
  ts_live_unref (saver->live);
  g_free (saver);
}
