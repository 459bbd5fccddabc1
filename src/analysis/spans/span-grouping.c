#include "analysis/spans/span-grouping.h"

#include "analysis/scope/label-pattern.h"
#include "base/hash.h"

#define NO_MODULE "(no module)"

/* The length of "Simplifier" in "Simplifier [Data.Map]", or else of the whole name. */
static gsize
measure_pass (TsText name)
{
  if (name.length > 0 && name.bytes[name.length - 1] == ']')
    for (gsize i = name.length - 1; i > 1; i--)
      if (name.bytes[i] == '[' && name.bytes[i - 1] == ' ')
        return i - 1;
  return name.length;
}

/* The brackets may also hold a file's name, or "expr" for a splice. */
static TsText
find_module (TsText name)
{
  gsize first = measure_pass (name) + strlen (" [");

  if (first + 1 >= name.length)
    return ts_text (NULL);
  for (gsize i = first; i + 1 < name.length; i++)
    {
      char c = name.bytes[i];
      gboolean starts_part = i == first || name.bytes[i - 1] == '.';

      if ((guchar) c < 0x80
          && !(starts_part ? g_ascii_isupper (c)
                           : g_ascii_isalnum (c) || c == '.' || c == '_' || c == '\''))
        return ts_text (NULL);
    }
  return (TsText){ name.bytes + first, name.length - first - 1 };
}

gboolean
ts_spans_have_modules (const TsSpans *spans)
{
  for (guint i = 0; i < spans->names->len; i++)
    if (find_module (g_array_index (spans->names, TsText, i)).bytes != NULL)
      return TRUE;
  return FALSE;
}

static void
name_group (TsText name, const char *rule, const GRegex *pattern, GString *group)
{
  g_string_truncate (group, 0);
  if (g_str_equal (rule, TS_SPANS_BY_PASS))
    ts_text_append_utf8 ((TsText){ name.bytes, measure_pass (name) }, group);
  else if (g_str_equal (rule, TS_SPANS_BY_MODULE))
    {
      TsText module = find_module (name);

      ts_text_append_utf8 (module.bytes != NULL ? module : ts_text (NO_MODULE), group);
    }
  else if (!ts_name_group (name, pattern, group) || group->len == 0)
    g_string_assign (group, "(others)");
}

static void
group_names (TsSpanGrouping *self, const char *rule)
{
  const GArray *names = self->spans->names;
  g_autoptr (GHashTable) by_name = g_hash_table_new (ts_string_hash, g_str_equal);
  g_autofree char *valid = g_utf8_make_valid (rule, -1);
  g_autoptr (GRegex) pattern = *rule != '\0' ? ts_thread_pattern_compile (valid, NULL) : NULL;
  g_autoptr (GString) group = g_string_new (NULL);

  self->of_name = g_new0 (guint32, names->len + 1);
  for (guint i = 0; i < names->len; i++)
    {
      guint found;

      name_group (g_array_index (names, TsText, i), rule, pattern, group);
      found = GPOINTER_TO_UINT (g_hash_table_lookup (by_name, group->str));
      if (found == 0)
        {
          char *kept = g_string_chunk_insert (self->texts, group->str);

          found = g_array_append_vals (self->names, &(TsText){ kept, group->len }, 1)->len;
          g_hash_table_insert (by_name, kept, GUINT_TO_POINTER (found));
        }
      self->of_name[i] = found - 1;
    }
}

static gboolean
has_module (const TsSpanGrouping *self, const TsSpan *span)
{
  return !ts_text_equal (g_array_index (self->names, TsText, self->of_name[span->name]),
                         ts_text (NO_MODULE));
}

/* Whatever happens within a phase of a module is for that module, even compiling a splice. */
static void
find_hosts (TsSpanGrouping *self)
{
  const TsSpans *spans = self->spans;

  self->hosts = g_new0 (guint32, spans->spans->len + 1);
  for (guint32 i = 0; i < spans->spans->len; i++)
    {
      const TsSpan *span = ts_spans_at (spans, i);
      guint32 host = ts_span_find_holder (spans, span) != NULL ? self->hosts[span->parent] : i;

      self->hosts[i] =
          has_module (self, ts_spans_at (spans, host)) || !has_module (self, span) ? host : i;
    }
}

TsSpanGrouping *
ts_span_grouping_new (const TsSpans *spans, const char *rule)
{
  TsSpanGrouping *self = g_new (TsSpanGrouping, 1);

  *self = (TsSpanGrouping){ .names = rule != NULL ? g_array_new (FALSE, FALSE, sizeof (TsText))
                                                  : g_array_ref (spans->names),
                            .spans = spans,
                            .texts = g_string_chunk_new (4096) };
  if (rule == NULL)
    return self;
  group_names (self, rule);
  if (g_str_equal (rule, TS_SPANS_BY_MODULE))
    find_hosts (self);
  return self;
}

void
ts_span_grouping_free (TsSpanGrouping *grouping)
{
  g_array_unref (grouping->names);
  g_free (grouping->of_name);
  g_free (grouping->hosts);
  g_string_chunk_free (grouping->texts);
  g_free (grouping);
}
