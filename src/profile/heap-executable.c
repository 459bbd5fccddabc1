#include "profile/heap-executable.h"

#include "format/event-table.h"
#include "perf/binary.h"
#include "perf/reader.h"

/* A label is the address of an info table, and the symbol is on the code that follows it. The table
 * is longer in a profiling build. */
static const guint table_sizes[] = { 16, 32 };

static const char *
find_symbol (const TsBinary *executable, const TsHeapBand *band, guint table_size,
             gboolean *is_at_start)
{
  guint64 address = ts_census_label_address (ts_text (band->label)) + table_size;
  guint64 start = 0;
  const char *symbol = ts_binary_find_symbol (executable, address, &start);

  *is_at_start = start == address;
  return symbol;
}

/* A log has no build id. But the runtime is linked last, so a change in the size of any code moves
 * it. Every heap holds a thread, its stack, which is larger, and a byte array. No band can point
 * into the middle of the runtime's code. */
static gboolean
matches (const TsHeap *heap, const TsBinary *executable, guint table_size)
{
  double threads = 0, stacks = 0, arrays = 0;

  for (const TsHeapBand *band = heap->bands; band < heap->bands + heap->n_bands; band++)
    {
      gboolean is_at_start;
      const char *symbol = find_symbol (executable, band, table_size, &is_at_start);

      if (symbol == NULL || !g_str_has_prefix (symbol, "stg_"))
        continue;
      if (!is_at_start)
        return FALSE;
      if (g_str_equal (symbol, "stg_TSO_info"))
        threads = band->sum;
      else if (g_str_equal (symbol, "stg_STACK_info"))
        stacks = band->sum;
      else if (g_str_equal (symbol, "stg_ARR_WORDS_info"))
        arrays = band->sum;
    }
  return threads > 0 && stacks > threads && arrays > 0;
}

static GPtrArray *
copy_symbols (const TsHeap *heap, const TsBinary *executable, guint table_size)
{
  GPtrArray *symbols = g_ptr_array_new_full (heap->n_bands, g_free);

  for (guint i = 0; i < heap->n_bands; i++)
    {
      gboolean is_at_start;
      const char *symbol = find_symbol (executable, &heap->bands[i], table_size, &is_at_start);

      g_ptr_array_add (symbols, is_at_start ? g_strdup (symbol) : NULL);
    }
  return symbols;
}

static GPtrArray *
read_file (const TsHeap *heap, const char *path)
{
  const char *cause;
  TsBinary *executable = ts_binary_open (path, &(TsBuildId){ 0 }, &cause);
  GPtrArray *symbols = NULL;

  for (gsize i = 0; executable != NULL && symbols == NULL && i < G_N_ELEMENTS (table_sizes); i++)
    if (matches (heap, executable, table_sizes[i]))
      symbols = copy_symbols (heap, executable, table_sizes[i]);
  g_clear_pointer (&executable, ts_binary_free);
  return symbols;
}

static GPtrArray *
list_candidates (const TsSnapshot *snapshot)
{
  const TsEvent *event = ts_snapshot_find_metadata (snapshot, TS_EVENT_ARGUMENTS);
  TsText arguments = event != NULL ? ts_event_get (event, "text").text : ts_text ("");
  TsText first = ts_text_take_string (&arguments);
  g_autofree char *program = g_strndup (first.bytes, first.length);
  GPtrArray *paths = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *name = NULL;
  char *found;

  if (first.length == 0)
    return paths;
  name = g_path_get_basename (program);
  if (snapshot->folder != NULL)
    g_ptr_array_add (paths, g_build_filename (snapshot->folder, name, NULL));
  if (snapshot->folder != NULL && !g_path_is_absolute (program))
    g_ptr_array_add (paths, g_build_filename (snapshot->folder, program, NULL));
  g_ptr_array_add (paths, g_strdup (program));
  if ((found = g_find_program_in_path (name)) != NULL)
    g_ptr_array_add (paths, found);
  return paths;
}

GPtrArray *
ts_heap_read_symbols (const TsHeap *heap, const TsSnapshot *snapshot)
{
  g_autoptr (GPtrArray) paths = list_candidates (snapshot);
  GPtrArray *symbols = NULL;

  /* The reader of ELF files is left out of a build without perf. */
  for (guint i = 0; i < paths->len && symbols == NULL && ts_perf_check_support (NULL); i++)
    symbols = read_file (heap, paths->pdata[i]);
  return symbols;
}
