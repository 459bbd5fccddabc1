/* bench-live SECONDS FILE: writes a log at 20 MB/s, ten batches a second, and prints the monotonic
 * clock, in microseconds, as each write begins. A batch ends with its number in binary, to be read
 * off the screen: a capability that runs is a 1, and one that collects is a 0. */
#include <stdio.h>

#include "format/writer.h"
#include "support/shortcuts.h"

#define BATCHES_A_SECOND 10
#define PERIOD (TS_SECOND / BATCHES_A_SECOND)
#define N_CAPS 6
#define RUNS_A_BLOCK (58824 / N_CAPS) /* of 34 bytes */
#define RUN_PITCH (PERIOD / 2 / RUNS_A_BLOCK)

static void
add_run (TsWriter *writer, guint16 cap, guint32 thread, TsRange range)
{
  TsEvent event = {
    .time = range.start, .thread = thread, .cap = cap, .kind = TS_EVENT_RUN_THREAD
  };

  ts_writer_add (writer, &event);
  event.time = range.end;
  event.kind = TS_EVENT_STOP_THREAD;
  event.status = TS_STOP_YIELD;
  ts_writer_add (writer, &event);
}

static void
fill_block (TsWriter *writer, guint batch, guint16 cap)
{
  TsTime start = batch * PERIOD + 1;
  TsRange digit = { start + PERIOD / 2, start + PERIOD - 1 };

  for (guint i = 0; i < RUNS_A_BLOCK; i++, start += RUN_PITCH)
    add_run (writer, cap, 1 + i % 50 * N_CAPS + cap, (TsRange){ start, start + 500 + i % 700 });
  if (batch >> cap & 1)
    add_run (writer, cap, 1 + cap, digit);
  else
    {
      ts_writer_add_fields (writer, TS_EVENT_GC_START, digit.start, cap, NULL, 0);
      ts_writer_add_fields (writer, TS_EVENT_GC_WORK, digit.start, cap, NULL, 0);
      ts_writer_add_fields (writer, TS_EVENT_GC_END, digit.end, cap, NULL, 0);
    }
}

static void
write_paced (TsOutput *output, guint n_batches)
{
  g_autoptr (TsHeader) header = ts_header_new_current ();
  g_autoptr (TsWriter) writer = ts_writer_new (header, output);
  gint64 start = g_get_monotonic_time ();

  for (guint i = 0; i < n_batches; i++)
    {
      gint64 early;

      for (guint16 cap = 0; cap < N_CAPS; cap++)
        fill_block (writer, i, cap);
      early = start + i * PERIOD / TS_US - g_get_monotonic_time ();
      g_usleep (MAX (early, 0));
      printf ("%" G_GINT64_FORMAT "\n", g_get_monotonic_time ());
      ts_writer_flush (writer);
    }
  ts_writer_finish (writer);
}

int
main (int argc, char **argv)
{
  g_autoptr (TsOutput) output = NULL;
  guint64 seconds;

  if (argc == 3 && g_ascii_string_to_unsigned (argv[1], 10, 1, 86400, &seconds, NULL))
    output = ts_output_open (argv[2], NULL);
  if (output == NULL)
    {
      g_printerr ("usage: bench-live SECONDS FILE\n");
      return 2;
    }
  write_paced (output, seconds * BATCHES_A_SECOND);
  return ts_output_close (output, NULL) ? 0 : 1;
}
