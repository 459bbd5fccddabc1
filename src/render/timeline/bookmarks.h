/* The moments and ranges that the user has named: a GArray of TsBookmark, in time order. */
#pragma once

#include "base/time.h"

#define TS_MAX_BOOKMARK_NAME 200 /* characters */

typedef struct
{
  char *id;      /* stays the same through a renaming, and differs between windows */
  TsRange range; /* empty for a moment */
  char *name;    /* one line of UTF-8 */
} TsBookmark;

GArray *ts_bookmarks_new (void);
GArray *ts_bookmarks_copy (const GArray *bookmarks);

/* @bookmarks may be NULL. */
static inline guint
ts_bookmarks_count (const GArray *bookmarks)
{
  return bookmarks != NULL ? bookmarks->len : 0;
}

static inline const TsBookmark *
ts_bookmarks_at (const GArray *bookmarks, guint index)
{
  return &g_array_index (bookmarks, TsBookmark, index);
}

/* Returns NULL if no bookmark has that @id. */
const TsBookmark *ts_bookmarks_find (const GArray *bookmarks, const char *id);

/* Restores the order, after many were appended. */
void ts_bookmarks_sort (GArray *bookmarks);

/* Adds a copy of @bookmark, in place of any with its id. */
void ts_bookmarks_put (GArray *bookmarks, const TsBookmark *bookmark);
void ts_bookmarks_remove (GArray *bookmarks, const char *id);

/* Returns a name that is not in use, such as "Bookmark 3". */
char *ts_bookmarks_suggest_name (const GArray *bookmarks, TsRange range);

TsBookmark ts_bookmark_copy (const TsBookmark *bookmark);
void ts_bookmark_clear (TsBookmark *bookmark);
