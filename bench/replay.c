/* Writes a log that plays another several times over, as if the program had gone on for longer.
 * Times, threads, tasks and running totals are shifted, and the program starts and ends once. */
#include "format/parser.h"
#include "format/record.h"
#include "format/source.h"
#include "format/writer.h"

#define N_SPARK_TOTALS 6

/* Of a capability: the spark counters, and then the bytes allocated. */
typedef guint64 Totals[N_SPARK_TOTALS + 1];

typedef struct
{
  TsTime time;
  guint32 thread;
  Totals totals[TS_MAX_CAPS + 1];
} Position;

typedef struct
{
  TsOutput *output;
  TsWriter *writer;
  TsKindSet left_out;
  guint64 pass;
  Position start; /* of this pass */
  Position reached;
} Replay;

static void
start_writing (TsHeader *header, gpointer data)
{
  Replay *replay = data;

  if (replay->writer == NULL)
    replay->writer = ts_writer_new (header, replay->output);
}

static void
add_shifting_fields (Replay *replay, const TsEvent *event)
{
  guint cap = MIN (event->cap, TS_MAX_CAPS);
  const guint64 *start = replay->start.totals[cap];
  guint64 *reached = replay->reached.totals[cap];
  TsValue values[TS_MAX_FIELDS];
  guint n_values = ts_event_read (event, values);

  if (event->kind == TS_EVENT_SPARK_COUNTERS)
    for (guint i = 0; i < N_SPARK_TOTALS; i++)
      reached[i] = values[i].number += start[i];
  else if (event->kind == TS_EVENT_HEAP_ALLOCATED)
    reached[N_SPARK_TOTALS] = values[1].number += start[N_SPARK_TOTALS];
  else
    values[0].number += replay->pass << 48; /* a task is named by its address */
  if (event->kind == TS_EVENT_TASK_CREATE)
    values[2].number += replay->pass << 22; /* above any id of the kernel's */
  ts_writer_add_fields (replay->writer, event->kind, event->time, event->cap, values, n_values);
}

static void
add_run (const TsRecords *group, gpointer data)
{
  Replay *replay = data;
  TsKindSet with_fields =
      TS_KINDS (TS_EVENT_SPARK_COUNTERS, TS_EVENT_HEAP_ALLOCATED, TS_EVENT_TASK_CREATE,
                TS_EVENT_TASK_MIGRATE, TS_EVENT_TASK_DELETE);

  for (const guint8 *record = group->records; record < group->records + group->size;)
    {
      TsEvent event = { .cap = group->cap };

      record = ts_record_decode (group->header, record, &event);
      event.time += replay->start.time;
      event.thread += ts_kind_names_thread (event.kind) ? replay->start.thread : 0;
      if (event.kind == TS_EVENT_STOP_THREAD && event.status == TS_STOP_BLACK_HOLE
          && event.info != 0)
        event.info += replay->start.thread;
      replay->reached.time = MAX (replay->reached.time, event.time);
      replay->reached.thread = MAX (replay->reached.thread, event.thread);
      if (ts_kind_set_has (&with_fields, event.kind))
        add_shifting_fields (replay, &event);
      else if (!ts_kind_set_has (&replay->left_out, event.kind))
        ts_writer_add (replay->writer, &event);
    }
}

static void
ignore_block (const TsBlock *block, gpointer data)
{
}

static void
ignore_gap (guint16 cap, gpointer data)
{
}

static void
warn_of_damage (guint64 offset, guint64 bytes_lost, const char *message, gpointer data)
{
  g_printerr ("%s\n", message);
}

static gboolean
play (Replay *replay, const char *path, GError **error)
{
  static const TsParserSink sink = { start_writing, ignore_block, add_run,
                                     ignore_block,  ignore_gap,   warn_of_damage };
  g_autoptr (TsSource) source = ts_source_open (path, NULL, error);
  g_autoptr (TsParser) parser = ts_parser_new (&sink, replay);
  const guint8 *bytes;
  gsize size = 1;
  TsEnding ending;

  if (source == NULL)
    return FALSE;
  while (size > 0)
    if (!ts_source_read (source, &bytes, &size, error)
        || !ts_parser_push (parser, bytes, size, error))
      return FALSE;
  return ts_parser_finish (parser, &ending, error);
}

static gboolean
play_all (Replay *replay, const char *path, guint64 n_passes, GError **error)
{
  const TsKindSet none = { { 0 } };
  TsKindSet opening =
      TS_KINDS (TS_EVENT_CAPSET_CREATE, TS_EVENT_CAPSET_ADD_CAP, TS_EVENT_CAP_CREATE,
                TS_EVENT_WALL_CLOCK, TS_EVENT_PID, TS_EVENT_PARENT_PID, TS_EVENT_RTS_NAME,
                TS_EVENT_ARGUMENTS, TS_EVENT_ENVIRONMENT, TS_EVENT_HEAP_SETTINGS);
  TsKindSet closing =
      TS_KINDS (TS_EVENT_CAPSET_DELETE, TS_EVENT_CAPSET_REMOVE_CAP, TS_EVENT_CAP_DELETE);

  for (; replay->pass < n_passes; replay->pass++)
    {
      replay->start = replay->reached;
      replay->left_out = ts_kind_set_union (replay->pass > 0 ? opening : none,
                                            replay->pass < n_passes - 1 ? closing : none);
      if (!play (replay, path, error))
        return FALSE;
    }
  ts_writer_finish (replay->writer);
  return ts_output_close (replay->output, error);
}

int
main (int argc, char **argv)
{
  g_autofree Replay *replay = g_new0 (Replay, 1);
  g_autoptr (GError) error = NULL;
  guint64 n_passes;

  if (argc != 4)
    {
      g_printerr ("Usage: bench-replay IN TIMES OUT\n");
      return 2;
    }
  if (g_ascii_string_to_unsigned (argv[2], 10, 1, 1000, &n_passes, &error))
    replay->output = ts_output_open (argv[3], &error);
  if (replay->output == NULL || !play_all (replay, argv[1], n_passes, &error))
    g_printerr ("%s\n", error->message);
  g_clear_pointer (&replay->writer, ts_writer_free);
  g_clear_pointer (&replay->output, ts_output_free);
  return error != NULL;
}
