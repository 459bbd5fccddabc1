#include "harness.h"

#include <sys/mman.h>
#include <unistd.h>

#include "api/open.h"
#include "stages.h"

#define EXAMPLE_SIZE 16384

/* The linker sends the library's calls here. Threads are slow to start under ASan, and would make
 * one run differ from the next. */
guint count_one_processor (void) __asm__("__wrap_g_get_num_processors");

guint
count_one_processor (void)
{
  return 1;
}

size_t
ts_fuzz_mutate_choice (guint8 *bytes, size_t size, size_t max_size, unsigned seed)
{
  g_autoptr (GRand) dice = g_rand_new_with_seed (seed);

  if (size < TS_FUZZ_CHOICE_SIZE || g_rand_int (dice) % 8 != 0)
    size = LLVMFuzzerMutate (bytes, size, max_size);
  else
    for (guint i = 0; i < TS_FUZZ_CHOICE_SIZE; i++)
      bytes[i] = (guint8) g_rand_int (dice);
  while (size > 0 && g_rand_int (dice) % ts_stage_cost (bytes[0] % ts_count_stages ()) != 0)
    bytes[0] = (guint8) g_rand_int (dice);
  return size;
}

void
ts_fuzz_run_stage (const TsSnapshot *snapshot, const guint8 *choice)
{
  ts_run_stage (snapshot, choice[0] % ts_count_stages (), choice[1]);
}

char *
ts_fuzz_text (const guint8 *bytes, size_t size)
{
  return g_string_free (g_string_new_len ((const char *) bytes, (gssize) size), FALSE);
}

const char *
ts_fuzz_file (const guint8 *bytes, size_t size)
{
  static char *path;
  static int fd;

  if (path == NULL)
    {
      fd = memfd_create ("input", MFD_CLOEXEC);
      path = g_strdup_printf ("/proc/self/fd/%d", fd);
    }
  g_assert_no_errno (ftruncate (fd, 0));
  g_assert_cmpint (pwrite (fd, bytes, size, 0), ==, size);
  return path;
}

static TsScope *
load_example (void)
{
  g_autoptr (GMappedFile) file =
      g_mapped_file_new (TS_SOURCE_DIR "/tests/fixtures/search-engine.eventlog", FALSE, NULL);
  g_autoptr (TsLoader) loader = ts_loader_new ();
  g_autoptr (TsSnapshot) snapshot = NULL;

  g_assert_nonnull (file);
  g_assert_true (ts_loader_push (loader, (const guint8 *) g_mapped_file_get_contents (file),
                                 MIN (EXAMPLE_SIZE, g_mapped_file_get_length (file)), NULL));
  g_assert_true (ts_loader_finish (loader, NULL, NULL));
  snapshot = ts_loader_snapshot (loader);
  return ts_scope_choose (snapshot, &(TsScopeChoice){ TS_RANGE_ALL }, NULL, NULL);
}

const TsScope *
ts_fuzz_example (void)
{
  static TsScope *scope;

  if (scope == NULL)
    scope = load_example ();
  return scope;
}
