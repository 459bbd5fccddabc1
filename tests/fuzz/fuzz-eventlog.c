#include "harness.h"
#include "support/shortcuts.h"

size_t
LLVMFuzzerCustomMutator (guint8 *bytes, size_t size, size_t max_size, unsigned seed)
{
  return ts_fuzz_mutate_choice (bytes, size, max_size, seed);
}

int
LLVMFuzzerTestOneInput (const guint8 *bytes, size_t size)
{
  g_autoptr (TsSnapshot) snapshot = NULL;

  if (size < TS_FUZZ_CHOICE_SIZE)
    return 0;
  snapshot =
      ts_load (ts_fuzz_file (bytes + TS_FUZZ_CHOICE_SIZE, size - TS_FUZZ_CHOICE_SIZE), NULL, NULL);
  if (snapshot != NULL)
    ts_fuzz_run_stage (snapshot, bytes);
  return 0;
}
