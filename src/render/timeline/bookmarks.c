#include "render/timeline/bookmarks.h"

#include <glib/gi18n-lib.h>

TsBookmark
ts_bookmark_copy (const TsBookmark *bookmark)
{
  return (TsBookmark){ g_strdup (bookmark->id), bookmark->range, g_strdup (bookmark->name) };
}

void
ts_bookmark_clear (TsBookmark *bookmark)
{
  g_clear_pointer (&bookmark->id, g_free);
  g_clear_pointer (&bookmark->name, g_free);
}

GArray *
ts_bookmarks_new (void)
{
  GArray *bookmarks = g_array_new (FALSE, FALSE, sizeof (TsBookmark));

  g_array_set_clear_func (bookmarks, (GDestroyNotify) ts_bookmark_clear);
  return bookmarks;
}

GArray *
ts_bookmarks_copy (const GArray *bookmarks)
{
  GArray *copies = ts_bookmarks_new ();

  for (guint i = 0; i < bookmarks->len; i++)
    {
      TsBookmark copy = ts_bookmark_copy (ts_bookmarks_at (bookmarks, i));

      g_array_append_val (copies, copy);
    }
  return copies;
}

const TsBookmark *
ts_bookmarks_find (const GArray *bookmarks, const char *id)
{
  for (guint i = 0; i < bookmarks->len; i++)
    if (g_strcmp0 (ts_bookmarks_at (bookmarks, i)->id, id) == 0)
      return ts_bookmarks_at (bookmarks, i);
  return NULL;
}

/* Of two that start together, the longer is first, so that the shorter is drawn over it. */
static int
compare_bookmarks (gconstpointer first, gconstpointer second)
{
  const TsBookmark *a = first;
  const TsBookmark *b = second;

  if (a->range.start != b->range.start)
    return a->range.start < b->range.start ? -1 : 1;
  if (a->range.end != b->range.end)
    return a->range.end > b->range.end ? -1 : 1;
  return strcmp (a->id, b->id);
}

void
ts_bookmarks_sort (GArray *bookmarks)
{
  g_array_sort (bookmarks, compare_bookmarks);
}

void
ts_bookmarks_put (GArray *bookmarks, const TsBookmark *bookmark)
{
  TsBookmark copy = ts_bookmark_copy (bookmark);

  ts_bookmarks_remove (bookmarks, copy.id);
  g_array_append_val (bookmarks, copy);
  ts_bookmarks_sort (bookmarks);
}

void
ts_bookmarks_remove (GArray *bookmarks, const char *id)
{
  const TsBookmark *bookmark = ts_bookmarks_find (bookmarks, id);

  if (bookmark != NULL)
    g_array_remove_index (bookmarks, bookmark - ts_bookmarks_at (bookmarks, 0));
}

static gboolean
has_name (const GArray *bookmarks, const char *name)
{
  for (guint i = 0; i < bookmarks->len; i++)
    if (g_str_equal (ts_bookmarks_at (bookmarks, i)->name, name))
      return TRUE;
  return FALSE;
}

char *
ts_bookmarks_suggest_name (const GArray *bookmarks, TsRange range)
{
  for (guint number = bookmarks->len + 1;; number++)
    {
      g_autofree char *name = g_strdup_printf (
          ts_range_length (range) > 0 ? _ ("Range %u") : _ ("Bookmark %u"), number);

      if (!has_name (bookmarks, name))
        return g_steal_pointer (&name);
    }
}
