#include "report/section.h"

#include <glib/gi18n-lib.h>

#include "analysis/table/table-order.h"
#include "api/draw.h"
#include "export/html.h"
#include "export/web.h"

#define MOST_ROWS 250

void
ts_section_begin (TsSection *section, const char *heading)
{
  if (section->heading == NULL)
    section->heading = heading;
  ts_html_append_element (section->out, "h2", NULL, heading);
}

void
ts_section_append_table (TsSection *section, const TsTable *table, const char *order, gsize budget)
{
  g_autoptr (TsTable) top = ts_table_arrange (table, order, MOST_ROWS, NULL, NULL);
  gsize start = section->out->len;

  for (gsize n_rows = top->n_rows; n_rows > 0; n_rows /= 2)
    {
      g_autoptr (TsTable) first = ts_table_arrange (top, NULL, n_rows, NULL, NULL);

      ts_html_append_table (g_string_truncate (section->out, start), first, table->n_rows,
                            ts_html_format_cell);
      if (section->out->len - start <= budget)
        break;
    }
}

/* Each picture is a separate <img>, since the ids within two of Cairo's SVG documents would clash
 * in one page. */
void
ts_section_append_picture (TsSection *section, const TsOutput *svg, const GError *error,
                           gsize budget)
{
  g_autofree char *encoded = g_base64_encode ((const guchar *) svg->text->str, svg->text->len);

  if (error != NULL || strlen (encoded) > budget)
    {
      ts_html_append_element (section->out, "p", "faint",
                              error != NULL ? error->message
                                            : _ ("The picture is too large for this page."));
      return;
    }
  g_string_append (section->out, "<img alt=\"");
  ts_web_append_text (section->out, section->heading);
  g_string_append_printf (section->out, "\" src=\"data:image/svg+xml;base64,%s\">\n", encoded);
}

void
ts_section_append_tracks (TsSection *section, const char *only_track, int height, gsize budget)
{
  g_autoptr (TsOutput) svg = ts_output_new_in_memory ();
  g_autoptr (GError) error = NULL;
  TsDrawOptions options = { only_track, { .size.height = height }, TS_IMAGE_SVG };

  ts_draw_timeline (section->scope, &options, svg, section->cancellable, &error);
  ts_section_append_picture (section, svg, error, budget);
}
