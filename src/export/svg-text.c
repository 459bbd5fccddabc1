#include "export/svg-text.h"

#include <string.h>

static void
append_label (GString *svg, const TsLabel *label, TsFonts *fonts)
{
  g_autofree char *fitted = ts_fonts_fit (fonts, label->text, label->max_width);
  g_autofree char *text = fitted != NULL ? g_markup_escape_text (fitted, -1) : NULL;

  if (text != NULL)
    g_string_append_printf (svg, "<text x=\"%d\" y=\"%d\" fill=\"#%06x\">%s</text>\n",
                            (int) label->x, (int) label->y + ts_fonts_baseline (fonts),
                            label->colour & 0xffffff, text);
}

void
ts_svg_add_labels (GString *svg, const TsScene *scene, TsFonts *fonts)
{
  char size[G_ASCII_DTOSTR_BUF_SIZE];

  g_string_truncate (svg, g_strrstr (svg->str, "</svg>") - svg->str);
  /* Cairo's SVG does not say that embedded bitmaps must be scaled without blurring, so this adds
   * it. */
  g_string_replace (svg, "<svg ", "<svg image-rendering=\"optimizeSpeed\" ", 1);
  g_string_append_printf (
      svg, "<g font-family=\"sans-serif\" font-size=\"%s\" xml:space=\"preserve\">\n",
      g_ascii_formatd (size, sizeof size, "%.4g", ts_fonts_size (fonts)));
  for (guint i = 0; i < scene->labels->len; i++)
    append_label (svg, &g_array_index (scene->labels, TsLabel, i), fonts);
  g_string_append (svg, "</g>\n</svg>\n");
}
