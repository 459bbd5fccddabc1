/* Source lines from DWARF. A unit's line table is decoded when an address first falls in it. */
#include "perf/elf-private.h"

#include <elfutils/libdw.h>

typedef struct
{
  guint64 start;
  guint64 end;
  Dwarf_Die unit;
} UnitRange;

static void
add_ranges (GArray *ranges, Dwarf_Die *unit)
{
  Dwarf_Addr base, start, end;

  for (ptrdiff_t next = dwarf_ranges (unit, 0, &base, &start, &end); next > 0;
       next = dwarf_ranges (unit, next, &base, &start, &end))
    {
      UnitRange range = { start, end, *unit };

      /* The linker leaves the code that it dropped at zero. */
      if (start != 0 && start < end)
        g_array_append_val (ranges, range);
    }
}

static Dwarf *
open_dwarf (Elf *elf)
{
  return ts_elf_has_section (elf, ".debug_line") ? dwarf_begin_elf (elf, DWARF_C_READ, NULL) : NULL;
}

void
ts_elf_lines_read (TsBinary *binary)
{
  Dwarf_CU *at = NULL;
  Dwarf_Die unit;

  binary->units = g_array_new (FALSE, FALSE, sizeof (UnitRange));
  binary->dwarf = open_dwarf (binary->elf);
  if (binary->dwarf == NULL)
    binary->dwarf = open_dwarf (binary->debug);
  while (binary->dwarf != NULL
         && dwarf_get_units (binary->dwarf, at, &at, NULL, NULL, &unit, NULL) == 0)
    if (unit.addr != NULL)
      add_ranges (binary->units, &unit);
  g_array_sort (binary->units, ts_ranges_compare);
}

char *
ts_elf_lines_find (TsBinary *binary, guint64 address, guint64 function_start)
{
  guint n = ts_ranges_count_begun (binary->units, sizeof (UnitRange), address);
  UnitRange *range = n > 0 ? &g_array_index (binary->units, UnitRange, n - 1) : NULL;
  g_autofree char *path = NULL;
  const char *const *folders;
  const char *file;
  Dwarf_Files *files;
  Dwarf_Line *line;
  Dwarf_Addr line_start;
  size_t n_folders;
  int number;

  if (range == NULL || address >= range->end)
    return NULL;
  line = dwarf_getsrc_die (&range->unit, address);
  file = dwarf_linesrc (line, NULL, NULL);
  if (file == NULL || dwarf_lineno (line, &number) != 0 || number <= 0
      || dwarf_lineaddr (line, &line_start) != 0 || line_start < function_start)
    return NULL;

  /* The first folder is where the compiler ran. */
  if (dwarf_getsrcfiles (&range->unit, &files, NULL) == 0
      && dwarf_getsrcdirs (files, &folders, &n_folders) == 0 && n_folders > 0 && folders[0] != NULL
      && g_path_is_absolute (folders[0]))
    path = g_canonicalize_filename (file, folders[0]);
  return g_strdup_printf ("%s:%d", path != NULL ? path : file, number);
}
