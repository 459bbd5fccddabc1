#include "export/image.h"

#include <cairo-pdf.h>
#include <cairo-ps.h>
#include <cairo-svg.h>
#include <errno.h>
#include <glib/gi18n-lib.h>
#include <stdio.h>
#include <turbojpeg.h>

#include "base/text.h"
#include "base/units.h"
#include "platform/files.h"
#include "render/canvas/painter.h"

#define TITLE_MARGIN 6
#define MAX_TITLE 1000
#define MAX_TITLE_LINES 4
#define JPEG_QUALITY 95
#define JPEG_PIXELS (G_BYTE_ORDER == G_LITTLE_ENDIAN ? TJPF_BGRX : TJPF_XRGB)

const char *const ts_image_extensions[] = { "png", "jpg", "pdf", "svg", "eps", NULL };

int
ts_image_format_find (const char *name)
{
  const char *dot = strrchr (name, '.');
  const char *extension = dot != NULL ? dot + 1 : name;

  for (int format = 0; format < TS_N_IMAGE_FORMATS; format++)
    if (g_ascii_strcasecmp (extension, ts_image_extensions[format]) == 0)
      return format;
  return g_ascii_strcasecmp (extension, "jpeg") == 0 ? TS_IMAGE_JPEG : -1;
}

int
ts_image_format_of_path (const char *path)
{
  return path != NULL && strchr (path, '.') != NULL ? ts_image_format_find (path) : -1;
}

static gboolean
is_bitmap (TsImageFormat format)
{
  return format == TS_IMAGE_PNG || format == TS_IMAGE_JPEG;
}

int
ts_image_format_scale (TsImageFormat format)
{
  return is_bitmap (format) ? 1 : 2;
}

gboolean
ts_image_size_check (TsImageSize size, GError **error)
{
  gint64 width = (gint64) size.width * size.scale;
  gint64 height = (gint64) size.height * size.scale;

  if (size.width < TS_IMAGE_MIN_WIDTH)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
                 _ ("The width must be at least %d"), TS_IMAGE_MIN_WIDTH);
  else if (size.height < 0)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
                         _ ("The height cannot be negative"));
  else if (size.scale < 1 || size.scale > TS_IMAGE_MAX_SCALE)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
                 _ ("The scale must be from 1 to %d"), TS_IMAGE_MAX_SCALE);
  else if (MAX (width, height) > TS_IMAGE_MAX_SIDE)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
                 _ ("At a scale of %d a side would have %s pixels; the limit is %s"), size.scale,
                 ts_format_count (MAX (width, height)).text,
                 ts_format_count (TS_IMAGE_MAX_SIDE).text);
  else if (width * height > (gint64) TS_IMAGE_MAX_MEGAPIXELS * 1000000)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
                 _ ("The image would have %s by %s pixels; the limit is %d million in all"),
                 ts_format_count (width).text, ts_format_count (height).text,
                 TS_IMAGE_MAX_MEGAPIXELS);
  else
    return TRUE;
  return FALSE;
}

static TsBox
box_of (TsImageSize size)
{
  return (TsBox){ 0, 0, size.width, size.height };
}

TsImage *
ts_image_new (TsPalette palette, TsImageSize size)
{
  TsImage *image = g_new (TsImage, 1);

  *image =
      (TsImage){ ts_scene_new (), ts_theme_for_paper (palette), ts_fonts_new_for_paper (), size };
  return image;
}

void
ts_image_free (TsImage *image)
{
  ts_scene_free (image->scene);
  ts_fonts_free (image->fonts);
  g_free (image);
}

/* Returns the last space before which @text fits @width, or NULL if it needs no break or has
 * none. */
static char *
find_break (TsFonts *fonts, char *text, double width)
{
  char *found = NULL;

  if (ts_fonts_width (fonts, text) <= width)
    return NULL;
  for (char *space = strchr (text, ' '); space != NULL; space = strchr (space + 1, ' '))
    {
      g_autofree char *head = g_strndup (text, space - text);

      if (found != NULL && ts_fonts_width (fonts, head) > width)
        break;
      found = space;
    }
  return found;
}

