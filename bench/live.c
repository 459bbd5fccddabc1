/* bench-live SECONDS FIFO: writes 20 MB/s into a FIFO that is followed with a history of 100 MB.
 * Prints the peak memory of each tenth of the run, and how long blocks took to reach a snapshot. */
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "format/writer.h"
#include "live/live.h"

#define BLOCKS_A_SECOND 10
#define RUNS_A_BLOCK 58824 /* of 34 bytes */
#define PERIOD (TS_SECOND / BLOCKS_A_SECOND)
#define N_CAPS 4
#define N_PARTS 10

typedef struct
{
  const char *path;
  guint n_blocks;
  _Atomic gint64 *written; /* when each block's write began */
} Pacer;

static void
fill_block (TsWriter *writer, guint index)
{
  for (guint i = 0; i < RUNS_A_BLOCK; i++)
    {
      TsEvent event = { .time = index * PERIOD + 1 + i * (PERIOD / RUNS_A_BLOCK),
                        .thread = 1 + i % 50 * N_CAPS + index % N_CAPS,
                        .cap = index % N_CAPS,
                        .kind = TS_EVENT_RUN_THREAD };

      ts_writer_add (writer, &event);
      event.time += 500 + i % 700;
      event.kind = TS_EVENT_STOP_THREAD;
      event.status = TS_STOP_YIELD;
      ts_writer_add (writer, &event);
    }
}

static gpointer
write_paced (gpointer data)
{
  Pacer *pacer = data;
  g_autoptr (TsHeader) header = ts_header_new_current ();
  g_autoptr (TsOutput) output = ts_output_open (pacer->path, NULL);
  g_autoptr (TsWriter) writer = ts_writer_new (header, output);
  gint64 start = g_get_monotonic_time ();

  for (guint i = 0; i < pacer->n_blocks; i++)
    {
      gint64 early;

      fill_block (writer, i);
      early = start + i * PERIOD / TS_US - g_get_monotonic_time ();
      g_usleep (MAX (early, 0));
      pacer->written[i] = g_get_monotonic_time ();
      ts_writer_flush (writer);
    }
  ts_writer_finish (writer);
  ts_output_close (output, NULL);
  return NULL;
}

static double
resident_bytes (void)
{
  g_autofree char *text = NULL;

  if (!g_file_get_contents ("/proc/self/statm", &text, NULL, NULL))
    return 0;
  return g_ascii_strtod (strchr (text, ' '), NULL) * getpagesize ();
}

static int
compare_delays (gconstpointer a, gconstpointer b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

static void
watch (TsLive *live, const Pacer *pacer, double *delays, double *peaks)
{
  guint64 changes = 0;

  for (guint next = 0; next < pacer->n_blocks;)
    {
      double *peak = &peaks[(gsize) next * N_PARTS / pacer->n_blocks];
      g_autoptr (TsSnapshot) snapshot = NULL;
      double resident;

      changes = ts_live_wait (live, changes, g_get_monotonic_time () + G_USEC_PER_SEC);
      snapshot = ts_live_snapshot (live);
      for (;
           next < pacer->n_blocks
           && snapshot->span.end > next * PERIOD + (RUNS_A_BLOCK - 1) * (PERIOD / RUNS_A_BLOCK) + 1;
           next++)
        delays[next] = (double) (g_get_monotonic_time () - pacer->written[next]) / G_USEC_PER_SEC;
      resident = resident_bytes ();
      *peak = MAX (*peak, resident);
    }
}

int
main (int argc, char **argv)
{
  g_autoptr (TsLive) live = NULL;
  g_autofree double *delays = NULL;
  double peaks[N_PARTS] = { 0 };
  TsLiveStatus status;
  guint64 seconds;
  GThread *thread;
  Pacer pacer;

  if (argc != 3 || !g_ascii_string_to_unsigned (argv[1], 10, 1, 86400, &seconds, NULL)
      || mkfifo (argv[2], 0600) != 0)
    {
      g_printerr ("usage: bench-live SECONDS NEW-FIFO\n");
      return 2;
    }
  pacer = (Pacer){ argv[2], seconds * BLOCKS_A_SECOND,
                   g_new0 (_Atomic gint64, seconds *BLOCKS_A_SECOND) };
  delays = g_new0 (double, pacer.n_blocks);
  live = ts_live_follow (pacer.path, &(TsKeep){ .bytes = 100000000 }, NULL);
  thread = g_thread_new ("writer", write_paced, &pacer);
  watch (live, &pacer, delays, peaks);
  g_thread_join (thread);
  unlink (pacer.path);
  g_free (pacer.written);

  status = ts_live_get_status (live);
  qsort (delays, pacer.n_blocks, sizeof *delays, compare_delays);
  printf ("{");
  for (guint i = 0; i < N_PARTS; i++)
    printf ("\"peak_%u\": %.0f, ", i + 1, peaks[i]);
  printf ("\"median_s\": %f, \"p99_s\": %f, \"worst_s\": %f, \"trims\": %u, \"indexed\": %.0f, "
          "\"dropped\": %.0f}\n",
          delays[pacer.n_blocks / 2], delays[pacer.n_blocks * 99 / 100], delays[pacer.n_blocks - 1],
          status.n_trims, (double) status.bytes_indexed, (double) status.bytes_dropped);
  return 0;
}
