#include "compare/differences.h"

#include <glib/gi18n-lib.h>

#include "analysis/run/summary.h"
#include "base/hash.h"
#include "base/order.h"
#include "index/sharing.h"
#include "tables/list.h"

typedef struct
{
  GPtrArray *list;
  GHashTable *by_key;
  TsDifferenceValue side;
} Builder;

/* A row of either run's table, such as a span, a group of threads or a band. */
typedef struct
{
  double leading[2];
  gssize rows[2]; /* in each table, or -1 */
  gboolean has_figures;
  char text[];
} Name;

struct TsChanges
{
  const TsComparisonSpec *part;
  TsFigures *stats[2]; /* for the summary */
  TsTable *tables[2];  /* for the other parts; either may be NULL */
  GPtrArray *names;
  gboolean absent_is_zero;
};

/* The summary's own tables, of generations and capabilities, are named by their first column. */
static const TsComparisonSpec summary = { "summary", N_ ("Summary"),
                                          .main_keys = { "collections", "busy" } };

const TsTableSpec *
ts_compared_table (TsCompared part)
{
  for (guint i = 0; part > 0 && ts_tables[i] != NULL; i++)
    if (ts_tables[i]->comparison.key != NULL && --part == 0)
      return ts_tables[i];
  return NULL;
}

guint
ts_compared_count (void)
{
  guint count = 1;

  while (ts_compared_table (count) != NULL)
    count++;
  return count;
}

static const TsComparisonSpec *
get_part (TsCompared part)
{
  return part == TS_COMPARED_SUMMARY ? &summary : &ts_compared_table (part)->comparison;
}

const char *
ts_compared_key (TsCompared part)
{
  return get_part (part)->key;
}

TsCompared
ts_compared_of_key (const char *key)
{
  gsize length = strcspn (key, ".");

  for (TsCompared part = 0; part < ts_compared_count () && key[length] == '.'; part++)
    if (length == strlen (get_part (part)->key)
        && g_ascii_strncasecmp (key, get_part (part)->key, length) == 0)
      return part;
  return TS_COMPARED_SUMMARY;
}

const char *
ts_compared_title (TsCompared part)
{
  return _ (get_part (part)->title);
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
  else if (difference->is_detail && !model.is_detail)
    {
      /* Only the later run shows this figure, as when it is the first to make sparks. */
      g_free (difference->name);
      difference->name = g_strdup (model.name);
      difference->is_detail = FALSE;
    }
  if (!ts_cell_is_null (cell, model.unit))
    difference->values[builder->side] =
        ts_unit_is_real (model.unit) ? cell.real : (double) cell.integer;
}

/* The cells that name a row, with @separator between them. */
static char *
name_row (const TsTable *table, gsize row, const TsComparisonSpec *part, const char *separator)
{
  GString *name = g_string_new (NULL);

  for (guint i = 0; part->name_keys[i] != NULL; i++)
    {
      TsText text =
          ts_table_get (table, row, ts_table_find_column (table, part->name_keys[i])).text;
      const char *if_null = g_str_equal (part->name_keys[i], "label") ? "(unlabelled)" : "(none)";

      ts_text_append_utf8 (text.bytes != NULL ? text : ts_text (if_null),
                           g_string_append (name, i > 0 ? separator : ""));
    }
  return g_string_free (name, FALSE);
}

static void
put_row (Builder *builder, const char *prefix, const TsTable *table, gsize row,
         const TsComparisonSpec *part)
{
  g_autofree char *id = part == &summary ? ts_cell_format (ts_table_get (table, row, 0), TS_UNIT_ID)
                                         : name_row (table, row, part, ".");
  g_autofree char *name = part == &summary
                              ? g_strjoin (" ", _ (table->columns[0].spec.title), id, NULL)
                              : name_row (table, row, part, " · ");

  for (guint i = 0; i < table->n_columns; i++)
    if (is_measure (table->columns[i].spec.unit))
      {
        const TsColumnSpec *spec = &table->columns[i].spec;
        g_autofree char *key = g_strjoin (".", prefix, id, spec->key, NULL);

        put (builder,
             (TsDifference){ key, name, _ (spec->title), spec->unit,
                             !g_strv_contains (part->main_keys, spec->key) },
             ts_table_get (table, row, i));
      }
}