/* Returns the y below its last line. */
static double
add_paragraph (TsImage *image, const char *text, TsTextStyle style, double y)
{
  TsFonts *fonts = ts_fonts_in_style (image->fonts, style);
  g_autofree char *whole = ts_text_to_line (ts_text (text != NULL ? text : ""), MAX_TITLE);
  double width = image->size.width - 2 * TITLE_MARGIN;
  char *line = whole;

  for (int n_lines = 1; line != NULL && *line != '\0'; n_lines++)
    {
      char *end = n_lines < MAX_TITLE_LINES ? find_break (fonts, line, width) : NULL;

      if (end != NULL)
        *end++ = '\0';
      ts_scene_label (image->scene, TITLE_MARGIN, y, width, image->theme.of[TS_COLOUR_TEXT], line)
          ->style = style;
      y += ts_fonts_height (fonts) + 2;
      line = end;
    }
  return y;
}

double
ts_image_add_title (TsImage *image, const char *title, const char *subtitle)
{
  double y = add_paragraph (image, title, TS_TEXT_HEADING, TITLE_MARGIN);

  y = add_paragraph (image, subtitle, TS_TEXT_PLAIN, y);
  return y > TITLE_MARGIN ? y + TITLE_MARGIN : 0;
}

cairo_surface_t *
ts_image_paint (const TsImage *image)
{
  cairo_surface_t *pixels =
      ts_paint_background (&image->theme, box_of (image->size), image->size.scale);

  ts_paint_image (image->scene, &image->theme, image->fonts, pixels, box_of (image->size));
  return pixels;
}

static gboolean
fail (const char *cause, GError **error)
{
  g_set_error (error, G_IO_ERROR, G_IO_ERROR_FAILED, _ ("Cannot draw the image: %s"), cause);
  return FALSE;
}

static gboolean
check_status (cairo_status_t status, GError **error)
{
  return status == CAIRO_STATUS_SUCCESS || fail (cairo_status_to_string (status), error);
}

/* Always tells Cairo that it succeeded: the output remembers a failure, and reports it in better
 * words when it is closed. */
static cairo_status_t
write_bytes (void *output, const unsigned char *bytes, unsigned int size)
{
  ts_output_write (output, bytes, size);
  return CAIRO_STATUS_SUCCESS;
}

/* Chroma subsampling is off, since it would wash the colour out of thin lines. */
static gboolean
write_jpeg (cairo_surface_t *image, TsOutput *output, GError **error)
{
  tjhandle compressor = tjInitCompress ();
  unsigned char *bytes = NULL;
  unsigned long size = 0;
  gboolean is_done =
      tjCompress2 (compressor, cairo_image_surface_get_data (image),
                   cairo_image_surface_get_width (image), cairo_image_surface_get_stride (image),
                   cairo_image_surface_get_height (image), JPEG_PIXELS, &bytes, &size, TJSAMP_444,
                   JPEG_QUALITY, 0)
          == 0
      || fail (tjGetErrorStr2 (compressor), error);

  if (is_done)
    ts_output_write (output, bytes, size);
  tjFree (bytes);
  tjDestroy (compressor);
  return is_done;
}

/* Takes @image. */
static gboolean
write_bitmap (cairo_surface_t *image, TsImageFormat format, TsOutput *output, GError **error)
{
  gboolean is_done =
      check_status (cairo_surface_status (image), error)
      && (format == TS_IMAGE_JPEG
              ? write_jpeg (image, output, error)
              : check_status (cairo_surface_write_to_png_stream (image, write_bytes, output),
                              error));

  cairo_surface_destroy (image);
  return is_done;
}

/* Cairo gathers PostScript in a temporary file, and 1.16 crashes if that fills up within a bitmap.
 * A byte for each pixel is ample. */
static gboolean
check_room_for_eps (TsImageSize size, GError **error)
{
  FILE *trial = tmpfile ();
  int cause = trial == NULL ? errno
                            : ts_file_reserve (fileno (trial), (off_t) size.width * size.height
                                                                   * size.scale * size.scale);

  if (trial != NULL)
    (void) fclose (trial);
  if (cause != 0)
    g_set_error (error, G_IO_ERROR, g_io_error_from_errno (cause),
                 _ ("Cannot write the temporary file that EPS needs: %s"), g_strerror (cause));
  return cause == 0;
}

