/* A STOP ends its own thread's latest open START of that name and number. Only once the whole log
 * has been paired in that way do the STOPs that are left take the earliest such START of any
 * thread, so that a stray one cannot break a pair.
 *
 * A cut's header has the spans that cross its edges. Their missing messages take their turns among
 * the others, and so everything pairs as it did in the source. */
#include "analysis/spans/spans-private.h"
#include "base/hash.h"
#include "base/order.h"
#include "index/processes.h"
#include "index/sweep.h"

typedef struct
{
  TsText number;
  guint32 name;
  guint32 owner;
  guint32 process;
} Key;

/* The open spans of a key, linked by their recursion from the latest back. */
typedef struct
{
  Key key;
  guint32 latest;
} Stack;

/* A message that its own thread did not pair. */
typedef struct
{
  Key key;
  TsSpan message;
  guint32 start; /* TS_NO_SPAN if it is a STOP */
} Leftover;

/* A message of a span in the header, which is not among the events. */
typedef struct
{
  TsEvent event;
  TsSpanMessage message;
} Missing;

typedef struct
{
  TsSpans *spans;
  const TsSnapshot *snapshot;
  GHashTable *names;  /* from TsText to one more than its index */
  GHashTable *stacks; /* a set of Stack, none of them empty */
  GArray *leftovers;
  const TsSpanPrefixes *prefixes;
  const GArray *missing;
  guint next_missing;
  TsArray name_keys; /* TsText, which never moves */
  TsArena *arena;
} Matcher;

static guint
text_hash (gconstpointer data)
{
  return ts_text_hash (*(const TsText *) data);
}

static gboolean
text_equal (gconstpointer a, gconstpointer b)
{
  return ts_text_equal (*(const TsText *) a, *(const TsText *) b);
}

static guint
key_hash (gconstpointer data)
{
  const Key *key = data;

  return (text_hash (&key->number) * 65599 + key->name) * 65599 + key->owner;
}

static gboolean
key_equal (gconstpointer a, gconstpointer b)
{
  const Key *first = a;
  const Key *second = b;

  return first->name == second->name && first->owner == second->owner
         && ts_text_equal (first->number, second->number);
}

static guint32
name_index (Matcher *matcher, TsText name)
{
  guint found = GPOINTER_TO_UINT (g_hash_table_lookup (matcher->names, &name));

  if (found == 0)
    {
      TsText *key = ts_array_append (&matcher->name_keys, matcher->arena);

      *key = name;
      found = g_array_append_val (matcher->spans->names, name)->len;
      g_hash_table_insert (matcher->names, key, GUINT_TO_POINTER (found));
    }
  return found - 1;
}

static void
close_span (TsSpan *span, const TsSpan *stop)
{
  span->kind = TS_SPAN_MATCHED;
  span->range.end = stop->range.end;
  span->stop_thread = stop->thread;
}

static void
take_message (Matcher *matcher, const TsEvent *event, const TsSpanMessage *message)
{
  Key key = { message->number, name_index (matcher, message->name),
              ts_span_owner (event->thread, event->cap),
              ts_snapshot_process_of (matcher->snapshot, event->cap) };
  Stack *stack = g_hash_table_lookup (matcher->stacks, &key);
  TsSpan span = {
    .range = { event->time, event->time },
    .name = key.name,
    .thread = event->thread,
    .parent = TS_NO_SPAN,
    .recursion = stack != NULL ? stack->latest : TS_NO_SPAN,
    .cap = event->cap,
    .kind = message->is_start ? TS_SPAN_NEVER_STOPPED : TS_SPAN_NEVER_STARTED,
  };

  if (message->is_start)
    {
      if (stack == NULL)
        {
          stack = g_memdup2 (&(Stack){ key }, sizeof *stack);
          g_hash_table_add (matcher->stacks, stack);
        }
      stack->latest = g_array_append_val (matcher->spans->spans, span)->len - 1;
    }
  else if (stack == NULL)
    g_array_append_vals (matcher->leftovers, &(Leftover){ key, span, TS_NO_SPAN }, 1);
  else
    {
      close_span (ts_spans_at (matcher->spans, stack->latest), &span);
      stack->latest = ts_spans_at (matcher->spans, stack->latest)->recursion;
      if (stack->latest == TS_NO_SPAN)
        g_hash_table_remove (matcher->stacks, stack);
    }
}

