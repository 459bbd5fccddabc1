#include "render/canvas/fonts.h"

#define MAX_CACHED 8192
#define SMALLER 0.85
#define HEADING 1.2
#define WIDTH_STEP 8

typedef struct
{
  PangoLayout *layout;
  double width; /* of the whole text */
} Line;

struct TsFonts
{
  PangoContext *context;
  PangoFontDescription *font;
  GHashTable *lines;
  GQueue texts; /* the keys of the cached lines, oldest first */
  double height;
  int baseline;
  TsFonts *styled[TS_N_TEXT_STYLES]; /* made on first use */
};

static void
line_free (gpointer data)
{
  Line *line = data;

  g_object_unref (line->layout);
  g_free (line);
}

/* Control characters and noncharacters are valid UTF-8, but one of them would spoil a whole PDF or
 * SVG. */
static void
set_text (PangoLayout *layout, const char *text)
{
  g_autoptr (GString) safe = g_string_new (NULL);

  for (; *text != '\0'; text = g_utf8_next_char (text))
    {
      gunichar letter = g_utf8_get_char (text);
      gboolean is_noncharacter =
          (letter & 0xfffe) == 0xfffe || (letter >= 0xfdd0 && letter <= 0xfdef);

      g_string_append_unichar (safe, is_noncharacter || letter < ' ' ? 0xfffd : letter);
    }
  pango_layout_set_text (layout, safe->str, -1);
}

static Line *
keep_line (TsFonts *fonts, const char *key, Line line)
{
  Line *kept = g_memdup2 (&line, sizeof line);

  /* Evict one line at a time: freeing them all would take longer than a frame. */
  if (fonts->texts.length >= MAX_CACHED)
    g_hash_table_remove (fonts->lines, g_queue_pop_head (&fonts->texts));
  g_queue_push_tail (&fonts->texts, g_strdup (key));
  g_hash_table_insert (fonts->lines, g_queue_peek_tail (&fonts->texts), kept);
  return kept;
}

static Line *
find_line (TsFonts *fonts, const char *text)
{
  Line *line = g_hash_table_lookup (fonts->lines, text);
  PangoLayout *layout;
  int width;

  if (line != NULL)
    return line;
  layout = pango_layout_new (fonts->context);
  pango_layout_set_font_description (layout, fonts->font);
  pango_layout_set_single_paragraph_mode (layout, TRUE);
  pango_layout_set_auto_dir (layout, FALSE);
  set_text (layout, text);
  pango_layout_get_pixel_size (layout, &width, NULL);
  return keep_line (fonts, text, (Line){ layout, width });
}

/* A flame chart shows one name at many widths, so each shortened form is cached. Its key has a byte
 * that is invalid in UTF-8, so it cannot clash with a whole text's. */
static Line *
find_shortened (TsFonts *fonts, const char *text, const Line *whole, int width)
{
  g_autofree char *key = g_strdup_printf ("%d\xff%s", width, text);
  Line *line = g_hash_table_lookup (fonts->lines, key);
  PangoLayout *layout;

  if (line != NULL)
    return line;
  layout = pango_layout_copy (whole->layout);
  pango_layout_set_ellipsize (layout, PANGO_ELLIPSIZE_END);
  pango_layout_set_width (layout, width * PANGO_SCALE);
  return keep_line (fonts, key, (Line){ layout, whole->width });
}

static TsFonts *
fonts_new (PangoContext *context, TsTextStyle style)
{
  TsFonts *fonts = g_new0 (TsFonts, 1);
  PangoLayout *sample;
  double size;
  int height;

  fonts->context = g_object_ref (context);
  fonts->font = pango_font_description_copy (pango_context_get_font_description (context));
  size = pango_font_description_get_size (fonts->font)
         * (style == TS_TEXT_HEADING ? HEADING : SMALLER);
  if (style != TS_TEXT_PLAIN)
    pango_font_description_set_weight (fonts->font, PANGO_WEIGHT_BOLD);
  if (pango_font_description_get_size_is_absolute (fonts->font))
    pango_font_description_set_absolute_size (fonts->font, size);
  else
    pango_font_description_set_size (fonts->font, (int) size);
  fonts->lines = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, line_free);
  sample = find_line (fonts, "Hg")->layout;
  pango_layout_get_pixel_size (sample, NULL, &height);
  fonts->height = height;
  fonts->baseline = pango_layout_get_baseline (sample);
  return fonts;
}

