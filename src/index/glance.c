#include "index/glance.h"

#include "format/source.h"
#include "index/loader.h"

#define HEADER_ROOM ((gsize) 1 << 16)

static gboolean
push_part (TsLoader *loader, const TsSource *source, guint64 offset, gsize size)
{
  g_autofree guint8 *bytes = g_try_malloc (size);

  return bytes != NULL
         && ts_loader_push (loader, bytes, ts_source_read_at (source, offset, bytes, size), NULL);
}

/* NULL unless the log is a runtime's own, and its blocks can be visited. */
static GArray *
list_blocks (const TsSource *source)
{
  g_autoptr (TsLoader) loader = ts_loader_new ();
  g_autoptr (TsSnapshot) start =
      push_part (loader, source, 0, HEADER_ROOM) ? ts_loader_snapshot (loader) : NULL;

  return start != NULL && start->blocks.length > 0 && start->extents == NULL
             ? ts_source_list_blocks (source,
                                      ((const TsBlock *) ts_array_at (&start->blocks, 0))->offset)
             : NULL;
}

/* The metadata is in the first global block, and the end of the run in some lane's last. */
static gboolean
push_ends (TsLoader *loader, const TsSource *source, const GArray *blocks,
           GCancellable *cancellable)
{
  g_autofree guint *last = g_new0 (guint, TS_NO_CAP + 1);
  gboolean has_metadata = FALSE;

  for (guint i = 0; i < blocks->len; i++)
    if (g_array_index (blocks, TsBlock, i).size > TS_BLOCK_MARKER_SIZE)
      last[g_array_index (blocks, TsBlock, i).cap] = i;
  if (!push_part (loader, source, 0, g_array_index (blocks, TsBlock, 0).offset))
    return FALSE;
  for (guint i = 0; i < blocks->len; i++)
    {
      const TsBlock *block = &g_array_index (blocks, TsBlock, i);
      gboolean is_wanted = last[block->cap] == i || (block->cap == TS_NO_CAP && !has_metadata);

      if (g_cancellable_is_cancelled (cancellable)
          || (is_wanted && !push_part (loader, source, block->offset, block->size)))
        return FALSE;
      has_metadata |= block->cap == TS_NO_CAP && block->size > TS_BLOCK_MARKER_SIZE;
    }
  return ts_loader_finish (loader, NULL, NULL);
}

/* Old runtimes also wrote events between blocks, which end the list early. */
static gboolean
reach_end (const TsSource *source, const GArray *blocks)
{
  const TsBlock *last = &g_array_index (blocks, TsBlock, blocks->len - 1);
  guint8 more[sizeof (guint16) + 1];

  return ts_source_read_at (source, last->offset + last->size, more, sizeof more) < sizeof more;
}

TsSnapshot *
ts_glance (const char *path, GCancellable *cancellable)
{
  g_autoptr (TsSource) source = ts_source_open (path, cancellable, NULL);
  g_autoptr (GArray) blocks = source != NULL ? list_blocks (source) : NULL;
  g_autoptr (TsLoader) loader = ts_loader_new ();

  return (blocks != NULL && blocks->len > 0 && reach_end (source, blocks)
              ? push_ends (loader, source, blocks, cancellable)
              : ts_loader_read (loader, path, cancellable, NULL))
             ? ts_loader_snapshot (loader)
             : NULL;
}
