/* Binaries are built here, and binutils says what lies where in them. */
#include "perf/symbols.h"
#include "support/files.h"
#include "support/run.h"

#include <sys/stat.h>

#define PID 7
#define BASE 0x7f0000000000
#define SIZE 0x100000
#define ID "-Wl,--build-id=0x0102030405060708"

static const guint8 build_id[20] = { 1, 2, 3, 4, 5, 6, 7, 8 };

static const char source[] = "int puts (const char *);\n"
                             "static int inner (int n) {\n"
                             "  return n * 3 + puts (\"\");\n"
                             "}\n"
                             "int __outer (int n) { return inner (n); }\n"
                             "int outer (int) __attribute__ ((alias (\"__outer\")));\n"
                             "int weak_outer (int) __attribute__ ((weak, alias (\"__outer\")));\n"
                             "int Main_zlzpzg_info (void) { return 1; }\n"
                             "__asm__ (\".text; .type brief,%function; brief: .skip 2; label: "
                             ".skip 2; .size brief,4; .skip 12\");\n"
                             "int main (void) { return outer (1); }\n";

typedef struct
{
  TsArena *arena;
  TsArray frames;
  GPtrArray *warnings;
  TsSymbols *symbols;
  char *program;
} Fixture;

static void
set_up (Fixture *f, gconstpointer data)
{
  g_autofree char *beside = ts_test_scratch_path ("beside");

  g_assert_cmpint (mkdir (beside, 0700), ==, 0);
  f->arena = ts_arena_new ();
  f->frames = TS_ARRAY_OF (TsPerfFrame);
  f->warnings = g_ptr_array_new_with_free_func (g_free);
  f->symbols = ts_symbols_new (f->arena, &f->frames, f->warnings, beside);
  f->program = ts_test_scratch_path ("prog");
}

static void
tear_down (Fixture *f, gconstpointer data)
{
  ts_symbols_free (f->symbols);
  g_ptr_array_unref (f->warnings);
  ts_arena_unref (f->arena);
  g_free (f->program);
}

/* Runs in the program's folder. */
static char *
shell (Fixture *f, const char *command, const char *argument)
{
  g_autofree char *script = g_strconcat ("cd \"${1%/*}\" && ", command, NULL);

  return g_strchomp (ts_test_take_output (ts_test_shell (script, f->program, argument)));
}

static void
build (Fixture *f, const char *flags)
{
  g_free (ts_test_write ("prog.c", source, -1));
  g_free (shell (f, "cc $2 " ID " -o prog prog.c", flags));
}

static guint64
offset_of (Fixture *f, const char *symbol)
{
  g_autofree char *text = shell (
      f, "objdump -dF prog | sed -n \"s/^[0-9a-f]* <$2> (File Offset: \\(.*\\)):/\\1/p\"", symbol);

  g_assert_cmpstr (text, !=, "");
  return g_ascii_strtoull (text, NULL, 16);
}

static void
map (Fixture *f, guint64 start, guint64 length, guint64 offset, const char *path)
{
  ts_symbols_map (f->symbols, &(TsMapping){ PID, start, length, offset, path });
}

static void
map_program (Fixture *f)
{
  ts_symbols_expect (f->symbols, f->program, build_id, sizeof build_id);
  map (f, BASE, SIZE, 0, f->program);
}

static const TsPerfFrame *
frame_in (Fixture *f, guint32 pid, guint64 offset)
{
  return ts_array_at (&f->frames, ts_symbols_resolve (f->symbols, pid, BASE + offset, FALSE));
}

static const TsPerfFrame *
frame_at (Fixture *f, guint64 offset)
{
  return frame_in (f, PID, offset);
}

