#include "analysis/threads/thread-table.h"

#include <glib/gi18n-lib.h>

#include "analysis/table/spec.h"
#include "analysis/threads/thread-groups.h"
#include "base/hash.h"

#define N_NAMING_COLUMNS 2
#define N_TIME_COLUMNS G_N_ELEMENTS (time_columns)

/* The columns of times. Each is the sum of the parts from a first to a last. */
/* clang-format off */
#define FOR_EACH_TIME(X) \
  X ("lifetime_ns", N_ ("Lifetime"), 0, TS_N_THREAD_PARTS - 1, \
     N_ ("Its time alive within the range")) \
  X ("running_ns", N_ ("Running"), TS_THREAD_RUNNING, TS_THREAD_RUNNING, \
     N_ ("On a capability, or in an unsafe foreign call")) \
  X ("runnable_ns", N_ ("Runnable"), TS_THREAD_RUNNABLE, TS_THREAD_RUNNABLE, \
     N_ ("Ready, but waiting for a capability")) \
  X ("blocked_ns", N_ ("Blocked"), TS_THREAD_MVAR, TS_THREAD_BLOCKED_OTHER, \
     N_ ("From a stop until the wake-up, for any reason")) \
  X ("foreign_ns", N_ ("Foreign"), TS_THREAD_FOREIGN, TS_THREAD_FOREIGN, \
     N_ ("In safe foreign calls")) \
  X ("gc_ns", N_ ("GC"), TS_THREAD_STOPPED_BY_GC, TS_THREAD_STOPPED_BY_GC, \
     N_ ("Held up by a collection, or by the wait for one to start")) \
  X ("mvar_ns", N_ ("MVar"), TS_THREAD_MVAR, TS_THREAD_MVAR, \
     N_ ("Blocked on an MVar")) \
  X ("black_hole_ns", N_ ("Black hole"), TS_THREAD_BLACK_HOLE, TS_THREAD_BLACK_HOLE, \
     N_ ("Blocked on a thunk that another thread is evaluating")) \
  X ("stm_ns", N_ ("STM"), TS_THREAD_STM, TS_THREAD_STM, \
     N_ ("Blocked in an STM retry")) \
  X ("io_ns", N_ ("I/O"), TS_THREAD_IO, TS_THREAD_IO, \
     N_ ("Waiting for input or output")) \
  X ("delay_ns", N_ ("Asleep"), TS_THREAD_DELAY, TS_THREAD_DELAY, \
     N_ ("Asleep in threadDelay")) \
  X ("throw_to_ns", N_ ("throwTo"), TS_THREAD_THROW_TO, TS_THREAD_THROW_TO, \
     N_ ("Blocked in throwTo")) \
  X ("other_ns", N_ ("Other"), TS_THREAD_BLOCKED_OTHER, TS_THREAD_BLOCKED_OTHER, \
     N_ ("Blocked for another reason")) \
  X ("unknown_ns", N_ ("Unknown"), TS_THREAD_UNKNOWN, TS_THREAD_UNKNOWN, \
     N_ ("The log lacks the events that would tell"))
/* clang-format on */
#define AS_PARTS(key, title, first, last, meaning) { first, last },
#define AS_COLUMN(key, title, first, last, meaning) { key, title, TS_UNIT_DURATION, meaning },

static const struct
{
  guint first;
  guint last;
} time_columns[] = { FOR_EACH_TIME (AS_PARTS) };

static const TsColumnSpec thread_columns[] = {
  { "id", N_ ("Thread"), TS_UNIT_ID, N_ ("The thread’s number") },
  { "label", N_ ("Label"), TS_UNIT_TEXT, N_ ("The last label that labelThread gave it") },
  FOR_EACH_TIME (AS_COLUMN)
};

static const TsColumnSpec group_columns[] = {
  { "threads", N_ ("Threads"), TS_UNIT_COUNT, N_ ("How many threads the group has") },
  { "label", N_ ("Label"), TS_UNIT_TEXT, N_ ("What their labels have in common") },
  FOR_EACH_TIME (AS_COLUMN)
};

typedef struct
{
  TsThreadTotals *totals;
  GArray *positions;
} Rows;

