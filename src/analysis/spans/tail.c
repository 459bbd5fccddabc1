#include "analysis/spans/tail.h"

#include "analysis/spans/spans-private.h"
#include "base/order.h"

/* A name that is alone in its group keeps its numbers, as in "http2". */
static void
name_kinds (TsSpanKinds *self)
{
  const GArray *patterns = self->grouping->names;
  g_autofree guint32 *firsts = g_new0 (guint32, patterns->len + 1);

  for (guint32 name = 0; name < self->spans->names->len; name++)
    {
      guint32 group = ts_span_grouping_of_name (self->grouping, name);

      firsts[group] = firsts[group] != 0 ? firsts[group] : name + 1;
      self->kinds[name] = firsts[group] - 1;
      self->kind_names[name] = g_array_index (self->spans->names, TsText, name);
      if (self->kinds[name] != name)
        self->kind_names[name] = self->kind_names[self->kinds[name]] =
            g_array_index (patterns, TsText, group);
    }
}

static void
free_members (gpointer members)
{
  if (members != NULL)
    g_array_unref (members);
}

/* All but the scope and the members, which is the same for every selection. */
gpointer
ts_spans_make_kinds (gconstpointer scope, GCancellable *cancellable)
{
  const TsSpans *spans = ts_spans_get_pairs (scope, cancellable);
  TsSpanKinds *self;

  if (spans == NULL)
    return NULL;
  self = g_new (TsSpanKinds, 1);
  *self = (TsSpanKinds){ .spans = spans,
                         ts_spans_list_outers (spans),
                         g_new (guint32, spans->names->len),
                         g_new (TsText, spans->names->len),
                         .grouping = ts_span_grouping_new (spans, "") };
  name_kinds (self);
  return self;
}

void
ts_spans_free_kinds (gpointer data)
{
  TsSpanKinds *kinds = data;

  g_free (kinds->outers);
  g_free (kinds->kinds);
  g_free (kinds->kind_names);
  ts_span_grouping_free (kinds->grouping);
  g_free (kinds);
}

TsSpanKinds *
ts_span_kinds_new (const TsScope *scope, GCancellable *cancellable)
{
  const TsSpanKinds *shared =
      ts_run_get (scope->snapshot->run, &ts_span_prefixes_or_usual (scope->span_prefixes)->kinds,
                  scope, cancellable);
  const TsSpans *spans;
  TsSpanKinds *self;

  if (shared == NULL)
    return NULL;
  spans = shared->spans;
  self = g_memdup2 (shared, sizeof *shared);
  self->scope = scope;
  self->members = g_ptr_array_new_with_free_func (free_members);
  g_ptr_array_set_size (self->members, (int) spans->names->len);
  for (guint32 i = 0; i < spans->spans->len; i++)
    {
      const TsSpan *span = ts_spans_at (spans, i);
      gpointer *members = &self->members->pdata[self->kinds[span->name]];

      if (span->kind != TS_SPAN_MATCHED || span->recursion != TS_NO_SPAN
          || !ts_span_is_in (span, scope))
        continue;
      if (span->range.end > scope->range.end)
        {
          self->leaves_some_out = TRUE;
          continue;
        }
      if (*members == NULL)
        *members = g_array_new (FALSE, FALSE, sizeof (guint32));
      g_array_append_val (*members, i);
    }
  return self;
}

void
ts_span_kinds_free (TsSpanKinds *kinds)
{
  g_ptr_array_unref (kinds->members);
  g_free (kinds);
}

