/* Prints what garbage collection cost a run, and its markers.
 *
 *   cc pauses.c $(pkg-config --cflags --libs threadscope) -o pauses
 */
#include <threadscope/threadscope.h>

static void
print_collections (TsLog *log)
{
  g_autoptr (TsResult) stats = ts_log_make_stats (log);
  gint64 count;
  gint64 longest;

  if (ts_result_get_integer (stats, 0, "gc.collections", &count)
      && ts_result_get_integer (stats, 0, "gc.pause_ns.max", &longest))
    g_print ("%" G_GINT64_FORMAT " collections, the longest %.1f ms\n", count,
             (double) longest / 1e6);
}

static gboolean
print_markers (TsLog *log, GError **error)
{
  g_autoptr (TsEventReader) events = ts_log_read_events (log, "type=marker", NULL, error);

  while (events != NULL && ts_event_reader_next (events))
    {
      g_autofree char *text = ts_event_reader_dup_text (events, "text");

      g_print ("%.3f s: %s\n", (double) ts_event_reader_get_time (events) / 1e9, text);
    }
  return events != NULL;
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (TsLog) log = ts_log_open (argc > 1 ? argv[1] : "-", NULL, NULL, &error);

  if (log != NULL)
    print_collections (log);
  if (log != NULL && print_markers (log, &error))
    return 0;
  g_printerr ("%s\n", error->message);
  return 1;
}
