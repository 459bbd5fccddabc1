#include "trials/scaling.h"

#include <glib/gi18n-lib.h>
#include <threadscope/error.h>

#include "analysis/path/path-tables.h"
#include "analysis/run/spark-counts.h"
#include "analysis/scope/needs.h"

typedef struct
{
  char *value;
  guint n_caps;
  GArray *runs;
} Point;

enum
{
  CAPS,
  RUNS,
  MEDIAN,
  FASTEST,
  SLOWEST,
  SPEED_UP,
  EFFICIENCY,
  SERIAL,
  IDLE,
  IN_GC,
  EXTRA_WORK,
  VALUE,
  N_COLUMNS
};

static const TsColumnSpec columns[N_COLUMNS] = {
  { "capabilities", N_ ("-N"), TS_UNIT_COUNT },
  { "runs", N_ ("Runs"), TS_UNIT_COUNT },
  { "elapsed_ns", N_ ("Elapsed"), TS_UNIT_DURATION },
  { "fastest_ns", N_ ("Fastest"), TS_UNIT_DURATION },
  { "slowest_ns", N_ ("Slowest"), TS_UNIT_DURATION },
  { "speedup", N_ ("Speed-up"), TS_UNIT_REAL },
  { "efficiency", N_ ("Efficiency"), TS_UNIT_SHARE },
  { "serial_ns", N_ ("Serial"), TS_UNIT_DURATION },
  { "idle_ns", N_ ("Idle"), TS_UNIT_DURATION },
  { "gc_ns", N_ ("GC"), TS_UNIT_DURATION },
  { "extra_work_ns", N_ ("Extra work"), TS_UNIT_DURATION },
  { "value", N_ ("Value"), TS_UNIT_TEXT },
};

static void
point_clear (gpointer point)
{
  g_free (((Point *) point)->value);
  g_array_unref (((Point *) point)->runs);
}

TsScaling *
ts_scaling_new (void)
{
  TsScaling *self = g_new0 (TsScaling, 1);

  self->points = g_array_new (FALSE, FALSE, sizeof (Point));
  g_array_set_clear_func (self->points, point_clear);
  self->predicted_from = G_MAXUINT;
  return self;
}

void
ts_scaling_free (TsScaling *self)
{
  g_array_unref (self->points);
  g_clear_pointer (&self->prediction, ts_table_unref);
  g_free (self);
}

static Point *
point_at (const TsScaling *self, guint index)
{
  return &g_array_index (self->points, Point, index);
}

/* The points of one value stand together, with the fewest capabilities first. */
static Point *
obtain_point (TsScaling *self, const char *value, guint n_caps)
{
  guint place = 0;

  while (place < self->points->len && g_strcmp0 (point_at (self, place)->value, value) != 0)
    place++;
  for (; place < self->points->len && g_strcmp0 (point_at (self, place)->value, value) == 0
         && point_at (self, place)->n_caps <= n_caps;
       place++)
    if (point_at (self, place)->n_caps == n_caps)
      return point_at (self, place);
  g_array_insert_vals (self->points, place, &(Point){ g_strdup (value), n_caps, ts_runs_new () },
                       1);
  return point_at (self, place);
}

static void
predict (TsScaling *self, const TsScope *scope, GCancellable *cancellable)
{
  g_autoptr (TsPath) path = ts_path_new (scope, 0, cancellable);
  g_autoptr (TsFigures) figures = path != NULL ? ts_path_figures (path, scope->snapshot) : NULL;

  if (figures == NULL)
    return;
  g_clear_pointer (&self->prediction, ts_table_unref);
  self->prediction = ts_table_ref (ts_figures_find (figures, "prediction")->table);
  self->predicted_from = scope->snapshot->n_caps;
}

gboolean
ts_scaling_add (TsScaling *self, const TsScope *scope, const char *value, GCancellable *cancellable,
                GError **error)
{
  TsMeasure measure;

  if (!ts_need_check (TS_NEEDS_SCHEDULER_EVENTS, scope->snapshot, error))
    return FALSE;
  if (ts_range_length (ts_scope_span (scope)) == 0 || scope->snapshot->n_caps == 0
      || ts_scope_lacks_end (scope))
    {
      g_set_error_literal (error, TS_ERROR, TS_ERROR_NOT_RECORDED,
                           _ ("The log ends too soon to give the run’s time"));
      return FALSE;
    }
  measure = ts_measure (scope, cancellable);
  /* On one capability no spark runs, so the log shows none of their parallelism. */
  if (value == NULL && measure.n_caps < self->predicted_from
      && (measure.n_caps > 1 || !ts_snapshot_has_sparks (scope->snapshot)))
    predict (self, scope, cancellable);
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return FALSE;
  measure.number = self->n_runs++;
  g_array_append_val (obtain_point (self, value, measure.n_caps)->runs, measure);
  return TRUE;
}

GArray *
ts_scaling_list_usual_caps (void)
{
  GArray *caps = g_array_new (FALSE, FALSE, sizeof (guint));
  guint n_cores = MIN (g_get_num_processors (), TS_RECORD_MAX_CAPABILITIES);

  for (guint n_caps = 1; n_caps < n_cores; n_caps *= 2)
    g_array_append_val (caps, n_caps);
  return g_array_append_val (caps, n_cores);
}

