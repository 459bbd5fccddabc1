#include "perf/suspended-child.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "platform/files.h"

static gboolean
fail (int cause, GError **error)
{
  g_set_error (error, G_IO_ERROR, g_io_error_from_errno (cause),
               _ ("Could not start the program: %s"), g_strerror (cause));
  return FALSE;
}

/* Our handlers make no sense here, and Python ignores SIGPIPE for itself alone. */
static void
reset_signals (void)
{
  struct sigaction action;

  for (int number = 1; number < NSIG; number++)
    if (sigaction (number, NULL, &action) == 0
        && (action.sa_handler != SIG_IGN || number == SIGPIPE))
      (void) signal (number, SIG_DFL);
}

/* The gate closes on exec, so the parent reads either nothing or the cause of a failure. */
G_NORETURN static void
become (int gate, const char *path, const TsChildCommand *command)
{
  char *const *argv = (char *const *) command->argv;
  char *const *environment = (char *const *) command->environment;
  int cause = 0;

  reset_signals ();
  if (command->set_up != NULL && !command->set_up (command->data))
    cause = errno;
  if (read (gate, &(char){ 0 }, 1) == 1)
    {
      if (cause == 0
          && (environment != NULL ? execve (path, argv, environment) : execv (path, argv)))
        cause = errno;
      send (gate, &cause, sizeof cause, MSG_NOSIGNAL);
    }
  _exit (127);
}

gboolean
ts_suspended_child_start (TsSuspendedChild *child, const TsChildCommand *command, GError **error)
{
  const char *name = command->program != NULL ? command->program : command->argv[0];
  g_autofree char *path = strchr (name, '/') ? g_strdup (name) : g_find_program_in_path (name);
  int ends[2];
  int cause;
  pid_t pid;

  if (path == NULL)
    return fail (ENOENT, error);
  if (!ts_socket_open_pair (ends))
    return fail (errno, error);
  pid = fork ();
  cause = errno;
  close (ends[pid == 0 ? 0 : 1]);
  if (pid == 0)
    become (ends[1], path, command);
  if (pid < 0)
    {
      close (ends[0]);
      return fail (cause, error);
    }
  *child = (TsSuspendedChild){ pid, ends[0] };
  return TRUE;
}

gboolean
ts_suspended_child_release (TsSuspendedChild *child, GError **error)
{
  int cause = 0;

  send (child->gate, "", 1, MSG_NOSIGNAL);
  return TS_RETRY (read (child->gate, &cause, sizeof cause)) <= 0 || fail (cause, error);
}

gboolean
ts_suspended_child_reap (TsSuspendedChild *child, gboolean waits)
{
  int status = 0;

  if (child->pid > 0 && !child->has_ended
      && TS_RETRY (waitpid (child->pid, &status, waits ? 0 : WNOHANG)) != 0)
    {
      child->has_ended = TRUE;
      child->status = WIFSIGNALED (status) ? -WTERMSIG (status) : WEXITSTATUS (status);
    }
  return child->has_ended;
}

void
ts_suspended_child_clear (TsSuspendedChild *child)
{
  if (child->pid == 0)
    return;
  if (!ts_suspended_child_reap (child, FALSE))
    kill (child->pid, SIGKILL);
  ts_suspended_child_reap (child, TRUE);
  close (child->gate);
  child->pid = 0;
}
