/* The samples of each symbol in a fresh recording, against perf's own reading of it. */
#include "perf/load.h"
#include "support/files.h"
#include "support/perf-run.h"
#include "support/run.h"

/* perf adds an offset to the name of a constructor, gives an address for what has no symbol, and
 * in some versions mistakes PLT entries. It does not always find the vdso, and blames frame_dummy
 * for the closures after it. */
static const char report[] =
    "perf report -i \"$1\" --stdio --no-children -g none -F sample,sym 2>/dev/null | "
    "awk '/^# Samples:/ { events++ } events == 1 && /^ *[0-9]/ { sub (/\\+0x.*/, \"\", $3); "
    "if ($3 ~ /^(0x|0+$|_init$|frame_dummy$|__vdso_)|@plt$/) $3 = \"?\"; n[$3] += $1 } END { for "
    "(s in n) print "
    "s, n[s] "
    "}' | sort";

static const char record_kernel[] =
    "grep -m1 ' _text$' /proc/kallsyms | grep -qv '^0* ' && "
    "perf record -q -N --no-bpf-event -F 4000 -e cpu-clock:k -o \"$1\" -- "
    "dd if=/dev/zero of=/dev/null bs=4k count=400k && "
    "perf evlist -i \"$1\" | grep -qx cpu-clock:k";

static char *
count_leaves (const TsPerf *perf)
{
  g_autoptr (GString) leaves = g_string_new (NULL);
  g_autofree char *path = NULL;

  for (guint i = 0; i < perf->n_threads; i++)
    for (gsize k = 0; k < ts_perf_samples (perf, &perf->threads[i], 0)->length; k++)
      {
        const TsPerfSample *sample = ts_array_at (ts_perf_samples (perf, &perf->threads[i], 0), k);
        const TsPerfChain *chain = ts_array_at (&perf->chains, sample->chain);
        const char *symbol =
            ((const TsPerfFrame *) ts_array_at (&perf->frames, chain->frame))->symbol;
        gboolean is_vague = *symbol == '\0' || g_str_has_suffix (symbol, "@plt")
                            || g_str_equal (symbol, "_init")
                            || g_str_has_prefix (symbol, "__vdso_");

        g_string_append_printf (leaves, "%s\n", is_vague ? "?" : symbol);
      }
  path = ts_test_write ("leaves", leaves->str, -1);
  return ts_test_take_output (
      ts_test_shell ("sort \"$1\" | uniq -c | awk '{ print $2, $1 }' | sort", path));
}

static void
compare (const char *path, const char *a_symbol)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (TsSnapshot) snapshot = ts_perf_load (NULL, path, NULL, NULL, &error);
  g_autofree char *expected = ts_test_take_output (ts_test_shell (report, path));
  g_autofree char *actual = NULL;

  g_assert_no_error (error);
  actual = count_leaves (snapshot->perf);
  ts_assert_contains (actual, a_symbol);
  g_assert_cmpstr (actual, ==, expected);
}

static void
test_haskell (void)
{
  g_autofree char *path = ts_test_perf_pair ("perf.data");

  if (path != NULL)
    compare (path, "Main_fib_info ");
}

static void
test_kernel (void)
{
  g_autofree char *path = ts_test_scratch_path ("perf.data");
  g_autoptr (TsTestRun) run = NULL;

  if (!ts_test_need_perf ())
    return;
  run = ts_test_shell (record_kernel, path);
  if (run->status != 0)
    g_test_skip ("This user may not sample the kernel");
  else
    compare (path, "read");
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/symbols-perf/haskell", test_haskell);
  g_test_add_func ("/symbols-perf/kernel", test_kernel);
  return g_test_run ();
}
