#include "compare/differences.h"

#include <glib/gi18n-lib.h>

#include "analysis/span-table.h"
#include "analysis/summary.h"
#include "analysis/thread-table.h"
#include "profile/heap-table.h"

/* How the rows of a table become figures. */
typedef struct
{
  const char *name_key;
  const char *main_keys[5]; /* the others are details; names are ranked by the first */
} RowSpec;

typedef struct
{
  GPtrArray *list;
  GHashTable *by_key;
  TsDifferenceValue side;
  GHashTable *chosen; /* a set of names, or NULL for all */
} Builder;

/* What decides whether a name is among those that changed most. */
typedef struct
{
  double leading[2];
  gboolean has_figures;
  char name[];
} Candidate;

static TsTable *
threads_table (const TsScope *scope, GCancellable *cancellable)
{
  g_autoptr (TsThreadTotals) totals = ts_thread_totals_new (scope, cancellable);

  return totals != NULL
             ? ts_thread_table_new (totals, &(TsThreadChoice){ .is_grouped = TRUE }, cancellable)
             : NULL;
}

static TsTable *
bands_table (const TsScope *scope, GCancellable *cancellable)
{
  return ts_heap_table_new (scope, NULL, cancellable);
}

static const struct
{
  const char *key;
  const char *title;
  TsTable *(*make_table) (const TsScope *scope, GCancellable *cancellable);
  RowSpec rows;
} parts[TS_N_COMPARED] = {
  { "summary", N_ ("Summary") },
  { "spans", N_ ("Spans"), ts_span_table_new, { "name", { "total_ns", "count", "max_ns" } } },
  { "threads",
    N_ ("Threads"),
    threads_table,
    { "label", { "running_ns", "runnable_ns", "blocked_ns" } } },
  { "bands", N_ ("Heap bands"), bands_table, { "name", { "peak_bytes" } } },
};

const char *
ts_compared_key (TsCompared part)
{
  return parts[part].key;
}

const char *
ts_compared_title (TsCompared part)
{
  return _ (parts[part].title);
}

static void
difference_free (gpointer data)
{
  TsDifference *difference = data;

  g_free (difference->key);
  g_free (difference->name);
  g_free (difference);
}

static gboolean
is_measure (TsUnit unit)
{
  return unit == TS_UNIT_COUNT || unit == TS_UNIT_DURATION || unit == TS_UNIT_BYTES
         || ts_unit_is_real (unit);
}

/* The strings of @model are copied if its key is new. */
static void
put (Builder *builder, TsDifference model, TsCell cell)
{
  TsDifference *difference = g_hash_table_lookup (builder->by_key, model.key);

  if (difference == NULL)
    {
      difference = g_memdup2 (&model, sizeof model);
      difference->key = g_strdup (model.key);
      difference->name = g_strdup (model.name);
      difference->title = g_intern_string (model.title);
      difference->values[TS_BEFORE] = difference->values[TS_AFTER] = NAN;
      g_hash_table_insert (builder->by_key, difference->key, difference);
      g_ptr_array_add (builder->list, difference);
    }
  if (!ts_cell_is_null (cell, model.unit))
    difference->values[builder->side] =
        ts_unit_is_real (model.unit) ? cell.real : (double) cell.integer;
}

static char *
id_of_row (const TsTable *table, gsize row, int naming)
{
  TsCell cell = ts_table_get (table, row, naming);
  TsUnit unit = table->columns[naming].spec.unit;

  if (unit != TS_UNIT_TEXT)
    return ts_cell_format (cell, unit);
  return cell.text.bytes != NULL ? ts_text_to_utf8 (cell.text) : g_strdup ("(unlabelled)");
}

static void
put_rows (Builder *builder, const char *prefix, const TsTable *table, const RowSpec *rows)
{
  int naming = rows->name_key != NULL ? ts_table_find_column (table, rows->name_key) : 0;
  const TsColumnSpec *namer = &table->columns[naming].spec;

  for (gsize row = 0; row < table->n_rows; row++)
    {
      g_autofree char *id = id_of_row (table, row, naming);
      g_autofree char *name =
          namer->unit != TS_UNIT_TEXT ? g_strjoin (" ", _ (namer->title), id, NULL) : g_strdup (id);

      if (builder->chosen != NULL && !g_hash_table_contains (builder->chosen, id))
        continue;
      for (guint i = 0; i < table->n_columns; i++)
        if (is_measure (table->columns[i].spec.unit))
          {
            const TsColumnSpec *spec = &table->columns[i].spec;
            g_autofree char *key = g_strjoin (".", prefix, id, spec->key, NULL);

            put (builder,
                 (TsDifference){ key, name, _ (spec->title), spec->unit,
                                 !g_strv_contains (rows->main_keys, spec->key) },
                 ts_table_get (table, row, i));
          }
    }
}