static void
put_summary (Builder *builder, const TsFigures *stats)
{
  for (guint i = 0; i < stats->items->len; i++)
    {
      const TsFigure *figure = ts_figures_at (stats, i);

      if (figure->table == NULL && is_measure (figure->unit))
        put (builder,
             (TsDifference){ (char *) figure->key,
                             figure->section != NULL ? _ (figure->section) : (char *) "",
                             _ (figure->title), figure->unit, figure->section == NULL,
                             .notation = figure->notation },
             figure->value);
      else if (figure->table != NULL && ts_figure_rows_have_ids (figure))
        for (gsize row = 0; row < figure->table->n_rows; row++)
          put_row (builder, figure->key, figure->table, row, &summary);
    }
}

static double
or_zero (double value)
{
  return isnan (value) ? 0 : value;
}

void
ts_difference_subtract (TsDifference *difference)
{
  double *values = difference->values;
  double change = values[TS_AFTER] - values[TS_BEFORE];

  values[TS_CHANGE] = change;
  values[TS_RELATIVE_CHANGE] = change == 0              ? 0
                               : values[TS_BEFORE] != 0 ? change / fabs (values[TS_BEFORE])
                                                        : change * INFINITY;
}

static void
subtract (gpointer difference, gpointer changes)
{
  double *values = ((TsDifference *) difference)->values;

  for (guint side = 0; side < 2 && ((const TsChanges *) changes)->absent_is_zero; side++)
    values[side] = or_zero (values[side]);
  ts_difference_subtract (difference);
}

static void
add_names (TsChanges *changes, GHashTable *by_text, guint side)
{
  const TsTable *table = changes->tables[side];
  const TsComparisonSpec *part = changes->part;

  for (gsize row = 0; row < table->n_rows; row++)
    {
      g_autofree char *text = name_row (table, row, part, ".");
      Name *name = g_hash_table_lookup (by_text, text);

      if (name == NULL)
        {
          name = g_malloc0 (sizeof *name + strlen (text) + 1);
          name->rows[TS_BEFORE] = name->rows[TS_AFTER] = -1;
          g_hash_table_insert (by_text, memcpy (name->text, text, strlen (text)), name);
          g_ptr_array_add (changes->names, name);
        }
      name->rows[side] = (gssize) row;
      for (guint i = 0; part->main_keys[i] != NULL && (i == 0 || !name->has_figures); i++)
        {
          gint64 value =
              ts_table_get (table, row, ts_table_find_column (table, part->main_keys[i])).integer;

          name->has_figures |= value != TS_NULL && value != 0;
          if (i == 0 && value != TS_NULL)
            name->leading[side] = (double) value;
        }
    }
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  const double *first = (*(const Name *const *) a)->leading;
  const double *second = (*(const Name *const *) b)->leading;

  return TS_COMPARE (fabs (second[1] - second[0]), fabs (first[1] - first[0]));
}

/* NULL if the log lacks what the table needs. */
static TsTable *
build_unsorted (TsTableSpec spec, const TsScope *scope, GCancellable *cancellable)
{
  spec.order = NULL;
  return ts_table_build (&spec, scope, NULL, cancellable, NULL);
}

TsChanges *
ts_changes_new (TsCompared part, const TsScope *before, const TsScope *after,
                GCancellable *cancellable)
{
  const TsScope *const scopes[2] = { before, after };
  g_autoptr (TsChanges) changes = g_new0 (TsChanges, 1);
  g_autoptr (GHashTable) by_text = g_hash_table_new (ts_string_hash, g_str_equal);

  changes->part = get_part (part);
  changes->names = g_ptr_array_new_with_free_func (g_free);
  for (guint side = before != NULL ? TS_BEFORE : TS_AFTER; side < 2; side++)
    if (part == TS_COMPARED_SUMMARY)
      changes->stats[side] = ts_stats_new (scopes[side]);
    else
      changes->tables[side] = build_unsorted (*ts_compared_table (part), scopes[side], cancellable);
  for (guint side = 0; side < 2; side++)
    if (changes->tables[side] != NULL)
      add_names (changes, by_text, side);
  g_ptr_array_sort (changes->names, compare_names);
  changes->absent_is_zero = before != NULL && changes->part->absent_is_zero != NULL
                            && changes->part->absent_is_zero (before, after, cancellable);
  return g_cancellable_is_cancelled (cancellable) ? NULL : g_steal_pointer (&changes);
}

void
ts_changes_free (TsChanges *changes)
{
  for (guint side = 0; side < 2; side++)
    {
      g_clear_pointer (&changes->stats[side], ts_figures_free);
      g_clear_pointer (&changes->tables[side], ts_table_unref);
    }
  g_ptr_array_unref (changes->names);
  g_free (changes);
}

typedef struct
{
  TsCompared part;
  const TsScope *before;
  const TsScope *after;
  gpointer *changes;
} Comparing;

