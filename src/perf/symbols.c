/* Frames are remembered by file and offset, so that processes share them, and no change to a
 * mapping can make one stale. */
#include "perf/symbols.h"

#include "base/hash.h"
#include "base/text.h"
#include "perf/address-space.h"
#include "perf/binary.h"
#include "perf/z-decode.h"

#include <glib/gi18n-lib.h>

#define KERNEL_PATH "[kernel.kallsyms]"

/* A mapped file. Two builds with the same path are two Files. */
typedef struct
{
  char *path;
  TsBuildId id;
  gboolean is_kernel;

  /* The rest is set when an address first falls in it. */
  TsBinary *binary;
  GHashTable *by_offset; /* of frames */
  GHashTable *by_place;  /* of frames, by symbol and line */
} File;

struct TsSymbols
{
  TsArena *arena;
  TsArray *frames;
  GPtrArray *warnings;
  char *beside;

  GHashTable *files;    /* a set of File */
  GHashTable *expected; /* TsBuildId by path */
  GHashTable *spaces;   /* by pid */
  const TsAddressSpace *last_space;
  const TsMappedRange *last_region; /* in it, or NULL */
  guint32 last_pid;

  File *kernel;
  char *anchor;
  guint64 anchor_address;
  gboolean has_read_kernel;
  TsSymbolTable *kernel_symbols;

  GHashTable *texts; /* a set of the strings in the arena */
};

static guint
hash_file (gconstpointer file)
{
  return ts_string_hash (((const File *) file)->path);
}

static gboolean
is_same_file (gconstpointer first, gconstpointer second)
{
  const File *a = first, *b = second;

  return strcmp (a->path, b->path) == 0 && ts_build_id_equal (a->id, b->id)
         && a->is_kernel == b->is_kernel;
}

static void
free_file (gpointer data)
{
  File *file = data;

  g_clear_pointer (&file->binary, ts_binary_free);
  g_clear_pointer (&file->by_offset, g_hash_table_unref);
  g_clear_pointer (&file->by_place, g_hash_table_unref);
  g_free (file->path);
  g_free (file);
}

static File *
get_file (TsSymbols *symbols, const char *path, TsBuildId id, gboolean is_kernel)
{
  File key = { .path = (char *) path, .id = id, .is_kernel = is_kernel };
  File *file = g_hash_table_lookup (symbols->files, &key);

  if (file == NULL)
    {
      file = g_memdup2 (&key, sizeof key);
      file->path = g_strdup (path);
      g_hash_table_add (symbols->files, file);
    }
  return file;
}

/* A copy in the arena, as valid UTF-8. */
static const char *
keep_text (TsSymbols *symbols, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text != NULL ? text : "", -1);
  char *kept = g_hash_table_lookup (symbols->texts, valid);

  if (kept == NULL)
    g_hash_table_add (symbols->texts, kept = ts_arena_strdup (symbols->arena, valid));
  return kept;
}

static guint32
add_frame (TsSymbols *symbols, const File *file, const char *symbol, const char *location)
{
  TsPerfFrame *frame = ts_array_append (symbols->frames, symbols->arena);
  g_auto (TsHaskellName) haskell = { 0 };
  gboolean is_haskell = !file->is_kernel && ts_haskell_name_parse (symbol, &haskell);

  frame->symbol = keep_text (symbols, symbol);
  frame->name = is_haskell ? keep_text (symbols, haskell.name) : frame->symbol;
  frame->module = keep_text (symbols, haskell.module);
  frame->binary = keep_text (symbols, file->path);
  frame->location = keep_text (symbols, location);
  frame->is_kernel = file->is_kernel;
  return (guint32) (symbols->frames->length - 1);
}

TsSymbols *
ts_symbols_new (TsArena *arena, TsArray *frames, GPtrArray *warnings, const char *beside)
{
  TsSymbols *symbols = g_new0 (TsSymbols, 1);

  symbols->arena = arena;
  symbols->frames = frames;
  symbols->warnings = warnings;
  symbols->beside = g_strdup (beside);
  symbols->files = g_hash_table_new_full (hash_file, is_same_file, free_file, NULL);
  symbols->expected = g_hash_table_new_full (ts_string_hash, g_str_equal, g_free, g_free);
  symbols->spaces =
      g_hash_table_new_full (ts_number_hash, NULL, NULL, (GDestroyNotify) ts_address_space_unref);
  symbols->texts = g_hash_table_new (ts_string_hash, g_str_equal);
  symbols->kernel = get_file (symbols, KERNEL_PATH, ts_build_id (NULL, 0), TRUE);
  symbols->anchor = g_strdup ("_text");
  add_frame (symbols, &(File){ 0 }, "", "");
  return symbols;
}

