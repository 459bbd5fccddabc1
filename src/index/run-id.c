#include "index/run-id.h"

#define MOST_BYTES 512

/* Recent GHCs write a short block at start-up, and then perhaps nothing for minutes. */
#define LEAST_BYTES 64

static gboolean
is_known (const TsRunHasher *hasher)
{
  return hasher->id.text[0] != '\0';
}

void
ts_run_hasher_init (TsRunHasher *hasher)
{
  *hasher = (TsRunHasher){ .checksum = g_checksum_new (G_CHECKSUM_SHA256) };
}

void
ts_run_hasher_clear (TsRunHasher *hasher)
{
  g_clear_pointer (&hasher->checksum, g_checksum_free);
}

void
ts_run_hasher_begin_block (TsRunHasher *hasher, const TsBlock *block)
{
  const gint64 times[] = { GINT64_TO_BE (block->opened), GINT64_TO_BE (block->flushed) };

  if (!is_known (hasher))
    g_checksum_update (hasher->checksum, (const guchar *) times, sizeof times);
}

void
ts_run_hasher_add (TsRunHasher *hasher, const TsRecords *group)
{
  gsize size = MIN (group->size, MOST_BYTES - hasher->n_bytes);

  if (is_known (hasher))
    return;
  g_checksum_update (hasher->checksum, group->records, (gssize) size);
  hasher->n_bytes += size;
  if (hasher->n_bytes == MOST_BYTES)
    ts_run_hasher_finish (hasher);
}

void
ts_run_hasher_end_block (TsRunHasher *hasher)
{
  if (hasher->n_bytes >= LEAST_BYTES)
    ts_run_hasher_finish (hasher);
}

/* Nothing tells apart the runs of logs without events, so those have no id. */
void
ts_run_hasher_finish (TsRunHasher *hasher)
{
  if (!is_known (hasher) && hasher->n_bytes > 0)
    g_strlcpy (hasher->id.text, g_checksum_get_string (hasher->checksum), sizeof hasher->id.text);
}
