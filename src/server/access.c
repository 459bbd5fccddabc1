#include "server/access.h"

#include <glib/gi18n-lib.h>
#include <unistd.h>

#include "platform/peer.h"

#define MAX_TOKEN_FILE 4096
#define BACKLOG 128
#define BEARER "Bearer "
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static char *
digest_of (const char *token)
{
  g_autofree char *bare = g_strstrip (g_strdup (token));

  return g_compute_checksum_for_string (G_CHECKSUM_SHA256, bare, -1);
}

static gboolean
is_token (const char *text)
{
  for (const char *c = text; *c != '\0'; c++)
    if (!g_ascii_isgraph (*c))
      return FALSE;
  return *text != '\0';
}

static char *
read_token_digest (const char *path, GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFileInputStream) stream = g_file_read (file, NULL, error);
  g_autofree char *name = g_filename_display_name (path);
  char text[MAX_TOKEN_FILE + 2] = "";
  char *token = text;
  gsize size;

  if (stream == NULL
      || !g_input_stream_read_all (G_INPUT_STREAM (stream), text, MAX_TOKEN_FILE + 1, &size, NULL,
                                   error))
    return NULL;
  if (g_str_has_prefix (text, BYTE_ORDER_MARK))
    token += strlen (BYTE_ORDER_MARK);
  if (size <= MAX_TOKEN_FILE && strlen (text) == size && is_token (g_strstrip (token)))
    return digest_of (token);
  g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
               _ ("%s must hold the token alone: one word of ASCII, of up to %d bytes"), name,
               MAX_TOKEN_FILE);
  return NULL;
}

static GNetworkAddress *
parse_listen (const char *listen, GError **error)
{
  g_autofree char *typed = g_strstrip (g_utf8_make_valid (listen, -1));
  const char *colon = strrchr (typed, ':');
  g_autofree char *host =
      colon != NULL && colon > typed ? g_strndup (typed, colon - typed) : g_strdup ("127.0.0.1");
  g_autoptr (GSocketConnectable) named = g_network_address_parse (host, 0, NULL);
  guint64 port;

  if (named != NULL && strchr (host, '/') == NULL
      && g_ascii_string_to_unsigned (colon != NULL ? colon + 1 : typed, 10, 0, G_MAXUINT16, &port,
                                     NULL))
    return G_NETWORK_ADDRESS (
        g_network_address_new (g_network_address_get_hostname (G_NETWORK_ADDRESS (named)), port));
  g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
               _ ("--listen takes HOST:PORT, such as %s, and not “%s”"), TS_DEFAULT_LISTEN, typed);
  return NULL;
}

static gboolean
is_localhost (const char *name)
{
  return g_ascii_strcasecmp (name, "localhost") == 0;
}

static GSocketAddress *
resolve (GNetworkAddress *named, GError **error)
{
  g_autoptr (GSocketAddressEnumerator) addresses = NULL;

  if (is_localhost (g_network_address_get_hostname (named)))
    return g_inet_socket_address_new_from_string ("127.0.0.1", g_network_address_get_port (named));
  addresses = g_socket_connectable_enumerate (G_SOCKET_CONNECTABLE (named));
  return g_socket_address_enumerator_next (addresses, NULL, error);
}

static gboolean
listen_on (TsAccess *access, GSocketAddress *address, GError **error)
{
  g_autoptr (GSocketAddress) bound = NULL;
  g_autofree char *place = NULL;

  access->socket = g_socket_new (g_socket_address_get_family (address), G_SOCKET_TYPE_STREAM,
                                 G_SOCKET_PROTOCOL_DEFAULT, error);
  if (access->socket == NULL || !g_socket_bind (access->socket, address, TRUE, error))
    return FALSE;
  g_socket_set_listen_backlog (access->socket, BACKLOG);
  if (g_socket_listen (access->socket, error))
    bound = g_socket_get_local_address (access->socket, error);
  if (bound == NULL)
    return FALSE;
  place =
      g_inet_address_to_string (g_inet_socket_address_get_address (G_INET_SOCKET_ADDRESS (bound)));
  access->url =
      g_uri_join (G_URI_FLAGS_NONE, "http", NULL, place,
                  g_inet_socket_address_get_port (G_INET_SOCKET_ADDRESS (bound)), "/", NULL, NULL);
  return TRUE;
}

TsAccess *
ts_access_new (const char *listen, const char *token_path, GError **error)
{
  g_autoptr (TsAccess) access = g_new0 (TsAccess, 1);
  g_autoptr (GNetworkAddress) named = parse_listen (listen, error);
  g_autoptr (GSocketAddress) address = named != NULL ? resolve (named, error) : NULL;

  if (address == NULL)
    return NULL;
  access->host = g_strdup (g_network_address_get_hostname (named));
  access->is_loopback = g_inet_address_get_is_loopback (
      g_inet_socket_address_get_address (G_INET_SOCKET_ADDRESS (address)));
  if (token_path == NULL && !access->is_loopback)
    {
      g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                   _ ("Other machines could reach %s, so it needs --token-file"), access->host);
      return NULL;
    }
  if (token_path != NULL && (access->token_digest = read_token_digest (token_path, error)) == NULL)
    return NULL;
  return listen_on (access, address, error) ? g_steal_pointer (&access) : NULL;
}

void
ts_access_free (TsAccess *access)
{
  g_clear_object (&access->socket);
  g_free (access->url);
  g_free (access->host);
  g_free (access->token_digest);
  g_free (access);
}

/* Any port passes, since a tunnel changes it. */
gboolean
ts_access_allows_host (const TsAccess *access, const char *host)
{
  g_autoptr (GSocketConnectable) named =
      host != NULL ? g_network_address_parse (host, 0, NULL) : NULL;
  const char *name =
      named != NULL ? g_network_address_get_hostname (G_NETWORK_ADDRESS (named)) : "";
  g_autoptr (GInetAddress) address = g_inet_address_new_from_string (name);

  return !access->is_loopback || is_localhost (name) || g_ascii_strcasecmp (name, access->host) == 0
         || (address != NULL && g_inet_address_get_is_loopback (address));
}

/* Whole digests are compared, so the time tells nothing of the token, not even its length. */
gboolean
ts_access_allows_authorization (const TsAccess *access, const char *authorization)
{
  g_autofree char *digest = NULL;
  volatile int difference = 0;

  if (access->token_digest == NULL)
    return TRUE;
  if (authorization == NULL || g_ascii_strncasecmp (authorization, BEARER, strlen (BEARER)) != 0)
    return FALSE;
  digest = digest_of (authorization + strlen (BEARER));
  for (gsize i = 0; digest[i] != '\0'; i++)
    difference |= digest[i] ^ access->token_digest[i];
  return difference == 0;
}

gboolean
ts_access_allows_private (const TsAccess *access, GSocketAddress *local, GSocketAddress *remote)
{
  uid_t user;

  if (access->token_digest != NULL)
    return TRUE;
  user = ts_peer_look_up_user (local, remote);
  return (user != TS_NO_USER ? user : ts_peer_scan_for_user (local, remote)) == geteuid ();
}
