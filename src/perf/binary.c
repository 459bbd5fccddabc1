
#include "perf/elf-private.h"

#include <elfutils/libdwelf.h>
#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <link.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

#define DEBUG_FOLDER "/usr/lib/debug"

typedef struct
{
  Elf *elf;
  int fd;
} ElfFile;

static TsBuildId
id_of (Elf *elf)
{
  const void *bytes;
  ssize_t size = dwelf_elf_gnu_build_id (elf, &bytes);

  return ts_build_id (size > 0 ? bytes : NULL, (gsize) size);
}

/* The file is read and not mapped, because a compiler may rewrite it at any time. Merely opening a
 * device can have effects, so the kind of file is asked first. */
static ElfFile
open_elf (const char *path, const TsBuildId *expected, const char **cause)
{
  struct stat status;
  gboolean is_special = stat (path, &status) == 0 && !S_ISREG (status.st_mode);
  int fd = is_special ? -1 : open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
  ElfFile file = { fd >= 0 ? elf_begin (fd, ELF_C_READ, NULL) : NULL, fd };

  if (is_special)
    *cause = _ ("it is not a regular file");
  else if (file.fd < 0)
    *cause = errno == ENOENT ? _ ("the file is missing") : g_strerror (errno);
  else if (elf_kind (file.elf) != ELF_K_ELF)
    *cause = _ ("it is not an ELF file");
  else if (ts_build_id_is_known (expected) && !ts_build_id_equal (id_of (file.elf), *expected))
    *cause = _ ("it was rebuilt after the recording, and its build id differs");
  else
    return file;
  elf_end (file.elf);
  if (file.fd >= 0)
    close (file.fd);
  return (ElfFile){ NULL, -1 };
}

/* A recording may name more binaries than a process may have open. */
static void
release_descriptor (ElfFile file)
{
  if (file.elf == NULL)
    return;
  elf_cntl (file.elf, ELF_C_FDDONE);
  close (file.fd);
}

static ElfFile
open_debug_file (Elf *elf, const char *path)
{
  g_autoptr (GString) by_id = g_string_new (DEBUG_FOLDER "/.build-id/");
  g_autofree char *folder = g_path_get_dirname (path);
  const char *link_folders[][2] = { { folder, "" },
                                    { folder, ".debug" },
                                    { DEBUG_FOLDER, folder } };
  const char *link = dwelf_elf_gnu_debuglink (elf, &(GElf_Word){ 0 });
  const void *bytes;
  ssize_t size = dwelf_elf_gnu_build_id (elf, &bytes);
  TsBuildId id = id_of (elf);
  ElfFile file = { NULL, -1 };
  const char *cause;

  if (!ts_build_id_is_known (&id))
    return file;
  for (ssize_t i = 0; i < size; i++)
    g_string_append_printf (by_id, "%02x%s", ((const guint8 *) bytes)[i], i == 0 ? "/" : "");
  file = open_elf (g_string_append (by_id, ".debug")->str, &id, &cause);
  for (guint i = 0; link != NULL && file.elf == NULL && i < G_N_ELEMENTS (link_folders); i++)
    {
      g_autofree char *linked =
          g_build_filename (link_folders[i][0], link_folders[i][1], link, NULL);

      if (strcmp (linked, path) != 0)
        file = open_elf (linked, &id, &cause);
    }
  return file;
}

static TsBinary *
read_binary (Elf *elf, Elf *debug)
{
  TsBinary *binary = g_new0 (TsBinary, 1);
  GElf_Phdr segment;

  binary->elf = elf;
  binary->debug = debug;
  binary->loads = g_array_new (FALSE, FALSE, sizeof (GElf_Phdr));
  for (int i = 0; gelf_getphdr (elf, i, &segment) != NULL; i++)
    if (segment.p_type == PT_LOAD)
      g_array_append_val (binary->loads, segment);

  binary->symbols = ts_symbol_table_new ();
  if (!ts_elf_add_symbols (debug, ".symtab", binary->symbols))
    ts_elf_add_symbols (elf, ".symtab", binary->symbols);
  ts_elf_add_symbols (elf, ".dynsym", binary->symbols);
  ts_symbol_table_sort (binary->symbols);

  binary->plt = ts_symbol_table_new ();
  ts_elf_add_plt (elf, binary->symbols, binary->plt);
  ts_symbol_table_sort (binary->plt);

  ts_elf_lines_read (binary);
  return binary;
}

TsBinary *
ts_binary_open (const char *path, const TsBuildId *expected, const char **cause)
{
  ElfFile file, debug;
  TsBinary *binary;

  elf_version (EV_CURRENT);
  file = open_elf (path, expected, cause);
  if (file.elf == NULL)
    return NULL;
  debug = open_debug_file (file.elf, path);
  binary = read_binary (file.elf, debug.elf);
  release_descriptor (file);
  release_descriptor (debug);
  return binary;
}

TsBinary *
ts_binary_open_vdso (const TsBuildId *expected)
{
  const ElfW (Ehdr) *own = GSIZE_TO_POINTER (getauxval (AT_SYSINFO_EHDR));
  g_autofree char *image = NULL;
  TsBinary *binary;
  gsize size;
  Elf *elf;

  if (own == NULL || !ts_build_id_is_known (expected))
    return NULL;
  size = own->e_shoff + (gsize) own->e_shnum * own->e_shentsize;
  image = g_memdup2 (own, size);
  elf_version (EV_CURRENT);
  elf = elf_memory (image, size);
  if (!ts_build_id_equal (id_of (elf), *expected))
    {
      elf_end (elf);
      return NULL;
    }
  binary = read_binary (elf, NULL);
  binary->image = g_steal_pointer (&image);
  return binary;
}

void
ts_binary_free (TsBinary *binary)
{
  dwarf_end (binary->dwarf);
  g_array_unref (binary->units);
  ts_symbol_table_free (binary->plt);
  ts_symbol_table_free (binary->symbols);
  g_array_unref (binary->loads);
  elf_end (binary->debug);
  elf_end (binary->elf);
  g_free (binary->image);
  g_free (binary);
}

const char *
ts_binary_find_symbol (const TsBinary *binary, guint64 address, guint64 *start)
{
  return ts_symbol_table_find (binary->symbols, address, start);
}

const char *
ts_binary_describe (TsBinary *binary, guint64 offset, char **location)
{
  *location = NULL;
  for (guint i = 0; i < binary->loads->len; i++)
    {
      const GElf_Phdr *load = &g_array_index (binary->loads, GElf_Phdr, i);
      guint64 address = offset - load->p_offset + load->p_vaddr;
      const char *symbol, *stub;
      guint64 start;

      if (offset - load->p_offset >= load->p_filesz)
        continue;
      symbol = ts_symbol_table_find (binary->symbols, address, &start);
      stub = ts_symbol_table_find (binary->plt, address, NULL);
      *location = ts_elf_lines_find (binary, address, start);
      return stub != NULL ? stub : symbol;
    }
  return NULL;
}
