#include "analysis/spans/span-tree.h"

#include <glib/gi18n-lib.h>
#include <threadscope/error.h>

#include "analysis/spans/span-messages.h"
#include "analysis/spans/span-notes.h"
#include "analysis/spans/span-table.h"
#include "base/order.h"
#include "index/cursor.h"

typedef struct
{
  TsSpanTree *tree;
  const TsSpans *spans;
  const guint32 *outers;
  TsIdMap *places; /* by span: one more than its place among the nodes */
  TsSpanPiece longest_waits[TS_MAX_TREE_SPANS];
} Builder;

static TsSpanNode *
node_at (const TsSpanTree *tree, guint place)
{
  return &g_array_index (tree->nodes, TsSpanNode, place);
}

/* The spans come in order of their starts, so each goes after all that its parent holds so far. */
static void
list_nodes (Builder *self, guint32 root)
{
  GArray *nodes = self->tree->nodes;

  g_array_append_vals (nodes, &(TsSpanNode){ root }, 1);
  *ts_id_map_slot (self->places, root) = 1;
  for (guint32 i = root + 1;
       i < self->spans->spans->len && !self->tree->is_cut
       && ts_range_contains (self->tree->range, ts_spans_at (self->spans, i)->range.start);
       i++)
    {
      const TsSpan *span = ts_spans_at (self->spans, i);
      guint32 parent = ts_span_find_parent (self->spans, span);
      guint place = 0;
      guint depth;

      if (span->kind != TS_SPAN_MATCHED || ts_id_map_lookup (self->places, parent) == 0)
        continue;
      while (node_at (self->tree, place)->span != parent)
        place++;
      depth = node_at (self->tree, place++)->depth + 1;
      while (place < nodes->len && node_at (self->tree, place)->depth >= depth)
        place++;
      self->tree->is_cut = nodes->len == TS_MAX_TREE_SPANS;
      g_array_insert_vals (nodes, place, &(TsSpanNode){ i, depth }, !self->tree->is_cut);
      *ts_id_map_slot (self->places, i) = !self->tree->is_cut;
    }
  for (guint place = 0; place < nodes->len; place++)
    *ts_id_map_slot (self->places, node_at (self->tree, place)->span) = place + 1;
}

static void
add_to_columns (TsSpanNode *node, TsRange root, const TsSpanPiece *piece)
{
  double scale = TS_TREE_COLUMNS / (double) MAX (ts_range_length (root), 1);
  TsRange range = ts_range_clamp (piece->range, root);
  double start = (double) (range.start - root.start) * scale;
  double end = (double) (range.end - root.start) * scale;

  for (guint column = (guint) start; column < MIN (end, TS_TREE_COLUMNS); column++)
    node->columns[column][piece->spent] += (float) (MIN (end, column + 1) - MAX (start, column));
}

static void
take_piece (const TsSpanPiece *piece, const guint32 *counts, gpointer data)
{
  Builder *self = data;
  guint32 root = node_at (self->tree, 0)->span;

  for (guint32 span = piece->innermost; span != TS_NO_SPAN && span >= root;
       span = self->outers[span])
    {
      guint32 place = ts_id_map_lookup (self->places, span);
      TsSpanNode *node;

      if (place == 0 || ts_spans_at (self->spans, span)->range.end < piece->range.end)
        continue;
      node = node_at (self->tree, place - 1);
      node->spent[piece->spent] += ts_range_length (piece->range);
      if (node->columns != NULL)
        add_to_columns (node, self->tree->range, piece);
      if ((piece->holder.span != 0 || piece->holder.number != 0 || piece->spent == TS_SPENT_MVAR
           || piece->spent == TS_SPENT_STM)
          && ts_range_length (piece->range)
                 > ts_range_length (self->longest_waits[place - 1].range))
        self->longest_waits[place - 1] = *piece;
    }
}

static void
node_clear (gpointer node)
{
  g_free (((TsSpanNode *) node)->holder);
  g_free (((TsSpanNode *) node)->columns);
}

/* A span in a log without scheduler events has no pieces. */
static void
finish_node (const Builder *self, const TsThreads *threads, guint place)
{
  TsSpanNode *node = node_at (self->tree, place);
  TsSpanPiece whole = { ts_spans_at (self->spans, node->span)->range, .spent = TS_SPENT_OTHER };
  TsTime rest = ts_range_length (whole.range);

  for (TsSpent spent = 0; spent < TS_N_SPENT; spent++)
    rest -= node->spent[spent];
  node->spent[TS_SPENT_OTHER] += rest;
  if (rest == ts_range_length (whole.range) && node->columns != NULL)
    add_to_columns (node, self->tree->range, &whole);
  node->holder = ts_holder_describe (self->longest_waits[place].holder, self->spans, self->outers,
                                     NULL, threads);
}

