#include "live/save-rule.h"

#include <glib/gi18n-lib.h>
#include <threadscope/error.h>

#include "analysis/gc/pauses.h"
#include "analysis/scope/label-pattern.h"
#include "analysis/scope/needs.h"
#include "analysis/spans/spans.h"
#include "base/order.h"

#define NAMED_SPAN "span:"

static void
rule_clear (gpointer rule)
{
  g_free (((TsSaveRule *) rule)->span_name);
}

/* A span's name may have a > of its own. */
static gboolean
parse_rule (const char *text, TsSaveRule *rule)
{
  g_autofree char *subject = g_strdup (text);
  char *limit = strrchr (subject, '>');

  if (limit == NULL)
    return FALSE;
  *limit++ = '\0';
  if (!ts_time_parse (g_strstrip (limit), &rule->limit, NULL))
    return FALSE;
  rule->is_pause = g_str_equal (g_strstrip (subject), "pause");
  if (g_str_has_prefix (subject, NAMED_SPAN) && subject[strlen (NAMED_SPAN)] != '\0')
    rule->span_name = g_strchug (g_strdup (subject + strlen (NAMED_SPAN)));
  return rule->is_pause || rule->span_name != NULL || g_str_equal (subject, "span");
}

GArray *
ts_save_rules_parse (const char *const *texts, GError **error)
{
  g_autoptr (GArray) rules = g_array_new (FALSE, FALSE, sizeof (TsSaveRule));

  g_array_set_clear_func (rules, rule_clear);
  for (const char *const *text = texts; *text != NULL; text++)
    {
      g_autofree char *shown = ts_text_to_line (ts_text (*text), G_MAXSIZE);
      TsSaveRule rule = { 0 };

      if (!parse_rule (*text, &rule))
        {
          g_set_error (error, TS_ERROR, TS_ERROR_BAD_VALUE,
                       _ ("“%s” is not a condition such as 'pause>50ms', 'span>1s' or "
                          "'span:NAME>200ms'; in a shell, it needs the quotes"),
                       shown);
          return NULL;
        }
      g_array_append_val (rules, rule);
    }
  return g_steal_pointer (&rules);
}

static void
find_pauses (const TsSaveRule *rule, const TsScope *scope, TsTime time, GArray *items)
{
  g_autoptr (GPtrArray) pauses = ts_pauses_list (scope->snapshot, scope->range);

  for (guint i = 0; i < pauses->len; i++)
    {
      TsRange range = ((const TsPause *) pauses->pdata[i])->range;

      if (range.end > time && ts_range_length (range) > rule->limit)
        g_array_append_vals (items, &(TsSlowItem){ range, TRUE }, 1);
    }
}

static gboolean
has_name (const TsSaveRule *rule, TsText name, GString *scratch)
{
  if (rule->span_name == NULL || ts_text_equal (name, ts_text (rule->span_name)))
    return TRUE;
  ts_name_without_numbers (name, scratch);
  return g_str_equal (scratch->str, rule->span_name);
}

static void
find_spans (const TsSaveRule *rule, const TsScope *scope, TsTime time, GArray *items)
{
  const TsSpans *spans = ts_spans_get_pairs (scope, NULL);
  g_autoptr (GString) scratch = g_string_new (NULL);

  for (guint32 i = 0; i < spans->spans->len; i++)
    {
      const TsSpan *span = ts_spans_at (spans, i);

      if (span->kind == TS_SPAN_MATCHED && span->range.end > time
          && ts_range_length (span->range) > rule->limit
          && has_name (rule, ts_spans_name (spans, span), scratch))
        g_array_append_vals (items,
                             &(TsSlowItem){ span->range, FALSE, ts_spans_name (spans, span) }, 1);
    }
}

static int
compare_ends (gconstpointer a, gconstpointer b)
{
  return TS_COMPARE (((const TsSlowItem *) a)->range.end, ((const TsSlowItem *) b)->range.end);
}

GArray *
ts_save_rules_find (const GArray *rules, const TsSnapshot *snapshot, TsTime time)
{
  GArray *items = g_array_new (FALSE, FALSE, sizeof (TsSlowItem));
  TsScope scope = { snapshot, ts_snapshot_narrow (snapshot, TS_RANGE_ALL) };

  for (guint i = 0; i < rules->len; i++)
    {
      const TsSaveRule *rule = &g_array_index (rules, TsSaveRule, i);

      if (rule->is_pause)
        find_pauses (rule, &scope, time, items);
      else if (ts_need_is_met (TS_NEEDS_SPANS, snapshot))
        find_spans (rule, &scope, time, items);
    }
  g_array_sort (items, compare_ends);
  return items;
}
