#include "format/codec.h"

#define ZLIB_CONST
#include <bzlib.h>
#include <lzma.h>
#include <string.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#define GZIP_ONLY 16 /* added to zlib's window size */
#define ZSTD_BLOCK_HEADER_SIZE 3

static void
advance (TsCodecBuffers *buffers, gsize in_left, gsize out_left)
{
  buffers->in += buffers->in_size - in_left;
  buffers->in_size = in_left;
  buffers->out += buffers->out_size - out_left;
  buffers->out_size = out_left;
}

/* Like GLib, we give up when a few kilobytes cannot be had. */
static gpointer
check_opened (gpointer decoder, gboolean is_open)
{
  if (!is_open)
    g_error ("No memory for a decompressor");
  return decoder;
}

static gpointer
gzip_open (void)
{
  z_stream *stream = g_new0 (z_stream, 1);

  return check_opened (stream, inflateInit2 (stream, MAX_WBITS + GZIP_ONLY) == Z_OK);
}

static TsDecodeStatus
gzip_decode (gpointer decoder, TsCodecBuffers *buffers)
{
  z_stream *stream = decoder;
  int status;

  stream->next_in = buffers->in;
  stream->avail_in = buffers->in_size;
  stream->next_out = buffers->out;
  stream->avail_out = buffers->out_size;
  status = inflate (stream, Z_NO_FLUSH);
  advance (buffers, stream->avail_in, stream->avail_out);
  if (status == Z_OK || status == Z_BUF_ERROR)
    return TS_DECODE_MORE;
  if (status == Z_STREAM_END)
    return TS_DECODE_END;
  return status == Z_MEM_ERROR ? TS_DECODE_TOO_LARGE : TS_DECODE_DAMAGED;
}

static void
gzip_close (gpointer decoder)
{
  inflateEnd (decoder);
  g_free (decoder);
}

static gpointer
xz_open (void)
{
  lzma_stream *stream = g_new0 (lzma_stream, 1);

  return check_opened (stream, lzma_stream_decoder (stream, G_MAXUINT64, 0) == LZMA_OK);
}

static TsDecodeStatus
xz_decode (gpointer decoder, TsCodecBuffers *buffers)
{
  lzma_stream *stream = decoder;
  lzma_ret status;

  stream->next_in = buffers->in;
  stream->avail_in = buffers->in_size;
  stream->next_out = buffers->out;
  stream->avail_out = buffers->out_size;
  status = lzma_code (stream, LZMA_RUN);
  advance (buffers, stream->avail_in, stream->avail_out);
  if (status == LZMA_OK || status == LZMA_BUF_ERROR)
    return TS_DECODE_MORE;
  if (status == LZMA_STREAM_END)
    return TS_DECODE_END;
  return status == LZMA_MEM_ERROR ? TS_DECODE_TOO_LARGE : TS_DECODE_DAMAGED;
}

static void
xz_close (gpointer decoder)
{
  lzma_end (decoder);
  g_free (decoder);
}

typedef struct
{
  ZSTD_DStream *stream;
  gsize wanted; /* the rest of the current block, and the header of the next */
} Zstd;

static gpointer
zstd_open (void)
{
  Zstd *zstd = g_new0 (Zstd, 1);

  zstd->stream = ZSTD_createDStream ();
  return check_opened (zstd, zstd->stream != NULL);
}

/* A call that fails does not report what it wrote, so no call may go past the end of a block. */
static TsDecodeStatus
zstd_decode (gpointer decoder, TsCodecBuffers *buffers)
{
  Zstd *zstd = decoder;
  gsize most = zstd->wanted > ZSTD_BLOCK_HEADER_SIZE ? zstd->wanted - ZSTD_BLOCK_HEADER_SIZE : 1;
  ZSTD_inBuffer in = { buffers->in, MIN (buffers->in_size, most), 0 };
  ZSTD_outBuffer out = { buffers->out, buffers->out_size, 0 };
  ZSTD_ErrorCode code;

  zstd->wanted = ZSTD_decompressStream (zstd->stream, &out, &in);
  advance (buffers, buffers->in_size - in.pos, out.size - out.pos);
  if (!ZSTD_isError (zstd->wanted))
    return zstd->wanted == 0 ? TS_DECODE_END : TS_DECODE_MORE;
  code = ZSTD_getErrorCode (zstd->wanted);
  return code == ZSTD_error_frameParameter_windowTooLarge || code == ZSTD_error_memory_allocation
             ? TS_DECODE_TOO_LARGE
             : TS_DECODE_DAMAGED;
}

static void
zstd_close (gpointer decoder)
{
  ZSTD_freeDStream (((Zstd *) decoder)->stream);
  g_free (decoder);
}

static gpointer
bzip2_open (void)
{
  bz_stream *stream = g_new0 (bz_stream, 1);

  return check_opened (stream, BZ2_bzDecompressInit (stream, 0, FALSE) == BZ_OK);
}

static TsDecodeStatus
bzip2_decode (gpointer decoder, TsCodecBuffers *buffers)
{
  bz_stream *stream = decoder;
  int status;

  stream->next_in = (char *) buffers->in;
  stream->avail_in = buffers->in_size;
  stream->next_out = (char *) buffers->out;
  stream->avail_out = buffers->out_size;
  status = BZ2_bzDecompress (stream);
  advance (buffers, stream->avail_in, stream->avail_out);
  if (status == BZ_OK)
    return TS_DECODE_MORE;
  if (status == BZ_STREAM_END)
    return TS_DECODE_END;
  return status == BZ_MEM_ERROR ? TS_DECODE_TOO_LARGE : TS_DECODE_DAMAGED;
}

static void
bzip2_close (gpointer decoder)
{
  BZ2_bzDecompressEnd (decoder);
  g_free (decoder);
}

static gboolean
begins_with (const guint8 *bytes, gsize size, const char *magic, gsize length)
{
  return size >= length && memcmp (bytes, magic, length) == 0;
}

/* pzstd begins its files with a skippable frame. */
static gboolean
is_zstd (const guint8 *bytes, gsize size)
{
  return begins_with (bytes, size, "\x28\xb5\x2f\xfd", 4)
         || (size > 0 && (bytes[0] & 0xf0) == 0x50
             && begins_with (bytes + 1, size - 1, "\x2a\x4d\x18", 3));
}

const TsCodec *
ts_codec_find (const guint8 *bytes, gsize size)
{
  static const TsCodec gzip = { "gzip", gzip_open, gzip_decode, gzip_close };
  static const TsCodec xz = { "xz", xz_open, xz_decode, xz_close };
  static const TsCodec zstd = { "zstd", zstd_open, zstd_decode, zstd_close };
  static const TsCodec bzip2 = { "bzip2", bzip2_open, bzip2_decode, bzip2_close };

  if (begins_with (bytes, size, "\037\213", 2))
    return &gzip;
  if (begins_with (bytes, size, "\3757zXZ\0", 6))
    return &xz;
  if (begins_with (bytes, size, "BZh", 3))
    return &bzip2;
  return is_zstd (bytes, size) ? &zstd : NULL;
}
