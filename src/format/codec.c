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

/* Only the stream of its codec is ever opened. */
struct TsDecoder
{
  z_stream gzip;
  lzma_stream xz;
  bz_stream bzip2;
  ZSTD_DStream *zstd;
  gsize wanted; /* by zstd: the rest of the current block, and the header of the next */
};

static void
advance (TsCodecBuffers *buffers, gsize in_left, gsize out_left)
{
  buffers->in += buffers->in_size - in_left;
  buffers->in_size = in_left;
  buffers->out += buffers->out_size - out_left;
  buffers->out_size = out_left;
}

static TsDecodeStatus
classify (gboolean goes_on, gboolean has_ended, gboolean lacks_memory)
{
  if (goes_on || has_ended)
    return has_ended ? TS_DECODE_END : TS_DECODE_MORE;
  return lacks_memory ? TS_DECODE_TOO_LARGE : TS_DECODE_DAMAGED;
}

static TsDecodeStatus
gzip_decode (TsDecoder *decoder, TsCodecBuffers *buffers)
{
  z_stream *stream = &decoder->gzip;
  int status;

  stream->next_in = buffers->in;
  stream->avail_in = buffers->in_size;
  stream->next_out = buffers->out;
  stream->avail_out = buffers->out_size;
  status = inflate (stream, Z_NO_FLUSH);
  advance (buffers, stream->avail_in, stream->avail_out);
  return classify (status == Z_OK || status == Z_BUF_ERROR, status == Z_STREAM_END,
                   status == Z_MEM_ERROR);
}

static TsDecodeStatus
xz_decode (TsDecoder *decoder, TsCodecBuffers *buffers)
{
  lzma_stream *stream = &decoder->xz;
  lzma_ret status;

  stream->next_in = buffers->in;
  stream->avail_in = buffers->in_size;
  stream->next_out = buffers->out;
  stream->avail_out = buffers->out_size;
  status = lzma_code (stream, LZMA_RUN);
  advance (buffers, stream->avail_in, stream->avail_out);
  return classify (status == LZMA_OK || status == LZMA_BUF_ERROR, status == LZMA_STREAM_END,
                   status == LZMA_MEM_ERROR);
}

/* A call that fails does not report what it wrote, so no call may go past the end of a block. */
static TsDecodeStatus
zstd_decode (TsDecoder *decoder, TsCodecBuffers *buffers)
{
  gsize most =
      decoder->wanted > ZSTD_BLOCK_HEADER_SIZE ? decoder->wanted - ZSTD_BLOCK_HEADER_SIZE : 1;
  ZSTD_inBuffer in = { buffers->in, MIN (buffers->in_size, most), 0 };
  ZSTD_outBuffer out = { buffers->out, buffers->out_size, 0 };
  ZSTD_ErrorCode code;

  decoder->wanted = ZSTD_decompressStream (decoder->zstd, &out, &in);
  advance (buffers, buffers->in_size - in.pos, out.size - out.pos);
  code = ZSTD_getErrorCode (decoder->wanted);
  return classify (code == ZSTD_error_no_error, decoder->wanted == 0,
                   code == ZSTD_error_frameParameter_windowTooLarge
                       || code == ZSTD_error_memory_allocation);
}

static TsDecodeStatus
bzip2_decode (TsDecoder *decoder, TsCodecBuffers *buffers)
{
  bz_stream *stream = &decoder->bzip2;
  int status;

  stream->next_in = (char *) buffers->in;
  stream->avail_in = buffers->in_size;
  stream->next_out = (char *) buffers->out;
  stream->avail_out = buffers->out_size;
  status = BZ2_bzDecompress (stream);
  advance (buffers, stream->avail_in, stream->avail_out);
  return classify (status == BZ_OK, status == BZ_STREAM_END, status == BZ_MEM_ERROR);
}

static const TsCodec gzip = { "gzip", gzip_decode };
static const TsCodec xz = { "xz", xz_decode };
static const TsCodec zstd = { "zstd", zstd_decode };
static const TsCodec bzip2 = { "bzip2", bzip2_decode };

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
  if (begins_with (bytes, size, "\037\213", 2))
    return &gzip;
  if (begins_with (bytes, size, "\3757zXZ\0", 6))
    return &xz;
  if (begins_with (bytes, size, "BZh", 3))
    return &bzip2;
  return is_zstd (bytes, size) ? &zstd : NULL;
}

TsDecoder *
ts_decoder_new (const TsCodec *codec)
{
  TsDecoder *decoder = g_new0 (TsDecoder, 1);
  gboolean is_open;

  if (codec == &gzip)
    is_open = inflateInit2 (&decoder->gzip, MAX_WBITS + GZIP_ONLY) == Z_OK;
  else if (codec == &xz)
    is_open = lzma_stream_decoder (&decoder->xz, G_MAXUINT64, 0) == LZMA_OK;
  else if (codec == &bzip2)
    is_open = BZ2_bzDecompressInit (&decoder->bzip2, 0, FALSE) == BZ_OK;
  else
    is_open = (decoder->zstd = ZSTD_createDStream ()) != NULL;
  /* Like GLib, we give up when a few kilobytes cannot be had. */
  if (!is_open)
    g_error ("No memory for a decompressor");
  return decoder;
}

/* Each library ignores a stream that is all zeros. */
void
ts_decoder_free (TsDecoder *decoder)
{
  inflateEnd (&decoder->gzip);
  lzma_end (&decoder->xz);
  BZ2_bzDecompressEnd (&decoder->bzip2);
  ZSTD_freeDStream (decoder->zstd);
  g_free (decoder);
}
