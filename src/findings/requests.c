/* A request is a span of a kind that has many. */
#include "findings/requests.h"

#include "analysis/spans/tail-table.h"
#include "base/order.h"

#define MIN_REQUESTS 20
#define MIN_FOR_TAIL 200
#define MIN_EXCESS (10 * TS_MS)
#define MIN_RATIO 3
#define MIN_SHARED 0.4
#define MOST_LOOKED_AT 4096 /* of the spans that begin within one */

static const TsSpan *
span_at (const TsRequests *self, guint32 span)
{
  return ts_spans_at (self->kinds->spans, span);
}

static guint32
kind_of (const TsRequests *self, guint32 span)
{
  return self->kinds->kinds[span_at (self, span)->name];
}

static gboolean
is_request (const TsRequests *self, guint32 span)
{
  const GArray *members = self->kinds->members->pdata[kind_of (self, span)];

  return members != NULL && members->len >= MIN_REQUESTS;
}

/* A span that happens once is only a part of the one that holds it, so its length proves nothing.
 */
static gboolean
is_always_slow (const TsRequests *self, guint32 other, TsTime length)
{
  const GArray *members = self->kinds->members->pdata[kind_of (self, other)];

  return members != NULL && members->len >= 3 && self->medians[kind_of (self, other)] >= length / 2
         && ts_range_length (span_at (self, other)->range) / 2 <= length;
}

gboolean
ts_requests_is_slow_by_design (const TsRequests *self, guint32 span)
{
  const TsSpan *own = span_at (self, span);
  TsTime length = ts_range_length (own->range);
  guint32 end = MIN (self->kinds->spans->spans->len, span + MOST_LOOKED_AT);

  for (guint32 outer = span, depth = 0; outer != TS_NO_SPAN && depth < MOST_LOOKED_AT; depth++)
    {
      if (is_always_slow (self, outer, length))
        return TRUE;
      outer = self->kinds->outers[outer];
    }
  for (guint32 inner = span + 1;
       inner < end && ts_range_contains (own->range, span_at (self, inner)->range.start); inner++)
    if (self->kinds->outers[inner] == span && is_always_slow (self, inner, length))
      return TRUE;
  return FALSE;
}

static void
list_busy_times (TsRequests *self)
{
  for (guint32 i = 0; i < self->kinds->spans->spans->len; i++)
    {
      const TsSpan *span = span_at (self, i);
      TsRange *last =
          self->busy->len > 0 ? &g_array_index (self->busy, TsRange, self->busy->len - 1) : NULL;

      if (span->kind != TS_SPAN_MATCHED || !is_request (self, i))
        continue;
      /* Only gaps that could hold a notable pause are kept. */
      if (last != NULL && span->range.start - last->end < MIN_EXCESS)
        last->end = MAX (last->end, span->range.end);
      else
        g_array_append_val (self->busy, span->range);
    }
}

gboolean
ts_requests_meet (const TsRequests *self, TsRange range)
{
  gsize count = ts_count_earlier (self->busy->data, self->busy->len, sizeof (TsRange), range.end);

  return count > 0 && g_array_index (self->busy, TsRange, count - 1).end > range.start;
}

static gboolean
stands_out (const TsTail *tail)
{
  return tail->members->len >= MIN_FOR_TAIL && tail->slow - tail->typical >= MIN_EXCESS
         && tail->slow / MIN_RATIO >= tail->typical;
}

/* Takes @all. Returns it, or the tail of what is left without the spans that are slow by design. */
static TsTail *
leave_out_designed (const TsRequests *self, TsTail *all)
{
  GArray *rest = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint i = 0; i < all->members->len; i++)
    {
      guint32 span = g_array_index (all->members, guint32, i);
      TsTime length = ts_range_length (span_at (self, span)->range);

      if (length < MIN_EXCESS || length / MIN_RATIO < all->median
          || !ts_requests_is_slow_by_design (self, span))
        g_array_append_val (rest, span);
    }
  if (rest->len == all->members->len)
    {
      g_array_unref (rest);
      return all;
    }
  ts_tail_free (all);
  return ts_tail_new (self->kinds, rest, TS_USUAL_PERCENTILE);
}

