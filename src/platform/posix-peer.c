/* POSIX cannot say who owns a TCP socket, so no peer passes for the user. */
#include "platform/peer.h"

uid_t
ts_peer_look_up_user (GSocketAddress *local, GSocketAddress *remote)
{
  return TS_NO_USER;
}

uid_t
ts_peer_scan_for_user (GSocketAddress *local, GSocketAddress *remote)
{
  return TS_NO_USER;
}
