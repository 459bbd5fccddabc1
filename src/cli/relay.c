#include "cli/relay.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <poll.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "live/gentle-signal.h"
#include "platform/files.h"
#include "platform/process.h"

#define ECHO_US (100 * G_TIME_SPAN_MILLISECOND)

static const int relayed[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM };

typedef struct
{
  int number; /* 0 ends the relay */
  gboolean is_from_terminal;
  pid_t sender;
} Signal;

struct TsRelay
{
  GPid program;
  int terminal; /* open if the program has its own group, and we have a terminal */
  GThread *thread;
  GThread *job_thread;

  Signal last;
  gint64 last_time;
  gboolean is_interrupted; /* the program has had a SIGINT */
  int delayed;             /* the signal for which SIGINT was sent, or 0 */
  gint64 deadline;         /* when to send that signal itself, or 0 */
};

/* Signal handlers write to this pipe, and the relay's thread reads it. The handlers are never
 * removed, so it is never closed. */
static int signals[2] = { -1, -1 };

static void
post (Signal signal)
{
  int saved = errno;
  G_GNUC_UNUSED gssize size = write (signals[1], &signal, sizeof signal);

  errno = saved;
}

static void
on_signal (int number, siginfo_t *info, void *context)
{
  gboolean is_key = number == SIGINT || number == SIGQUIT;

  post ((Signal){ number, is_key && ts_process_signal_is_from_terminal (info), info->si_pid });
}

static void
catch_signal (int number)
{
  sigaction (number,
             &(struct sigaction){ .sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART },
             NULL);
}

static gboolean
has_own_group (const TsRelay *self)
{
  return getpgid (self->program) != getpgrp ();
}

static void
end_gently (TsRelay *self, int number)
{
  if (self->delayed != 0 || !ts_signal_send_gently (self->program, number, self->is_interrupted))
    return;
  self->delayed = number;
  self->deadline = g_get_monotonic_time () + TS_SIGNAL_GRACE_MS * G_TIME_SPAN_MILLISECOND;
}

/* Whether a signal repeats the last one: "timeout" sends each first to us, and then to our whole
 * group. */
static gboolean
is_echo (TsRelay *self, Signal signal)
{
  gint64 now = g_get_monotonic_time ();
  gboolean is_same = !signal.is_from_terminal && signal.number == self->last.number
                     && signal.sender == self->last.sender && now - self->last_time < ECHO_US;

  self->last = signal;
  self->last_time = now;
  return is_same && (signal.number == SIGINT || signal.number == SIGTERM);
}

static void
pass_on (TsRelay *self, Signal signal)
{
  int number = signal.number;

  if (is_echo (self, signal))
    return;
  self->is_interrupted |= number == SIGINT;
  if (number == SIGTERM || number == SIGHUP)
    end_gently (self, number);
  else if (!signal.is_from_terminal && number != SIGTSTP)
    kill (self->program, number);
  /* The terminal has already sent Ctrl+C and its like to a program in our own group. */
  else if (has_own_group (self))
    kill (-self->program, number);
}

static gpointer
relay_signals (gpointer data)
{
  TsRelay *self = data;

  for (;;)
    {
      gint64 left_ms = (self->deadline - g_get_monotonic_time ()) / G_TIME_SPAN_MILLISECOND;
      Signal signal;

      if (self->deadline != 0 && left_ms <= 0)
        {
          kill (self->program, self->delayed);
          self->deadline = 0;
        }
      if (poll (&(struct pollfd){ signals[0], POLLIN }, 1, self->deadline != 0 ? (int) left_ms : -1)
              <= 0
          || read (signals[0], &signal, sizeof signal) != sizeof signal)
        continue;
      if (signal.number == 0)
        return NULL;
      pass_on (self, signal);
    }
}

/* Gives the terminal to group @to, if group @from has it. */
static gboolean
pass_terminal (const TsRelay *self, pid_t from, pid_t to)
{
  return tcgetpgrp (self->terminal) == from && tcsetpgrp (self->terminal, to) == 0;
}

/* The shell knows only our group. So the job stops when the program stops, and the program gets the
 * terminal when it needs it and "fg" has given it to us. This thread ends when the program does. */
static gpointer
control_job (gpointer data)
{
  const TsRelay *self = data;
  sigset_t stopping;
  siginfo_t stop;

  sigemptyset (&stopping);
  sigaddset (&stopping, SIGTTOU);
  pthread_sigmask (SIG_BLOCK, &stopping, NULL);
  while (TS_RETRY (waitid (P_PID, self->program, &stop, WSTOPPED)) == 0)
    {
      if (stop.si_status == SIGSTOP)
        continue;
      if (stop.si_status == SIGTSTP || !pass_terminal (self, getpgrp (), self->program))
        (void) raise (SIGSTOP);
      kill (-self->program, SIGCONT);
    }
  pass_terminal (self, self->program, getpgrp ());
  return NULL;
}

static int
open_terminal (void)
{
  return open ("/dev/tty", O_RDONLY | O_CLOEXEC | O_NONBLOCK);
}

gboolean
ts_relay_needs_own_group (void)
{
  int terminal = open_terminal ();
  gboolean is_foreground = terminal >= 0 && tcgetpgrp (terminal) == getpgrp ();

  if (terminal >= 0)
    close (terminal);
  return !is_foreground;
}

TsRelay *
ts_relay_start (GPid program, GError **error)
{
  TsRelay *self;

  if (!g_unix_open_pipe (signals, FD_CLOEXEC, error)
      || !g_unix_set_fd_nonblocking (signals[1], TRUE, error))
    return NULL;
  self = g_new0 (TsRelay, 1);
  self->program = program;
  self->terminal = has_own_group (self) ? open_terminal () : -1;
  for (gsize i = 0; i < G_N_ELEMENTS (relayed); i++)
    catch_signal (relayed[i]);
  if (self->terminal >= 0)
    {
      catch_signal (SIGTSTP);
      self->job_thread = g_thread_new ("job-control", control_job, self);
    }
  self->thread = g_thread_new ("relay", relay_signals, self);
  return self;
}

int
ts_relay_finish (TsRelay *self, int status)
{
  post ((Signal){ 0 });
  g_thread_join (self->thread);
  g_clear_pointer (&self->job_thread, g_thread_join);
  if (self->terminal >= 0)
    close (self->terminal);
  /* The signal may have been meant for our whole group, and so for what the program started. */
  if (self->delayed != 0 && has_own_group (self))
    kill (-self->program, self->delayed);
  if (self->delayed != 0 && status == -SIGINT)
    status = -self->delayed;
  g_free (self);
  return status;
}

int
ts_relay_mirror (int status)
{
  if (status >= 0)
    return status;
  /* A core dump of ours would overwrite the program's. */
  setrlimit (RLIMIT_CORE, &(struct rlimit){ 0 });
  (void) signal (-status, SIG_DFL);
  (void) raise (-status);
  return 128 - status;
}
