/* Reads events one by one, in the order of their times. One thread at a time may use a reader; any
 * number of readers may read one log at once. It stays valid after its log is released.
 *
 * The functions after ts_event_reader_next () describe the event that it has just moved to. */
#pragma once

#include <glib-object.h>

G_BEGIN_DECLS

#define TS_TYPE_EVENT_READER (ts_event_reader_get_type ())
G_DECLARE_FINAL_TYPE (TsEventReader, ts_event_reader, TS, EVENT_READER, GObject)

/* How many events it gives in all. */
guint64 ts_event_reader_get_n_events (TsEventReader *self);

/* Moves to the next event, or at first to the first. FALSE when none is left. */
gboolean ts_event_reader_next (TsEventReader *self);

/* The name of its type in queries, such as "stop-thread", or "unknown". The string is static. */
const char *ts_event_reader_get_name (TsEventReader *self);

/* In nanoseconds. */
gint64 ts_event_reader_get_time (TsEventReader *self);

/* Its capability, or -1 if it has none. */
int ts_event_reader_get_cap (TsEventReader *self);

/* The thread that it names; failing that, the one running on its capability; or else 0. */
guint32 ts_event_reader_get_thread (TsEventReader *self);

/* The name of its field number @index, from 0, or NULL past the last. The string is static. */
const char *ts_event_reader_get_field (TsEventReader *self, guint index);

/* FALSE, with @value untouched, unless the event has @field and that is a number. */
gboolean ts_event_reader_get_integer (TsEventReader *self, const char *field, guint64 *value);

/* A copy to free with g_free (), or NULL unless the event has @field and that is text. */
char *ts_event_reader_dup_text (TsEventReader *self, const char *field);

/* The bytes of any field but a number, as the log has them, or else NULL. A list of strings has a
 * NUL after each; a stack is of big-endian 32-bit cost centres. They belong to @self, and last
 * until it moves. */
const guint8 *ts_event_reader_get_bytes (TsEventReader *self, const char *field, gsize *size);

/* The event in the words of `threadscope-cli show`. Free it with g_free (). */
char *ts_event_reader_describe (TsEventReader *self);

G_END_DECLS