TsSpanTree *
ts_span_tree_new (const TsSnapshot *snapshot, const TsSpans *spans, guint32 root,
                  GCancellable *cancellable)
{
  const TsThreads *threads = ts_threads_get (snapshot, cancellable);
  g_autoptr (TsSpanTree) tree = g_new (TsSpanTree, 1);
  g_autofree guint32 *outers = ts_spans_list_outers (spans);
  g_autoptr (TsIdMap) places = ts_id_map_new ();
  g_autofree Builder *self = g_memdup2 (&(Builder){ tree, spans, outers, places }, sizeof *self);
  TsRange range = ts_spans_at (spans, root)->range;

  *tree = (TsSpanTree){ range, g_array_new (FALSE, FALSE, sizeof (TsSpanNode)) };
  g_array_set_clear_func (tree->nodes, node_clear);
  list_nodes (self, root);
  for (guint place = 0; place < tree->nodes->len; place++)
    {
      range = ts_range_hull (range, ts_spans_at (spans, node_at (tree, place)->span)->range);
      if (place < TS_MAX_DRAWN_SPANS)
        node_at (tree, place)->columns = g_malloc0_n (TS_TREE_COLUMNS, sizeof (float[TS_N_SPENT]));
    }
  /* A wait may end in the same nanosecond as the span. */
  range.end++;
  if (threads == NULL
      || !ts_spans_visit (snapshot, spans, outers, range,
                          &(TsSpanVisitor){ NULL, take_piece, self }, cancellable))
    return NULL;
  for (guint place = 0; place < tree->nodes->len; place++)
    finish_node (self, threads, place);
  return g_steal_pointer (&tree);
}

void
ts_span_tree_free (TsSpanTree *tree)
{
  g_array_unref (tree->nodes);
  g_free (tree);
}