static void
test_names (Fixture *f, gconstpointer flags)
{
  const TsPerfFrame *haskell;

  build (f, flags);
  map_program (f);
  g_assert_cmpstr (frame_at (f, offset_of (f, "inner") + 1)->name, ==, "inner");
  g_assert_cmpstr (frame_at (f, offset_of (f, "inner"))->location, ==, "");
  g_assert_cmpstr (frame_at (f, offset_of (f, "_*outer"))->name, ==, "outer");
  g_assert_cmpstr (frame_at (f, offset_of (f, "puts@plt") + 4)->name, ==, "puts@plt");
  g_assert_cmpstr (frame_at (f, offset_of (f, "brief") + 3)->name, ==, "brief");
  g_assert_cmpstr (frame_at (f, offset_of (f, "brief") + 4)->name, ==, "");
  g_assert_cmpstr (frame_at (f, offset_of (f, "brief") + 4)->binary, ==, f->program);
  haskell = frame_at (f, offset_of (f, "Main_zlzpzg_info"));
  g_assert_cmpstr (haskell->name, ==, "<+>");
  g_assert_cmpstr (haskell->module, ==, "Main");
  g_assert_true (haskell == frame_at (f, offset_of (f, "Main_zlzpzg_info") + 2));
  g_assert_cmpuint (f->warnings->len, ==, 0);
}

/* In a position-independent program, the addresses of code are its offsets. */
static void
test_lines (Fixture *f, gconstpointer stripping)
{
  g_autofree char *first = NULL;
  g_autofree char *text = NULL;
  g_auto (GStrv) lines = NULL;
  guint64 start;

  build (f, "-g -pie -fPIE");
  start = offset_of (f, "inner");
  first = g_strdup_printf ("%" G_GUINT64_FORMAT, start);
  text = shell (f, "printf '%x\\n' $(seq $2 $(($2 + 59))) | addr2line -e prog | sed 's/ (disc.*//'",
                first);
  g_free (shell (f, stripping, ""));
  map_program (f);
  lines = g_strsplit (text, "\n", -1);
  g_assert_cmpuint (g_strv_length (lines), ==, 60);
  for (guint i = 0; lines[i] != NULL; i++)
    g_assert_cmpstr (frame_at (f, start + i)->location, ==, lines[i]);
  g_assert_cmpuint (f->frames.length, <, 8);
}

/* The assembler writes lines as it does for GHC, and the second and third parts have none. */
static void
test_code_without_lines (Fixture *f, gconstpointer data)
{
  guint64 start;

  g_free (ts_test_write ("prog.s",
                         ".text\n.file 1 \"/src/Main.hs\"\n"
                         "first: .loc 1 14\nnop\n.balign 16\n.size first,16\n.skip 16\n"
                         "second: nop\n.balign 16\n.size second,16\n"
                         ".loc 1 25\nnop\n",
                         -1));
  g_free (shell (f, "cc -shared -nostdlib " ID " -o prog prog.s", ""));
  start = offset_of (f, "first");
  map_program (f);
  g_assert_cmpstr (frame_at (f, start + 15)->location, ==, "/src/Main.hs:14");
  g_assert_cmpstr (frame_at (f, start + 16)->location, ==, "");
  g_assert_cmpstr (frame_at (f, start + 32)->name, ==, "second");
  g_assert_cmpstr (frame_at (f, start + 32)->location, ==, "");
  g_assert_cmpstr (frame_at (f, start + 48)->name, ==, "");
  g_assert_cmpstr (frame_at (f, start + 48)->location, ==, "/src/Main.hs:25");
}

static void
test_stripped (Fixture *f, gconstpointer data)
{
  guint64 inner, outer;

  build (f, "-shared -fPIC");
  inner = offset_of (f, "inner");
  outer = offset_of (f, "_*outer");
  g_free (shell (f, "strip prog", ""));
  map_program (f);
  g_assert_cmpstr (frame_at (f, outer)->name, ==, "outer");
  g_assert_cmpstr (frame_at (f, inner)->name, ==, "");
}

static void
test_address_spaces (Fixture *f, gconstpointer data)
{
  guint64 inner, main_offset;

  build (f, "");
  inner = offset_of (f, "inner");
  main_offset = offset_of (f, "main");
  map_program (f);
  g_assert_cmpstr (frame_at (f, inner)->name, ==, "inner");
  ts_symbols_fork (f->symbols, PID, PID);
  ts_symbols_fork (f->symbols, PID, PID + 1);

  map (f, BASE + inner, 4, 0, "//anon");
  g_assert_cmpstr (frame_at (f, inner)->binary, ==, "//anon");
  g_assert_cmpstr (frame_at (f, inner - 1)->binary, ==, f->program);
  g_assert_cmpstr (frame_at (f, inner + 4)->name, ==, "inner");
  g_assert_cmpstr (frame_at (f, main_offset)->name, ==, "main");
  g_assert_cmpstr (frame_in (f, PID + 1, inner)->name, ==, "inner");

  map (f, BASE + inner - 1, 8, main_offset, f->program);
  g_assert_cmpstr (frame_at (f, inner)->name, ==, "main");
  g_assert_cmpstr (frame_at (f, SIZE)->binary, ==, "");
  map (f, BASE + SIZE, G_MAXUINT64, 0, "[heap]");
  g_assert_cmpstr (frame_at (f, SIZE)->binary, ==, "[heap]");

  ts_symbols_exec (f->symbols, PID);
  g_assert_cmpuint (ts_symbols_resolve (f->symbols, PID, BASE + inner, FALSE), ==,
                    TS_PERF_UNKNOWN_FRAME);
  g_assert_cmpstr (frame_in (f, PID + 1, inner)->name, ==, "inner");
  g_assert_cmpuint (f->warnings->len, ==, 0);
}

