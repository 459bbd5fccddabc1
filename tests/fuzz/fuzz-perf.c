#include "harness.h"
#include "perf/binary.h"
#include "perf/load.h"
#include "perf/reader.h"

/* In the second byte. */
#define BESIDE_A_LOG 0x80
#define WITH_FIELDS 0x40

/* The linker sends the library's calls here, so that the input cannot have any other file read. */
__typeof__ (ts_binary_open) open_any_binary __asm__("__real_ts_binary_open");
__typeof__ (ts_binary_open) open_seed_binary __asm__("__wrap_ts_binary_open");
__typeof__ (ts_kernel_symbols_read) read_no_kernel __asm__("__wrap_ts_kernel_symbols_read");

TsBinary *
open_seed_binary (const char *path, const TsBuildId *expected, const char **cause)
{
  *cause = "out of reach";
  return g_str_equal (path, TS_FUZZ_BINARY_NAME) ? open_any_binary (TS_SEED_BINARY, expected, cause)
                                                 : NULL;
}

TsSymbolTable *
read_no_kernel (const TsBuildId *expected, const char *anchor, guint64 address, GError **error)
{
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_PERMISSION_DENIED, "out of reach");
  return NULL;
}

size_t
LLVMFuzzerCustomMutator (guint8 *bytes, size_t size, size_t max_size, unsigned seed)
{
  return ts_fuzz_mutate_choice (bytes, size, max_size, seed);
}

/* Loading leaves the fields of tracepoints unread. */
static void
read_fields (const char *path)
{
  g_autoptr (TsPerfReader) reader = ts_perf_reader_open (path, NULL, NULL);
  const TsPerfRecord *record;

  while (reader != NULL && ts_perf_reader_next (reader, &record, NULL) == TS_PERF_READ_RECORD)
    {
      g_auto (GStrv) names =
          record->type == TS_PERF_SAMPLE ? ts_perf_event_list_fields (record->event) : NULL;
      TsPerfField field;

      for (GStrv name = names; name != NULL && *name != NULL; name++)
        if (ts_perf_record_get_field (record, *name, &field))
          g_free (g_memdup2 (field.bytes, field.size));
    }
}

int
LLVMFuzzerTestOneInput (const guint8 *bytes, size_t size)
{
  g_autoptr (TsSnapshot) snapshot = NULL;
  const char *path;

  if (size < TS_FUZZ_CHOICE_SIZE)
    return 0;
  path = ts_fuzz_file (bytes + TS_FUZZ_CHOICE_SIZE, size - TS_FUZZ_CHOICE_SIZE);
  if (bytes[1] & WITH_FIELDS)
    read_fields (path);
  snapshot = ts_perf_load (bytes[1] & BESIDE_A_LOG ? ts_fuzz_example ()->snapshot : NULL, path,
                           NULL, NULL, NULL);
  if (snapshot != NULL)
    ts_fuzz_run_stage (snapshot, bytes);
  return 0;
}
