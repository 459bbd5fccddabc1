#include "analysis/spans/span-groups.h"

#include "analysis/scope/label-pattern.h"
#include "base/hash.h"

#define MAX_NAME 40

typedef struct
{
  double running; /* outside the spans within them */
  double self;
  gboolean has_spans;
  guint8 group;
  char name[];
} Candidate;

static Candidate *
obtain_candidate (GHashTable *by_name, GPtrArray *all, const GString *name)
{
  Candidate *candidate = g_hash_table_lookup (by_name, name->str);

  if (candidate != NULL)
    return candidate;
  candidate = g_malloc (sizeof *candidate + name->len + 1);
  *candidate = (Candidate){ .group = TS_OTHER_SPANS };
  memcpy (candidate->name, name->str, name->len + 1);
  g_hash_table_insert (by_name, candidate->name, candidate);
  g_ptr_array_add (all, candidate);
  return candidate;
}

static void
add_span (const TsSpans *spans, const TsSpan *span, const GPtrArray *of_name)
{
  const TsSpan *holder = ts_span_find_holder (spans, span);
  Candidate *own = of_name->pdata[span->name];
  double running = (double) ts_span_time (spans, span, TS_SPAN_RUNNING);

  own->has_spans = TRUE;
  own->running += running;
  own->self += (double) ts_span_time (spans, span, TS_SPAN_SELF);
  if (holder != NULL)
    ((Candidate *) of_name->pdata[holder->name])->running -= running;
}

/* Without scheduler events nothing is known to run, and the self time decides. */
static Candidate *
find_best_other (const GPtrArray *all)
{
  Candidate *best = NULL;

  for (guint i = 0; i < all->len; i++)
    {
      Candidate *each = all->pdata[i];

      if (each->has_spans && each->group == TS_OTHER_SPANS
          && (best == NULL || each->running > best->running
              || (each->running == best->running && each->self > best->self)))
        best = each;
    }
  return best;
}

TsSpanGroups *
ts_span_groups_new (const TsSpans *spans)
{
  g_autoptr (GPtrArray) all = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) of_name = g_ptr_array_new ();
  g_autoptr (GHashTable) by_name = g_hash_table_new (ts_string_hash, g_str_equal);
  g_autoptr (GString) name = g_string_new (NULL);
  TsSpanGroups *groups = g_new (TsSpanGroups, 1);
  Candidate *best;

  for (guint i = 0; i < spans->names->len; i++)
    {
      ts_name_without_numbers (g_array_index (spans->names, TsText, i), name);
      g_ptr_array_add (of_name, obtain_candidate (by_name, all, name));
    }
  for (guint i = 0; i < spans->spans->len; i++)
    if (ts_spans_at (spans, i)->kind == TS_SPAN_MATCHED)
      add_span (spans, ts_spans_at (spans, i), of_name);
  groups->names = g_ptr_array_new_with_free_func (g_free);
  while ((best = find_best_other (all)) != NULL && groups->names->len < TS_OTHER_SPANS)
    {
      best->group = groups->names->len;
      g_ptr_array_add (groups->names, ts_text_to_line (ts_text (best->name), MAX_NAME));
    }
  groups->of_name = g_new (guint8, of_name->len);
  for (guint i = 0; i < of_name->len; i++)
    groups->of_name[i] = ((const Candidate *) of_name->pdata[i])->group;
  return groups;
}

void
ts_span_groups_free (TsSpanGroups *groups)
{
  g_ptr_array_unref (groups->names);
  g_free (groups->of_name);
  g_free (groups);
}
