#include "format/prof-shares.h"

#include <math.h>

#define ROUNDING 0.05 /* percent */
#define SLACK 1e-5    /* for the error of a float */
#define ROUNDS 6
#define LARGEST_TOTAL 1e18

/* A count, and the limits within which it may move. */
typedef struct
{
  double value;
  double least;
  double most;
} Amount;

typedef struct
{
  const TsProf *prof;
  TsProfCost cost;
  double total;
  const TsProfShares *shares;
  Amount *own;  /* by stack */
  Amount *sums; /* by stack, and one more for the whole: of its own and its callees' inherited */
} Fit;

/* The whole numbers that would be printed as @percent. */
static Amount
amount_of (const Fit *fit, double percent)
{
  double unit = fit->total / 100;
  double value = MIN (percent, 100) * unit;
  double least = MAX (ceil (value - (ROUNDING + SLACK) * unit), 0);
  double most = floor (value + (ROUNDING + SLACK) * unit);

  if (least > most)
    least = most = round (value);
  return (Amount){ CLAMP (value, least, most), least, most };
}

static void
add (Amount *sum, Amount part)
{
  *sum = (Amount){ sum->value + part.value, sum->least + part.least, sum->most + part.most };
}

/* What @part becomes when the @sum that it is in moves to @target: each moves by its room. */
static double
move (Amount part, Amount sum, double target)
{
  double change = CLAMP (target, sum.least, sum.most) - sum.value;

  if (change > 0 && sum.most > sum.value)
    return part.value + change * (part.most - part.value) / (sum.most - sum.value);
  if (change < 0 && sum.least < sum.value)
    return part.value + change * (part.value - part.least) / (sum.value - sum.least);
  return part.value;
}

static guint
parent_of (const Fit *fit, guint stack)
{
  return MIN (ts_prof_stack (fit->prof, stack)->parent, fit->prof->stacks->len);
}

/* The stack's sum, held to its inherited share as far as it can be. */
static Amount
inherited (const Fit *fit, guint stack)
{
  Amount sum = fit->sums[stack];
  Amount printed = amount_of (fit, fit->shares[stack].inherited[fit->cost]);
  double least = CLAMP (printed.least, sum.least, sum.most);
  double most = CLAMP (printed.most, sum.least, sum.most);

  return (Amount){ CLAMP (sum.value, least, most), least, most };
}

/* Returns whether the total can be reached. */
static gboolean
sum_tree (const Fit *fit)
{
  guint n = fit->prof->stacks->len;

  memcpy (fit->sums, fit->own, n * sizeof (Amount));
  fit->sums[n] = (Amount){ 0 };
  for (guint i = n; i > 0; i--)
    add (&fit->sums[parent_of (fit, i - 1)], inherited (fit, i - 1));
  return fit->sums[n].least <= fit->total && fit->total <= fit->sums[n].most;
}

static void
fit_tree (const Fit *fit)
{
  guint n = fit->prof->stacks->len;
  g_autofree double *targets = g_new (double, n + 1);

  sum_tree (fit);
  targets[n] = fit->total;
  for (guint i = 0; i < n; i++)
    {
      guint parent = parent_of (fit, i);

      targets[i] = move (inherited (fit, i), fit->sums[parent], targets[parent]);
      fit->own[i].value = move (fit->own[i], fit->sums[i], targets[i]);
    }
}

static void
fit_summary (const Fit *fit, const GArray *of_centres)
{
  g_autofree Amount *sums = g_new0 (Amount, fit->prof->centres->len);

  for (guint i = 0; i < fit->prof->stacks->len; i++)
    add (&sums[ts_prof_stack (fit->prof, i)->centre], fit->own[i]);
  for (guint i = 0; i < fit->prof->stacks->len; i++)
    {
      guint centre = ts_prof_stack (fit->prof, i)->centre;

      if (centre < of_centres->len)
        fit->own[i].value = move (
            fit->own[i], sums[centre],
            amount_of (fit, g_array_index (of_centres, TsProfShares, centre).own[fit->cost]).value);
    }
}

/* With @is_sparing, a stack gets nothing unless some share suggests that it has a cost. */
static gboolean
begin (const Fit *fit, const GArray *of_centres, gboolean is_sparing)
{
  for (guint i = 0; i < fit->prof->stacks->len; i++)
    {
      guint centre = ts_prof_stack (fit->prof, i)->centre;

      fit->own[i] = amount_of (fit, fit->shares[i].own[fit->cost]);
      if (is_sparing && fit->own[i].value == 0 && fit->shares[i].inherited[fit->cost] == 0
          && (centre >= of_centres->len
              || g_array_index (of_centres, TsProfShares, centre).own[fit->cost] == 0))
        fit->own[i].most = 0;
    }
  return sum_tree (fit);
}

gboolean
ts_prof_estimate (TsProf *prof, TsProfCost cost, const GArray *of_stacks, const GArray *of_centres)
{
  g_autofree Amount *own = g_new0 (Amount, prof->stacks->len + 1);
  g_autofree Amount *sums = g_new0 (Amount, prof->stacks->len + 1);
  g_autofree double *carried = g_new0 (double, of_centres->len + 1);
  Fit fit = { prof,
              cost,
              MIN ((double) prof->totals[cost], LARGEST_TOTAL),
              (const TsProfShares *) of_stacks->data,
              own,
              sums };
  gboolean adds_up = begin (&fit, of_centres, TRUE) || begin (&fit, of_centres, FALSE);
  double missing = adds_up ? fit.total : 0;

  for (guint i = 0; adds_up && i < ROUNDS; i++)
    {
      fit_summary (&fit, of_centres);
      fit_tree (&fit);
    }
  /* What rounding takes from a stack goes to the next of its cost centre, so their sum is kept. */
  for (guint i = 0; i < prof->stacks->len; i++)
    {
      double *carry = &carried[MIN (ts_prof_stack (prof, i)->centre, of_centres->len)];
      double count = CLAMP (round (own[i].value + *carry), own[i].least, own[i].most);

      *carry += own[i].value - count;
      ts_prof_stack (prof, i)->costs[cost] = (gint64) count;
      missing -= count;
    }
  /* The last few go to stacks that were rounded the other way. */
  for (guint i = 0; adds_up && i < prof->stacks->len && missing != 0; i++)
    {
      gint64 *count = &ts_prof_stack (prof, i)->costs[cost];

      if ((own[i].value - (double) *count) * missing > 0)
        {
          *count += missing > 0 ? 1 : -1;
          missing -= missing > 0 ? 1 : -1;
        }
    }
  return adds_up;
}