static void
put_summary (Builder *builder, const TsScope *scope)
{
  static const RowSpec numbered = { NULL, { "collections", "busy" } };
  g_autoptr (TsFigures) stats = ts_stats_new (scope);

  for (guint i = 0; i < stats->items->len; i++)
    {
      const TsFigure *figure = ts_figures_at (stats, i);

      if (figure->table == NULL && is_measure (figure->unit))
        put (builder,
             (TsDifference){ (char *) figure->key,
                             figure->section != NULL ? _ (figure->section) : (char *) "",
                             _ (figure->title), figure->unit, figure->section == NULL },
             figure->value);
      else if (figure->table != NULL && figure->section != NULL
               && figure->table->columns[0].spec.unit == TS_UNIT_ID)
        put_rows (builder, figure->key, figure->table, &numbered);
    }
}

static double
or_zero (double value)
{
  return isnan (value) ? 0 : value;
}

/* A band that a census of the same kind does not list holds nothing. A span or a label that one
 * run lacks may merely have been renamed, so that stays unrecorded. */
static void
zero_absent_bands (GPtrArray *list, const TsScope *const scopes[2], GCancellable *cancellable)
{
  const TsHeap *heaps[2];

  for (guint side = 0; side < 2; side++)
    {
      TsCensusSpan span;

      heaps[side] = ts_heap (scopes[side]->snapshot, cancellable);
      if (heaps[side] == NULL || heaps[side]->breakdown != heaps[0]->breakdown)
        return;
      span = ts_heap_censuses_in (heaps[side], scopes[side]->range);
      if (span.first == span.end)
        return;
    }
  for (guint i = 0; i < list->len; i++)
    for (guint side = 0; side < 2; side++)
      {
        double *value = &((TsDifference *) list->pdata[i])->values[side];

        *value = or_zero (*value);
      }
}

static void
subtract (gpointer difference, gpointer unused)
{
  double *values = ((TsDifference *) difference)->values;
  double change = values[TS_AFTER] - values[TS_BEFORE];

  values[TS_CHANGE] = change;
  values[TS_RELATIVE_CHANGE] = change == 0              ? 0
                               : values[TS_BEFORE] != 0 ? change / fabs (values[TS_BEFORE])
                                                        : change * INFINITY;
}

static double
size_of_change (GHashTable *leaders, gconstpointer item)
{
  const TsDifference *leader = g_hash_table_lookup (leaders, (*(TsDifference *const *) item)->name);

  return fabs (or_zero (leader->values[TS_AFTER]) - or_zero (leader->values[TS_BEFORE]));
}

static int
compare_changes (gconstpointer a, gconstpointer b, gpointer leaders)
{
  double first = size_of_change (leaders, a);
  double second = size_of_change (leaders, b);

  return (first < second) - (first > second);
}

/* The sort is stable, so each name's figures stay together and in order. */
static void
rank_names (GPtrArray *list, const char *leading_key)
{
  g_autoptr (GHashTable) leaders = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < list->len; i++)
    {
      TsDifference *difference = list->pdata[i];

      if (!g_hash_table_contains (leaders, difference->name)
          || g_str_equal (strrchr (difference->key, '.') + 1, leading_key))
        g_hash_table_insert (leaders, difference->name, difference);
    }
  g_ptr_array_sort_with_data (list, compare_changes, leaders);
}

static void
add_candidates (GPtrArray *all, GHashTable *by_name, const TsTable *table, const RowSpec *rows,
                guint side)
{
  int naming = ts_table_find_column (table, rows->name_key);

  for (gsize row = 0; row < table->n_rows; row++)
    {
      g_autofree char *name = id_of_row (table, row, naming);
      Candidate *candidate = g_hash_table_lookup (by_name, name);

      if (candidate == NULL)
        {
          candidate = g_malloc0 (sizeof *candidate + strlen (name) + 1);
          g_hash_table_insert (by_name, memcpy (candidate->name, name, strlen (name)), candidate);
          g_ptr_array_add (all, candidate);
        }
      for (guint i = 0; rows->main_keys[i] != NULL && (i == 0 || !candidate->has_figures); i++)
        {
          gint64 value =
              ts_table_get (table, row, ts_table_find_column (table, rows->main_keys[i])).integer;

          candidate->has_figures |= value != TS_NULL && value != 0;
          if (i == 0 && value != TS_NULL)
            candidate->leading[side] = (double) value;
        }
    }
}

static int
compare_candidates (gconstpointer a, gconstpointer b)
{
  const double *first = (*(const Candidate *const *) a)->leading;
  const double *second = (*(const Candidate *const *) b)->leading;
  double excess = fabs (second[1] - second[0]) - fabs (first[1] - first[0]);

  return (excess > 0) - (excess < 0);
}

