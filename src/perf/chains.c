#include "perf/chains.h"

#define FIRST_BITS 10

/* As many as fit in a record, and the sampled address. */
#define MAX_DEPTH (G_MAXUINT16 / sizeof (guint64) + 1)

typedef struct
{
  TsPerfChain key;
  guint32 place; /* 0 in a free slot */
} Slot;

struct TsChains
{
  TsArena *arena;
  TsArray *chains;
  TsSymbols *symbols;
  Slot *slots; /* open addressing; at most half are taken */
  guint bits;
  guint32 frames[MAX_DEPTH];
};

TsChains *
ts_chains_new (TsArena *arena, TsArray *chains, TsSymbols *symbols)
{
  TsChains *self = g_new (TsChains, 1);

  *self = (TsChains){ arena, chains, symbols, g_new0 (Slot, 1U << FIRST_BITS), FIRST_BITS, { 0 } };
  ts_array_append (chains, arena);
  return self;
}

void
ts_chains_free (TsChains *chains)
{
  g_free (chains->slots);
  g_free (chains);
}

static inline Slot *
find_slot (const TsChains *self, TsPerfChain key)
{
  gsize mask = ((gsize) 1 << self->bits) - 1;
  gsize at = ((guint64) key.parent << 32 | key.frame) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15)
             >> (64 - self->bits);

  while (self->slots[at].place != 0
         && (self->slots[at].key.parent != key.parent || self->slots[at].key.frame != key.frame))
    at = (at + 1) & mask;
  return &self->slots[at];
}

static void
grow (TsChains *self)
{
  g_free (self->slots);
  self->bits++;
  self->slots = g_new0 (Slot, (gsize) 1 << self->bits);
  for (guint32 place = 1; place < self->chains->length; place++)
    {
      const TsPerfChain *key = ts_array_at (self->chains, place);

      *find_slot (self, *key) = (Slot){ *key, place };
    }
}

static guint32
intern (TsChains *self, TsPerfChain key)
{
  Slot *slot = find_slot (self, key);
  guint32 place = self->chains->length;

  if (slot->place != 0)
    return slot->place;
  *slot = (Slot){ key, place };
  *(TsPerfChain *) ts_array_append (self->chains, self->arena) = key;
  if (place >> (self->bits - 1) != 0)
    grow (self);
  return place;
}

/* Innermost first. A chain mostly repeats the sampled address, but need not. */
static guint
resolve_frames (TsChains *self, const TsPerfRecord *record)
{
  gboolean is_kernel = record->sample.is_kernel;
  gboolean is_first = TRUE;
  guint depth = 0;

  self->frames[depth++] =
      ts_symbols_resolve (self->symbols, record->pid, record->sample.ip, is_kernel);
  for (guint i = 0; i < record->sample.chain_length && depth < MAX_DEPTH; i++)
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
ts_chains_add (TsChains *chains, const TsPerfRecord *record)
{
  guint32 place = 0;

  for (guint depth = resolve_frames (chains, record); depth > 0; depth--)
    place = intern (chains, (TsPerfChain){ place, chains->frames[depth - 1] });
  return place;
}
