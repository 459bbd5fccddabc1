/* Starts "threadscope-cli serve" on loopback, and talks HTTP to it. */
#pragma once

#include "support/files.h"
#include "support/run.h"

typedef struct
{
  GSubprocess *process;
  GDataInputStream *out; /* after the line with the URL */
  char *url;
} TsServing;

/* @variable, unless it is NULL, is set in its environment. */
TsServing *ts_serving_start (const char *variable, const char *value, const char *const *arguments);
#define ts_serve(...) ts_serving_start (NULL, NULL, (const char *const[]){ __VA_ARGS__, NULL })

/* Unless it has ended, it must end well on SIGTERM. */
void ts_serving_free (TsServing *serving);

/* Sends @text as it is. */
GSocketConnection *ts_serving_send (const TsServing *serving, const char *text);

/* Sends a GET. @headers, or NULL, replace the Host header; each ends in CRLF. */
GSocketConnection *ts_serving_ask (const TsServing *serving, const char *target,
                                   const char *headers);

typedef struct
{
  int status;
  char *head;
  const char *body; /* with a NUL after it */
  gsize size;
} TsReply;

/* Takes @connection. */
TsReply *ts_reply_read (GSocketConnection *connection);
void ts_reply_free (TsReply *reply);
TsRange ts_reply_get_range (const TsReply *reply, const char *header);

#define ts_get(serving, target) ts_reply_read (ts_serving_ask (serving, target, NULL))

/* Asserts the status, and that the head or the body has @part. */
void ts_expect (const TsServing *serving, const char *target, int status, const char *part);

/* Asks until it is so. */
void ts_await (const TsServing *serving, const char *target, int status, const char *part);

/* Makes the file at @path grow by those bytes of @log. */
void ts_append_part (const char *path, GBytes *log, gsize from, gsize to);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsServing, ts_serving_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsReply, ts_reply_free)