gboolean
ts_span_reference_parse (const char *text, char **name, char **number)
{
  g_autoptr (GRegex) forms = g_regex_new (
      "^\\s*(?|#(?<number>-?\\d+)(?<name>)|#?(?<number>-?\\d+)\\s+(?<name>.*\\S))\\s*$",
      G_REGEX_RAW, 0, NULL);
  g_autoptr (GRegex) name_first =
      g_regex_new ("^\\s*(?<name>.*\\S)\\s+#?(?<number>-?\\d+)\\s*$", G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  if (!g_regex_match (g_regex_match (forms, text, 0, NULL) ? forms : name_first, text, 0, &match))
    return FALSE;
  *number = g_match_info_fetch_named (match, "number");
  *name = g_match_info_fetch_named (match, "name");
  if (*name != NULL && **name == '\0')
    g_clear_pointer (name, g_free);
  return TRUE;
}

static gboolean
has_number (const TsScope *scope, const TsSpans *spans, const TsSpan *span, const char *name,
            const char *number)
{
  TsText own_name = ts_spans_name (spans, span);
  g_autofree char *ending = g_strconcat (name != NULL ? name : "", " ", number, NULL);
  gsize length = strlen (ending);
  gboolean is_negative[2];
  TsText own;

  if (name != NULL ? ts_text_equal (own_name, ts_text (ending))
                   : own_name.length > length
                         && memcmp (own_name.bytes + own_name.length - length, ending, length) == 0)
    return TRUE;
  if (name != NULL && !ts_text_equal (own_name, ts_text (name)))
    return FALSE;
  own = ts_span_find_number (scope, spans, span);
  if (own.length == 0)
    return FALSE;
  own = ts_span_number_digits (own, &is_negative[0]);
  return ts_text_equal (own, ts_span_number_digits (ts_text (number), &is_negative[1]))
         && is_negative[0] == is_negative[1];
}

/* Reading a span's number takes a page of events, so the messages are searched for it first. */
guint32
ts_span_find_by_number (const TsScope *scope, const char *name, const char *number,
                        GCancellable *cancellable, GError **error)
{
  const TsSpans *spans = ts_spans_get_pairs (scope, cancellable);
  g_autoptr (TsCursor) cursor =
      ts_cursor_new (scope->snapshot, scope->range, TS_SPAN_EDGE_KINDS, TS_TIES_RUN_LAST);
  TsText digits = ts_span_number_digits (ts_text (number), &(gboolean){ FALSE });
  const TsSpan *longest = NULL;
  guint32 next = 0;

  for (const TsEvent *event;
       !g_cancellable_is_cancelled (cancellable) && (event = ts_cursor_next (cursor)) != NULL;)
    {
      if (memmem (event->payload, event->size, digits.bytes, digits.length) == NULL)
        continue;
      for (; next < spans->spans->len && ts_spans_at (spans, next)->range.start <= event->time;
           next++)
        {
          const TsSpan *span = ts_spans_at (spans, next);

          if (span->range.start == event->time && span->kind == TS_SPAN_MATCHED
              && ts_span_is_in (span, scope)
              && (longest == NULL
                  || ts_range_length (span->range) > ts_range_length (longest->range))
              && has_number (scope, spans, span, name, number))
            longest = span;
        }
    }
  if (g_cancellable_is_cancelled (cancellable))
    return TS_NO_SPAN;
  if (longest != NULL)
    return (guint32) (longest - ts_spans_at (spans, 0));
  g_set_error (error, TS_ERROR, TS_ERROR_NOT_RECORDED,
               name != NULL ? _ ("No span with the number %s is called “%s”")
                            : _ ("No span has the number %s%s"),
               number, name != NULL ? name : "");
  return TS_NO_SPAN;
}

/* clang-format off */
static const TsColumnSpec columns[] = {
  { "name", N_ ("Span"), TS_UNIT_TEXT, N_ ("Its name") },
  { "depth", N_ ("Depth"), TS_UNIT_COUNT, N_ ("How many of the spans above it hold it") },
  { "start_ns", N_ ("Start"), TS_UNIT_TIME, N_ ("When it began") },
  { "duration_ns", N_ ("Duration"), TS_UNIT_DURATION, N_ ("Its length, which the next ten add up to") },
  { "running_ns", N_ ("Running"), TS_UNIT_DURATION, N_ ("Its thread was on a capability") },
  { "runnable_ns", N_ ("Runnable"), TS_UNIT_DURATION, N_ ("It waited for a capability") },
  { "gc_ns", N_ ("GC"), TS_UNIT_DURATION, N_ ("A collection held it up") },
  { "mvar_ns", N_ ("MVar"), TS_UNIT_DURATION, N_ ("It waited for an MVar") },
  { "stm_ns", N_ ("STM"), TS_UNIT_DURATION, N_ ("It waited in STM") },
  { "blackhole_ns", N_ ("Black hole"), TS_UNIT_DURATION, N_ ("It waited for a thunk") },
  { "sleep_ns", N_ ("Asleep"), TS_UNIT_DURATION, N_ ("It waited for a timer") },
  { "io_ns", N_ ("I/O"), TS_UNIT_DURATION, N_ ("It waited for I/O") },
  { "foreign_ns", N_ ("Foreign"), TS_UNIT_DURATION, N_ ("It was in a safe foreign call") },
  { "other_ns", N_ ("Other"), TS_UNIT_DURATION, N_ ("Any other wait, or the log does not say") },
  { "released_by", N_ ("Released by"), TS_UNIT_TEXT, N_ ("Who held it up longest, as in “tail”") },
  { "thread", N_ ("Thread"), TS_UNIT_ID, N_ ("The thread that started it") },
};
/* clang-format on */

static TsTable *
tabulate (const TsSpanTree *tree, const TsSpans *spans)
{
  TsTable *table = ts_table_new (columns, G_N_ELEMENTS (columns));

  for (guint place = 0; place < tree->nodes->len; place++)
    {
      const TsSpanNode *node = node_at (tree, place);
      const TsSpan *span = ts_spans_at (spans, node->span);
      TsCell cells[G_N_ELEMENTS (columns)] = { ts_cell_text (ts_spans_name (spans, span)),
                                               { node->depth },
                                               { span->range.start },
                                               { ts_range_length (span->range) } };
      TsCell *cell = cells + 4;

      for (TsSpent spent = 0; spent < TS_N_SPENT; spent++)
        *cell++ = ts_cell_integer (node->spent[spent]);
      *cell++ = ts_cell_text (ts_text (node->holder));
      *cell = ts_cell_integer (span->thread != 0 ? span->thread : TS_NULL);
      ts_table_add_row (table, cells);
    }
  return table;
}

static gboolean
check_reference (const char *argument, GError **error)
{
  g_autofree char *name = NULL;
  g_autofree char *number = NULL;
  g_autofree char *shown = ts_text_to_line (ts_text (argument), 80);

  if (ts_span_reference_parse (argument, &name, &number))
    return TRUE;
  g_set_error (error, TS_ERROR, TS_ERROR_BAD_VALUE,
               _ ("“%s” is not a span and its number, such as “request 7” or “#7”"), shown);
  return FALSE;
}

TS_TABLE_BUILDER (build_tree)
{
  g_autofree char *name = NULL;
  g_autofree char *number = NULL;
  g_autoptr (TsSpanTree) tree = NULL;
  const TsSpans *spans;
  guint32 root;

  if (!check_reference (options->argument, error)
      || !ts_span_reference_parse (options->argument, &name, &number)
      || (root = ts_span_find_by_number (scope, name, number, cancellable, error)) == TS_NO_SPAN
      || (spans = ts_spans_get (scope, cancellable)) == NULL)
    return NULL;
  tree = ts_span_tree_new (scope->snapshot, spans, root, cancellable);
  return tree != NULL ? tabulate (tree, spans) : NULL;
}

const TsTableSpec ts_span_tree_table = {
  .name = "span-tree",
  .summary = N_ ("One span and the first 1,000 within it, with what the time of each went to"),
  TS_COLUMNS (columns),
  .parameter = &(const TsParameter){ "number", N_ ("N"),
                                     N_ ("List the span with this number, and those within it"),
                                     .is_required = TRUE, check_reference, .follows = "name" },
  .needs = TS_NEEDS_SPANS,
  .command = "spans",
  .build = build_tree,
};
