/* An ELF file's symbols and source lines. Nothing is ever
 * sought beyond this machine. One thread uses it. */
#pragma once

#include "perf/symbol-table.h"

typedef struct TsBinary TsBinary;

/* As perf records it: padded with zeros, or cut. All zeros if unknown. */
typedef struct
{
  guint8 bytes[20];
} TsBuildId;

TsBuildId ts_build_id (const guint8 *bytes, gsize size);
gboolean ts_build_id_is_known (const TsBuildId *id);
gboolean ts_build_id_equal (TsBuildId a, TsBuildId b);

/* NULL unless @path is a regular ELF file with the id @expected, if that is known. @cause then gets
 * a static, translated reason. */
TsBinary *ts_binary_open (const char *path, const TsBuildId *expected, const char **cause);

/* The code that the running kernel maps into every process. NULL unless it is the one @expected. */
TsBinary *ts_binary_open_vdso (const TsBuildId *expected);

void ts_binary_free (TsBinary *binary);

/* What lies at @offset in the file: a borrowed symbol and a new "PATH:LINE", each NULL if unknown.
 */
const char *ts_binary_describe (TsBinary *binary, guint64 offset, char **location);
