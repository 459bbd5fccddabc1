/* A STOP ends its own thread's latest open START of that name and number. Only once the whole log
 * has been paired in that way do the STOPs that are left take the earliest such START of any
 * thread, so that a stray one cannot break a pair.
 * Other conventions differ only in what the two messages must share, which is their Key.
 *
 * A cut's header has the spans that cross its edges. Their missing messages take their turns among
 * the others, and so everything pairs as it did in the source. */
#include "analysis/spans/span-nesting.h"
#include "analysis/spans/span-notes.h"
#include "analysis/spans/spans-private.h"
#include "base/hash.h"
#include "base/id-map.h"
#include "base/order.h"
#include "index/processes.h"
#include "index/sweep.h"

/* What a convention does not compare is zero. */
typedef struct
{
  TsText digits;
  guint64 serial; /* or whether the number is negative, or the owner if no other may stop it */
  guint32 name;
  guint32 owner;
  guint32 process;
  guint32 convention;
  guint hash;
} Key;

/* The open spans of a key, linked by their recursion from the latest back. */
typedef struct Stack
{
  Key key;
  guint32 latest;
  struct Stack *next_spare;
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
  TsText text;
} Missing;

typedef struct
{
  TsSpans *spans;
  const TsSnapshot *snapshot;
  GHashTable *names;  /* from TsText to one more than its index */
  GHashTable *stacks; /* a set of Stack, none of them empty */
  GArray *leftovers;
  GArray *unnamed;  /* guint32: the spans whose key has no name */
  TsIdMap *counted; /* from an owner to one more than the phase that its next counter is for */
  Stack *spare;
  TsArray all_stacks; /* Stack, which never moves */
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
  return ((const Key *) data)->hash;
}

