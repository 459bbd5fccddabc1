/* Measures and draws single lines of plain text. Laying out is the slow part, so it is cached. */
#pragma once

#include <pango/pangocairo.h>

typedef struct TsFonts TsFonts;

typedef enum
{
  TS_TEXT_PLAIN,
  TS_TEXT_BOLD,
  TS_TEXT_HEADING, /* bold and large */
  TS_N_TEXT_STYLES
} TsTextStyle;

/* Uses the font of @context, made a little smaller. */
TsFonts *ts_fonts_new (PangoContext *context);

/* Makes the fonts for an exported image, which must not depend on the desktop's settings. */
TsFonts *ts_fonts_new_for_paper (void);
void ts_fonts_free (TsFonts *fonts);

/* It belongs to @fonts, which are plain. */
TsFonts *ts_fonts_in_style (TsFonts *fonts, TsTextStyle style);

double ts_fonts_height (const TsFonts *fonts);

/* Returns the distance from the top of a line to its baseline. */
int ts_fonts_baseline (const TsFonts *fonts);

/* Returns the size, in pixels, of fonts from ts_fonts_new_for_paper (). */
double ts_fonts_size (const TsFonts *fonts);

/* @text is valid UTF-8. */
double ts_fonts_width (TsFonts *fonts, const char *text);

/* Draws @text at the current point. It is shortened with an ellipsis to fit @max_width, or left out
 * if that would leave nothing to read. */
void ts_fonts_draw (TsFonts *fonts, cairo_t *cr, const char *text, double max_width);

/* Returns the text that ts_fonts_draw () would draw, or NULL. */
char *ts_fonts_fit (TsFonts *fonts, const char *text, double max_width);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsFonts, ts_fonts_free)