typedef struct
{
  char *name;
  gint64 n_threads;
  TsTime ns[N_TIME_COLUMNS];
} Group;

static const TsThread *
thread_at (const TsThreadTotals *totals, guint32 position)
{
  return ts_array_at (&totals->threads->table, position);
}

static TsTime
time_in (const TsThreadTotals *totals, guint32 position, guint column)
{
  return ts_thread_totals_get (totals, position, time_columns[column].first,
                               time_columns[column].last);
}

static TsCell
compute_cell (gconstpointer owner, gsize row, guint column)
{
  const Rows *rows = owner;
  guint32 position = g_array_index (rows->positions, guint32, row);

  if (column >= N_NAMING_COLUMNS)
    return ts_cell_integer (time_in (rows->totals, position, column - N_NAMING_COLUMNS));
  return column == 0 ? ts_cell_integer (thread_at (rows->totals, position)->id)
                     : ts_cell_text (ts_thread_label (thread_at (rows->totals, position)));
}

static void
rows_free (gpointer data)
{
  Rows *rows = data;

  ts_thread_totals_unref (rows->totals);
  g_array_unref (rows->positions);
  g_free (rows);
}

static char *
group_name (const TsThread *thread, const GRegex *pattern)
{
  GString *name = g_string_new (NULL);

  if (!ts_thread_name_group (thread, pattern, name))
    g_string_truncate (name, 0);
  return g_string_free (name, FALSE);
}

static gboolean
label_has (const TsThread *thread, const char *folded)
{
  g_autofree char *label =
      thread->label_length > 0 ? ts_text_fold_case (ts_thread_label (thread)) : NULL;

  return label != NULL && strstr (label, folded) != NULL;
}

static gboolean
is_in_group (const TsThread *thread, const TsThreadChoice *choice)
{
  g_autofree char *name = group_name (thread, choice->pattern);

  return g_str_equal (name, choice->group);
}

static GArray *
choose (const TsThreadTotals *totals, const TsThreadChoice *choice, GCancellable *cancellable)
{
  g_autofree char *search =
      ts_text_fold_case (ts_text (choice->search != NULL ? choice->search : ""));
  guint64 id = G_MAXUINT64;
  GArray *chosen;

  if (*g_strstrip (search) == '\0' && choice->group == NULL)
    return g_array_ref (totals->positions);
  g_ascii_string_to_unsigned (search, 10, 0, G_MAXUINT32, &id, NULL);
  chosen = g_array_new (FALSE, FALSE, sizeof (guint32));
  for (guint i = 0; i < totals->positions->len && !g_cancellable_is_cancelled (cancellable); i++)
    {
      guint32 position = g_array_index (totals->positions, guint32, i);
      const TsThread *thread = thread_at (totals, position);

      if ((*search == '\0' || thread->id == id || label_has (thread, search))
          && (choice->group == NULL || is_in_group (thread, choice)))
        g_array_append_val (chosen, position);
    }
  return chosen;
}

static void
group_free (gpointer group)
{
  g_free (((Group *) group)->name);
  g_free (group);
}

static void
add_to_group (Group *group, const TsThreadTotals *totals, guint32 position)
{
  group->n_threads++;
  for (guint i = 0; i < N_TIME_COLUMNS; i++)
    if (__builtin_add_overflow (group->ns[i], time_in (totals, position, i), &group->ns[i]))
      group->ns[i] = G_MAXINT64;
}

static void
add_group_row (gpointer data, gpointer table)
{
  const Group *group = data;
  TsCell cells[N_NAMING_COLUMNS + N_TIME_COLUMNS] = {
    ts_cell_integer (group->n_threads),
    ts_cell_text (ts_text (*group->name != '\0' ? group->name : NULL)),
  };

  for (guint i = 0; i < N_TIME_COLUMNS; i++)
    cells[N_NAMING_COLUMNS + i] = ts_cell_integer (group->ns[i]);
  ts_table_add_row (table, cells);
}