TsFonts *
ts_fonts_new (PangoContext *context)
{
  return fonts_new (context, TS_TEXT_PLAIN);
}

TsFonts *
ts_fonts_in_style (TsFonts *fonts, TsTextStyle style)
{
  if (style != TS_TEXT_PLAIN && fonts->styled[style] == NULL)
    fonts->styled[style] = fonts_new (fonts->context, style);
  return style != TS_TEXT_PLAIN ? fonts->styled[style] : fonts;
}

TsFonts *
ts_fonts_new_for_paper (void)
{
  PangoContext *context = pango_font_map_create_context (pango_cairo_font_map_get_default ());
  g_autoptr (PangoFontDescription) font = pango_font_description_from_string ("Sans 13px");
  cairo_font_options_t *options = cairo_font_options_create ();
  TsFonts *fonts;

  cairo_font_options_set_antialias (options, CAIRO_ANTIALIAS_GRAY);
  cairo_font_options_set_hint_metrics (options, CAIRO_HINT_METRICS_OFF);
  pango_cairo_context_set_font_options (context, options);
  cairo_font_options_destroy (options);
  pango_context_set_round_glyph_positions (context, FALSE);
  pango_context_set_font_description (context, font);
  fonts = ts_fonts_new (context);
  g_object_unref (context);
  return fonts;
}

static void
free_one (TsFonts *fonts)
{
  g_queue_clear (&fonts->texts);
  g_hash_table_unref (fonts->lines);
  pango_font_description_free (fonts->font);
  g_object_unref (fonts->context);
  g_free (fonts);
}

void
ts_fonts_free (TsFonts *fonts)
{
  for (guint style = 0; style < TS_N_TEXT_STYLES; style++)
    g_clear_pointer (&fonts->styled[style], free_one);
  free_one (fonts);
}

double
ts_fonts_height (const TsFonts *fonts)
{
  return fonts->height;
}

double
ts_fonts_width (TsFonts *fonts, const char *text)
{
  return find_line (fonts, text)->width;
}

int
ts_fonts_baseline (const TsFonts *fonts)
{
  return PANGO_PIXELS (fonts->baseline);
}

double
ts_fonts_size (const TsFonts *fonts)
{
  return pango_units_to_double (pango_font_description_get_size (fonts->font));
}

/* Returns @text laid out within @max_width, or NULL if nothing would be left to read. */
static PangoLayoutLine *
fit_line (TsFonts *fonts, const char *text, double max_width)
{
  Line *line = find_line (fonts, text);

  if (line->width <= max_width)
    return pango_layout_get_line_readonly (line->layout, 0);
  if (max_width < 2 * fonts->height)
    return NULL;
  /* The width is rounded down to a step, so that a pan does not lay the text out again in every
   * frame. */
  line = find_shortened (fonts, text, line, (int) max_width / WIDTH_STEP * WIDTH_STEP);
  return pango_layout_get_line_readonly (line->layout, 0);
}

char *
ts_fonts_fit (TsFonts *fonts, const char *text, double max_width)
{
  const PangoLayoutLine *line = fit_line (fonts, text, max_width);

  for (const GSList *run = line != NULL ? line->runs : NULL; run != NULL; run = run->next)
    {
      const PangoItem *item = ((PangoGlyphItem *) run->data)->item;

      if (item->analysis.flags & PANGO_ANALYSIS_FLAG_IS_ELLIPSIS)
        return g_strdup_printf ("%.*s…", item->offset, pango_layout_get_text (line->layout));
    }
  return line != NULL ? g_strdup (pango_layout_get_text (line->layout)) : NULL;
}

void
ts_fonts_draw (TsFonts *fonts, cairo_t *cr, const char *text, double max_width)
{
  PangoLayoutLine *line = fit_line (fonts, text, max_width);

  /* A fallback font may be taller, and must not push the line down. */
  cairo_rel_move_to (cr, 0, ts_fonts_baseline (fonts));
  if (line != NULL)
    pango_cairo_show_layout_line (cr, line);
}
