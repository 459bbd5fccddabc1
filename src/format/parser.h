/* The streaming eventlog parser. Push it bytes in pieces of any size; it finds headers, blocks and
 * the edges of records, and hands on runs of whole records for ts_record_decode (). It holds back
 * the last few records of an unfinished block, which only what follows can prove sound. One thread
 * uses it at a time. */
#pragma once

#include "format/block.h"

#define TS_MAX_RUN_SIZE ((gsize) 128 << 10)

typedef struct TsParser TsParser;

/* Whole records of one block, valid during the callback. */
typedef struct
{
  TsHeader *header;
  const guint8 *records;
  gsize size;
  guint32 sequence; /* rises through the file, and differs between blocks */
  guint16 cap;
} TsRecords;

typedef struct
{
  void (*header) (TsHeader *header, gpointer data);
  void (*block) (const TsBlock *block, gpointer data);
  void (*records) (const TsRecords *group, gpointer data);
  /* All of @block was read, so its capability's events are complete up to the block's flush. */
  void (*block_end) (const TsBlock *block, gpointer data);
  /* Events of @cap are missing from here on. */
  void (*gap) (guint16 cap, gpointer data);
  void (*damage) (guint64 offset, guint64 bytes_lost, const char *message, gpointer data);
} TsParserSink;

TsParser *ts_parser_new (const TsParserSink *sink, gpointer data);
void ts_parser_free (TsParser *parser);

/* Fails only if the input is no eventlog at all. Damage goes to the sink. */
gboolean ts_parser_push (TsParser *parser, const guint8 *bytes, gsize size, GError **error);

/* The next @size bytes are missing. They are reported as damage, with @cause. */
void ts_parser_skip (TsParser *parser, guint64 size, const char *cause);

/* Whether the last thing pushed was an end marker. */
gboolean ts_parser_is_after_end (const TsParser *parser);

/* For the sink's header callback: where the stream before it stops, and whether that has an end
 * marker. */
gboolean ts_parser_get_previous_end (const TsParser *parser, guint64 *offset);

typedef struct
{
  gboolean truncated; /* the end marker is missing */
  guint64 bytes_left; /* of a record that was cut */
} TsEnding;

gboolean ts_parser_finish (TsParser *parser, TsEnding *ending, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsParser, ts_parser_free)
