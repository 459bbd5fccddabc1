#include "compare/budget.h"

#include <glib/gi18n-lib.h>

#include "base/size.h"

#define KEYS_SUGGESTED 8

void
ts_budget_free (TsBudget *budget)
{
  g_free (budget->text);
  g_free (budget->key);
  g_free (budget);
}

static gboolean
read_amount (TsBudget *budget, const char *text)
{
  g_autofree char *digits = g_strndup (text, strspn (text, "0123456789."));
  const char *suffix = text + strlen (digits) + strspn (text + strlen (digits), " \t");
  char *end;
  double number = g_ascii_strtod (digits, &end);
  TsTime time;

  if (end == digits || *end != '\0' || !isfinite (number))
    return FALSE;
  if (*suffix == '\0' || g_str_equal (suffix, "%"))
    {
      budget->unit = *suffix == '\0' ? TS_UNIT_REAL : TS_UNIT_SHARE;
      budget->amount = *suffix == '\0' ? number : number / 100;
      return TRUE;
    }
  if (ts_time_parse (text, &time, NULL))
    {
      budget->unit = TS_UNIT_DURATION;
      budget->amount = (double) time;
      return TRUE;
    }
  /* A size must end in B, since "5k" could be meant as a count. */
  budget->unit = TS_UNIT_BYTES;
  return strpbrk (suffix, "Bb") != NULL && ts_size_parse (text, &budget->amount);
}

TsBudget *
ts_budget_parse (const char *text, GError **error)
{
  g_autoptr (TsBudget) budget = g_new0 (TsBudget, 1);
  g_auto (GStrv) words = NULL;

  /* The condition is split at its last operator, since the name of a span may contain < or >. */
  budget->text = g_strstrip (g_utf8_make_valid (text, -1));
  words = g_regex_split_simple ("(*UCP)^(.*\\S)\\s*([<>]=?)\\s*([-+−]?)\\s*([^<>]+)$", budget->text,
                                G_REGEX_DOTALL, 0);
  if (g_strv_length (words) < 5 || !read_amount (budget, words[4]))
    {
      g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                   _ ("“%s” is not a condition. Write a key, then >, >=, < or <=, then a change "
                      "such as +10%% or +5ms, or a limit such as 200MB"),
                   budget->text);
      return NULL;
    }
  budget->key = g_strdup (words[1]);
  budget->is_above = words[2][0] == '>';
  budget->includes_equal = words[2][1] == '=';
  budget->subject = words[3][0] == '\0'             ? TS_AFTER
                    : budget->unit == TS_UNIT_SHARE ? TS_RELATIVE_CHANGE
                                                    : TS_CHANGE;
  if (budget->subject != TS_AFTER && words[3][0] != '+')
    budget->amount = -budget->amount;
  return g_steal_pointer (&budget);
}

/* A key may hold a #, as in “threads.worker #.running_ns”, so a comment begins only at the start of
 * a line or after an amount. */
static char *
remove_comment (const char *line)
{
  g_auto (GStrv) parts = g_regex_split_simple (
      "(*UCP)^\\s*(?:#.*)?$|^(.*?[<>]=?\\s*[-+−]?\\s*[0-9.][^#<>]*)#.*$", line, G_REGEX_DOTALL, 0);

  return g_strjoinv ("", parts);
}

gboolean
ts_budgets_parse_file (const char *text, const char *name, GPtrArray *budgets, GError **error)
{
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);
  guint n_before = budgets->len;

  for (guint i = 0; lines[i] != NULL; i++)
    {
      g_autofree char *condition = remove_comment (lines[i]);
      TsBudget *budget;

      if (*condition == '\0')
        continue;
      if ((budget = ts_budget_parse (condition, error)) == NULL)
        {
          g_prefix_error (error, "%s:%u: ", name, i + 1);
          return FALSE;
        }
      g_ptr_array_add (budgets, budget);
    }
  if (budgets->len == n_before)
    g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                 _ ("%s: The budget has no conditions"), name);
  return budgets->len > n_before;
}

static gboolean
fail_suggesting_keys (const TsBudget *budget, const GPtrArray *differences, GError **error)
{
  g_autoptr (GString) message = g_string_new (NULL);
  gsize longest = 3;
  guint n_listed = 0;

  g_string_printf (message, _ ("There is no figure “%s”; “compare --csv” lists every key"),
                   budget->key);
  for (guint i = 0; i < differences->len; i++)
    longest = MAX (longest,
                   ts_keys_likeness (((TsDifference *) differences->pdata[i])->key, budget->key));
  for (guint i = 0; i < differences->len && n_listed < KEYS_SUGGESTED; i++)
    {
      const char *key = ((TsDifference *) differences->pdata[i])->key;

      if (ts_keys_likeness (key, budget->key) == longest)
        {
          g_autofree char *line = ts_text_to_line (ts_text (key), 200);

          g_string_append_printf (message, "%s\n  %s", n_listed++ == 0 ? _ (". Nearest:") : "",
                                  line);
        }
    }
  g_set_error_literal (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, message->str);
  return FALSE;
}

