/* The loader connects the parser to the lanes. (A lane is the index of one capability's events.)
 *
 * The parser calls the on_* functions below, in file order. They note blocks and damage in the
 * loader itself, and copy each piece of records into the lane queue. No event is decoded here: a
 * lane's builder does that, when some thread does the queue's work. The run picker sits between the
 * parser and those functions, and passes on only the chosen run of a file that holds several.
 *
 * ts_loader_read () runs a thread on each core. They take turns to read and parse about one block,
 * and each then builds lanes while another has its turn. So parsing is sequential, and blocks of
 * different capabilities are indexed in parallel.
 *
 * There are three locks. Reading.turn admits one thread to the parser. TsLoader.lock guards what a
 * snapshot copies from the loader, and the queue's own lock guards the lanes. A thread that needs
 * several takes them in that order. */
#include "index/loader.h"

#include <glib/gi18n-lib.h>
#include <inttypes.h>
#include <threadscope/error.h>

#include "base/parallel.h"
#include "base/readers.h"
#include "base/region.h"
#include "format/profile-log.h"
#include "format/run-picker.h"
#include "format/source.h"
#include "index/lane-queue.h"
#include "index/prof-beside.h"

/* The most bytes that a thread reads in one turn: the runtime's 2 MiB block, and a little more. */
#define LONGEST_TURN ((gsize) 9 << 18)

/* Each block of a file may have a core, and a pipe gets this many. */
#define FEWEST_READERS 4

struct TsLoader
{
  TsArena *arena;
  TsRunPicker *picker;
  guint chosen_run; /* or 0 */
  TsLaneQueue *queue;
  guint64 bytes_pushed;

  GMutex lock; /* for all below; the parsing thread, their only writer, reads without it */
  TsHeader *header;
  GPtrArray *extents;
  TsRunHasher hasher;
  TsArray blocks;
  TsArray problems;
  TsTraceState state;
  guint n_runs;
  const char *other_runs;
  const char *folder;
  TsTime expected_end;
  double progress;
  TsFileKind file_kind;
  TsProf *prof;
};

static void on_damage (guint64 offset, guint64 bytes_lost, const char *message, gpointer data);

/* A log that was made from others inherits their problems. */
static void
read_extents (TsLoader *loader, const char *text)
{
  GPtrArray *extents = ts_extents_parse (text);

  if (extents == NULL)
    on_damage (0, strlen (text), _ ("The header is damaged where it gives the range of the cut"),
               loader);
  for (guint i = 0; extents != NULL && i < extents->len; i++)
    {
      const GArray *problems = ((const TsExtent *) extents->pdata[i])->problems;

      for (guint k = 0; k < problems->len; k++)
        {
          const TsProblem *problem = &g_array_index (problems, TsProblem, k);

          on_damage (problem->offset, problem->bytes_lost, problem->message, loader);
        }
    }
  g_mutex_lock (&loader->lock);
  loader->extents = extents;
  g_mutex_unlock (&loader->lock);
}

static void
on_header (TsHeader *header, gpointer data)
{
  TsLoader *loader = data;
  TsHeader *combined =
      loader->header != NULL ? ts_header_combine (loader->header, header) : ts_header_ref (header);

  if (loader->header == NULL && header->extents != NULL)
    read_extents (loader, header->extents);
  g_mutex_lock (&loader->lock);
  g_clear_pointer (&loader->header, ts_header_unref);
  loader->header = combined;
  loader->state = TS_TRACE_LOADING;
  g_mutex_unlock (&loader->lock);
}

static void
on_block (const TsBlock *block, gpointer data)
{
  TsLoader *loader = data;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&loader->lock);

  *(TsBlock *) ts_array_append (&loader->blocks, loader->arena) = *block;
  ts_run_hasher_begin_block (&loader->hasher, block);
}

static void
on_records (const TsRecords *group, gpointer data)
{
  TsLoader *loader = data;

  g_mutex_lock (&loader->lock);
  ts_run_hasher_add (&loader->hasher, group);
  g_mutex_unlock (&loader->lock);
  ts_lane_queue_add_records (loader->queue, group);
}

static void
on_block_end (const TsBlock *block, gpointer data)
{
  TsLoader *loader = data;

  g_mutex_lock (&loader->lock);
  ts_run_hasher_end_block (&loader->hasher);
  g_mutex_unlock (&loader->lock);
  /* The capability's events are now complete up to the flush. */
  ts_lane_queue_add_frontier (loader->queue, loader->header, block->cap, block->flushed);
}