typedef struct
{
  const char *name;
  const char *command;
  const char *cause; /* or NULL if the program is still found */
} Mishap;

static const Mishap mishaps[] = {
  { "missing", "rm prog", "missing" },
  { "rebuilt", "cc -o prog prog.c", "rebuilt" },
  { "rebuilt-beside", "rm prog && cc -o beside/prog prog.c", "missing" },
  { "fifo", "rm prog && mkfifo prog", "not a regular file" },
  { "device", "ln -sf /dev/null prog", "not a regular file" },
  { "text", "cp prog.c prog", "not an ELF file" },
  { "moved", "mv prog beside", NULL },
};

static void
test_mishap (Fixture *f, gconstpointer data)
{
  const Mishap *mishap = data;
  guint64 inner;

  build (f, "");
  inner = offset_of (f, "inner");
  g_free (shell (f, mishap->command, ""));
  map_program (f);
  g_assert_cmpstr (frame_at (f, inner)->name, ==, mishap->cause != NULL ? "" : "inner");
  g_assert_cmpstr (frame_at (f, inner + 1)->binary, ==, f->program);
  g_assert_cmpuint (f->warnings->len, ==, mishap->cause != NULL);
  if (mishap->cause == NULL)
    return;
  ts_assert_contains (f->warnings->pdata[0], f->program);
  ts_assert_contains (f->warnings->pdata[0], mishap->cause);
}

static void
test_other_kernel (Fixture *f, gconstpointer data)
{
  guint64 text = 0xffffffff81000000;
  const TsPerfFrame *frame;

  ts_symbols_map (f->symbols, &(TsMapping){ G_MAXUINT32, text, SIZE, text, "[kernel.kallsyms]_text",
                                            build_id, sizeof build_id });
  ts_symbols_resolve (f->symbols, PID, text + 0x2000, TRUE);
  frame = ts_array_at (&f->frames, ts_symbols_resolve (f->symbols, PID, text + 0x1000, TRUE));
  g_assert_true (frame->is_kernel);
  g_assert_cmpstr (frame->name, ==, "");
  g_assert_cmpuint (f->warnings->len, ==, 1);
  ts_assert_contains (f->warnings->pdata[0], "another kernel");
}

static void
add (const char *name, gconstpointer data, void (*test) (Fixture *, gconstpointer))
{
  g_autofree char *path = g_strconcat ("/symbols/", name, NULL);

  g_test_add (path, Fixture, data, set_up, test, tear_down);
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  add ("names/pie", "-pie -fPIE", test_names);
  add ("names/fixed", "-no-pie", test_names);
#ifdef __x86_64__
  add ("names/second-plt", "-fcf-protection -Wl,-z,ibtplt", test_names);
#endif
  add ("lines/own", "true", test_lines);
  add ("lines/without-symbols", "objcopy -N inner -R .debug_aranges prog", test_lines);
  add ("lines/debug-file",
       "objcopy --only-keep-debug --compress-debug-sections prog prog.debug && "
       "objcopy -S --add-gnu-debuglink=prog.debug prog",
       test_lines);
  add ("lines/none", NULL, test_code_without_lines);
  add ("stripped", NULL, test_stripped);
  add ("address-spaces", NULL, test_address_spaces);
  for (gsize i = 0; i < G_N_ELEMENTS (mishaps); i++)
    add (mishaps[i].name, &mishaps[i], test_mishap);
  add ("other-kernel", NULL, test_other_kernel);
  return g_test_run ();
}