static gboolean
key_equal (gconstpointer a, gconstpointer b)
{
  const Key *first = a;
  const Key *second = b;

  return first->name == second->name && first->owner == second->owner
         && first->serial == second->serial && first->process == second->process
         && first->convention == second->convention
         && ts_text_equal (first->digits, second->digits);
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
close_span (TsSpan *span, TsTime time, guint32 thread)
{
  span->kind = TS_SPAN_MATCHED;
  span->range.end = time;
  span->stop_thread = thread;
}

static gboolean
has_name (const Key *key)
{
  return key->convention == TS_CONVENTION_PREFIXES || key->convention == TS_CONVENTION_COMPILER;
}

static Key
make_key (Matcher *matcher, const TsEvent *event, const TsSpanMessage *message)
{
  Key key = { .digits = ts_text (""),
              .owner = ts_span_owner (event->thread, event->cap),
              .process = ts_snapshot_process_of (matcher->snapshot, event->cap),
              .convention = message->convention };
  gboolean is_negative;

  if (has_name (&key))
    {
      key.name = name_index (matcher, message->name);
      key.digits = ts_span_number_digits (message->number, &is_negative);
      key.serial = is_negative;
      matcher->spans->has_numbers |= message->number.length > 0;
      key.hash = (ts_text_hash (key.digits) * 65599 + key.name) * 65599 + key.owner;
      return key;
    }
  key.serial = key.convention == TS_CONVENTION_NESTING ? key.owner : message->serial;
  key.owner = 0;
  key.hash = ts_id_hash (&key.serial) + key.process;
  return key;
}

static TsSpan
make_span (Matcher *matcher, const TsEvent *event, const TsSpanMessage *message, const Key *key)
{
  return (TsSpan){
    .range = { event->time, event->time },
    .name = has_name (key) ? key->name : name_index (matcher, message->name),
    .thread = event->thread,
    .parent = TS_NO_SPAN,
    .recursion = TS_NO_SPAN,
    .cap = event->cap,
    .kind = message->says == TS_SAYS_START ? TS_SPAN_NEVER_STOPPED : TS_SPAN_NEVER_STARTED,
  };
}

static Stack *
add_stack (Matcher *matcher, const Key *key)
{
  Stack *stack = matcher->spare;

  if (stack != NULL)
    matcher->spare = stack->next_spare;
  else
    stack = ts_array_append (&matcher->all_stacks, matcher->arena);
  *stack = (Stack){ *key, TS_NO_SPAN };
  g_hash_table_add (matcher->stacks, stack);
  return stack;
}

static guint32
push_span (Matcher *matcher, Stack *stack, TsSpan span)
{
  span.recursion = stack->latest;
  stack->latest = g_array_append_val (matcher->spans->spans, span)->len - 1;
  if (!has_name (&stack->key))
    g_array_append_val (matcher->unnamed, stack->latest);
  return stack->latest;
}

static guint32
pop_span (Matcher *matcher, Stack *stack, const TsEvent *stop)
{
  guint32 index = stack->latest;
  TsSpan *span = ts_spans_at (matcher->spans, index);

  close_span (span, stop->time, stop->thread);
  stack->latest = span->recursion;
  if (stack->latest == TS_NO_SPAN)
    {
      g_hash_table_remove (matcher->stacks, stack);
      stack->next_spare = matcher->spare;
      matcher->spare = stack;
    }
  return index;
}

static void
add_note (Matcher *matcher, guint32 span, TsTime time, TsSpanSaying says, TsText text)
{
  g_array_append_vals (matcher->spans->notes, &(TsSpanNote){ time, text, span, says }, 1);
}

static void
take_counter (Matcher *matcher, const TsEvent *event, TsText text)
{
  guint32 *phase = ts_id_map_slot (matcher->counted, ts_span_owner (event->thread, event->cap));

  if (*phase != 0)
    add_note (matcher, *phase - 1, event->time, TS_SAYS_COUNTER, text);
  *phase = 0;
}

static void
take_message (Matcher *matcher, const TsEvent *event, const TsSpanMessage *message, TsText text)
{
  guint32 index = TS_NO_SPAN;
  Stack *stack;
  Key key;

  if (message->says == TS_SAYS_COUNTER)
    {
      take_counter (matcher, event, text);
      return;
    }
  key = make_key (matcher, event, message);
  stack = g_hash_table_lookup (matcher->stacks, &key);
  if (message->says == TS_SAYS_START)
    index = push_span (matcher, stack != NULL ? stack : add_stack (matcher, &key),
                       make_span (matcher, event, message, &key));
  else if (message->says == TS_SAYS_STOP && stack != NULL)
    index = pop_span (matcher, stack, event);
  else if (message->says == TS_SAYS_STOP)
    g_array_append_vals (matcher->leftovers,
                         &(Leftover){ key, make_span (matcher, event, message, &key), TS_NO_SPAN },
                         1);
  else if (stack != NULL)
    add_note (matcher, stack->latest, event->time, message->says, text);
  if (key.convention == TS_CONVENTION_COMPILER)
    *ts_id_map_slot (matcher->counted, key.owner) = index != TS_NO_SPAN ? index + 1 : 0;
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
  if (a->convention != b->convention)
    return TS_COMPARE (a->convention, b->convention);
  if (a->serial != b->serial)
    return TS_COMPARE (a->serial, b->serial);
  if (a->digits.length != b->digits.length)
    return TS_COMPARE (a->digits.length, b->digits.length);
  return memcmp (a->digits.bytes, b->digits.bytes, a->digits.length);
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
        close_span (ts_spans_at (matcher->spans, all[waiting++].start), all[i].message.range.end,
                    all[i].message.thread);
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

/* The stacks of these spans did not link them by name. */
static void
find_unnamed_recursion (TsSpans *spans, const GArray *unnamed)
{
  g_autoptr (TsSpanNesting) nesting = ts_span_nesting_new ();

  for (guint i = 0; i < unnamed->len; i++)
    {
      guint32 index = g_array_index (unnamed, guint32, i);
      TsSpan *span = ts_spans_at (spans, index);

      span->recursion = ts_span_nesting_add (nesting, spans, index, span->name);
    }
}

/* Within one nanosecond, tags come before a STOP and a counter comes after it. */
static int
rank_missing (const Missing *missing)
{
  return missing->message.says == TS_SAYS_COUNTER ? 2 : missing->message.says == TS_SAYS_STOP;
}

static int
compare_missing (gconstpointer a, gconstpointer b)
{
  int order = ts_compare_times (a, b);

  return order != 0 ? order : rank_missing (a) - rank_missing (b);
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
          Missing missing = { { span->range.start, .thread = span->thread, .cap = span->cap },
                              .text = span->message };

          if (!ts_span_message_parse (prefixes, span->message, &missing.message))
            continue;
          if (span->range.start < extent->range.start || missing.message.says != TS_SAYS_START)
            g_array_append_val (all, missing);
          if (missing.message.says != TS_SAYS_START)
            continue;
          missing.event.time = span->range.end;
          missing.event.thread = span->stop_thread;
          missing.message.says = TS_SAYS_STOP;
          if (span->range.end >= extent->range.end)
            g_array_append_val (all, missing);
        }
    }
  g_array_sort (all, compare_missing);
  return all;
}