static void
leave_stack (gpointer data, gpointer value, gpointer user_data)
{
  const Stack *stack = data;
  const Matcher *matcher = user_data;

  for (guint32 index = stack->latest; index != TS_NO_SPAN;)
    {
      TsSpan *span = ts_spans_at (matcher->spans, index);

      g_array_append_vals (matcher->leftovers, &(Leftover){ stack->key, *span, index }, 1);
      index = span->recursion;
      span->recursion = TS_NO_SPAN;
    }
}

static int
compare_labels (const Key *a, const Key *b)
{
  if (a->process != b->process)
    return TS_COMPARE (a->process, b->process);
  if (a->name != b->name)
    return TS_COMPARE (a->name, b->name);
  if (a->number.length != b->number.length)
    return TS_COMPARE (a->number.length, b->number.length);
  return memcmp (a->number.bytes, b->number.bytes, a->number.length);
}

/* By process, name and number, then by time, with STARTs first. */
static int
compare_leftovers (gconstpointer first, gconstpointer second)
{
  const Leftover *a = first;
  const Leftover *b = second;
  int order = compare_labels (&a->key, &b->key);

  if (order == 0)
    order = TS_COMPARE (a->message.range.start, b->message.range.start);
  return order != 0 ? order : TS_COMPARE (a->start, b->start);
}

static void
match_across_threads (const Matcher *matcher)
{
  g_autoptr (GArray) unmatched = g_array_new (FALSE, FALSE, sizeof (TsSpan));
  const Leftover *all;
  guint waiting = 0;

  g_hash_table_foreach (matcher->stacks, leave_stack, (gpointer) matcher);
  g_array_sort (matcher->leftovers, compare_leftovers);
  all = (const Leftover *) matcher->leftovers->data;
  for (guint i = 0; i < matcher->leftovers->len; i++)
    {
      if (all[i].start != TS_NO_SPAN)
        continue;
      while (waiting < i
             && (all[waiting].start == TS_NO_SPAN
                 || compare_labels (&all[waiting].key, &all[i].key) != 0))
        waiting++;
      if (waiting < i)
        close_span (ts_spans_at (matcher->spans, all[waiting++].start), &all[i].message);
      else
        g_array_append_vals (unmatched, &all[i].message, 1);
    }
  g_array_sort (unmatched, ts_compare_times);
  g_array_append_vals (matcher->spans->spans, unmatched->data, unmatched->len);
}

/* An outer START that its own thread never stopped holds nothing. */
static void
forget_false_recursion (TsSpans *spans)
{
  for (guint32 i = 0; i < spans->spans->len; i++)
    {
      TsSpan *span = ts_spans_at (spans, i);

      if (span->kind == TS_SPAN_MATCHED && span->recursion != TS_NO_SPAN
          && ts_spans_at (spans, span->recursion)->kind != TS_SPAN_MATCHED)
        span->recursion = TS_NO_SPAN;
    }
}

static GArray *
list_missing (const TsSnapshot *snapshot, const TsSpanPrefixes *prefixes)
{
  GArray *all = g_array_new (FALSE, FALSE, sizeof (Missing));

  for (guint i = 0; snapshot->extents != NULL && i < snapshot->extents->len; i++)
    {
      const TsExtent *extent = snapshot->extents->pdata[i];

      for (guint k = 0; k < extent->spans->len; k++)
        {
          const TsCrossingSpan *span = &g_array_index (extent->spans, TsCrossingSpan, k);
          Missing missing = { { span->range.start, .thread = span->thread, .cap = span->cap } };

          if (!ts_span_message_parse (prefixes, span->message, &missing.message)
              || !missing.message.is_start)
            continue;
          if (span->range.start < extent->range.start)
            g_array_append_val (all, missing);
          missing.event.time = span->range.end;
          missing.event.thread = span->stop_thread;
          missing.message.is_start = FALSE;
          if (span->range.end >= extent->range.end)
            g_array_append_val (all, missing);
        }
    }
  g_array_sort (all, ts_compare_times);
  return all;
}