static gboolean
run_once (TsScaling *self, const TsRunner *runner, const TsTrial *trial, TsTime *wall,
          GError **error)
{
  g_autoptr (TsSnapshot) snapshot = ts_runner_run (runner, trial, wall, error);

  if (snapshot != NULL && snapshot->n_caps != trial->n_caps)
    {
      g_set_error (error, TS_ERROR, TS_ERROR_NOT_RECORDED,
                   _ ("It ran with -N%u, as setNumCapabilities chose"), snapshot->n_caps);
      return FALSE;
    }
  return snapshot != NULL
         && ts_scaling_add (self, &(TsScope){ snapshot, TS_RANGE_ALL }, trial->value,
                            runner->cancellable, error);
}

gboolean
ts_scaling_run (TsScaling *self, const TsRunner *runner, const TsScalingPlan *plan, GError **error)
{
  guint n_values = plan->values != NULL ? g_strv_length ((GStrv) plan->values) : 1;
  guint n_settings = n_values * plan->caps->len;
  g_autofree TsTime *limits = g_new0 (TsTime, n_values);

  for (guint step = 0; step < n_settings * plan->n_runs; step++)
    {
      guint place = step % n_settings / plan->caps->len;
      TsTrial trial = { g_array_index (plan->caps, guint, step % plan->caps->len),
                        .value = plan->values != NULL ? plan->values[place] : NULL, limits[place] };
      g_autofree char *name =
          g_strdup_printf ("-N%u%s%s", trial.n_caps, trial.value != NULL ? ", " : "",
                           trial.value != NULL ? trial.value : "");
      g_autoptr (GError) cause = NULL;
      TsTime wall = 0;

      ts_runner_report (runner, FALSE, _ ("Run %u of %u: %s"), step + 1, n_settings * plan->n_runs,
                        name);
      if (run_once (self, runner, &trial, &wall, &cause))
        limits[place] = limits[place] > 0 ? limits[place] : ts_hung_after (wall);
      else if (step == 0 || g_cancellable_is_cancelled (runner->cancellable))
        {
          g_propagate_error (error, g_steal_pointer (&cause));
          return FALSE;
        }
      else
        ts_runner_report (runner, TRUE, _ ("left out a run with %s: %s"), name, cause->message);
    }
  return TRUE;
}

/* Ideally the capabilities' time in all would stay that of @base. What it grew by, shared among the
 * capabilities, is the wall time that was lost. */
static void
add_row (TsTable *table, const Point *point, const Point *base)
{
  TsSpread spread = ts_runs_spread (point->runs, TS_GOAL_TIME);
  const TsMeasure *own = spread.median;
  const TsMeasure *first = ts_runs_spread (base->runs, TS_GOAL_TIME).median;
  double speed_up = (double) first->elapsed / (double) own->elapsed;
  TsTime lost = own->elapsed - (TsTime) ((double) first->elapsed * base->n_caps / point->n_caps);
  TsTime serial = (own->serial - first->serial) / point->n_caps;
  TsTime in_gc = (own->in_gc - first->in_gc) / point->n_caps;
  TsTime extra = (own->running - first->running) / point->n_caps;

  ts_table_add_row (table,
                    (TsCell[N_COLUMNS]){ { point->n_caps },
                                         { point->runs->len },
                                         { own->elapsed },
                                         { spread.lowest },
                                         { spread.highest },
                                         ts_cell_real (speed_up),
                                         ts_cell_real (speed_up * base->n_caps / point->n_caps),
                                         { serial },
                                         { lost - serial - in_gc - extra },
                                         { in_gc },
                                         { extra },
                                         ts_cell_text (ts_text (point->value)) });
}

TsTable *
ts_scaling_table (const TsScaling *self)
{
  gboolean is_swept = self->points->len > 0 && point_at (self, 0)->value != NULL;
  TsTable *table = ts_table_new (columns, is_swept ? N_COLUMNS : VALUE);

  for (guint i = 0, base = 0; i < self->points->len; i++)
    {
      if (g_strcmp0 (point_at (self, i)->value, point_at (self, base)->value) != 0)
        base = i;
      add_row (table, point_at (self, i), point_at (self, base));
    }
  return table;
}

guint
ts_scaling_find_median (const TsScaling *self, guint n_caps)
{
  for (guint i = 0; i < self->points->len; i++)
    if (point_at (self, i)->n_caps == n_caps)
      return ts_runs_spread (point_at (self, i)->runs, TS_GOAL_TIME).median->number;
  g_return_val_if_reached (0);
}

char *
ts_scaling_describe (const TsTable *table)
{
  static const char *const causes[] = { N_ ("sequential work"), N_ ("idle capabilities"),
                                        N_ ("garbage collection"), N_ ("extra work") };
  gsize last = table->n_rows - 1;
  guint largest = SERIAL;
  TsTime lost = 0;
  char factor[G_ASCII_DTOSTR_BUF_SIZE];
  GString *text;

  if (table->n_rows < 2 || table->n_columns > VALUE)
    return NULL;
  for (guint column = SERIAL; column <= EXTRA_WORK; column++)
    {
      lost += ts_table_get (table, last, column).integer;
      if (ts_table_get (table, last, column).integer > ts_table_get (table, last, largest).integer)
        largest = column;
    }
  text = g_string_new (NULL);
  g_string_printf (
      text, _ ("With -N%d it is %s times as fast as with -N%d."),
      (int) ts_table_get (table, last, CAPS).integer,
      g_ascii_formatd (factor, sizeof factor, "%.2f", ts_table_get (table, last, SPEED_UP).real),
      (int) ts_table_get (table, 0, CAPS).integer);
  if (lost > ts_table_get (table, last, MEDIAN).integer / 20)
    g_string_append_printf (text,
                            _ (" It takes %s longer than is ideal, and the largest cause is %s."),
                            ts_format_duration (lost).text, _ (causes[largest - SERIAL]));
  return g_string_free (text, FALSE);
}