static void
on_gap (guint16 cap, gpointer data)
{
  TsLoader *loader = data;

  ts_lane_queue_add_gap (loader->queue, loader->header, cap);
}

static void
add_problem (TsLoader *loader, guint64 offset, guint64 bytes_lost, const char *message)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&loader->lock);

  *(TsProblem *) ts_array_append (&loader->problems, loader->arena) =
      (TsProblem){ offset, bytes_lost, ts_arena_strdup (loader->arena, message) };
}

static void
on_damage (guint64 offset, guint64 bytes_lost, const char *message, gpointer data)
{
  TsLoader *loader = data;

  if (loader->problems.length < TS_MAX_PROBLEMS)
    add_problem (loader, offset, bytes_lost, message);
  else if (loader->problems.length == TS_MAX_PROBLEMS)
    add_problem (loader, offset, bytes_lost, _ ("There is more damage, which is not listed"));
}

const TsParserSink ts_loader_sink = { on_header,    on_block, on_records,
                                      on_block_end, on_gap,   on_damage };

TsLoader *
ts_loader_new (void)
{
  return ts_loader_new_for_run (0);
}

TsLoader *
ts_loader_new_for_run (guint run)
{
  TsLoader *loader = g_atomic_rc_box_new0 (TsLoader);

  loader->arena = ts_arena_new ();
  loader->chosen_run = run;
  loader->picker = ts_run_picker_new (MAX (run, 1), &ts_loader_sink, loader);
  loader->queue = ts_lane_queue_new (loader->arena);
  loader->blocks = TS_ARRAY_OF (TsBlock);
  loader->problems = TS_ARRAY_OF (TsProblem);
  loader->progress = -1;
  ts_run_hasher_init (&loader->hasher);
  g_mutex_init (&loader->lock);
  return loader;
}

TsLoader *
ts_loader_ref (TsLoader *loader)
{
  return g_atomic_rc_box_acquire (loader);
}

static void
loader_clear (gpointer data)
{
  TsLoader *loader = data;

  ts_lane_queue_free (loader->queue);
  ts_run_picker_free (loader->picker);
  g_clear_pointer (&loader->header, ts_header_unref);
  g_clear_pointer (&loader->extents, g_ptr_array_unref);
  g_clear_pointer (&loader->prof, ts_prof_unref);
  ts_arena_unref (loader->arena);
  ts_run_hasher_clear (&loader->hasher);
  g_mutex_clear (&loader->lock);
}

void
ts_loader_unref (TsLoader *loader)
{
  g_atomic_rc_box_release_full (loader, loader_clear);
}

static gboolean
parse (TsLoader *loader, const guint8 *bytes, gsize size, GError **error)
{
  if (!ts_run_picker_push (loader->picker, bytes, size, error))
    return FALSE;
  loader->bytes_pushed += size;
  ts_lane_queue_flush (loader->queue);
  return TRUE;
}

gboolean
ts_loader_push (TsLoader *loader, const guint8 *bytes, gsize size, GError **error)
{
  gboolean is_eventlog = parse (loader, bytes, size, error);

  ts_lane_queue_work (loader->queue, FALSE);
  return is_eventlog;
}

void
ts_loader_settle (TsLoader *loader, int open_cap)
{
  ts_lane_queue_settle (loader->queue, open_cap);
}

void
ts_loader_place_late_events (TsLoader *loader)
{
  ts_lane_queue_place_late_events (loader->queue);
}

static void
on_idle (gpointer loader)
{
  ts_loader_settle (loader, -1);
}

void
ts_loader_set_run_id (TsLoader *loader, TsRunId id)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&loader->lock);

  loader->hasher.id = id;
}

void
ts_loader_end (TsLoader *loader, TsEnding ending, guint64 size, const char *reason)
{
  g_autofree char *cut_short = NULL;

  ts_lane_queue_finish (loader->queue);

  if (ending.truncated || reason != NULL)
    {
      cut_short = g_strdup_printf (
          _ ("The log is cut short at byte %" PRIu64 ". %s"), size,
          reason != NULL
              ? reason
              : _ ("The program was killed or is still running, so its last events are missing"));
      add_problem (loader, size - ending.bytes_left, ending.bytes_left,
                   ending.truncated ? cut_short : reason);
    }
  g_mutex_lock (&loader->lock);
  ts_run_hasher_finish (&loader->hasher);
  loader->state = ending.truncated ? TS_TRACE_TRUNCATED : TS_TRACE_COMPLETE;
  g_mutex_unlock (&loader->lock);
}