static cairo_surface_t *
page_new (TsImageFormat format, TsImageSize size, TsOutput *output)
{
  cairo_surface_t *page;

  if (format == TS_IMAGE_PDF)
    {
      page = cairo_pdf_surface_create_for_stream (write_bytes, output, size.width, size.height);
      cairo_pdf_surface_set_metadata (page, CAIRO_PDF_METADATA_CREATOR, "ThreadScope");
    }
  else if (format == TS_IMAGE_EPS)
    {
      page = cairo_ps_surface_create_for_stream (write_bytes, output, size.width, size.height);
      cairo_ps_surface_set_eps (page, TRUE);
    }
  else
    {
      page = cairo_svg_surface_create_for_stream (write_bytes, output, size.width, size.height);
      cairo_svg_surface_set_document_unit (page, CAIRO_SVG_UNIT_PX);
    }
  return page;
}

static void
append_size (GString *svg, const TsFonts *fonts)
{
  char size[G_ASCII_DTOSTR_BUF_SIZE];

  g_string_append_printf (svg, " font-size=\"%s\"",
                          g_ascii_formatd (size, sizeof size, "%.4g", ts_fonts_size (fonts)));
}

static void
append_svg_label (GString *svg, const TsLabel *label, TsFonts *plain)
{
  TsFonts *fonts = ts_fonts_in_style (plain, label->style);
  g_autofree char *fitted = ts_fonts_fit (fonts, label->text, label->max_width);
  g_autofree char *text = fitted != NULL ? g_markup_escape_text (fitted, -1) : NULL;

  if (text == NULL)
    return;
  g_string_append_printf (svg, "<text x=\"%d\" y=\"%d\" fill=\"#%06x\"", (int) label->x,
                          (int) label->y + ts_fonts_baseline (fonts), label->colour & 0xffffff);
  if (label->style != TS_TEXT_PLAIN)
    append_size (g_string_append (svg, " font-weight=\"bold\""), fonts);
  g_string_append_printf (svg, ">%s</text>\n", text);
}

/* Cairo would turn the text of an SVG into outlines, which cannot be searched, edited or read out.
 * So the labels are added to the document that it made of the shapes. */
static void
add_svg_labels (GString *svg, const TsScene *scene, TsFonts *fonts)
{
  g_string_truncate (svg, g_strrstr (svg->str, "</svg>") - svg->str);
  /* Cairo's SVG does not say that embedded bitmaps must be scaled without blurring, so this adds
   * it. */
  g_string_replace (svg, "<svg ", "<svg image-rendering=\"optimizeSpeed\" ", 1);
  append_size (g_string_append (svg, "<g font-family=\"sans-serif\""), fonts);
  g_string_append (svg, " xml:space=\"preserve\">\n");
  for (guint i = 0; i < scene->labels->len; i++)
    append_svg_label (svg, &g_array_index (scene->labels, TsLabel, i), fonts);
  g_string_append (svg, "</g>\n</svg>\n");
}

gboolean
ts_image_write (const TsImage *image, TsImageFormat format, TsOutput *output, GError **error)
{
  g_autoptr (TsOutput) svg = format == TS_IMAGE_SVG ? ts_output_new_in_memory () : NULL;
  cairo_surface_t *page;
  cairo_status_t status;
  cairo_t *cr;

  if (!ts_image_size_check (image->size, error)
      || (format == TS_IMAGE_EPS && !check_room_for_eps (image->size, error)))
    return FALSE;
  if (is_bitmap (format))
    return write_bitmap (ts_image_paint (image), format, output, error);

  page = page_new (format, image->size, svg != NULL ? svg : output);
  cr = cairo_create (page);
  ts_paint_vectors (image->scene, &image->theme, cr, box_of (image->size), image->size.scale);
  if (svg == NULL)
    ts_paint_labels (image->scene, image->fonts, cr);
  status = cairo_status (cr);
  cairo_destroy (cr);
  cairo_surface_finish (page);
  if (status == CAIRO_STATUS_SUCCESS)
    status = cairo_surface_status (page);
  cairo_surface_destroy (page);
  if (!check_status (status, error))
    return FALSE;
  if (svg != NULL)
    {
      add_svg_labels (svg->text, image->scene, image->fonts);
      ts_output_write (output, svg->text->str, svg->text->len);
    }
  return TRUE;
}
