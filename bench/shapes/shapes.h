/* The shapes of log that bench-synthesize writes. Its table says what @size counts. */
#pragma once

#include "format/writer.h"

#define ADD(writer, kind, time, cap, ...)                                                          \
  ts_writer_add_fields (writer, kind, time, cap, (const TsValue[]){ __VA_ARGS__ },                 \
                        sizeof ((const TsValue[]){ __VA_ARGS__ }) / sizeof (TsValue))
#define NUMBER(value)                                                                              \
  {                                                                                                \
    .number = (value)                                                                              \
  }
#define TEXT(string)                                                                               \
  {                                                                                                \
    .text = ts_text (string)                                                                       \
  }

void write_samples (TsWriter *writer, GRand *random, guint64 size);
void write_censuses (TsWriter *writer, GRand *random, guint64 size);
void write_threads (TsWriter *writer, GRand *random, guint64 size);
void write_64_caps (TsWriter *writer, GRand *random, guint64 size);
void write_256_caps (TsWriter *writer, GRand *random, guint64 size);
void write_messages (TsWriter *writer, GRand *random, guint64 size);
void write_collections (TsWriter *writer, GRand *random, guint64 size);
void write_week (TsWriter *writer, GRand *random, guint64 size);
