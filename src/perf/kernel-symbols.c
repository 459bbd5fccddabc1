/* The running kernel's symbols, for a recording that was made under the same build of it. */
#include "perf/binary.h"

#include <elf.h>
#include <gio/gio.h>
#include <glib/gi18n-lib.h>

/* The last symbol of a module must not claim the space before the next module. */
#define MAX_SYMBOL_SIZE (1 << 17)

static gsize
padded (guint32 size)
{
  return ((gsize) size + 3) / 4 * 4;
}

static TsBuildId
running_id (void)
{
  g_autofree char *notes = NULL;
  gsize size = 0;
  Elf32_Nhdr note;

  if (!g_file_get_contents ("/sys/kernel/notes", &notes, &size, NULL))
    return ts_build_id (NULL, 0);
  for (gsize at = 0; at + sizeof note <= size;)
    {
      gsize name = at + sizeof note, contents;

      memcpy (&note, notes + at, sizeof note);
      contents = name + padded (note.n_namesz);
      at = contents + padded (note.n_descsz);
      if (at <= size && note.n_type == NT_GNU_BUILD_ID && note.n_namesz == sizeof "GNU"
          && memcmp (notes + name, "GNU", sizeof "GNU") == 0)
        return ts_build_id ((const guint8 *) notes + contents, note.n_descsz);
    }
  return ts_build_id (NULL, 0);
}

/* 0 if it is absent, or hidden from this user. */
static guint64
find_anchor (const char *text, const char *anchor)
{
  g_autofree char *ending = g_strdup_printf (" %s\n", anchor);
  const char *at = strstr (text, ending);

  if (at == NULL)
    return 0;
  while (at > text && at[-1] != '\n')
    at--;
  return g_ascii_strtoull (at, NULL, 16);
}

/* A line is "ADDRESS TYPE NAME", and then a tab and "[MODULE]" unless it is the kernel's own. */
static void
add_line (TsSymbolTable *table, char *line, guint64 shift)
{
  char *rest, *module;
  guint64 start = g_ascii_strtoull (line, &rest, 16) + shift;

  if (strlen (rest) < 4 || strchr ("tTwW", rest[1]) == NULL)
    return;
  module = strchr (rest, '\t');
  /* Modules do not move with the kernel, so another boot says nothing about them. */
  if (module != NULL && shift != 0)
    return;
  if (module != NULL)
    *module = '\0';
  ts_symbol_table_add (
      table, (TsSymbol){ .start = start, .limit = start + MAX_SYMBOL_SIZE, .name = rest + 3 });
}

static TsSymbolTable *
refuse (GError **error, const char *cause)
{
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_FAILED, cause);
  return NULL;
}

TsSymbolTable *
ts_kernel_symbols_read (const TsBuildId *expected, const char *anchor, guint64 anchor_address,
                        GError **error)
{
  g_autofree char *text = NULL;
  TsSymbolTable *table;
  guint64 anchor_now;

  if (!ts_build_id_is_known (expected))
    return refuse (error, _ ("the recording does not say which kernel ran"));
  if (!ts_build_id_equal (running_id (), *expected))
    return refuse (error, _ ("it was recorded under another kernel than the one that is running"));
  if (!g_file_get_contents ("/proc/kallsyms", &text, NULL, error))
    return NULL;
  anchor_now = find_anchor (text, anchor);
  if (anchor_now == 0 || anchor_address == 0)
    return refuse (error, _ ("its addresses are hidden (see the setting kernel.kptr_restrict)"));

  table = ts_symbol_table_new ();
  for (char *line = text, *end = strchr (line, '\n'); end != NULL;
       line = end + 1, end = strchr (line, '\n'))
    {
      *end = '\0';
      add_line (table, line, anchor_address - anchor_now);
    }
  ts_symbol_table_sort (table);
  return table;
}