void
ts_symbols_free (TsSymbols *symbols)
{
  g_clear_pointer (&symbols->kernel_symbols, ts_symbol_table_free);
  g_hash_table_unref (symbols->texts);
  g_hash_table_unref (symbols->spaces);
  g_hash_table_unref (symbols->expected);
  g_hash_table_unref (symbols->files);
  g_free (symbols->anchor);
  g_free (symbols->beside);
  g_free (symbols);
}

void
ts_symbols_expect (TsSymbols *symbols, const char *path, const guint8 *build_id, gsize size)
{
  TsBuildId id = ts_build_id (build_id, size);

  g_hash_table_insert (symbols->expected, g_strdup (path), g_memdup2 (&id, sizeof id));
}

static const TsBuildId *
expected_id (const TsSymbols *symbols, const File *file)
{
  const TsBuildId *listed = g_hash_table_lookup (symbols->expected, file->path);

  return listed == NULL || ts_build_id_is_known (&file->id) ? &file->id : listed;
}

/* perf names the kernel's mapping after a symbol, whose address it gives as the offset. */
static void
map_kernel (TsSymbols *symbols, const TsMapping *mapping)
{
  const char *anchor = mapping->path + strlen (KERNEL_PATH);

  if (anchor[0] != '\0')
    {
      g_free (symbols->anchor);
      symbols->anchor = g_strdup (anchor);
    }
  symbols->anchor_address = mapping->file_offset;
  if (mapping->build_id != NULL)
    ts_symbols_expect (symbols, KERNEL_PATH, mapping->build_id, mapping->build_id_size);
}

void
ts_symbols_map (TsSymbols *symbols, const TsMapping *mapping)
{
  gpointer space = NULL;
  TsMappedRange region = { mapping->start,
                           mapping->start + MIN (mapping->length, G_MAXUINT64 - mapping->start),
                           mapping->file_offset, NULL };
  gboolean is_kernel = mapping->pid == TS_PERF_NO_ID;

  if (is_kernel && g_str_has_prefix (mapping->path, KERNEL_PATH))
    {
      map_kernel (symbols, mapping);
      return;
    }
  region.file = get_file (symbols, mapping->path,
                          ts_build_id (mapping->build_id, mapping->build_id_size), is_kernel);
  symbols->last_space = NULL;
  g_hash_table_steal_extended (symbols->spaces, GUINT_TO_POINTER (mapping->pid), NULL, &space);
  g_hash_table_insert (symbols->spaces, GUINT_TO_POINTER (mapping->pid),
                       ts_address_space_map (space, region));
}

void
ts_symbols_fork (TsSymbols *symbols, guint32 parent_pid, guint32 child_pid)
{
  TsAddressSpace *space = g_hash_table_lookup (symbols->spaces, GUINT_TO_POINTER (parent_pid));

  symbols->last_space = NULL;
  g_hash_table_insert (symbols->spaces, GUINT_TO_POINTER (child_pid), ts_address_space_ref (space));
}

void
ts_symbols_exec (TsSymbols *symbols, guint32 pid)
{
  symbols->last_space = NULL;
  g_hash_table_remove (symbols->spaces, GUINT_TO_POINTER (pid));
}

static void
warn (TsSymbols *symbols, const char *path, const char *cause)
{
  g_autofree char *shown = ts_text_to_line (ts_text (path), 1024);

  ts_perf_warn (symbols->warnings, _ ("Code in %s has no names: %s."), shown, cause);
}

static gboolean
is_anonymous (const char *path)
{
  static const char *const prefixes[] = { "//", "/anon_hugepage", "/dev/zero", "/memfd:", "/SYSV" };

  for (gsize i = 0; i < G_N_ELEMENTS (prefixes); i++)
    if (g_str_has_prefix (path, prefixes[i]))
      return TRUE;
  return path[0] != '/';
}

