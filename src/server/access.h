/* Where a server listens, and whom it answers. Immutable. */
#pragma once

#include <gio/gio.h>

#define TS_DEFAULT_LISTEN "127.0.0.1:6060"

typedef struct
{
  GSocket *socket; /* listening */
  char *url;
  /*< private >*/
  char *host;
  gboolean is_loopback;
  char *token_digest; /* or NULL */
} TsAccess;

/* @listen is HOST:PORT, or a port alone for loopback. @token_path may be NULL for loopback alone.
 * What the user got wrong is a G_OPTION_ERROR. */
TsAccess *ts_access_new (const char *listen, const char *token_path, GError **error);
void ts_access_free (TsAccess *access);

/* Each of these takes the value of its header, or NULL. A hostile web page can point a domain of
 * its own at loopback, so a server on loopback accepts only loopback's names as the Host. On other
 * addresses the token stops such a page. */
gboolean ts_access_allows_host (const TsAccess *access, const char *host);
gboolean ts_access_allows_authorization (const TsAccess *access, const char *authorization);

/* Whether a client whose authorization has passed may read the private pages, such as /stats.
 * Without a token, only the user who started the server may. */
gboolean ts_access_allows_private (const TsAccess *access, GSocketAddress *local,
                                   GSocketAddress *remote);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsAccess, ts_access_free)