static void
compare_part (gpointer data)
{
  const Comparing *self = data;

  *self->changes = ts_changes_new (self->part, self->before, self->after, NULL);
}

GPtrArray *
ts_changes_new_for_all (const TsScope *before, const TsScope *after)
{
  GPtrArray *parts = g_ptr_array_new_with_free_func ((GDestroyNotify) ts_changes_free);
  guint n_parts = ts_compared_count ();
  g_autofree Comparing *each = g_new (Comparing, n_parts);
  g_autofree TsSharedJob *jobs = g_new (TsSharedJob, n_parts);

  g_ptr_array_set_size (parts, (int) n_parts);
  for (TsCompared part = 0; part < n_parts; part++)
    {
      each[part] = (Comparing){ part, before, after, &parts->pdata[part] };
      jobs[part] = (TsSharedJob){ compare_part, &each[part] };
    }
  ts_share_replays (jobs, n_parts);
  return parts;
}

guint
ts_changes_count_names (const TsChanges *changes)
{
  return changes->part == &summary ? 1 : changes->names->len;
}

gboolean
ts_changes_has_figures (const TsChanges *changes, guint rank)
{
  return changes->part == &summary || ((const Name *) changes->names->pdata[rank])->has_figures;
}

static void
put_name (Builder *builder, const TsChanges *changes, guint rank)
{
  const TsFigures *stats = changes->stats[builder->side];
  const TsTable *table = changes->tables[builder->side];
  gssize row =
      table != NULL ? ((const Name *) changes->names->pdata[rank])->rows[builder->side] : -1;

  if (stats != NULL)
    put_summary (builder, stats);
  else if (row >= 0)
    put_row (builder, changes->part->key, table, row, changes->part);
}

GPtrArray *
ts_changes_list (const TsChanges *changes, guint first, guint n_names)
{
  GPtrArray *list = g_ptr_array_new_with_free_func (difference_free);
  g_autoptr (GHashTable) by_key = g_hash_table_new (ts_string_hash, g_str_equal);

  for (guint rank = first; rank < ts_changes_count_names (changes) && rank - first < n_names;
       rank++)
    {
      for (TsDifferenceValue side = TS_BEFORE; side <= TS_AFTER; side++)
        put_name (&(Builder){ list, by_key, side }, changes, rank);
      g_hash_table_remove_all (by_key);
    }
  g_ptr_array_foreach (list, subtract, (gpointer) changes);
  return list;
}

gsize
ts_keys_likeness (const char *a, const char *b)
{
  gsize length = 0;

  while (a[length] != '\0' && g_ascii_tolower (a[length]) == g_ascii_tolower (b[length]))
    length++;
  return length;
}

/* In "spans.a.b.total_ns" the row's name is "a.b": all between the first dot and the last. */
GPtrArray *
ts_changes_list_near (const TsChanges *changes, const char *key, guint n_names)
{
  const char *wanted = strchr (key, '.') != NULL ? strchr (key, '.') + 1 : "";
  const char *last_dot = strrchr (wanted, '.');
  GPtrArray *list = ts_changes_list (changes, 0, changes->part == &summary);
  gsize best = 0;

  for (guint i = 0; i < changes->names->len; i++)
    best = MAX (best, ts_keys_likeness (((const Name *) changes->names->pdata[i])->text, wanted));
  for (guint i = 0; i < changes->names->len; i++)
    {
      const char *text = ((const Name *) changes->names->pdata[i])->text;
      gsize likeness = ts_keys_likeness (text, wanted);

      if ((text[likeness] == '\0' && wanted + likeness == last_dot)
          || (likeness == best && n_names > 0))
        {
          g_ptr_array_extend_and_steal (list, ts_changes_list (changes, i, 1));
          n_names -= n_names > 0;
        }
    }
  return list;
}

GPtrArray *
ts_differences_new (TsCompared part, const TsScope *before, const TsScope *after,
                    GCancellable *cancellable)
{
  g_autoptr (TsChanges) changes = ts_changes_new (part, before, after, cancellable);

  return changes != NULL ? ts_changes_list (changes, 0, G_MAXUINT) : NULL;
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

/* A smaller share is printed as 0.0%, which should have no sign. */
#define SLIGHT_SHARE 0.0005

/* From here on a factor is easier to read than a percentage. */
#define LARGE_GROWTH 99

char *
ts_difference_format (const TsDifference *difference, TsDifferenceValue which)
{
  double value = difference->values[which];
  TsUnit unit = which == TS_RELATIVE_CHANGE ? TS_UNIT_SHARE : difference->unit;
  g_autofree char *size =
      ts_cell_format_in (cell_of (fabs (value), unit), unit, difference->notation);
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