/* Takes those from @next on that are no later than @time. Returns the next again. */
static guint
take_missing (Matcher *matcher, const GArray *all, guint next, TsTime time)
{
  for (; next < all->len && g_array_index (all, Missing, next).event.time <= time; next++)
    take_message (matcher, &g_array_index (all, Missing, next).event,
                  &g_array_index (all, Missing, next).message);
  return next;
}

/* The spans of each process are in the same order as its header gives them. */
static void
find_crossings (TsSpans *spans, const TsSnapshot *snapshot)
{
  g_autofree guint *next = g_new0 (guint, snapshot->extents->len);

  for (guint32 i = 0; i < spans->spans->len; i++)
    {
      const TsSpan *span = ts_spans_at (spans, i);
      guint process = ts_snapshot_process_of (snapshot, span->cap);
      const GArray *all = ((const TsExtent *) snapshot->extents->pdata[process])->spans;
      const TsCrossingSpan *stated = (const TsCrossingSpan *) all->data;
      guint *k = &next[process];

      while (*k < all->len && stated[*k].range.start < span->range.start)
        ++*k;
      if (*k < all->len && stated[*k].range.start == span->range.start
          && stated[*k].thread == span->thread && span->kind != TS_SPAN_NEVER_STARTED
          && (stated[*k].range.end == span->range.end || stated[*k].range.end == TS_TIME_NONE))
        g_array_append_vals (spans->crossings, &(TsSpanCrossing){ i, &stated[(*k)++] }, 1);
    }
}

static gboolean
take_batch (const TsEventBatch *batch, gpointer data)
{
  Matcher *matcher = data;
  TsSpanMessage message;

  for (const TsEvent *event = batch->events; event < batch->events + batch->n_events; event++)
    if (event->kind == TS_EVENT_USER_MESSAGE
        && ts_span_message_parse (matcher->prefixes, ts_event_payload_text (event), &message))
      {
        matcher->next_missing =
            take_missing (matcher, matcher->missing, matcher->next_missing, event->time);
        take_message (matcher, event, &message);
      }
  return TRUE;
}

static gboolean
take_transitions (const TsTransitions *batch, gpointer matcher)
{
  return take_batch (&(TsEventBatch){ batch->events, batch->length }, matcher);
}

gboolean
ts_spans_match (TsSpans *spans, const TsSnapshot *snapshot, const TsSpanPrefixes *prefixes,
                const TsConsumer *other, GCancellable *cancellable)
{
  g_autoptr (GHashTable) names = g_hash_table_new (text_hash, text_equal);
  g_autoptr (TsArena) arena = ts_arena_new ();
  g_autoptr (GHashTable) stacks = g_hash_table_new_full (key_hash, key_equal, g_free, NULL);
  g_autoptr (GArray) leftovers = g_array_new (FALSE, FALSE, sizeof (Leftover));
  g_autoptr (GArray) missing = list_missing (snapshot, prefixes);
  TsKindSet kinds = TS_KINDS (TS_EVENT_USER_MESSAGE);
  Matcher matcher = { spans,
                      snapshot,
                      names,
                      stacks,
                      leftovers,
                      .prefixes = prefixes,
                      .missing = missing,
                      .name_keys = TS_ARRAY_OF (TsText),
                      .arena = arena };

  if (other != NULL)
    ts_replay (snapshot, TS_RANGE_ALL,
               (TsConsumer[]){ *other, { take_transitions, &matcher, kinds } }, 2, cancellable);
  else
    ts_sweep (&(TsSweep){ snapshot, TS_RANGE_ALL, kinds, TS_TIES_RUN_LAST, take_batch, &matcher,
                          cancellable });
  if (g_cancellable_is_cancelled (cancellable))
    return FALSE;
  take_missing (&matcher, missing, matcher.next_missing, TS_TIME_MAX);
  forget_false_recursion (spans);
  match_across_threads (&matcher);
  if (missing->len > 0)
    find_crossings (spans, snapshot);
  return TRUE;
}
