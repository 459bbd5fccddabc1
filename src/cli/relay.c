#include "cli/relay.h"

#include <errno.h>
#include <signal.h>
#include <sys/resource.h>

static volatile sig_atomic_t target;
static volatile sig_atomic_t missed;

/* The terminal's keys reach the program by themselves, and a second SIGINT would make its runtime
 * quit without writing out its buffers. */
static void
relay (int number, siginfo_t *info, void *context)
{
  int saved = errno;

  if (target <= 0)
    missed = number;
  else if (info->si_code != SI_KERNEL || number == SIGHUP)
    kill (target, number);
  errno = saved;
}

void
ts_relay_add (int number)
{
  sigaction (number,
             &(struct sigaction){ .sa_sigaction = relay, .sa_flags = SA_SIGINFO | SA_RESTART },
             NULL);
}

int
ts_relay_set_target (GPid program)
{
  target = program;
  return missed;
}

GPid
ts_relay_get_target (void)
{
  return target;
}

int
ts_relay_die_of (int number)
{
  /* Our core would replace the program's. */
  setrlimit (RLIMIT_CORE, &(struct rlimit){ 0 });
  (void) signal (number, SIG_DFL);
  (void) raise (number);
  return 128 + number;
}