/* "request" also means "request #", unless some span has just that name. */
GArray *
ts_span_kinds_find (const TsSpanKinds *kinds, const char *name)
{
  g_autofree char *plain = g_strstrip (g_strdup (name));
  g_autofree char *numbered = g_strconcat (plain, " #", NULL);
  GArray *found = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (const char *const *wanted = (const char *[]){ plain, numbered, NULL };
       *wanted != NULL && found->len == 0; wanted++)
    for (guint32 own = 0; own < kinds->members->len && found->len == 0; own++)
      {
        const GArray *members = kinds->members->pdata[kinds->kinds[own]];
        gboolean is_kind =
            kinds->kinds[own] == own && ts_text_equal (kinds->kind_names[own], ts_text (*wanted));

        if (members == NULL
            || !(is_kind
                 || ts_text_equal (g_array_index (kinds->spans->names, TsText, own),
                                   ts_text (*wanted))))
          continue;
        for (guint i = 0; i < members->len; i++)
          if (is_kind
              || ts_spans_at (kinds->spans, g_array_index (members, guint32, i))->name == own)
            g_array_append_val (found, g_array_index (members, guint32, i));
      }
  return found;
}

typedef struct
{
  TsTime length;
  guint32 span;
} Member;

static inline gboolean
is_slower (Member a, Member b)
{
  return a.length != b.length ? a.length > b.length : a.span < b.span;
}

/* Quickselect: puts the member of @rank in its place, with the slower ones before it. */
static void
partition_at (Member *members, gssize n_members, gssize rank)
{
  for (gssize low = 0, high = n_members - 1; low < high;)
    {
      Member pivot = members[rank];
      gssize i = low;
      gssize k = high;

      while (i <= k)
        if (is_slower (members[i], pivot))
          i++;
        else if (is_slower (pivot, members[k]))
          k--;
        else
          {
            Member other = members[i];

            members[i++] = members[k];
            members[k--] = other;
          }
      low = k < rank ? i : low;
      high = rank < i ? k : high;
    }
}

static void
row_clear (gpointer row)
{
  g_free (((TsTailRow *) row)->holder);
}

TsTail *
ts_tail_new (const TsSpanKinds *kinds, GArray *members, double percentile)
{
  guint count = members->len;
  g_autofree Member *ranked = g_new0 (Member, count + 1);
  TsTail *tail = g_new0 (TsTail, 1);
  double sums[2] = { 0 };

  tail->members = members;
  tail->n_slow = MIN (count, (guint) MAX (floor (count * (100 - percentile) / 100 + 1e-6), 1));
  tail->rows = g_array_new (FALSE, FALSE, sizeof (TsTailRow));
  g_array_set_clear_func (tail->rows, row_clear);
  if (count == 0)
    return tail;
  for (guint i = 0; i < count; i++)
    {
      guint32 span = g_array_index (members, guint32, i);

      ranked[i] = (Member){ ts_range_length (ts_spans_at (kinds->spans, span)->range), span };
    }
  partition_at (ranked, count, count / 2);
  tail->median = ranked[count / 2].length;
  partition_at (ranked, count, tail->n_slow - 1);
  for (guint i = 0; i < count; i++)
    {
      g_array_index (members, guint32, i) = ranked[i].span;
      sums[i < tail->n_slow] += (double) ranked[i].length;
    }
  tail->typical = (TsTime) (sums[FALSE] / MAX (count - tail->n_slow, 1));
  tail->slow = (TsTime) (sums[TRUE] / tail->n_slow);
  return tail;
}

void
ts_tail_free (TsTail *tail)
{
  g_array_unref (tail->members);
  g_array_unref (tail->rows);
  g_free (tail);
}

/* A group is the typical or the slow spans of one tail. */
typedef struct
{
  guint32 kind;
  guint32 cause;
  TsHolder holder;
} Key;

typedef struct
{
  Key key;
  double times[TS_SPAN_VISITOR_COUNTS]; /* by group */
  Member examples[TS_MAX_TAILS];        /* the slow span with most of this time */
  Member latest[TS_MAX_TAILS]; /* the one that had the last piece, with its pieces in a row */
} Cell;

#define CACHED_CELLS 256

