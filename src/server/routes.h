/* The pages of the server. A new one is a function, and a row in routes.c. */
#pragma once

#include "server/request.h"

#define TS_PLAIN_TEXT "text/plain; charset=utf-8"

typedef struct
{
  const char *path;
  const char *const *parameters;
  /* On a worker. An error in TS_ERROR is the client's. */
  gboolean (*answer) (TsRequest *request, GError **error);
  gboolean holds_only_names; /* it shows messages only if the request is trusted, so any may ask */
} TsRoute;

/* NULL if there is none. */
const TsRoute *ts_route_find (const char *path);

extern const TsRoute ts_prof_route;
