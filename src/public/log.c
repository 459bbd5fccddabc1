#include "public.h"

#include <glib/gi18n-lib.h>

#include "analysis/run/summary.h"
#include "api/draw.h"
#include "api/open.h"
#include "export/destination.h"
#include "query/event-list.h"
#include "tables/list.h"

struct _TsLog
{
  GObject parent_instance;
  TsScope *scope;
  TsLog *whole; /* what this is a part of, or NULL; only the whole has the rest */
  GPtrArray *problems;
  char *paths[3]; /* of the log and of any perf.data, and then NULL */
};

G_DEFINE_FINAL_TYPE (TsLog, ts_log, G_TYPE_OBJECT)

static void
ts_log_finalize (GObject *object)
{
  TsLog *self = TS_LOG (object);

  g_clear_pointer (&self->scope, ts_scope_free);
  g_clear_object (&self->whole);
  g_clear_pointer (&self->problems, g_ptr_array_unref);
  g_free (self->paths[0]);
  g_free (self->paths[1]);
  G_OBJECT_CLASS (ts_log_parent_class)->finalize (object);
}

static void
ts_log_class_init (TsLogClass *class)
{
  G_OBJECT_CLASS (class)->finalize = ts_log_finalize;
  bindtextdomain (GETTEXT_PACKAGE, TS_LOCALE_DIR);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
}

static void
ts_log_init (TsLog *self)
{
}

static TsLog *
get_whole (TsLog *self)
{
  return self->whole != NULL ? self->whole : self;
}

static char *
make_absolute (const char *path)
{
  return path == NULL || g_str_equal (path, "-") ? g_strdup (path)
                                                 : g_canonicalize_filename (path, NULL);
}

TsLog *
ts_log_open (const char *path, const char *perf_path, GCancellable *cancellable, GError **error)
{
  return ts_log_open_run (path, 0, perf_path, cancellable, error);
}

TsLog *
ts_log_open_run (const char *path, guint run, const char *perf_path, GCancellable *cancellable,
                 GError **error)
{
  g_autoptr (TsLog) self = NULL;
  g_autoptr (TsSnapshot) snapshot = NULL;

  g_return_val_if_fail (path != NULL, NULL);

  self = g_object_new (TS_TYPE_LOG, NULL);
  snapshot = ts_open (&(TsRunFiles){ path, perf_path, .run = run }, NULL, cancellable, error);
  if (snapshot == NULL)
    return NULL;
  self->scope = ts_scope_copy (&(TsScope){ .snapshot = snapshot, .range = snapshot->extent });
  self->problems = ts_list_warnings (snapshot);
  g_ptr_array_add (self->problems, NULL);
  self->paths[0] = make_absolute (path);
  self->paths[1] = make_absolute (perf_path);
  return g_steal_pointer (&self);
}

guint
ts_log_get_n_runs (TsLog *self)
{
  g_return_val_if_fail (TS_IS_LOG (self), 0);

  return MAX (self->scope->snapshot->n_runs, 1);
}

const char *const *
ts_log_get_problems (TsLog *self)
{
  g_return_val_if_fail (TS_IS_LOG (self), NULL);

  return (const char *const *) get_whole (self)->problems->pdata;
}

void
ts_log_get_range (TsLog *self, gint64 *start, gint64 *end)
{
  g_return_if_fail (TS_IS_LOG (self) && start != NULL && end != NULL);

  *start = ts_scope_span (self->scope).start;
  *end = ts_scope_span (self->scope).end;
}

/* The library promises TS_ERROR or G_IO_ERROR, and the inner layers also blame options. */
static void
propagate_refusal (GError **error, const GError *cause)
{
  if (cause->domain == G_OPTION_ERROR || cause->domain == G_REGEX_ERROR)
    g_set_error_literal (error, TS_ERROR, TS_ERROR_BAD_VALUE, cause->message);
  else
    g_propagate_error (error, g_error_copy (cause));
}

