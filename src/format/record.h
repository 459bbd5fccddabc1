/* Turns the records that the parser has vetted into events. Inline, for the loader's hot loop. */
#pragma once

#include "base/bytes.h"
#include "format/header.h"

/* Decoding reads, and ignores, up to this many bytes past a record. */
#define TS_RECORD_OVERREAD 16

/* 7.8.1 and 7.8.2 put "reading an MVar" at 8, and moved the later statuses up. */
static inline guint16
ts_stop_status_from_782 (guint16 status)
{
  if (status == TS_STOP_BLACK_HOLE)
    return TS_STOP_MVAR_READ;
  return status > TS_STOP_BLACK_HOLE && status <= TS_STOP_MVAR_READ ? status - 1 : status;
}

/* Fills in all of @event but its capability, and returns the next record. */
static inline const guint8 *
ts_record_decode (const TsHeader *header, const guint8 *record, TsEvent *event)
{
  gsize id = ts_load_be16 (record);
  const TsLayout *layout = &header->layouts[id];
  const guint8 *payload = record + TS_RECORD_PREFIX;
  gsize size = layout->size;

  event->time = (TsTime) ts_load_be64 (record + 2);
  event->kind = layout->kind;
  if (G_LIKELY (layout->is_inline))
    {
      event->payload = NULL;
      event->thread = ts_load_be32 (payload);
      event->status = ts_load_be16 (payload + 4) & layout->status_mask;
      event->info = ts_load_be32 (payload + 6) & layout->info_mask;
      if (G_UNLIKELY (header->has_782_statuses) && layout->kind == TS_EVENT_STOP_THREAD)
        event->status = ts_stop_status_from_782 (event->status);
      return payload + size;
    }

  if (size == TS_VARIABLE_SIZE)
    {
      size = ts_load_be16 (payload);
      payload += 2;
      if (size < layout->min_size)
        event->kind = TS_EVENT_UNKNOWN;
    }
  event->payload = payload;
  event->size = size;
  event->thread = 0;
  event->info = event->kind == TS_EVENT_UNKNOWN ? id : 0;
  if (event->kind == TS_EVENT_THREAD_LABEL)
    {
      event->thread = ts_load_be32 (payload);
      event->payload += 4;
      event->size -= 4;
    }
  return payload + size;
}
