#include "analysis/spans/span-notes.h"

#include <glib/gi18n-lib.h>

#include "analysis/spans/spans-private.h"
#include "analysis/table/table.h"
#include "base/hash.h"
#include "base/order.h"

#define LONGEST_LINE 160

typedef struct
{
  guint32 child;
  guint32 parent;
} Link;

static int
compare_notes (gconstpointer first, gconstpointer second)
{
  const TsSpanNote *a = first;
  const TsSpanNote *b = second;

  return a->span != b->span ? TS_COMPARE (a->span, b->span) : TS_COMPARE (a->says, b->says);
}

static int
compare_links (gconstpointer a, gconstpointer b)
{
  return TS_COMPARE (((const Link *) a)->child, ((const Link *) b)->child);
}

static TsSpanMessage
read_note (const TsSpanNote *note)
{
  TsSpanMessage message;

  ts_span_message_parse_library (note->message, &message);
  return message;
}

/* Only an earlier span can be a parent. Ids are meant for other processes too, so they hold
 * throughout a merged log. */
void
ts_spans_index_notes (TsSpans *spans)
{
  g_autoptr (GHashTable) by_id = g_hash_table_new_full (ts_id_hash, g_int64_equal, g_free, NULL);

  g_array_sort (spans->notes, compare_notes);
  spans->links = g_array_new (FALSE, FALSE, sizeof (Link));
  for (guint i = 0; i < spans->notes->len; i++)
    {
      const TsSpanNote *note = &g_array_index (spans->notes, TsSpanNote, i);
      gboolean is_replaced = i + 1 < spans->notes->len && compare_notes (note, note + 1) == 0;
      gpointer parent;
      guint64 id;

      if (is_replaced || (note->says != TS_SAYS_SPAN_ID && note->says != TS_SAYS_PARENT_ID))
        continue;
      id = read_note (note).id;
      if (note->says == TS_SAYS_SPAN_ID)
        g_hash_table_insert (by_id, g_memdup2 (&id, sizeof id), GUINT_TO_POINTER (note->span));
      else if (g_hash_table_lookup_extended (by_id, &id, NULL, &parent)
               && GPOINTER_TO_UINT (parent) < note->span)
        g_array_append_vals (spans->links, &(Link){ note->span, GPOINTER_TO_UINT (parent) }, 1);
    }
}

static guint
count_before (const GArray *notes, TsSpanNote key)
{
  guint low = 0;

  for (guint high = notes->len; low < high;)
    {
      guint middle = low + (high - low) / 2;

      if (compare_notes (&g_array_index (notes, TsSpanNote, middle), &key) < 0)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

/* Those of @span that say anything from @first to @last. */
static const TsSpanNote *
find_notes (const TsSpans *spans, const TsSpan *span, TsSpanSaying first, TsSpanSaying last,
            guint *count)
{
  guint32 index = ts_spans_index_of (spans, span);
  guint place = count_before (spans->notes, (TsSpanNote){ .span = index, .says = first });

  *count = count_before (spans->notes, (TsSpanNote){ .span = index, .says = last + 1 }) - place;
  return *count > 0 ? &g_array_index (spans->notes, TsSpanNote, place) : NULL;
}

const TsSpanNote *
ts_span_list_notes (const TsSpans *spans, const TsSpan *span, guint *count)
{
  return find_notes (spans, span, TS_SAYS_EVENT, TS_SAYS_COUNTER, count);
}

static void
append_note (GString *out, const TsSpanNote *note)
{
  static const char *const id_keys[] = { [TS_SAYS_TRACE_ID] = "trace_id",
                                         [TS_SAYS_SPAN_ID] = "span_id",
                                         [TS_SAYS_PARENT_ID] = "parent_id" };
  TsSpanMessage message = read_note (note);

  if (note->says != TS_SAYS_TAG && note->says != TS_SAYS_EVENT)
    {
      g_string_append_printf (out, "%s=%016" G_GINT64_MODIFIER "x", id_keys[note->says],
                              message.id);
      return;
    }
  ts_string_append (out, message.name);
  if (message.value.length > 0)
    ts_string_append (g_string_append_c (out, '='), message.value);
}

static GString *
describe (const TsSpan *span, const TsSpanNote *notes, guint count, gsize max_bytes)
{
  GString *out = count > 0 ? g_string_new (NULL) : NULL;

  for (guint i = 0; i < count; i++)
    {
      g_string_append (out, i > 0 ? ", " : "");
      if (out->len > max_bytes)
        return g_string_append (out, "…");
      append_note (out, &notes[i]);
      if (notes[i].says == TS_SAYS_EVENT)
        g_string_append_printf (out, _ (" at +%s"),
                                ts_format_duration (notes[i].time - span->range.start).text);
    }
  return out;
}

GString *
ts_span_describe_tags (const TsSpans *spans, const TsSpan *span, gsize max_bytes)
{
  guint count;
  const TsSpanNote *notes = find_notes (spans, span, TS_SAYS_TAG, TS_SAYS_PARENT_ID, &count);

  return describe (span, notes, count, max_bytes);
}

GString *
ts_span_describe_events (const TsSpans *spans, const TsSpan *span, gsize max_bytes)
{
  guint count;
  const TsSpanNote *notes = find_notes (spans, span, TS_SAYS_EVENT, TS_SAYS_EVENT, &count);

  return describe (span, notes, count, max_bytes);
}

guint32
ts_span_find_parent (const TsSpans *spans, const TsSpan *span)
{
  guint place;

  return g_array_binary_search (spans->links, &(Link){ ts_spans_index_of (spans, span) },
                                compare_links, &place)
             ? g_array_index (spans->links, Link, place).parent
             : span->parent;
}

/* The counter counts down. */
gint64
ts_span_find_allocation (const TsSpans *spans, const TsSpan *span)
{
  guint count;
  const TsSpanNote *notes = find_notes (spans, span, TS_SAYS_COUNTER, TS_SAYS_COUNTER, &count);
  guint64 bytes;

  if (count != 2 || span->kind != TS_SPAN_MATCHED)
    return TS_NULL;
  bytes = read_note (&notes[0]).id - read_note (&notes[1]).id;
  return bytes <= G_MAXINT64 ? (gint64) bytes : TS_NULL;
}

static void
say_line (const char *label, const GString *text, TsSpanSayFunc say, gpointer data)
{
  g_autofree char *line =
      text != NULL ? ts_text_to_line ((TsText){ text->str, text->len }, LONGEST_LINE) : NULL;

  if (line != NULL)
    say (label, line, data);
}

void
ts_span_say_notes (const TsSpans *spans, const TsSpan *span, TsSpanSayFunc say, gpointer data)
{
  g_autoptr (GString) tags = ts_span_describe_tags (spans, span, LONGEST_LINE);
  g_autoptr (GString) events = ts_span_describe_events (spans, span, LONGEST_LINE);
  gint64 bytes = ts_span_find_allocation (spans, span);

  if (bytes != TS_NULL)
    say (_ ("Allocated"), ts_format_bytes (bytes).text, data);
  say_line (_ ("Tags"), tags, say, data);
  say_line (_ ("Events"), events, say, data);
}
