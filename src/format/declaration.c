/* A declaration is "etb\0", an id and a size of 16 bits each, a description and an extension, each
 * after its length in 32 bits, and "ete\0". */
#include "format/declaration.h"

#include "base/bytes.h"

#define MAX_LENGTH 65535

gboolean
ts_declaration_read (TsHeader *header, const guint8 *bytes, gsize size, gsize *taken)
{
  const gsize mark = strlen (TS_EXTENTS_MARK);
  gsize description;
  gsize extension;
  gboolean has_extents;

  *taken = 0;
  if (size < 12)
    return TRUE;
  description = ts_load_be32 (bytes + 8);
  if (memcmp (bytes, "etb", 4) != 0 || description > MAX_LENGTH
      || header->declarations->len == TS_MAX_DECLARATIONS)
    return FALSE;
  if (size < 16 + description)
    return TRUE;
  extension = ts_load_be32 (bytes + 12 + description);
  if (extension >= mark && size < 16 + description + mark)
    return TRUE;
  has_extents = extension >= mark && memcmp (bytes + 16 + description, TS_EXTENTS_MARK, mark) == 0;
  if (extension > (has_extents ? TS_MAX_EXTENTS_SIZE : MAX_LENGTH))
    return FALSE;
  if (size < 20 + description + extension)
    return TRUE;
  if (memcmp (bytes + 16 + description + extension, "ete", 4) != 0)
    return FALSE;

  if (has_extents && header->extents == NULL)
    header->extents = g_strndup ((const char *) bytes + 16 + description + mark, extension - mark);
  ts_header_declare (header, ts_load_be16 (bytes + 4), ts_load_be16 (bytes + 6),
                     (TsText){ (const char *) bytes + 12, description });
  *taken = 20 + description + extension;
  return TRUE;
}