TsLog *
ts_log_select (TsLog *self, gint64 start, gint64 end, const char *caps, const char *threads,
               GCancellable *cancellable, GError **error)
{
  TsScopeChoice choice = { ts_range_clamp ((TsRange){ start, end }, TS_RANGE_ALL), .caps = caps,
                           .threads = threads };
  g_autoptr (TsLog) part = NULL;
  g_autoptr (GError) cause = NULL;

  g_return_val_if_fail (TS_IS_LOG (self), NULL);

  if (start > end)
    {
      g_set_error_literal (error, TS_ERROR, TS_ERROR_BAD_VALUE,
                           _ ("The range ends before it starts"));
      return NULL;
    }
  part = g_object_new (TS_TYPE_LOG, NULL);
  part->whole = g_object_ref (get_whole (self));
  part->scope = ts_scope_choose (self->scope->snapshot, &choice, cancellable, &cause);
  if (cause != NULL)
    propagate_refusal (error, cause);
  return part->scope != NULL ? g_steal_pointer (&part) : NULL;
}

TsResult *
ts_log_make_stats (TsLog *self)
{
  g_autoptr (GArray) columns = g_array_new (FALSE, FALSE, sizeof (TsColumnSpec));
  g_autoptr (GArray) cells = g_array_new (FALSE, FALSE, sizeof (TsCell));
  g_autoptr (TsFigures) figures = NULL;
  g_autoptr (TsTable) table = NULL;

  g_return_val_if_fail (TS_IS_LOG (self), NULL);

  figures = ts_stats_new (self->scope);
  for (guint i = 0; i < figures->items->len; i++)
    {
      const TsFigure *figure = ts_figures_at (figures, i);
      TsColumnSpec column = { figure->key, figure->title, figure->unit };

      if (figure->table != NULL)
        continue;
      g_array_append_val (columns, column);
      g_array_append_val (cells, figure->value);
    }
  table = ts_table_new (&g_array_index (columns, TsColumnSpec, 0), columns->len);
  ts_table_add_row (table, &g_array_index (cells, TsCell, 0));
  return ts_result_new (table);
}

char **
ts_log_list_tables (void)
{
  return ts_tables_list_names ();
}

TsResult *
ts_log_make_table (TsLog *self, const char *name, const char *argument, GCancellable *cancellable,
                   GError **error)
{
  g_autoptr (TsTable) table = NULL;
  const TsTableSpec *spec;

  g_return_val_if_fail (TS_IS_LOG (self) && name != NULL, NULL);

  spec = ts_tables_find (name, error);
  if (spec != NULL && !g_cancellable_set_error_if_cancelled (cancellable, error))
    table = ts_table_build (spec, self->scope, &(TsTableOptions){ argument }, cancellable, error);
  return table != NULL ? ts_result_new (table) : NULL;
}

TsEventReader *
ts_log_read_events (TsLog *self, const char *query, GCancellable *cancellable, GError **error)
{
  g_autoptr (TsEventList) list = NULL;

  g_return_val_if_fail (TS_IS_LOG (self), NULL);

  if (!g_cancellable_set_error_if_cancelled (cancellable, error))
    list = ts_find_events (self->scope, query, cancellable, error);
  return list != NULL ? ts_event_reader_new (list, self->scope->snapshot) : NULL;
}

gboolean
ts_log_draw (TsLog *self, const char *path, const char *tracks, int width, int height,
             GCancellable *cancellable, GError **error)
{
  TsDrawOptions options = { .tracks = tracks, .look.palette = TS_PALETTE_COLOUR };
  g_autoptr (TsOutput) output = NULL;

  g_return_val_if_fail (TS_IS_LOG (self) && path != NULL, FALSE);

  if (ts_image_format_of_path (path) < 0)
    {
      g_set_error_literal (error, TS_ERROR, TS_ERROR_BAD_VALUE,
                           _ ("The name of an image must end in .png, .jpg, .pdf, .svg or .eps"));
      return FALSE;
    }
  options.format = ts_image_format_find (path);
  options.look.size = (TsImageSize){ width != 0 ? width : TS_TIMELINE_IMAGE_WIDTH, height,
                                     ts_image_format_scale (options.format) };
  return ts_image_size_check (options.look.size, error)
         && (output = ts_destination_open (
                 &(TsDestination){ (const char *const *) get_whole (self)->paths }, path, error))
                != NULL
         && ts_draw_timeline (self->scope, &options, output, cancellable, error)
         && ts_output_close (output, error);
}
