#include "report/section.h"

#include <glib/gi18n-lib.h>

#include "analysis/table/table-order.h"
#include "api/draw.h"
#include "export/html.h"
#include "export/web.h"

void
ts_section_begin (TsSection *section, const char *heading)
{
  if (section->heading == NULL)
    section->heading = heading;
  ts_html_append_element (section->out, "h2", NULL, heading);
}

void
ts_section_append_table (TsSection *section, const TsTable *table, gsize n_all, gsize budget)
{
  gsize start = section->out->len;

  for (gsize n_rows = MIN (table->n_rows, TS_MOST_TABLE_ROWS); n_rows > 0; n_rows /= 2)
    {
      g_autoptr (TsTable) first = ts_table_arrange (table, NULL, n_rows, NULL, NULL);

      ts_html_append_table (g_string_truncate (section->out, start), first, n_all,
                            ts_html_format_cell);
      if (section->out->len - start <= budget)
        break;
    }
}

/* Each picture is a separate <img>, since the ids within two of Cairo's SVG documents would clash
 * in one page. */
static gboolean
try_picture (TsSection *section, const TsImage *image, TsImageFormat format, const char *type,
             gsize budget)
{
  g_autoptr (TsOutput) file = ts_output_new_in_memory ();
  g_autofree char *encoded = NULL;

  if (!ts_image_write (image, format, file, NULL) || file->text->len / 3 * 4 > budget)
    return FALSE;
  encoded = g_base64_encode ((const guchar *) file->text->str, file->text->len);
  g_string_append (section->out, "<img alt=\"");
  ts_web_append_text (section->out, section->heading);
  g_string_append_printf (section->out, "\" src=\"data:image/%s;base64,%s\">\n", type, encoded);
  return TRUE;
}

/* A picture of very many shapes is smaller as pixels. */
void
ts_section_append_picture (TsSection *section, TsImage *image, const GError *error, gsize budget)
{
  if (image != NULL && try_picture (section, image, TS_IMAGE_SVG, "svg+xml", budget))
    return;
  if (image != NULL)
    image->size.scale = ts_image_format_scale (TS_IMAGE_PNG);
  if (image == NULL || !try_picture (section, image, TS_IMAGE_PNG, "png", budget))
    ts_html_append_element (section->out, "p", "faint",
                            error != NULL ? error->message
                                          : _ ("The picture is too large for this page."));
}

void
ts_section_append_tracks (TsSection *section, const char *only_track, int height, gsize budget)
{
  TsDrawOptions options = { only_track, { .size.height = height }, TS_IMAGE_SVG };
  g_autoptr (GError) error = NULL;
  g_autoptr (TsImage) image =
      ts_draw_timeline_image (section->scope, &options, section->cancellable, &error);

  ts_section_append_picture (section, image, error, budget);
}
