#include "gui/source/source-view.h"

#include <glib/gi18n-lib.h>

#include "gui/tasks/timer.h"
#include "gui/widgets/widget-theme.h"

#define HEAT_ALPHA 0.55

struct _TsSourceView
{
  GtkSourceView parent;

  GtkTextTag *marked;
  GtkSourceGutterRenderer *self_column;
  GtkSourceGutterRenderer *total_column;
  GArray *weights;
  TsWeightUnit unit;
  gint64 heaviest;
  TsColour ink;
  gboolean must_scroll;
  guint scroll_idle;
};

G_DEFINE_FINAL_TYPE (TsSourceView, ts_source_view, GTK_SOURCE_TYPE_VIEW)

static GtkTextBuffer *
buffer_of (TsSourceView *self)
{
  return gtk_text_view_get_buffer (GTK_TEXT_VIEW (self));
}

static TsWeights
weights_at (TsSourceView *self, guint line)
{
  return self->weights != NULL && line < self->weights->len
             ? g_array_index (self->weights, TsWeights, line)
             : (TsWeights){ 0, 0 };
}

static char *
format_weight (TsSourceView *self, gint64 weight)
{
  return ts_cell_format (ts_cell_integer (weight), ts_weight_cell_unit (self->unit));
}

static void
on_query_data (GtkSourceGutterRenderer *column, GtkTextIter *start, GtkTextIter *end,
               GtkSourceGutterRendererState state, TsSourceView *self)
{
  TsWeights weights = weights_at (self, gtk_text_iter_get_line (start) + 1);
  gint64 weight = column == self->self_column ? weights.self : weights.total;
  GdkRGBA heat = { 0.96, 0.45, 0.1,
                   HEAT_ALPHA * (double) weight / (double) MAX (self->heaviest, 1) };
  g_autofree char *text = weights.total > 0 ? format_weight (self, weight) : g_strdup ("");
  g_autofree char *markup =
      g_strdup_printf ("<span color='#%06x'>%s</span>", self->ink & 0xffffff, text);

  gtk_source_gutter_renderer_text_set_markup (GTK_SOURCE_GUTTER_RENDERER_TEXT (column), markup, -1);
  gtk_source_gutter_renderer_set_background (column, &heat);
}

static gboolean
on_query_tooltip (GtkSourceGutterRenderer *column, GtkTextIter *iter, GdkRectangle *area, int x,
                  int y, GtkTooltip *tooltip, TsSourceView *self)
{
  g_autofree char *text = ts_source_view_describe (self, gtk_text_iter_get_line (iter) + 1);

  gtk_tooltip_set_text (tooltip, text);
  return text != NULL;
}

static GtkSourceGutterRenderer *
add_column (TsSourceView *self, int position)
{
  GtkSourceGutterRenderer *column = gtk_source_gutter_renderer_text_new ();

  g_object_set (column, "xalign", 1.0, "yalign", 0.5, "xpad", 6, "visible", FALSE, NULL);
  g_signal_connect (column, "query-data", G_CALLBACK (on_query_data), self);
  g_signal_connect (column, "query-tooltip", G_CALLBACK (on_query_tooltip), self);
  gtk_source_gutter_insert (
      gtk_source_view_get_gutter (GTK_SOURCE_VIEW (self), GTK_TEXT_WINDOW_LEFT), column, position);
  return column;
}

static void
fit_column (TsSourceView *self, GtkSourceGutterRenderer *column)
{
  /* A shorter time may have a longer text. */
  g_autofree char *widest =
      format_weight (self, self->unit == TS_WEIGHT_NANOSECONDS ? 8880 * TS_US : self->heaviest);
  int width;

  gtk_source_gutter_renderer_text_measure (GTK_SOURCE_GUTTER_RENDERER_TEXT (column), widest, &width,
                                           NULL);
  g_object_set (column, "size", width, "visible", self->heaviest > 0, NULL);
  gtk_source_gutter_renderer_queue_draw (column);
}

