/* Two words look like the prefixes of spans if most messages that begin with the one are followed
 * by a message that begins with the other and goes on in the same way. */
#include "analysis/spans/span-hints.h"

#include <glib/gi18n-lib.h>

#include "analysis/spans/span-messages.h"
#include "base/hash.h"
#include "index/cursor.h"

#define SAMPLED_MESSAGES 10000
#define LONGEST_WORD 32

typedef struct Word
{
  guint count;
  guint n_pairs;           /* that it started, and @stop ended */
  const struct Word *stop; /* the word that has most often followed it, by a majority vote */
  guint lead;              /* in that vote */
  char text[];
} Word;

typedef struct
{
  GHashTable *words; /* from its text to a Word */
  GHashTable *open;  /* from the rest of a message to the Word before it */
  const Word *best;
} Sample;

static Word *
count_word (Sample *sample, const char *text)
{
  Word *word = g_hash_table_lookup (sample->words, text);

  if (word == NULL)
    {
      word = g_malloc0 (sizeof *word + strlen (text) + 1);
      memcpy (word->text, text, strlen (text) + 1);
      g_hash_table_insert (sample->words, word->text, word);
    }
  word->count++;
  return word;
}

static void
count_pair (Sample *sample, Word *start, const Word *stop)
{
  if (start->lead == 0 && start->stop != stop)
    {
      start->stop = stop;
      start->n_pairs = 0;
    }
  if (start->stop != stop)
    {
      start->lead--;
      return;
    }
  start->lead++;
  start->n_pairs++;
  if (sample->best == NULL || start->n_pairs > sample->best->n_pairs)
    sample->best = start;
}

/* A word ends at a space, or with a colon. */
static void
add_message (Sample *sample, TsText text)
{
  g_autofree char *line = ts_text_to_line (text, 200);
  gsize length = strcspn (line, " :");
  g_autofree char *first = g_strndup (line, length + (line[length] == ':'));
  const char *rest = g_strstrip (line + strlen (first));
  Word *start;
  Word *word;

  if (length == 0 || length > LONGEST_WORD || *rest == '\0')
    return;
  word = count_word (sample, first);
  start = g_hash_table_lookup (sample->open, rest);
  if (start == NULL || start == word)
    g_hash_table_insert (sample->open, g_strdup (rest), word);
  else
    {
      count_pair (sample, start, word);
      g_hash_table_remove (sample->open, rest);
    }
}

static void
append_option (GString *out, const char *option, const char *word, const char *in_use)
{
  gboolean is_plain = word[strspn (word, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_:")] == '\0';
  g_autofree char *quoted = is_plain ? g_strdup (word) : g_shell_quote (word);

  if (!g_str_equal (word, in_use))
    g_string_append_printf (out, " %s %s", option, quoted);
}

static char *
suggest_prefixes (const Word *start, const TsSpanPrefixes *prefixes, TsKind kind)
{
  g_autoptr (GString) options = g_string_new (NULL);

  if (start == NULL || 2 * start->n_pairs <= MAX (start->count, start->stop->count))
    return NULL;
  if (kind == TS_EVENT_MARKER)
    return g_strdup_printf (_ ("Markers that begin with “%s” and “%s” look like spans. Write them "
                               "with traceEventIO in place of traceMarkerIO."),
                            start->text, start->stop->text);
  append_option (options, "--span-start", start->text, prefixes->start);
  append_option (options, "--span-stop", start->stop->text, prefixes->stop);
  if (options->len == 0)
    return NULL;
  return g_strdup_printf (
      _ ("Messages that begin with “%s” and “%s” look like spans. Make those the prefixes:%s"),
      start->text, start->stop->text, options->str);
}

gboolean
ts_program_is_compiler (const TsSnapshot *snapshot)
{
  g_autoptr (TsCursor) cursor = ts_cursor_new (
      snapshot, TS_RANGE_ALL, TS_KINDS (TS_EVENT_USER_MESSAGE), TS_TIES_IN_FILE_ORDER);
  const TsEvent *events;

  for (guint i = ts_cursor_read (cursor, &events); i-- > 0;)
    if (ts_text_has_prefix (ts_event_payload_text (&events[i]), ts_text ("GHC progress:"))
        || ts_text_has_prefix (ts_event_payload_text (&events[i]), ts_text ("GHC:")))
      return TRUE;
  return FALSE;
}

static char *
suggest_from (const TsScope *scope, TsKind kind)
{
  const TsSpanPrefixes *prefixes = ts_span_prefixes_or_usual (scope->span_prefixes);
  g_autoptr (TsCursor) cursor =
      ts_cursor_new (scope->snapshot, TS_RANGE_ALL, TS_KINDS (kind), TS_TIES_IN_FILE_ORDER);
  g_autoptr (GHashTable) words = g_hash_table_new_full (ts_string_hash, g_str_equal, NULL, g_free);
  g_autoptr (GHashTable) open = g_hash_table_new_full (ts_string_hash, g_str_equal, g_free, NULL);
  Sample sample = { words, open };
  const TsEvent *event;
  TsSpanMessage message;

  for (guint i = 0; i < SAMPLED_MESSAGES && (event = ts_cursor_next (cursor)) != NULL; i++)
    if (!ts_span_message_parse_library (ts_event_payload_text (event), &message))
      add_message (&sample, ts_event_payload_text (event));
  if (ts_program_is_compiler (scope->snapshot))
    return g_strdup (_ ("It is a log of the compiler. For its phases, add -ddump-timings to GHC’s "
                        "flags, beside +RTS -l."));
  return suggest_prefixes (sample.best, prefixes, kind);
}

char *
ts_spans_suggest (const TsScope *scope, const TsSpans *spans)
{
  guint n_matched = 0;
  char *hint;

  for (guint32 i = 0; i < spans->spans->len; i++)
    n_matched += ts_spans_at (spans, i)->kind == TS_SPAN_MATCHED;
  if (n_matched > spans->spans->len / 2)
    return NULL;
  hint = suggest_from (scope, TS_EVENT_USER_MESSAGE);
  return hint != NULL || spans->spans->len > 0 ? hint : suggest_from (scope, TS_EVENT_MARKER);
}
