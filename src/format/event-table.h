/* The one description of every event type. Decoding, printing and queries all read it. */
#pragma once

#include "format/event.h"

#define TS_MAX_FIELDS 10

typedef enum
{
  TS_FIELD_U8,
  TS_FIELD_U16,
  TS_FIELD_U32,
  TS_FIELD_U64,
  TS_FIELD_BLOCK_SIZE, /* its logarithm in one byte, or itself in two if the payload has room */
  TS_FIELD_TEXT,       /* up to the fields that follow it, or the end */
  TS_FIELD_STRING,     /* up to a NUL */
  TS_FIELD_STRINGS,    /* NUL-terminated strings up to the end */
  TS_FIELD_STACK,      /* a depth in one byte, then 32-bit cost centres, innermost first */
} TsFieldType;

typedef struct
{
  const char *name;
  TsFieldType type;
  gboolean optional; /* older runtimes end the event before it */
} TsField;

typedef struct
{
  const char *name;
  /* The wording of ghc-events, with {field} or {field:style}: see event-text.c. */
  const char *wording;
  TsField fields[TS_MAX_FIELDS + 1];
} TsEventType;

typedef struct
{
  guint64 number; /* for a stack, its depth */
  TsText text;    /* for a stack, its big-endian entries */
} TsValue;

/* NULL if no event has this kind. */
const TsEventType *ts_event_type (guint kind);

gboolean ts_event_type_is_variable (const TsEventType *type);

/* The shortest payload that holds the fields which are not optional. */
guint ts_event_type_min_size (const TsEventType *type);

/* The position of a field, or -1. */
int ts_event_type_find_field (const TsEventType *type, const char *name);

static inline gboolean
ts_field_is_number (const TsField *field)
{
  return field->type <= TS_FIELD_BLOCK_SIZE;
}

/* Fills @values in the table's order and returns how many the event has. The rest are zero. */
guint ts_event_read (const TsEvent *event, TsValue values[TS_MAX_FIELDS]);

/* One field by name, for code that is not hot. Zero if the event ends before it. */
TsValue ts_event_get (const TsEvent *event, const char *field);

/* The info table that a census by info table names with a label such as "0x409f78", or on Windows
 * "0000000000409f78". Otherwise 0. */
guint64 ts_census_label_address (TsText label);