/* Setting a colour scheme changes the view's style and so calls this again. Set it only if it
 * differs. */
static void
follow_theme (TsSourceView *self)
{
  GtkSourceBuffer *buffer = GTK_SOURCE_BUFFER (buffer_of (self));
  TsTheme theme = ts_widget_read_theme (GTK_WIDGET (self), TS_PALETTE_COLOUR);
  gboolean is_dark = ts_colour_for_text_on (theme.of[TS_COLOUR_BACKGROUND]) == G_MAXUINT32;
  GtkSourceStyleScheme *scheme = gtk_source_style_scheme_manager_get_scheme (
      gtk_source_style_scheme_manager_get_default (), is_dark ? "oblivion" : "tango");

  self->ink = theme.of[TS_COLOUR_TEXT]; /* a scheme's gutter colour is too faint */
  if (scheme != gtk_source_buffer_get_style_scheme (buffer))
    gtk_source_buffer_set_style_scheme (buffer, scheme);
}

/* This runs when idle, after the view has measured its lines. Any sooner, it would not scroll far
 * enough. */
static void
scroll_to_cursor (GtkTextView *view)
{
  gtk_text_view_scroll_to_mark (view, gtk_text_buffer_get_insert (gtk_text_view_get_buffer (view)),
                                0, TRUE, 0.7, 0.3);
}

/* Scrolling needs a size, which a view that has just appeared lacks. */
static void
ts_source_view_size_allocate (GtkWidget *widget, GtkAllocation *allocation)
{
  TsSourceView *self = TS_SOURCE_VIEW (widget);

  GTK_WIDGET_CLASS (ts_source_view_parent_class)->size_allocate (widget, allocation);
  if (self->must_scroll)
    ts_idle_start (&self->scroll_idle, G_PRIORITY_DEFAULT_IDLE, G_CALLBACK (scroll_to_cursor),
                   self);
  self->must_scroll = FALSE;
}

static void
ts_source_view_constructed (GObject *object)
{
  TsSourceView *self = TS_SOURCE_VIEW (object);

  G_OBJECT_CLASS (ts_source_view_parent_class)->constructed (object);
  g_object_set (self, "editable", FALSE, "accepts-tab", FALSE, "monospace", TRUE, "tab-width", 8,
                "show-line-numbers", TRUE, "left-margin", 6, "has-tooltip", TRUE, NULL);
  g_object_set (buffer_of (self), "max-undo-levels", 0, "highlight-matching-brackets", FALSE, NULL);
  self->marked = gtk_text_buffer_create_tag (buffer_of (self), NULL, "background", "#fce94f",
                                             "foreground", "#000000", NULL);
  self->total_column = add_column (self, GTK_SOURCE_VIEW_GUTTER_POSITION_LINES - 2);
  self->self_column = add_column (self, GTK_SOURCE_VIEW_GUTTER_POSITION_LINES - 1);
  g_signal_connect_after (self, "style-updated", G_CALLBACK (follow_theme), NULL);
  g_signal_connect (self, "map", G_CALLBACK (follow_theme), NULL);
}

static void
ts_source_view_dispose (GObject *object)
{
  g_signal_handlers_disconnect_by_func (object, follow_theme, NULL);
  g_clear_handle_id (&TS_SOURCE_VIEW (object)->scroll_idle, g_source_remove);
  g_clear_pointer (&TS_SOURCE_VIEW (object)->weights, g_array_unref);
  G_OBJECT_CLASS (ts_source_view_parent_class)->dispose (object);
}

static void
ts_source_view_class_init (TsSourceViewClass *class)
{
  gtk_source_init ();
  GTK_WIDGET_CLASS (class)->size_allocate = ts_source_view_size_allocate;
  G_OBJECT_CLASS (class)->constructed = ts_source_view_constructed;
  G_OBJECT_CLASS (class)->dispose = ts_source_view_dispose;
}

static void
ts_source_view_init (TsSourceView *self)
{
}

