/* Numbers the call chains of samples. A frame costs two look-ups in hash tables. */
#include "perf/builder.h"

#define FIRST_BITS 10

typedef struct TsChainSlot
{
  TsPerfChain key;
  guint32 place; /* 0 in a free slot */
} Slot;

static inline Slot *
find_slot (const TsPerfBuilder *self, TsPerfChain key)
{
  gsize mask = ((gsize) 1 << self->slot_bits) - 1;
  gsize at = ((guint64) key.parent << 32 | key.frame) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15)
             >> (64 - self->slot_bits);

  while (self->slots[at].place != 0
         && (self->slots[at].key.parent != key.parent || self->slots[at].key.frame != key.frame))
    at = (at + 1) & mask;
  return &self->slots[at];
}

static void
grow (TsPerfBuilder *self)
{
  g_free (self->slots);
  self->slot_bits = MAX (self->slot_bits + 1, FIRST_BITS);
  self->slots = g_new0 (Slot, (gsize) 1 << self->slot_bits);
  for (guint32 place = 1; place < self->perf->chains.length; place++)
    {
      const TsPerfChain *key = ts_array_at (&self->perf->chains, place);

      *find_slot (self, *key) = (Slot){ *key, place };
    }
}

static guint32
intern (TsPerfBuilder *self, TsPerfChain key)
{
  Slot *slot = find_slot (self, key);
  guint32 place = self->perf->chains.length;

  if (slot->place != 0)
    return slot->place;
  *slot = (Slot){ key, place };
  *(TsPerfChain *) ts_array_append (&self->perf->chains, self->perf->arena) = key;
  if (place >> (self->slot_bits - 1) != 0)
    grow (self);
  return place;
}

/* Innermost first. A chain mostly repeats the sampled address, but need not. */
static guint
resolve_frames (TsPerfBuilder *self, const TsPerfRecord *record)
{
  gboolean is_kernel = record->sample.is_kernel;
  gboolean is_first = TRUE;
  guint depth = 0;

  self->frames[depth++] =
      ts_symbols_resolve (self->symbols, record->pid, record->sample.ip, is_kernel);
  for (guint i = 0; i < record->sample.chain_length && depth < TS_PERF_MAX_DEPTH; i++)
    {
      guint64 entry = record->sample.chain[i];

      if (ts_perf_is_marker (entry))
        {
          is_kernel = ts_perf_marker_is_kernel (entry);
          continue;
        }
      if (!is_first || entry != record->sample.ip)
        self->frames[depth++] = ts_symbols_resolve (self->symbols, record->pid, entry, is_kernel);
      is_first = FALSE;
    }
  return depth;
}

guint32
ts_chains_add (TsPerfBuilder *self, const TsPerfRecord *record)
{
  guint32 place = 0;

  if (G_UNLIKELY (self->slots == NULL))
    grow (self);
  for (guint depth = resolve_frames (self, record); depth > 0; depth--)
    place = intern (self, (TsPerfChain){ place, self->frames[depth - 1] });
  return place;
}
