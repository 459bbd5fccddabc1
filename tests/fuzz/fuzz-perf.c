#include "harness.h"
#include "perf/kernel-symbols.h"
#include "perf/load.h"

#define BESIDE_A_LOG 0x80 /* in the first byte */

/* The linker sends the library's calls here, so that the input cannot have any other file read. */
__typeof__ (ts_binary_open) open_any_binary __asm__("__real_ts_binary_open");
__typeof__ (ts_binary_open) open_seed_binary __asm__("__wrap_ts_binary_open");
__typeof__ (ts_kernel_symbols_read) read_no_kernel __asm__("__wrap_ts_kernel_symbols_read");

static gpointer
refuse (GError **error)
{
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_PERMISSION_DENIED, "out of reach");
  return NULL;
}

TsBinary *
open_seed_binary (const char *path, const TsBuildId *expected, GError **error)
{
  return g_str_equal (path, TS_FUZZ_BINARY_NAME) ? open_any_binary (TS_SEED_BINARY, expected, error)
                                                 : refuse (error);
}

TsSymbolTable *
read_no_kernel (const TsBuildId *expected, const char *anchor, guint64 address, GError **error)
{
  return refuse (error);
}

size_t
LLVMFuzzerCustomMutator (guint8 *bytes, size_t size, size_t max_size, unsigned seed)
{
  return ts_fuzz_mutate_choice (bytes, size, max_size, seed);
}

int
LLVMFuzzerTestOneInput (const guint8 *bytes, size_t size)
{
  g_autoptr (TsSnapshot) snapshot = NULL;
  const TsSnapshot *log;

  if (size < TS_FUZZ_CHOICE_SIZE)
    return 0;
  log = bytes[0] & BESIDE_A_LOG ? ts_fuzz_example ()->snapshot : NULL;
  snapshot =
      ts_perf_load (log, ts_fuzz_file (bytes + TS_FUZZ_CHOICE_SIZE, size - TS_FUZZ_CHOICE_SIZE),
                    NULL, NULL, NULL);
  if (snapshot != NULL)
    ts_fuzz_run_stage (snapshot, bytes);
  return 0;
}