/* NULL if the amount suits the figure. */
static const char *
unit_advice (const TsBudget *budget, TsUnit unit)
{
  if (budget->subject == TS_RELATIVE_CHANGE || budget->unit == unit)
    return NULL;
  if (unit == TS_UNIT_SHARE)
    return budget->unit == TS_UNIT_REAL && fabs (budget->amount) <= 1
               ? NULL
               : _ ("the figure is a share, such as 80% or 0.8");
  if (budget->unit == TS_UNIT_REAL)
    return NULL;
  if (budget->unit == TS_UNIT_SHARE)
    return _ ("a relative change needs a sign, as in +10%");
  return unit == TS_UNIT_DURATION ? _ ("the figure is a time, such as 5ms")
         : unit == TS_UNIT_BYTES  ? _ ("the figure is a size, such as 200MB")
                                  : _ ("the figure is a number without a unit");
}

static const TsDifference *
find_key (const GPtrArray *differences, const char *key)
{
  const TsDifference *similar = NULL;
  guint n_similar = 0;

  for (guint i = 0; i < differences->len; i++)
    {
      const TsDifference *difference = differences->pdata[i];

      if (g_str_equal (difference->key, key))
        return difference;
      if (g_ascii_strcasecmp (difference->key, key) == 0 && n_similar++ == 0)
        similar = difference;
    }
  return n_similar == 1 ? similar : NULL;
}

double
ts_budget_bound (const TsBudget *budget, double before)
{
  return budget->subject == TS_AFTER    ? budget->amount
         : budget->subject == TS_CHANGE ? before + budget->amount
                                        : before + fabs (before) * budget->amount;
}

static char *
explain_breach (const TsBudget *budget, const TsDifference *difference)
{
  const double *values = difference->values;
  double bound = ts_budget_bound (budget, values[TS_BEFORE]);
  TsDifference excess = { .unit = difference->unit, .values = { fabs (values[TS_AFTER] - bound) } };
  g_autofree char *before = ts_difference_format (difference, TS_BEFORE);
  g_autofree char *after = ts_difference_format (difference, TS_AFTER);
  g_autofree char *change = ts_difference_format (difference, TS_CHANGE);
  g_autofree char *relative = ts_difference_format (difference, TS_RELATIVE_CHANGE);
  g_autofree char *by = NULL;

  if (!ts_unit_is_real (excess.unit))
    excess.values[TS_BEFORE] = ceil (excess.values[TS_BEFORE]);
  by = ts_difference_format (&excess, TS_BEFORE);
  if (isnan (values[TS_BEFORE]))
    return g_strdup_printf (budget->is_above ? _ ("%s: it is %s, which is %s too much")
                                             : _ ("%s: it is %s, which is %s too little"),
                            budget->text, after, by);
  return g_strdup_printf (budget->is_above
                              ? _ ("%s: from %s to %s (%s, %s), which is %s too much")
                              : _ ("%s: from %s to %s (%s, %s), which is %s too little"),
                          budget->text, before, after, change, relative, by);
}

gboolean
ts_budget_find (const TsBudget *budget, const GPtrArray *parts, TsDifference *figure,
                GError **error)
{
  g_autoptr (GPtrArray) near = ts_changes_list_near (parts->pdata[0], budget->key, KEYS_SUGGESTED);
  const TsDifference *found;
  const char *advice;

  for (guint i = 1; i < parts->len; i++)
    g_ptr_array_extend_and_steal (
        near, ts_changes_list_near (parts->pdata[i], budget->key, KEYS_SUGGESTED));
  if ((found = find_key (near, budget->key)) == NULL)
    return fail_suggesting_keys (budget, near, error);
  if ((advice = unit_advice (budget, found->unit)) != NULL)
    {
      g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, "%s: %s", budget->text, advice);
      return FALSE;
    }
  *figure = *found;
  figure->key = figure->name = NULL;
  return TRUE;
}

void
ts_budget_judge (const TsBudget *budget, const TsDifference *figure, gboolean has_two_runs,
                 char **breach, const char **lack)
{
  double value = figure->values[budget->subject];

  if (isnan (value))
    *lack = !has_two_runs                      ? _ ("The log did not record this figure")
            : isnan (figure->values[TS_AFTER]) ? _ ("AFTER did not record this figure")
                                               : _ ("BEFORE did not record this figure");
  else if (value == budget->amount ? budget->includes_equal
                                   : (value > budget->amount) == budget->is_above)
    *breach = explain_breach (budget, figure);
}