typedef struct
{
  const TsSpanKinds *kinds;
  guint8 *groups; /* by span: one more than its group, or 0 */
  guint n_groups;
  GHashTable *cells; /* a set of Cell */
  Cell *recent[CACHED_CELLS];
  GHashTable *peers; /* from a holder's outer's peer and its kind, to its own */
  guint32 *peer_of;  /* by span: one more than a span that has the same kinds around it, or 0 */
} Adding;

static guint
key_hash (gconstpointer data)
{
  const Key *key = data;

  return ((key->holder.number * 31 + key->holder.span) * 31 + key->kind) * TS_N_SPENT + key->cause;
}

static gboolean
key_equal (gconstpointer a, gconstpointer b)
{
  return memcmp (a, b, sizeof (Key)) == 0;
}

static guint32
kind_of (const Adding *self, guint32 span)
{
  return self->kinds->kinds[ts_spans_at (self->kinds->spans, span)->name];
}

/* Holders that read the same share a cell. Only their innermost few spans are told apart. */
static guint32
find_peer (Adding *self, guint32 span)
{
  Key key = { 0 };
  guint32 *parts[] = { &key.kind, &key.cause, &key.holder.span, &key.holder.number };
  guint32 outer = span;
  gpointer peer;

  if (self->peer_of[span] != 0)
    return self->peer_of[span];
  for (gsize i = 0; i < G_N_ELEMENTS (parts) && outer != TS_NO_SPAN; i++)
    {
      *parts[i] = kind_of (self, outer) + 1;
      outer = self->kinds->outers[outer];
    }
  if ((peer = g_hash_table_lookup (self->peers, &key)) == NULL)
    g_hash_table_insert (self->peers, g_memdup2 (&key, sizeof key),
                         peer = GUINT_TO_POINTER (span + 1));
  return self->peer_of[span] = GPOINTER_TO_UINT (peer);
}

static void
pass_edge (guint32 span, gboolean is_start, guint32 *counts, gpointer data)
{
  const Adding *self = data;

  if (self->groups[span] != 0)
    counts[self->groups[span] - 1] += is_start ? 1 : -1;
}

static inline Cell *
find_cell (Adding *self, const TsSpanPiece *piece)
{
  Key key = { kind_of (self, piece->innermost), piece->spent, piece->holder };
  Cell **recent;

  if (key.holder.span != 0)
    key.holder.span = find_peer (self, key.holder.span - 1);
  recent = &self->recent[key_hash (&key) % CACHED_CELLS];
  if ((*recent == NULL || !key_equal (*recent, &key))
      && (*recent = g_hash_table_lookup (self->cells, &key)) == NULL)
    g_hash_table_add (self->cells, *recent = g_memdup2 (&(Cell){ key }, sizeof (Cell)));
  return *recent;
}

/* Time slices and pauses cut a long computation into many pieces. */
static inline void
offer_example (Cell *cell, guint place, Member piece)
{
  if (cell->latest[place].span == piece.span)
    piece.length += cell->latest[place].length;
  cell->latest[place] = piece;
  if (piece.length > cell->examples[place].length)
    cell->examples[place] = piece;
}

static void
take_piece (const TsSpanPiece *piece, const guint32 *counts, gpointer data)
{
  Adding *self = data;
  TsTime length = ts_range_length (piece->range);
  Cell *cell = NULL;

  for (guint group = 0; group < self->n_groups; group++)
    {
      if (counts[group] == 0)
        continue;
      cell = cell != NULL ? cell : find_cell (self, piece);
      cell->times[group] += (double) length * counts[group];
      if (group % 2 == 1)
        offer_example (cell, group / 2, (Member){ length, piece->innermost });
    }
}

typedef struct
{
  TsTailRow row;
  double times[2];
  TsTime example_length;
} Sum;

static int
compare_rows (gconstpointer first, gconstpointer second)
{
  const TsTailRow *a = first;
  const TsTailRow *b = second;
  int order = TS_COMPARE (b->slow - b->typical, a->slow - a->typical);

  if (order == 0)
    order = TS_COMPARE (a->cause, b->cause);
  if (order == 0)
    order = memcmp (a->span.bytes, b->span.bytes, MIN (a->span.length, b->span.length));
  if (order == 0)
    order = TS_COMPARE (a->span.length, b->span.length);
  return order != 0 ? order : g_strcmp0 (a->holder, b->holder);
}