static gboolean
is_whole_kind (const TsRequests *self, const TsTail *tail)
{
  const GArray *all =
      self->kinds->members->pdata[kind_of (self, g_array_index (tail->members, guint32, 0))];

  return tail->members->len == all->len;
}

/* A kind whose spans are all alike, such as one endpoint, says more than a mixture does. */
static int
compare_tails (gconstpointer first, gconstpointer second, gpointer self)
{
  const TsTail *a = *(TsTail *const *) first;
  const TsTail *b = *(TsTail *const *) second;

  return TS_COMPARE ((b->slow - b->typical) / (is_whole_kind (self, b) ? 1 : 2),
                     (a->slow - a->typical) / (is_whole_kind (self, a) ? 1 : 2));
}

static GPtrArray *
list_candidates (TsRequests *self)
{
  GPtrArray *tails = g_ptr_array_new_with_free_func ((GDestroyNotify) ts_tail_free);

  for (guint kind = 0; kind < self->kinds->members->len; kind++)
    {
      GArray *members = self->kinds->members->pdata[kind];
      g_autoptr (TsTail) tail =
          members != NULL ? ts_tail_new (self->kinds, g_array_copy (members), TS_USUAL_PERCENTILE)
                          : NULL;

      self->medians[kind] = tail != NULL ? tail->median : 0;
      if (tail != NULL && stands_out (tail))
        g_ptr_array_add (tails, g_steal_pointer (&tail));
    }
  for (guint i = tails->len; i-- > 0;)
    if (!stands_out (tails->pdata[i] = leave_out_designed (self, tails->pdata[i])))
      g_ptr_array_remove_index (tails, i);
  g_ptr_array_sort_with_data (tails, compare_tails, self);
  g_ptr_array_set_size (tails, (int) MIN (tails->len, TS_MAX_TAILS));
  return tails;
}

/* A pause, or a thread that keeps a capability, holds up any span. */
static gboolean
repeats_cause (const TsRequests *self, const TsTail *tail)
{
  const TsTailRow *row = (const TsTailRow *) tail->rows->data;

  for (guint i = 0; i < self->tails->len; i++)
    {
      const TsTailRow *other = (const TsTailRow *) ((TsTail *) self->tails->pdata[i])->rows->data;

      if (row->cause == other->cause
          && (row->cause == TS_SPENT_GC || row->cause == TS_SPENT_RUNNABLE
              || (ts_tail_row_is_woken_late (row) && ts_tail_row_is_woken_late (other))
              || ts_text_equal (row->span, other->span)))
        return TRUE;
    }
  return FALSE;
}

gboolean
ts_requests_gather (TsRequests *self, const TsScope *scope, GCancellable *cancellable)
{
  g_autoptr (GPtrArray) candidates = NULL;

  *self = (TsRequests){ ts_span_kinds_new (scope, cancellable),
                        g_array_new (FALSE, FALSE, sizeof (TsRange)),
                        g_ptr_array_new_with_free_func ((GDestroyNotify) ts_tail_free) };
  if (self->kinds == NULL)
    return FALSE;
  self->medians = g_new0 (TsTime, self->kinds->members->len + 1);
  list_busy_times (self);
  candidates = list_candidates (self);
  if (candidates->len > 0
      && !ts_tails_explain (self->kinds, (TsTail *const *) candidates->pdata, candidates->len,
                            cancellable))
    return FALSE;
  while (candidates->len > 0)
    {
      g_autoptr (TsTail) tail = g_ptr_array_steal_index (candidates, 0);

      if (tail->rows->len > 0 && ts_tail_share_of_cause (tail) >= MIN_SHARED
          && !repeats_cause (self, tail))
        g_ptr_array_add (self->tails, g_steal_pointer (&tail));
    }
  return TRUE;
}

void
ts_requests_clear (TsRequests *requests)
{
  g_clear_pointer (&requests->tails, g_ptr_array_unref);
  g_clear_pointer (&requests->busy, g_array_unref);
  g_clear_pointer (&requests->kinds, ts_span_kinds_free);
  g_clear_pointer (&requests->medians, g_free);
}
