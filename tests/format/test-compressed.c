/* Compressed logs that are not whole. The formats' own programs say what can be had of them. */
#include "format/source.h"
#include "support/files.h"
#include "support/random.h"
#include "support/run.h"

#define HEALTHY_SIZE 32464

/* Returns all that the source gives. */
static GByteArray *
read_source (const char *path, GError **error)
{
  g_autoptr (TsSource) source = ts_source_open (path, NULL, NULL);
  GByteArray *all = g_byte_array_new ();
  const guint8 *bytes;
  gsize size;

  while (ts_source_read (source, &bytes, &size, error) && size > 0)
    g_byte_array_append (all, bytes, size);
  return all;
}

/* Large enough for several of zstd's blocks, and of the source's buffers. */
static char *
save_plain (void)
{
  g_autoptr (GBytes) log = ts_test_random_log (20000);

  return ts_test_write ("plain", g_bytes_get_data (log, NULL), (gssize) g_bytes_get_size (log));
}

/* In @script, $1 is the plain file, and $2 the packer. */
static char *
pack (const char *script, const char *plain, const char *packer)
{
  char *path = ts_test_scratch_path ("packed");
  g_autofree char *command = g_strdup_printf ("{ %s; } >\"$3\"", script);

  g_free (ts_test_take_output (ts_test_shell (command, plain, packer, path)));
  return path;
}

static void
check_source (const char *path, const char *plain, gsize least, const char *complaint)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GByteArray) given = read_source (path, &error);
  g_autoptr (GBytes) expected = ts_test_read_bytes (plain);

  g_assert_cmpuint (given->len, >=, MIN (least, g_bytes_get_size (expected)));
  g_assert_cmpuint (given->len, <=, g_bytes_get_size (expected));
  g_assert_cmpmem (given->data, given->len, g_bytes_get_data (expected, NULL), given->len);
  if (complaint == NULL)
    g_assert_no_error (error);
  else
    {
      g_assert_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA);
      ts_assert_contains (error->message, complaint);
    }
}

static void
test_cut_anywhere (gconstpointer packer)
{
  g_autofree char *plain = save_plain ();
  g_autofree char *path = pack ("$2 -1 <\"$1\"", plain, packer);
  g_autoptr (GBytes) whole = ts_test_read_bytes (path);
  gsize size = g_bytes_get_size (whole);

  for (gsize i = 1; i <= 20; i++)
    {
      gsize kept = i <= 9 ? size - i : 6 + ts_test_random_below (size - 6);
      g_autofree char *cut = ts_test_write ("cut", g_bytes_get_data (whole, NULL), (gssize) kept);
      g_autofree char *recovered =
          ts_test_take_output (ts_test_shell ("$2 -d <\"$1\" | wc -c; true", cut, packer));

      check_source (cut, plain, g_ascii_strtoull (recovered, NULL, 10), "cut short");
    }
}

static void
test_members_and_tails (gconstpointer packer)
{
  static const struct
  {
    const char *script;
    const char *complaint;
  } cases[] = {
    { "head -c 5000 \"$1\" | $2 -1; $2 </dev/null; tail -c +5001 \"$1\" | $2 -1", NULL },
    { "head -c 5000 \"$1\" | $2 -1; head -c 8 /dev/zero; tail -c +5001 \"$1\" | gzip -1", NULL },
    { "$2 -1 <\"$1\"; head -c 512 /dev/zero", NULL },
    { "$2 -1 <\"$1\"; echo", "goes on after" },
    { "$2 -1 <\"$1\"; echo some text after it", "goes on after" },
  };
  g_autofree char *plain = save_plain ();

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = pack (cases[i].script, plain, packer);

      check_source (path, plain, G_MAXSIZE, cases[i].complaint);
    }
}

/* Each format has a checksum that covers its second byte from the end. */
static void
test_bad_checksum (gconstpointer packer)
{
  g_autofree char *plain = save_plain ();
  g_autofree char *path =
      pack ("head -c 5000 \"$1\" | $2 -1; tail -c +5001 \"$1\" | $2 -1", plain, packer);
  gsize size;
  g_autofree guint8 *bytes = g_bytes_unref_to_data (ts_test_read_bytes (path), &size);

  bytes[size - 2] ^= 1;
  g_free (ts_test_write ("packed", bytes, (gssize) size));
  check_source (path, plain, G_MAXSIZE, "from byte 5000 on may be wrong");
}

static void
test_bad_crc_fails_checks (void)
{
  g_autofree char *path = ts_test_case_path ("bad-crc.eventlog.gz");
  g_autoptr (TsTestRun) validate = ts_test_cli ("validate", path);
  g_autoptr (TsTestRun) check = ts_test_cli ("stats", path, "--fail-if", "gc_ns > 1s");
  g_autoptr (TsTestJson) stats = ts_test_cli_json ("stats", path);

  g_assert_cmpint (validate->status, ==, 3);
  ts_assert_contains (validate->out, "damage");
  g_assert_cmpint (check->status, !=, 0);
  ts_assert_contains (check->err, "damaged");
  ts_assert_contains (ts_test_json_string (stats, "problems.0.message"), "every figure");
}

static void
test_last_bytes_missing (void)
{
  g_autofree char *gzip = ts_test_case_path ("last4-missing.eventlog.gz");
  g_autofree char *xz = pack ("{ zcat \"$1\" || true; } | $2 | head -c -4", gzip, "xz");
  const char *const both[] = { gzip, xz };

  for (gsize i = 0; i < G_N_ELEMENTS (both); i++)
    {
      g_autoptr (TsTestJson) stats = ts_test_cli_json ("stats", both[i]);

      g_assert_false (ts_test_json_boolean (stats, "truncated"));
      g_assert_cmpint (ts_test_json_int (stats, "problems.0.offset"), ==, HEALTHY_SIZE);
      ts_assert_contains (ts_test_json_string (stats, "problems.0.message"), "cut short");
    }
}

static void
test_cut_within_the_header (void)
{
  g_autofree char *plain = save_plain ();
  g_autoptr (TsTestRun) run =
      ts_test_shell ("gzip <\"$1\" >\"$1.gz\"; head -c 30 \"$1.gz\" | \"$0\" stats -", plain);

  g_assert_cmpint (run->status, ==, 1);
  ts_assert_contains (run->err, "compressed data is cut short");
}

static void
add_for_packers (const char *name, GTestDataFunc test)
{
  static const char *const packers[] = { "gzip", "xz", "zstd", "bzip2" };

  for (gsize i = 0; i < G_N_ELEMENTS (packers); i++)
    {
      g_autofree char *path = g_strdup_printf ("/compressed/%s/%s", name, packers[i]);

      g_test_add_data_func (path, packers[i], test);
    }
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  add_for_packers ("cut-anywhere", test_cut_anywhere);
  add_for_packers ("members-and-tails", test_members_and_tails);
  add_for_packers ("bad-checksum", test_bad_checksum);
  g_test_add_func ("/compressed/bad-crc-fails-checks", test_bad_crc_fails_checks);
  g_test_add_func ("/compressed/last-bytes-missing", test_last_bytes_missing);
  g_test_add_func ("/compressed/cut-within-the-header", test_cut_within_the_header);
  return g_test_run ();
}
