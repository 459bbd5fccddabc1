#include "index/glance.h"

#include "format/source.h"
#include "index/loader.h"

#define HEADER_ROOM ((gsize) 1 << 16)
#define LARGEST_BLOCK (64 << 20) /* the runtime's are 2 MB, so a larger one may be damage */

static gboolean
push_part (TsLoader *loader, const TsSource *source, guint64 offset, gsize size)
{
  g_autofree guint8 *bytes = g_try_malloc (size);

  return bytes != NULL
         && ts_loader_push (loader, bytes, ts_source_read_at (source, offset, bytes, size), NULL);
}

/* Where the first block begins, or 0 unless the log is a runtime's own. */
static guint64
find_first_block (TsSource *source)
{
  TsText head = ts_source_peek (source, HEADER_ROOM);
  g_autoptr (TsLoader) loader = ts_loader_new ();
  g_autoptr (TsSnapshot) start =
      ts_loader_push (loader, (const guint8 *) head.bytes, MIN (head.length, HEADER_ROOM), NULL)
          ? ts_loader_snapshot (loader)
          : NULL;

  return start != NULL && start->blocks.length > 0 && start->extents == NULL
             ? ((const TsBlock *) ts_array_at (&start->blocks, 0))->offset
             : 0;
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

typedef struct
{
  TsSource *source;
  const guint8 *next; /* what is left of the source's last piece */
  gsize n_left;
} Stream;

/* The next @size bytes, or as many as there are. */
static GByteArray *
take (Stream *stream, GByteArray *bytes, gsize size)
{
  while (size > 0
         && (stream->n_left > 0
             || (ts_source_read (stream->source, &stream->next, &stream->n_left, NULL)
                 && stream->n_left > 0)))
    {
      gsize piece = MIN (size, stream->n_left);

      g_byte_array_append (bytes, stream->next, piece);
      stream->next += piece;
      stream->n_left -= piece;
      size -= piece;
    }
  return bytes;
}

static guint16
cap_of (const GByteArray *bytes)
{
  TsBlock block;

  ts_block_parse (bytes->data, 0, &block);
  return block.cap;
}

/* @kept has the header, and then blocks in their order. @block replaces the one of its lane, but
 * for the first global one. */
static void
keep_last (GPtrArray *kept, GByteArray *block)
{
  gboolean may_replace = cap_of (block) != TS_NO_CAP;

  for (guint i = 1; i < kept->len; i++)
    if (cap_of (kept->pdata[i]) == cap_of (block))
      {
        if (may_replace)
          g_ptr_array_remove_index (kept, i);
        may_replace = TRUE;
      }
  g_ptr_array_add (kept, block);
}

/* The same blocks as push_ends () takes, from a source that has to be read through. */
static gboolean
stream_ends (TsLoader *loader, TsSource *source, guint64 first, GCancellable *cancellable)
{
  g_autoptr (GPtrArray) kept = g_ptr_array_new_with_free_func ((GDestroyNotify) g_byte_array_unref);
  Stream stream = { source };

  g_ptr_array_add (kept, take (&stream, g_byte_array_new (), first));
  for (;;)
    {
      g_autoptr (GByteArray) bytes = take (&stream, g_byte_array_new (), TS_BLOCK_MARKER_SIZE);
      TsBlock block;

      if (bytes->len < TS_BLOCK_MARKER_SIZE)
        break;
      if (g_cancellable_is_cancelled (cancellable) || !ts_block_parse (bytes->data, 0, &block)
          || block.size < TS_BLOCK_MARKER_SIZE || block.size > LARGEST_BLOCK)
        return FALSE;
      if (take (&stream, bytes, block.size - TS_BLOCK_MARKER_SIZE)->len > TS_BLOCK_MARKER_SIZE)
        keep_last (kept, g_steal_pointer (&bytes));
    }
  for (guint i = 0; i < kept->len; i++)
    {
      const GByteArray *bytes = kept->pdata[i];

      if (!ts_loader_push (loader, bytes->data, bytes->len, NULL))
        return FALSE;
    }
  return ts_loader_finish (loader, NULL, NULL);
}

static TsSnapshot *
load_ends (const char *path, GCancellable *cancellable)
{
  g_autoptr (TsSource) source = ts_source_open (path, cancellable, NULL);
  guint64 first = source != NULL ? find_first_block (source) : 0;
  g_autoptr (GArray) blocks = first > 0 ? ts_source_list_blocks (source, first) : NULL;
  g_autoptr (TsLoader) loader = ts_loader_new ();
  gboolean is_loaded = blocks == NULL
                           ? first > 0 && stream_ends (loader, source, first, cancellable)
                           : blocks->len > 0 && reach_end (source, blocks)
                                 && push_ends (loader, source, blocks, cancellable);

  return is_loaded ? ts_loader_snapshot (loader) : NULL;
}

TsSnapshot *
ts_glance (const char *path, GCancellable *cancellable)
{
  TsSnapshot *ends = load_ends (path, cancellable);
  g_autoptr (TsLoader) loader = ts_loader_new ();

  if (ends != NULL)
    return ends;
  return ts_loader_read (loader, path, cancellable, NULL) ? ts_loader_snapshot (loader) : NULL;
}
