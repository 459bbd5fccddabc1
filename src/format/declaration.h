/* The bytes with which a header declares one type of event. */
#pragma once

#include "format/header.h"

#define TS_MAX_DECLARATIONS 4096

/* An extension that begins with this mark holds the header's extents, and has a size limit of its
 * own. */
#define TS_EXTENTS_MARK "threadscope:extents-1 "
#define TS_MAX_EXTENTS_SIZE ((gsize) 64 << 20)

/* Adds the declaration at @bytes to @header, and sets @taken to its size, or to 0 if the rest of it
 * is yet to come. FALSE if it is damaged, or one too many. */
gboolean ts_declaration_read (TsHeader *header, const guint8 *bytes, gsize size, gsize *taken);