static GtkSourceLanguage *
language_of (const char *path)
{
  GtkSourceLanguageManager *manager = gtk_source_language_manager_get_default ();
  GtkSourceLanguage *guess = gtk_source_language_manager_guess_language (manager, path, NULL);

  return guess != NULL ? guess
                       : gtk_source_language_manager_get_language (
                           manager, g_str_has_suffix (path, ".cmm") ? "c" : "haskell");
}

void
ts_source_view_set_text (TsSourceView *self, const char *path, const char *text)
{
  gtk_text_buffer_set_text (buffer_of (self), text, -1);
  gtk_source_buffer_set_language (GTK_SOURCE_BUFFER (buffer_of (self)), language_of (path));
}

/* Before @column, or at the end of a line that is too short. */
static GtkTextIter
iter_at (GtkTextBuffer *buffer, guint32 line, guint32 column)
{
  GtkTextIter start, end;
  g_autofree char *text = NULL;

  gtk_text_buffer_get_iter_at_line (buffer, &start, (int) line - 1);
  end = start;
  if (!gtk_text_iter_ends_line (&end))
    gtk_text_iter_forward_to_line_end (&end);
  text = gtk_text_iter_get_slice (&start, &end);
  gtk_text_iter_forward_chars (
      &start, (int) g_utf8_strlen (text, (gssize) ts_location_column_offset (text, column)));
  return start;
}

gboolean
ts_source_view_mark (TsSourceView *self, const TsLocation *location)
{
  GtkTextBuffer *buffer = buffer_of (self);
  GtkTextIter start, end;

  gtk_text_buffer_get_bounds (buffer, &start, &end);
  gtk_text_buffer_remove_tag (buffer, self->marked, &start, &end);
  start = iter_at (buffer, location->line, location->column);
  end = iter_at (buffer, location->end_line,
                 location->column > 0 ? location->end_column + 1 : G_MAXUINT32);
  gtk_text_buffer_apply_tag (buffer, self->marked, &start, &end);
  gtk_text_buffer_place_cursor (buffer, &start);
  self->must_scroll = TRUE;
  gtk_widget_queue_resize (GTK_WIDGET (self));
  return !gtk_text_iter_is_end (&start);
}

void
ts_source_view_set_weights (TsSourceView *self, GArray *lines, TsWeightUnit unit)
{
  self->unit = unit;
  g_clear_pointer (&self->weights, g_array_unref);
  self->weights = lines != NULL ? g_array_ref (lines) : NULL;
  self->heaviest = 0;
  for (guint i = 1; lines != NULL && i < lines->len; i++)
    self->heaviest = MAX (self->heaviest, weights_at (self, i).total);
  fit_column (self, self->self_column);
  fit_column (self, self->total_column);
}

void
ts_source_view_get_cursor (TsSourceView *self, guint *line, guint *column)
{
  GtkTextIter cursor;

  gtk_text_buffer_get_iter_at_mark (buffer_of (self), &cursor,
                                    gtk_text_buffer_get_insert (buffer_of (self)));
  *line = gtk_text_iter_get_line (&cursor) + 1;
  *column = gtk_text_iter_get_line_offset (&cursor) + 1;
}

char *
ts_source_view_describe (TsSourceView *self, guint line)
{
  TsWeights weights = weights_at (self, line);
  g_autofree char *total = format_weight (self, weights.total);
  g_autofree char *own = format_weight (self, weights.self);

  if (weights.total == 0)
    return NULL;
  if (self->unit != TS_WEIGHT_SAMPLES && self->unit != TS_WEIGHT_EVENTS)
    return g_strdup_printf (_ ("Line %u: %s in total, %s self"), line, total, own);
  if (self->unit == TS_WEIGHT_EVENTS)
    return g_strdup_printf (ngettext ("Line %u: %s event in total, %s self",
                                      "Line %u: %s events in total, %s self", weights.total),
                            line, total, own);
  return g_strdup_printf (ngettext ("Line %u: %s sample in total, %s self",
                                    "Line %u: %s samples in total, %s self", weights.total),
                          line, total, own);
}
