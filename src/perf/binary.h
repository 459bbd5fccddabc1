/* An ELF file's symbols and source lines. Nothing is ever
 * sought beyond this machine. One thread uses it. */
#pragma once

#include <string.h>

#include "perf/symbol-table.h"

typedef struct TsBinary TsBinary;

/* As perf records it: padded with zeros, or cut. All zeros if unknown. */
typedef struct
{
  guint8 bytes[20];
} TsBuildId;

static inline TsBuildId
ts_build_id (const guint8 *bytes, gsize size)
{
  TsBuildId id = { 0 };

  if (bytes != NULL)
    memcpy (id.bytes, bytes, MIN (size, sizeof id.bytes));
  return id;
}

static inline gboolean
ts_build_id_equal (TsBuildId a, TsBuildId b)
{
  return memcmp (a.bytes, b.bytes, sizeof a.bytes) == 0;
}

static inline gboolean
ts_build_id_is_known (const TsBuildId *id)
{
  return !ts_build_id_equal (*id, (TsBuildId){ 0 });
}

/* NULL unless @path is a regular ELF file with the id @expected, if that is known. @cause then gets
 * a static, translated reason. */
TsBinary *ts_binary_open (const char *path, const TsBuildId *expected, const char **cause);

/* The code that the running kernel maps into every process. NULL unless it is the one @expected. */
TsBinary *ts_binary_open_vdso (const TsBuildId *expected);

void ts_binary_free (TsBinary *binary);

/* What lies at @offset in the file: a borrowed symbol and a new "PATH:LINE", each NULL if unknown.
 */
const char *ts_binary_describe (TsBinary *binary, guint64 offset, char **location);

/* As ts_symbol_table_find (), for an @address as the file was linked. */
const char *ts_binary_find_symbol (const TsBinary *binary, guint64 address, guint64 *start);

/* The running kernel's symbols, if it is the build @expected. Each boot puts the kernel elsewhere,
 * so the table is moved to where the symbol @anchor was at @anchor_address. The message of an error
 * is the cause alone. */
TsSymbolTable *ts_kernel_symbols_read (const TsBuildId *expected, const char *anchor,
                                       guint64 anchor_address, GError **error);