static void
count_runs (TsLoader *loader)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&loader->lock);
  g_autofree char *message = NULL;

  loader->n_runs = ts_run_picker_get_n_runs (loader->picker);
  if (loader->n_runs == 1 || loader->chosen_run > 0)
    return;
  message = g_strdup_printf (_ ("The file holds %u runs, one after another, and only the first was "
                                "read. Choose a run by its number, as in --run 2"),
                             loader->n_runs);
  loader->other_runs = ts_arena_strdup (loader->arena, message);
}

gboolean
ts_loader_finish (TsLoader *loader, const char *reason, GError **error)
{
  TsEnding ending;
  guint64 offset;

  if (!ts_run_picker_finish (loader->picker, &ending, &offset, error))
    return FALSE;
  count_runs (loader);
  ts_loader_end (loader, ending, offset, reason);
  return TRUE;
}

static TsTime
probe_end (const TsLoader *loader, const TsSource *source)
{
  g_autoptr (GArray) blocks =
      ts_source_list_blocks (source, ((const TsBlock *) ts_array_at (&loader->blocks, 0))->offset);
  TsTime end = TS_TIME_NONE;

  for (guint i = 0; blocks != NULL && i < blocks->len; i++)
    end = MAX (end, g_array_index (blocks, TsBlock, i).flushed);
  return end;
}

static void
note_progress (TsLoader *loader, const TsSource *source, gboolean had_blocks)
{
  TsTime end =
      !had_blocks && loader->blocks.length > 0 ? probe_end (loader, source) : loader->expected_end;

  g_mutex_lock (&loader->lock);
  loader->expected_end = end;
  loader->progress = ts_source_get_progress (source);
  g_mutex_unlock (&loader->lock);
}

typedef struct
{
  TsLoader *loader;
  TsSource *source;
  GMutex turn; /* held by the thread that reads and parses */
  gboolean has_ended;
  GError *failure; /* of the source */
  GError *refusal; /* of the parser */
} Reading;

/* Takes a turn: reads and parses until a new block begins. Returns whether more input follows. */
static gboolean
read_block (Reading *reading)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&reading->turn);
  TsLoader *loader = reading->loader;
  guint64 limit = loader->bytes_pushed + LONGEST_TURN;
  gsize n_blocks = loader->blocks.length;
  const guint8 *bytes;
  gsize size;

  while (!reading->has_ended && loader->blocks.length == n_blocks && loader->bytes_pushed < limit)
    {
      reading->has_ended = !ts_source_read (reading->source, &bytes, &size, &reading->failure)
                           || size == 0 || !parse (loader, bytes, size, &reading->refusal)
                           || !ts_region_check_room (&reading->failure);
      note_progress (loader, reading->source, n_blocks > 0);
    }
  return !reading->has_ended;
}

/* A thread indexes the block that it has read: to move the bytes to another core's cache would
 * cost as much as to parse them. */
static gpointer
read_and_index (gpointer data)
{
  Reading *reading = data;

  while (read_block (reading))
    ts_lane_queue_work (reading->loader->queue, TRUE);
  ts_lane_queue_work (reading->loader->queue, FALSE);
  return NULL;
}

static const char *
explain_early_end (const GError *failure)
{
  if (g_error_matches (failure, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return _ ("Loading was stopped there");
  return failure != NULL ? failure->message : NULL;
}

static gboolean
read_eventlog (TsLoader *loader, TsSource *source, const char *path, GError **error)
{
  g_autoptr (GError) failure = NULL;
  Reading reading = { loader, source };
  struct stat status;
  gsize n_blocks = ts_input_stat (path, &status) ? (gsize) status.st_size / LONGEST_TURN : 0;

  ts_source_on_idle (source, on_idle, loader);
  g_mutex_init (&reading.turn);
  ts_run_in_parallel ("load", MAX (n_blocks, FEWEST_READERS), read_and_index, &reading);
  g_mutex_clear (&reading.turn);
  failure = reading.failure;

  if (reading.refusal != NULL)
    {
      g_propagate_error (error, reading.refusal);
      return FALSE;
    }
  if (failure != NULL && loader->header == NULL)
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return FALSE;
    }
  return ts_loader_finish (loader, explain_early_end (failure), error);
}

static void
push_converted (const guint8 *bytes, gsize size, gpointer data)
{
  const Reading *reading = data;

  ts_loader_push (reading->loader, bytes, size, NULL);
  note_progress (reading->loader, reading->source, TRUE);
}

/* Takes @prof, which may be NULL. */
static void
set_prof (TsLoader *loader, TsProf *prof)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&loader->lock);

  loader->prof = prof;
}