static GHashTable *
choose_names (const TsTable *before, const TsTable *after, const RowSpec *rows, guint n_names,
              guint *n_omitted)
{
  g_autoptr (GPtrArray) all = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GHashTable) by_name = g_hash_table_new (g_str_hash, g_str_equal);
  GHashTable *chosen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  add_candidates (all, by_name, before, rows, TS_BEFORE);
  add_candidates (all, by_name, after, rows, TS_AFTER);
  g_ptr_array_sort (all, compare_candidates);
  for (guint i = 0; i < all->len; i++)
    {
      const Candidate *candidate = all->pdata[i];

      if (candidate->has_figures && g_hash_table_size (chosen) < n_names)
        g_hash_table_add (chosen, g_strdup (candidate->name));
      else
        *n_omitted += candidate->has_figures;
    }
  return chosen;
}

/* With @n_omitted, it keeps only @n_names. */
static GPtrArray *
build (TsCompared part, const TsScope *const scopes[2], guint n_names, guint *n_omitted,
       GCancellable *cancellable)
{
  gboolean is_summary = part == TS_COMPARED_SUMMARY;
  g_autoptr (TsTable) before =
      is_summary ? NULL : parts[part].make_table (scopes[TS_BEFORE], cancellable);
  g_autoptr (TsTable) after =
      is_summary ? NULL : parts[part].make_table (scopes[TS_AFTER], cancellable);
  g_autoptr (GPtrArray) list = g_ptr_array_new_with_free_func (difference_free);
  g_autoptr (GHashTable) by_key = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) chosen = NULL;

  if (n_omitted != NULL && before != NULL && after != NULL)
    chosen = choose_names (before, after, &parts[part].rows, n_names, n_omitted);
  for (TsDifferenceValue side = TS_BEFORE; side <= TS_AFTER; side++)
    {
      Builder builder = { list, by_key, side, chosen };
      const TsTable *table = side == TS_BEFORE ? before : after;

      if (is_summary)
        put_summary (&builder, scopes[side]);
      else if (table != NULL)
        put_rows (&builder, parts[part].key, table, &parts[part].rows);
    }
  if (part == TS_COMPARED_BANDS)
    zero_absent_bands (list, scopes, cancellable);
  if (g_cancellable_is_cancelled (cancellable))
    return NULL;
  g_ptr_array_foreach (list, subtract, NULL);
  if (!is_summary)
    rank_names (list, parts[part].rows.main_keys[0]);
  return g_steal_pointer (&list);
}

GPtrArray *
ts_differences_new (TsCompared part, const TsScope *before, const TsScope *after,
                    GCancellable *cancellable)
{
  return build (part, (const TsScope *[]){ before, after }, 0, NULL, cancellable);
}

GPtrArray *
ts_differences_new_largest (TsCompared part, const TsScope *before, const TsScope *after,
                            guint n_names, guint *n_omitted)
{
  *n_omitted = 0;
  return build (part, (const TsScope *[]){ before, after }, n_names, n_omitted, NULL);
}

gboolean
ts_difference_is_blank (const TsDifference *difference)
{
  return or_zero (difference->values[TS_BEFORE]) == 0
         && or_zero (difference->values[TS_AFTER]) == 0;
}

static TsCell
cell_of (double value, TsUnit unit)
{
  if (ts_unit_is_real (unit))
    return ts_cell_real (isfinite (value) ? value : NAN);
  return ts_cell_integer (fabs (value) < 0x1p63 ? (gint64) value : TS_NULL);
}

TsCell
ts_difference_cell (const TsDifference *difference, TsDifferenceValue which, TsUnit *unit)
{
  *unit = which == TS_RELATIVE_CHANGE ? TS_UNIT_SHARE : difference->unit;
  return cell_of (difference->values[which], *unit);
}

/* Less rounds to zero, which has no sign. */
#define SLIGHT_SHARE 0.0005

/* From here on a factor is easier to read than a percentage. */
#define LARGE_GROWTH 99

char *
ts_difference_format (const TsDifference *difference, TsDifferenceValue which)
{
  double value = difference->values[which];
  TsUnit unit = which == TS_RELATIVE_CHANGE ? TS_UNIT_SHARE : difference->unit;
  g_autofree char *size = ts_cell_format (cell_of (fabs (value), unit), unit);
  gboolean is_slight = unit == TS_UNIT_SHARE && fabs (value) < SLIGHT_SHARE;

  if (isinf (value))
    return g_strdup (_ ("new"));
  /* With a percent sign it would read as a relative change. */
  if (which == TS_CHANGE && unit == TS_UNIT_SHARE && value != 0 && !isnan (value))
    return g_strdup_printf (is_slight ? _ ("%.1f points") : _ ("%+.1f points"),
                            is_slight ? 0 : 100 * value);
  if (which == TS_RELATIVE_CHANGE && value >= LARGE_GROWTH)
    return g_strconcat ("×", ts_format_count ((gint64) MIN (value + 1.5, 1e18)).text, NULL);
  if (is_slight)
    return g_steal_pointer (&size);
  return g_strconcat (value < 0 ? "-" : value > 0 && which >= TS_CHANGE ? "+" : "", size, NULL);
}
