/* Who is at the other end of a TCP connection on loopback, which SO_PEERCRED cannot say. Both
 * functions give the user who made the socket at @remote that is connected to @local, or
 * TS_NO_USER if there is no such socket or its program has closed it. Only Linux says. */
#pragma once

#include <gio/gio.h>

#define TS_NO_USER ((uid_t) -1)

/* It costs one look-up in the kernel, with sock_diag(7). Some sandboxes lack that. */
uid_t ts_peer_look_up_user (GSocketAddress *local, GSocketAddress *remote);

/* It reads the lists in /proc/net, which have a line for every TCP socket. */
uid_t ts_peer_scan_for_user (GSocketAddress *local, GSocketAddress *remote);