/* Threads of one label group have had cells of their own until now. */
static void
add_to_sums (const Adding *self, const TsThreads *threads, const Cell *cell, gsize place,
             GHashTable *sums)
{
  const TsSpanKinds *kinds = self->kinds;
  g_autofree char *holder = ts_holder_describe (cell->key.holder, kinds->spans, kinds->outers,
                                                kinds->kind_names, threads);
  char *key =
      g_strdup_printf ("%u %u %s", cell->key.kind, cell->key.cause, holder != NULL ? holder : "");
  Sum *sum = g_hash_table_lookup (sums, key);

  if (sum == NULL)
    sum = g_memdup2 (&(Sum){ { kinds->kind_names[cell->key.kind], cell->key.cause,
                               g_steal_pointer (&holder), .example = TS_NO_SPAN } },
                     sizeof (Sum));
  g_hash_table_insert (sums, key, sum);
  sum->times[FALSE] += cell->times[2 * place];
  sum->times[TRUE] += cell->times[2 * place + 1];
  if (cell->examples[place].length > sum->example_length)
    {
      sum->example_length = cell->examples[place].length;
      sum->row.example = cell->examples[place].span;
    }
}

static void
fill_rows (const Adding *self, const TsThreads *threads, TsTail *tail, gsize place)
{
  g_autoptr (GHashTable) sums = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  GHashTableIter iter;
  gpointer each;

  for (g_hash_table_iter_init (&iter, self->cells); g_hash_table_iter_next (&iter, &each, NULL);)
    if (((const Cell *) each)->times[2 * place] + ((const Cell *) each)->times[2 * place + 1] > 0)
      add_to_sums (self, threads, each, place, sums);
  for (g_hash_table_iter_init (&iter, sums); g_hash_table_iter_next (&iter, NULL, &each);)
    {
      g_autofree Sum *sum = each;

      sum->row.typical = (TsTime) (sum->times[FALSE] / MAX (tail->members->len - tail->n_slow, 1));
      sum->row.slow = (TsTime) (sum->times[TRUE] / tail->n_slow);
      g_array_append_val (tail->rows, sum->row);
    }
  g_array_sort (tail->rows, compare_rows);
}

gboolean
ts_tails_explain (const TsSpanKinds *kinds, TsTail *const *tails, guint n_tails,
                  GCancellable *cancellable)
{
  const TsSnapshot *snapshot = kinds->scope->snapshot;
  g_autofree guint8 *groups = g_new0 (guint8, kinds->spans->spans->len + 1);
  g_autofree guint32 *peer_of = g_new0 (guint32, kinds->spans->spans->len + 1);
  g_autoptr (GHashTable) cells = g_hash_table_new_full (key_hash, key_equal, g_free, NULL);
  g_autoptr (GHashTable) peers = g_hash_table_new_full (key_hash, key_equal, g_free, NULL);
  Adding self = { kinds, groups, 2 * n_tails, cells, .peers = peers, peer_of };
  const TsThreads *threads;

  for (guint place = 0; place < n_tails; place++)
    for (guint i = 0; i < tails[place]->members->len; i++)
      {
        guint32 span = g_array_index (tails[place]->members, guint32, i);

        groups[span] = 1 + 2 * place + (i < tails[place]->n_slow);
      }
  if (!ts_spans_visit (snapshot, kinds->spans, kinds->outers, kinds->scope->range,
                       &(TsSpanVisitor){ pass_edge, take_piece, &self }, cancellable)
      || (threads = ts_threads_get (snapshot, cancellable)) == NULL)
    return FALSE;
  for (guint place = 0; place < n_tails; place++)
    fill_rows (&self, threads, tails[place], place);
  return TRUE;
}
