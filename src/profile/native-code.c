#include "profile/native-code.h"

#include "base/hash.h"

/* Beginnings of the names of functions that run only in a collection. */
static const char *const collector_names[] = {
  "GarbageCollect",
  "alloc_todo_block",
  "eval_thunk_selector",
  "evacuate",
  "gcWorkerThread",
  "grab_local_todo",
  "mark_closure",
  "nonmovingMark",
  "nonmovingSweep",
  "push_scanned_block",
  "scavenge",
  "steal_todo_block",
  "todo_block_full",
  "traverseWeakPtrList",
  "waitForGcThreads",
};

static gboolean
is_haskell (const TsPerfFrame *frame)
{
  if (*frame->symbol == '\0')
    return strstr (frame->location, ".hs:") != NULL;
  return *frame->module != '\0' || g_str_has_prefix (frame->symbol, "stg_")
         || g_str_has_prefix (frame->symbol, "__stg_");
}

static TsCodeKind
kind_of_frame (const TsPerfFrame *frame, GHashTable *haskell_binaries)
{
  if (frame->is_kernel)
    return TS_CODE_KERNEL;
  if (is_haskell (frame))
    return TS_CODE_HASKELL;
  for (gsize i = 0; i < G_N_ELEMENTS (collector_names); i++)
    if (g_str_has_prefix (frame->symbol, collector_names[i]))
      return TS_CODE_COLLECTOR;
  /* Local closures have no symbol, or one such as "s1Xy_info". */
  if (*frame->binary == '\0'
      || ((*frame->symbol == '\0' || g_str_has_suffix (frame->symbol, "_info"))
          && g_hash_table_contains (haskell_binaries, frame->binary)))
    return TS_CODE_UNKNOWN;
  return TS_CODE_C;
}

static guint8 *
classify_frames (const TsArray *frames)
{
  g_autoptr (GHashTable) haskell_binaries = g_hash_table_new (ts_string_hash, g_str_equal);
  guint8 *kinds = g_new0 (guint8, frames->length + 1);

  for (gsize i = 0; i < frames->length; i++)
    {
      const TsPerfFrame *frame = ts_array_at (frames, i);

      if (is_haskell (frame))
        g_hash_table_add (haskell_binaries, (gpointer) frame->binary);
    }
  for (gsize i = 0; i < frames->length; i++)
    kinds[i] = kind_of_frame (ts_array_at (frames, i), haskell_binaries);
  return kinds;
}

static gboolean
is_c (TsCodeKind kind)
{
  return kind == TS_CODE_C || kind == TS_CODE_COLLECTOR;
}

TsNativeCode
ts_native_code_classify (const TsPerf *perf)
{
  TsNativeCode code = { perf, classify_frames (&perf->frames),
                        g_new0 (guint32, perf->chains.length + 1),
                        g_new0 (guint8, perf->chains.length + 1) };

  for (gsize i = 1; i < perf->chains.length; i++)
    {
      const TsPerfChain *chain = ts_array_at (&perf->chains, i);
      const TsPerfChain *caller = ts_array_at (&perf->chains, chain->parent);
      TsCodeKind kind = code.frame_kinds[chain->frame];
      TsCodeKind above = code.chain_kinds[chain->parent];
      gboolean is_believed =
          kind == TS_CODE_KERNEL || (is_c (kind) && is_c (code.frame_kinds[caller->frame]));

      code.depths[i] = 1 + (is_believed ? code.depths[chain->parent] : 0);
      code.chain_kinds[i] =
          kind == TS_CODE_KERNEL || (is_believed && above == TS_CODE_COLLECTOR) ? above : kind;
    }
  return code;
}

void
ts_native_code_clear (TsNativeCode *code)
{
  g_free (code->frame_kinds);
  g_free (code->depths);
  g_free (code->chain_kinds);
}

void
ts_native_code_list_frames (const TsNativeCode *code, guint32 chain, GArray *frames)
{
  g_array_set_size (frames, MAX (code->depths[chain], 1));
  g_array_index (frames, guint32, 0) = TS_PERF_UNKNOWN_FRAME;
  for (guint32 depth = code->depths[chain]; depth > 0; depth--)
    {
      const TsPerfChain *link = ts_array_at (&code->perf->chains, chain);

      g_array_index (frames, guint32, depth - 1) = link->frame;
      chain = link->parent;
    }
}