static TsTable *
groups_table (const TsThreadTotals *totals, const GArray *positions, const GRegex *pattern,
              GCancellable *cancellable)
{
  g_autoptr (GPtrArray) groups = g_ptr_array_new_with_free_func (group_free);
  g_autoptr (GHashTable) by_name = g_hash_table_new (ts_string_hash, g_str_equal);
  TsTable *table = ts_table_new (group_columns, G_N_ELEMENTS (group_columns));

  for (guint i = 0; i < positions->len && !g_cancellable_is_cancelled (cancellable); i++)
    {
      guint32 position = g_array_index (positions, guint32, i);
      g_autofree char *name = group_name (thread_at (totals, position), pattern);
      Group *group = g_hash_table_lookup (by_name, name);

      if (group == NULL)
        {
          group = g_new0 (Group, 1);
          group->name = g_steal_pointer (&name);
          g_hash_table_insert (by_name, group->name, group);
          g_ptr_array_add (groups, group);
        }
      add_to_group (group, totals, position);
    }
  g_ptr_array_foreach (groups, add_group_row, table);
  return table;
}

static TsTable *
threads_table (const TsThreadTotals *totals, GArray *positions)
{
  TsTable *table = ts_table_new (thread_columns, G_N_ELEMENTS (thread_columns));
  Rows *rows = g_new (Rows, 1);

  *rows = (Rows){ ts_thread_totals_ref (totals), g_array_ref (positions) };
  ts_table_compute_rows (table, positions->len, compute_cell, rows, rows_free);
  return table;
}

TsTable *
ts_thread_table_new (const TsThreadTotals *totals, const TsThreadChoice *choice,
                     GCancellable *cancellable)
{
  g_autoptr (GArray) positions = choose (totals, choice, cancellable);
  g_autoptr (TsTable) table = choice->is_grouped && choice->group == NULL
                                  ? groups_table (totals, positions, choice->pattern, cancellable)
                                  : threads_table (totals, positions);

  return g_cancellable_is_cancelled (cancellable) ? NULL : g_steal_pointer (&table);
}

gssize
ts_thread_table_find (const TsTable *table, const TsThreads *threads, guint32 id)
{
  guint32 wanted = ts_id_map_lookup (threads->numbers, id);
  gsize low = 0;
  gsize high = table->n_rows;

  while (low < high)
    {
      gsize row = low + (high - low) / 2;
      guint32 position =
          ts_id_map_lookup (threads->numbers, (guint32) ts_table_get (table, row, 0).integer);

      if (position == wanted)
        return (gssize) row;
      if (position < wanted)
        low = row + 1;
      else
        high = row;
    }
  return -1;
}

static TsTable *
tabulate (const TsScope *scope, TsThreadChoice choice, GCancellable *cancellable)
{
  g_autoptr (TsThreadTotals) totals = ts_thread_totals_new (scope, cancellable);

  return totals != NULL ? ts_thread_table_new (totals, &choice, cancellable) : NULL;
}

TS_TABLE_BUILDER (build_threads) { return tabulate (scope, (TsThreadChoice){ 0 }, cancellable); }

const TsTableSpec ts_threads_table = {
  .name = "threads",
  .summary = N_ ("Each thread’s time running, runnable, blocked and in foreign calls"),
  TS_COLUMNS (thread_columns),
  .order = "id",
  .needs = TS_NEEDS_SCHEDULER_EVENTS,
  .command = "threads",
  .report_heading = N_ ("Threads that ran longest"),
  .report_order = "running_ns",
  .build = build_threads,
};

TS_TABLE_BUILDER (build_groups)
{
  g_autoptr (GRegex) pattern = NULL;

  if (!ts_group_parameter_compile (options->argument, &pattern, error))
    return NULL;
  return tabulate (scope, (TsThreadChoice){ .is_grouped = TRUE, .pattern = pattern }, cancellable);
}

const TsTableSpec ts_thread_groups_table = {
  .name = "thread-groups",
  .summary = N_ ("The times of threads whose labels differ only in numbers, added up"),
  TS_COLUMNS (group_columns),
  .order = "threads",
  .parameter = &ts_group_parameter,
  .needs = TS_NEEDS_SCHEDULER_EVENTS,
  .command = "threads --group",
  .comparison = { "threads",
                  N_ ("Threads"),
                  { "label" },
                  { "running_ns", "runnable_ns", "blocked_ns" } },
  .build = build_groups,
};