static TsBinary *
open_binary (TsSymbols *symbols, const File *file)
{
  const TsBuildId *id = expected_id (symbols, file);
  const char *cause = "";
  TsBinary *binary;

  if (strcmp (file->path, "[vdso]") == 0)
    return ts_binary_open_vdso (id);
  if (is_anonymous (file->path))
    return NULL;
  binary = ts_binary_open (file->path, id, &cause);

  /* Only its build id can show that a file elsewhere is the same. */
  if (binary == NULL && symbols->beside != NULL && ts_build_id_is_known (id))
    {
      g_autofree char *name = g_path_get_basename (file->path);
      g_autofree char *moved = g_build_filename (symbols->beside, name, NULL);

      binary = ts_binary_open (moved, id, &(const char *){ NULL });
    }
  if (binary == NULL)
    warn (symbols, file->path, cause);
  return binary;
}

static const char *
find_kernel_symbol (TsSymbols *symbols, guint64 address)
{
  g_autoptr (GError) error = NULL;

  if (!symbols->has_read_kernel)
    {
      symbols->has_read_kernel = TRUE;
      symbols->kernel_symbols = ts_kernel_symbols_read (
          expected_id (symbols, symbols->kernel), symbols->anchor, symbols->anchor_address, &error);
      if (error != NULL)
        warn (symbols, _ ("the kernel"), error->message);
    }
  return symbols->kernel_symbols != NULL
             ? ts_symbol_table_find (symbols->kernel_symbols, address, NULL)
             : NULL;
}

static guint32
find_frame (TsSymbols *symbols, File *file, guint64 offset)
{
  g_autofree char *location = NULL;
  g_autofree char *place = NULL;
  const char *symbol = NULL;
  guint32 frame;

  if (file->is_kernel)
    symbol = find_kernel_symbol (symbols, offset);
  else if (file->binary != NULL)
    symbol = ts_binary_describe (file->binary, offset, &location);
  if (symbol == NULL)
    symbol = "";

  place = g_strconcat (symbol, "\n", location, NULL);
  frame = GPOINTER_TO_UINT (g_hash_table_lookup (file->by_place, place));
  if (frame == TS_PERF_UNKNOWN_FRAME)
    {
      frame = add_frame (symbols, file, symbol, location);
      g_hash_table_insert (file->by_place, g_steal_pointer (&place), GUINT_TO_POINTER (frame));
    }
  return frame;
}

/* In the kernel, @offset is the address itself. */
static guint32
resolve_in_file (TsSymbols *symbols, File *file, guint64 offset)
{
  guint32 frame;

  if (G_UNLIKELY (file->by_offset == NULL))
    {
      file->by_offset = g_hash_table_new (ts_number_hash, NULL);
      file->by_place = g_hash_table_new_full (ts_string_hash, g_str_equal, g_free, NULL);
      file->binary = file->is_kernel ? NULL : open_binary (symbols, file);
    }
  if (file->binary == NULL && !file->is_kernel)
    offset = 0;
  frame = GPOINTER_TO_UINT (g_hash_table_lookup (file->by_offset, GSIZE_TO_POINTER (offset)));
  if (G_UNLIKELY (frame == TS_PERF_UNKNOWN_FRAME))
    {
      frame = find_frame (symbols, file, offset);
      g_hash_table_insert (file->by_offset, GSIZE_TO_POINTER (offset), GUINT_TO_POINTER (frame));
    }
  return frame;
}

static const TsMappedRange *
find_region (TsSymbols *symbols, guint32 pid, guint64 address)
{
  if (symbols->last_space == NULL || symbols->last_pid != pid)
    {
      symbols->last_space = g_hash_table_lookup (symbols->spaces, GUINT_TO_POINTER (pid));
      symbols->last_pid = pid;
      symbols->last_region = NULL;
    }
  if (symbols->last_region == NULL || address < symbols->last_region->start
      || address >= symbols->last_region->end)
    symbols->last_region = ts_address_space_find (symbols->last_space, address);
  return symbols->last_region;
}

guint32
ts_symbols_resolve (TsSymbols *symbols, guint32 pid, guint64 address, gboolean is_kernel)
{
  const TsMappedRange *region = find_region (symbols, is_kernel ? TS_PERF_NO_ID : pid, address);

  if (is_kernel)
    return resolve_in_file (symbols, region != NULL ? region->file : symbols->kernel, address);
  if (region == NULL)
    return TS_PERF_UNKNOWN_FRAME;
  return resolve_in_file (symbols, region->file, address - region->start + region->file_offset);
}
