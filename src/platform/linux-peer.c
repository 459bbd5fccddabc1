#include "platform/peer.h"

#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <netinet/in.h>
#include <stdio.h>
#include <unistd.h>

typedef struct
{
  struct nlmsghdr header;
  struct inet_diag_req_v2 body;
} Question;

typedef struct
{
  struct nlmsghdr header;
  struct inet_diag_msg body;
} Answer;

static void
store_address (GSocketAddress *address, __be32 *host, __be16 *port)
{
  GInetSocketAddress *place = G_INET_SOCKET_ADDRESS (address);
  GInetAddress *number = g_inet_socket_address_get_address (place);

  memcpy (host, g_inet_address_to_bytes (number), g_inet_address_get_native_size (number));
  *port = g_htons (g_inet_socket_address_get_port (place));
}

/* The kernel answers while it is being asked. The answer's optional parts are cut off. */
static gboolean
ask_kernel (const Question *question, Answer *answer)
{
  int fd = socket (AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG);
  gboolean is_answered = fd >= 0 && send (fd, question, sizeof *question, 0) == sizeof *question
                         && recv (fd, answer, sizeof *answer, MSG_DONTWAIT) == sizeof *answer
                         && answer->header.nlmsg_type == SOCK_DIAG_BY_FAMILY;

  if (fd >= 0)
    close (fd);
  return is_answered;
}

uid_t
ts_peer_look_up_user (GSocketAddress *local, GSocketAddress *remote)
{
  Question question = {
    .header = { .nlmsg_len = sizeof question,
                .nlmsg_type = SOCK_DIAG_BY_FAMILY,
                .nlmsg_flags = NLM_F_REQUEST },
    .body = { .sdiag_family = g_socket_address_get_family (remote),
              .sdiag_protocol = IPPROTO_TCP,
              .id.idiag_cookie = { INET_DIAG_NOCOOKIE, INET_DIAG_NOCOOKIE } },
  };
  struct inet_diag_sockid *id = &question.body.id;
  Answer answer;

  store_address (remote, id->idiag_src, &id->idiag_sport);
  store_address (local, id->idiag_dst, &id->idiag_dport);
  /* Once the peer has closed its socket, the answer may have no inode and root's id, or be about a
   * socket that listens on the same port. */
  if (!ask_kernel (&question, &answer) || answer.body.idiag_inode == 0
      || answer.body.id.idiag_dport != id->idiag_dport)
    return TS_NO_USER;
  return answer.body.idiag_uid;
}

/* The lists print each 32 bits of an address as a number in the machine's byte order. */
static void
append_address (GString *out, GSocketAddress *address, gboolean as_ipv6)
{
  gboolean is_ipv4 = g_socket_address_get_family (address) == G_SOCKET_FAMILY_IPV4;
  __be32 host[4] = { 0, 0, g_htonl (0xffff) };
  __be16 port;

  store_address (address, is_ipv4 ? &host[3] : host, &port);
  for (guint i = as_ipv6 ? 0 : 3; i < G_N_ELEMENTS (host); i++)
    g_string_append_printf (out, "%08X", host[i]);
  g_string_append_printf (out, ":%04X ", g_ntohs (port));
}

static uid_t
scan_list (GSocketAddress *local, GSocketAddress *remote, gboolean is_ipv6)
{
  FILE *list = fopen (is_ipv6 ? "/proc/net/tcp6" : "/proc/net/tcp", "re");
  g_autoptr (GString) wanted = g_string_new (": ");
  uid_t user = TS_NO_USER;
  char line[256];

  if (list == NULL)
    return TS_NO_USER;
  append_address (wanted, remote, is_ipv6);
  append_address (wanted, local, is_ipv6);
  while (user == TS_NO_USER && fgets (line, sizeof line, list) != NULL)
    {
      const char *found = strstr (line, wanted->str);
      char uid[16];
      char inode[2];

      if (found != NULL
          && sscanf (found + wanted->len, "%*s %*s %*s %*s %15s %*s %1s", uid, inode) == 2
          && *inode != '0')
        user = g_ascii_strtoull (uid, NULL, 10);
    }
  (void) fclose (list);
  return user;
}

/* A socket for IPv6 can also connect to an address of IPv4. */
uid_t
ts_peer_scan_for_user (GSocketAddress *local, GSocketAddress *remote)
{
  uid_t user = g_socket_address_get_family (remote) == G_SOCKET_FAMILY_IPV4
                   ? scan_list (local, remote, FALSE)
                   : TS_NO_USER;

  return user != TS_NO_USER ? user : scan_list (local, remote, TRUE);
}
