/* The compression formats, behind one interface. A decoder reads one member (a gzip member, an xz
 * stream, a zstd frame), and gives every byte that precedes a fault. */
#pragma once

#include <glib.h>

/* The most bytes that it takes to recognise a format. */
#define TS_CODEC_MAGIC_SIZE 6

typedef enum
{
  TS_DECODE_MORE,
  TS_DECODE_END,
  TS_DECODE_DAMAGED, /* the data makes no sense, or fails its checksum */
  TS_DECODE_TOO_LARGE,
} TsDecodeStatus;

/* Decoding moves both pointers on, and lowers both sizes. */
typedef struct
{
  const guint8 *in;
  gsize in_size;
  guint8 *out;
  gsize out_size;
} TsCodecBuffers;

typedef struct TsDecoder TsDecoder;

typedef struct
{
  const char *name;
  TsDecodeStatus (*decode) (TsDecoder *decoder, TsCodecBuffers *buffers);
} TsCodec;

/* The format that @bytes begin with, or NULL. */
const TsCodec *ts_codec_find (const guint8 *bytes, gsize size);

TsDecoder *ts_decoder_new (const TsCodec *codec);
void ts_decoder_free (TsDecoder *decoder);
