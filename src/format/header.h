/* A log's header: the types it declares, and from them how its records are really laid out. All
 * that differs between GHC versions is settled here. Immutable once finished. */
#pragma once

#include "format/event.h"

#define TS_VARIABLE_SIZE 0xffff
#define TS_RECORD_PREFIX 10 /* id and time */
#define TS_BLOCK_MARKER_SIZE 24

typedef struct
{
  guint16 id;
  guint16 size;      /* as declared, which may be wrong */
  char *description; /* valid UTF-8 */
} TsDeclaration;

typedef struct
{
  guint16 size; /* as written */
  guint8 kind;
  guint8 min_size; /* a shorter payload makes the event unknown */
  guint8 declared;
  guint8 is_inline;
  gint8 status_mask; /* all ones if there is a status, or another 16 bits after the thread */
  gint8 info_mask;
} TsLayout;

typedef struct
{
  GArray *declarations; /* TsDeclaration, in file order */
  TsLayout *layouts;    /* by id */
  guint n_layouts;      /* at least 256 */
  gboolean has_782_statuses;
  char *extents; /* the text of index/extent.h, in a log that was made from others; or NULL */
} TsHeader;

TsHeader *ts_header_new (void);
TsHeader *ts_header_ref (TsHeader *header);
void ts_header_unref (TsHeader *header);

void ts_header_declare (TsHeader *header, guint16 id, guint16 size, TsText description);

/* Works out the layouts. */
void ts_header_finish (TsHeader *header);

/* A header that declares what @first does, and then what only @second does. */
TsHeader *ts_header_combine (TsHeader *first, const TsHeader *second);

const TsDeclaration *ts_header_find (const TsHeader *header, guint id);

/* NULL if @id is not declared. */
static inline const TsLayout *
ts_header_layout (const TsHeader *header, guint id)
{
  return id < header->n_layouts && header->layouts[id].declared ? &header->layouts[id] : NULL;
}

/* Development builds from 2009 have layouts of their own. */
gboolean ts_header_predates_releases (const TsHeader *header);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsHeader, ts_header_unref)