static gboolean
read_prof (Reading *reading, TsLines *lines)
{
  g_autoptr (TsProf) prof = ts_prof_read (lines);

  if (prof->stacks->len > 0)
    {
      set_prof (reading->loader, ts_prof_ref (prof));
      ts_log_from_prof (prof, push_converted, reading);
    }
  else if (lines->error == NULL)
    g_set_error_literal (
        &lines->error, TS_ERROR, TS_ERROR_NOT_A_LOG,
        prof->n_retainer_censuses > 0
            ? _ ("This retainer profile (.prof) has only the names of sets. Open the .hp file or "
                 "the eventlog beside it, whose bands it names")
            : _ ("This time profile (.prof) ends before its first stack"));
  return prof->stacks->len > 0;
}

static gboolean
read_profile (TsLoader *loader, TsSource *source, GError **error)
{
  g_auto (TsLines) lines = ts_lines_of (source);
  Reading reading = { loader, source };
  TsEnding ending;
  guint64 offset;

  if (!(loader->file_kind == TS_FILE_HP ? ts_log_from_hp (&lines, push_converted, &reading)
                                        : read_prof (&reading, &lines)))
    {
      g_propagate_error (error, g_steal_pointer (&lines.error));
      return FALSE;
    }
  if (!ts_run_picker_finish (loader->picker, &ending, &offset, error))
    return FALSE;
  count_runs (loader);
  ending.truncated = lines.error != NULL;
  ts_loader_end (loader, ending, lines.offset, explain_early_end (lines.error));
  return TRUE;
}

gboolean
ts_loader_read (TsLoader *loader, const char *path, GCancellable *cancellable, GError **error)
{
  g_autoptr (TsSource) source = ts_source_open (path, cancellable, error);
  g_autoptr (TsSnapshot) log = NULL;
  g_autofree char *folder = g_path_get_dirname (path);
  TsFileKind kind;

  if (source == NULL)
    return FALSE;
  kind = ts_sniff_kind (source);
  g_mutex_lock (&loader->lock);
  loader->file_kind = kind;
  loader->folder = ts_arena_strdup (loader->arena, folder);
  g_mutex_unlock (&loader->lock);
  if (!(kind == TS_FILE_EVENTLOG ? read_eventlog (loader, source, path, error)
                                 : read_profile (loader, source, error)))
    return FALSE;
  if (loader->prof == NULL)
    set_prof (loader, ts_prof_find_beside (path, log = ts_loader_snapshot (loader), cancellable));
  return TRUE;
}

double
ts_loader_get_progress (TsLoader *loader)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&loader->lock);

  return loader->progress;
}

TsSnapshot *
ts_loader_snapshot (TsLoader *loader)
{
  TsSnapshot *snapshot = ts_snapshot_new (loader->arena);
  g_autoptr (GArray) lanes = NULL;

  g_mutex_lock (&loader->lock);
  lanes = ts_lane_queue_copy_lanes (loader->queue);
  snapshot->header = loader->header != NULL ? ts_header_ref (loader->header) : NULL;
  snapshot->extents = loader->extents != NULL ? g_ptr_array_ref (loader->extents) : NULL;
  snapshot->state = loader->state;
  snapshot->run_id = loader->hasher.id;
  snapshot->blocks = loader->blocks;
  snapshot->problems = loader->problems;
  snapshot->run_number = MAX (loader->chosen_run, 1);
  snapshot->n_runs = loader->n_runs;
  snapshot->other_runs = loader->other_runs;
  snapshot->folder = loader->folder;
  snapshot->file_kind = loader->file_kind;
  snapshot->prof = loader->prof != NULL ? ts_prof_ref (loader->prof) : NULL;
  snapshot->expected_end = loader->expected_end;
  g_mutex_unlock (&loader->lock);

  ts_snapshot_seal (snapshot, lanes);
  return snapshot;
}