/* Takes those from @next on that are no later than @time. Returns the next again. */
static guint
take_missing (Matcher *matcher, const GArray *all, guint next, TsTime time)
{
  for (; next < all->len && g_array_index (all, Missing, next).event.time <= time; next++)
    {
      const Missing *missing = &g_array_index (all, Missing, next);

      take_message (matcher, &missing->event, &missing->message, missing->text);
    }
  return next;
}

static gboolean
is_note (const TsCrossingSpan *stated, const TsSpanPrefixes *prefixes)
{
  TsSpanMessage message;

  return ts_span_message_parse (prefixes, stated->message, &message)
         && message.says != TS_SAYS_START;
}

/* The spans of each process are in the same order as its header gives them. */
static void
find_crossings (TsSpans *spans, const TsSnapshot *snapshot, const TsSpanPrefixes *prefixes)
{
  g_autofree guint *next = g_new0 (guint, snapshot->extents->len);

  for (guint32 i = 0; i < spans->spans->len; i++)
    {
      const TsSpan *span = ts_spans_at (spans, i);
      guint process = ts_snapshot_process_of (snapshot, span->cap);
      const GArray *all = ((const TsExtent *) snapshot->extents->pdata[process])->spans;
      const TsCrossingSpan *stated = (const TsCrossingSpan *) all->data;
      guint *k = &next[process];

      while (
          *k < all->len
          && (stated[*k].range.start < span->range.start
              || (stated[*k].range.start == span->range.start && is_note (&stated[*k], prefixes))))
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
    if (!ts_kind_is_inline (event->kind)
        && ts_span_message_read (matcher->prefixes, event, &message))
      {
        matcher->next_missing =
            take_missing (matcher, matcher->missing, matcher->next_missing, event->time);
        take_message (matcher, event, &message, ts_event_payload_text (event));
      }
  return TRUE;
}

gboolean
ts_spans_match (TsSpans *spans, const TsSnapshot *snapshot, const TsSpanPrefixes *prefixes,
                GCancellable *cancellable)
{
  g_autoptr (GHashTable) names = g_hash_table_new (text_hash, text_equal);
  g_autoptr (TsArena) arena = ts_arena_new ();
  g_autoptr (GHashTable) stacks = g_hash_table_new (key_hash, key_equal);
  g_autoptr (GArray) unnamed = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (TsIdMap) counted = ts_id_map_new ();
  g_autoptr (GArray) leftovers = g_array_new (FALSE, FALSE, sizeof (Leftover));
  g_autoptr (GArray) missing = list_missing (snapshot, prefixes);
  TsKindSet kinds = ts_kind_set_union (TS_SPAN_EDGE_KINDS, TS_KINDS (TS_EVENT_MARKER));
  Matcher matcher = { spans,
                      snapshot,
                      names,
                      stacks,
                      leftovers,
                      .unnamed = unnamed,
                      .counted = counted,
                      .all_stacks = TS_ARRAY_OF (Stack),
                      .prefixes = prefixes,
                      .missing = missing,
                      .name_keys = TS_ARRAY_OF (TsText),
                      .arena = arena };

  ts_sweep (&(TsSweep){ snapshot, TS_RANGE_ALL, kinds, TS_TIES_RUN_LAST, take_batch, &matcher,
                        cancellable });
  if (g_cancellable_is_cancelled (cancellable))
    return FALSE;
  take_missing (&matcher, missing, matcher.next_missing, TS_TIME_MAX);
  forget_false_recursion (spans);
  match_across_threads (&matcher);
  find_unnamed_recursion (spans, unnamed);
  ts_spans_index_notes (spans);
  if (missing->len > 0)
    find_crossings (spans, snapshot, prefixes);
  return TRUE;
}
