/* One request as its route sees it: on a worker, and with no HTTP in sight. */
#pragma once

#include "base/output.h"
#include "server/served-log.h"

#define TS_REQUEST_ERROR (g_quark_from_static_string ("ts-request-error"))

enum
{
  TS_REQUEST_ERROR_FORBIDDEN
};

typedef struct
{
  TsServedLog *served_log;
  const char *title; /* of the log; UTF-8 */
  char *path;
  GHashTable *parameters; /* by name in lower case; all are valid UTF-8 */
  GCancellable *cancellable;
  gboolean is_trusted;    /* it has the token, or comes from the user who started the server */
  gboolean is_cross_site; /* a browser sent it for a page of another site */
  /* The route fills in the rest. */
  TsOutput *output;
  GBytes *body; /* in place of the output */
  const char *media_type;
  const char *file_name; /* for a download */
  TsLogWindow *window;   /* that the reply covers, or NULL */
} TsRequest;

/* Reads @query, which may be NULL. A name that @known lacks is an error, and so is one that is
 * given twice. */
GHashTable *ts_parameters_parse (const char *query, const char *const *known, GError **error);

/* NULL if it is absent. */
const char *ts_request_get_text (const TsRequest *request, const char *name);

/* These leave @value alone if the parameter is absent. A time without a unit is seconds; a flag
 * without a value is on. */
gboolean ts_request_get_time (const TsRequest *request, const char *name, TsRange limits,
                              TsTime *value, GError **error);
gboolean ts_request_get_int (const TsRequest *request, const char *name, int *value,
                             GError **error);
gboolean ts_request_get_real (const TsRequest *request, const char *name, double *value,
                              GError **error);
gboolean ts_request_get_flag (const TsRequest *request, const char *name, gboolean *value,
                              GError **error);

/* Sets the window to what "last", "from" and "to" ask for, or else to all that is held. */
gboolean ts_request_look_back (TsRequest *request, GError **error);

/* Sets @error to TS_ERROR_BAD_VALUE, and returns FALSE. */
G_GNUC_PRINTF (2, 3) gboolean ts_refuse (GError **error, const char *format, ...);
