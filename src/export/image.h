/* Writes a scene as an image file. It needs no display, and may run on any thread. */
#pragma once

#include "base/output.h"
#include "render/canvas/fonts.h"
#include "render/canvas/scene.h"

#define TS_IMAGE_MIN_WIDTH 320
#define TS_IMAGE_MAX_SCALE 8
#define TS_IMAGE_MAX_SIDE 32000 /* in pixels, after scaling */
#define TS_IMAGE_MAX_MEGAPIXELS 128

typedef enum
{
  TS_IMAGE_PNG,
  TS_IMAGE_JPEG,
  TS_IMAGE_PDF,
  TS_IMAGE_SVG,
  TS_IMAGE_EPS,
  TS_N_IMAGE_FORMATS
} TsImageFormat;

/* A unit of the scene is a point in PDF and EPS, and a pixel in the others. */
typedef struct
{
  int width;
  int height;
  int scale; /* pixels to a unit: of a bitmap, or of the dense parts of a vector image */
} TsImageSize;

/* What a user chooses for any image. */
typedef struct
{
  TsImageSize size; /* with a height of 0, the image takes its natural height */
  TsPalette palette;
  const char *title; /* or NULL; any bytes */
} TsImageLook;

typedef struct
{
  TsScene *scene;
  TsTheme theme;
  TsFonts *fonts;
  TsImageSize size;
} TsImage;

/* The extension of each format, without its dot. It ends with NULL. */
extern const char *const ts_image_extensions[];

/* By the extension of @name, or by @name itself if it has none, in any case. -1 if unknown. */
int ts_image_format_find (const char *name);

/* By the extension alone. -1 if there is none, or if @path is NULL. */
int ts_image_format_of_path (const char *path);

/* The scale for a user who has not chosen one. */
int ts_image_format_scale (TsImageFormat format);

/* Fails, with G_IO_ERROR_INVALID_ARGUMENT, past the limits above. */
gboolean ts_image_size_check (TsImageSize size, GError **error);

/* Empty, and black on white. Its fonts belong to this thread. */
TsImage *ts_image_new (TsPalette palette, TsImageSize size);
void ts_image_free (TsImage *image);

/* Puts @title and @subtitle at the top, in as many lines as they need. Either may be NULL, or any
 * bytes. Returns the height that they take. */
double ts_image_add_title (TsImage *image, const char *title, const char *subtitle);

/* An RGB24 image surface. The size must have been checked. */
cairo_surface_t *ts_image_paint (const TsImage *image);

/* Leaves @output open: a failure to write is reported on closing it. */
gboolean ts_image_write (const TsImage *image, TsImageFormat format, TsOutput *output,
                         GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsImage, ts_image_free)
