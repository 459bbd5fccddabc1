#include "gui/driver/desktop.h"

#include <ftw.h>
#include <glib/gstdio.h>
#include <linux/capability.h>
#include <sys/prctl.h>

#define SCREEN "1280x900x24"
#define REGISTRY_NAME "org.a11y.atspi.Registry"
#define CALL_TIMEOUT_MS 60000

static GSList *servers; /* the latest first */
static GStrv environment;
static char *runtime_dir; /* short, because sockets live in it */
static Display *display;

static void
set_variable (const char *name, const char *value)
{
  environment = g_environ_setenv (environment, name, value, TRUE);
}

static void
set_up_child (gpointer unused)
{
  prctl (PR_SET_PDEATHSIG, SIGTERM);
  /* Users cannot raise a priority, and root must not hide an attempt to. */
  prctl (PR_CAPBSET_DROP, CAP_SYS_NICE);
}

GSubprocessLauncher *
ts_desktop_launcher (GSubprocessFlags flags)
{
  GSubprocessLauncher *launcher = g_subprocess_launcher_new (flags);

  g_subprocess_launcher_set_environ (launcher, environment);
  g_subprocess_launcher_set_child_setup (launcher, set_up_child, NULL, NULL);
  return launcher;
}

GSubprocess *
ts_desktop_spawn (GSubprocessLauncher *launcher, const char *const *argv)
{
  g_autoptr (GError) error = NULL;
  GSubprocess *process = g_subprocess_launcher_spawnv (launcher, argv, &error);

  g_assert_no_error (error);
  return process;
}

static GSubprocess *
start_server (const char *const *argv)
{
  g_autoptr (GSubprocessLauncher) launcher =
      ts_desktop_launcher (G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE);

  servers = g_slist_prepend (servers, ts_desktop_spawn (launcher, argv));
  return servers->data;
}

/* Returns the line that the server prints when it is ready. */
static char *
start_and_await (const char *const *argv)
{
  g_autoptr (GDataInputStream) lines =
      g_data_input_stream_new (g_subprocess_get_stdout_pipe (start_server (argv)));
  char *line = g_data_input_stream_read_line (lines, NULL, NULL, NULL);

  g_filter_input_stream_set_close_base_stream (G_FILTER_INPUT_STREAM (lines), FALSE);
  if (line == NULL)
    g_error ("%s did not start", argv[0]);
  return line;
}

static void
start_display (void)
{
  g_autofree char *number = start_and_await ((const char *[]){
      "Xvfb", "-displayfd", "1", "-screen", "0", SCREEN, "-nolisten", "tcp", "-noreset", NULL });
  g_autofree char *name = g_strconcat (":", number, NULL);

  set_variable ("DISPLAY", name);
  display = XOpenDisplay (name);
  g_assert_nonnull (display);

  /* On a busy machine, a key can be down for long enough to repeat. */
  XAutoRepeatOff (display);
  XSync (display, False);
  g_free (start_and_await (
      (const char *[]){ "openbox", "--sm-disable", "--startup", "echo ready", NULL }));
}

static void
start_bus (const char *variable)
{
  const char *config = "--config-file=" TS_GUI_CONFIG_DIR "/bus.conf";
  g_autofree char *address = start_and_await (
      (const char *[]){ "dbus-daemon", config, "--nofork", "--print-address", NULL });

  set_variable (variable, address);
  g_setenv (variable, address, TRUE);
}

static void
start_accessibility (void)
{
  start_bus ("AT_SPI_BUS_ADDRESS");
  start_server ((const char *[]){ TS_ATSPI_REGISTRY, NULL });
  ts_gui_wait_until (dbus_bus_name_has_owner (atspi_get_a11y_bus (), REGISTRY_NAME, NULL));
  atspi_init ();
  atspi_set_timeout (CALL_TIMEOUT_MS, CALL_TIMEOUT_MS);
}

void
ts_desktop_start (void)
{
  if (display != NULL)
    return;
  runtime_dir = g_strdup ("/tmp/threadscope-desktop-XXXXXX");
  g_assert_nonnull (g_mkdtemp (runtime_dir));
  set_variable ("PATH", g_getenv ("PATH"));
  set_variable ("LC_ALL", "C.UTF-8");
  set_variable ("HOME", runtime_dir);
  set_variable ("XDG_RUNTIME_DIR", runtime_dir);
  set_variable ("XDG_CONFIG_DIRS", TS_GUI_CONFIG_DIR);
  start_display ();
  start_bus ("DBUS_SESSION_BUS_ADDRESS");
  start_accessibility ();
}

Display *
ts_desktop_display (void)
{
  return display;
}

static void
stop_server (gpointer server)
{
  g_subprocess_send_signal (server, SIGTERM);
  g_subprocess_wait (server, NULL, NULL);
  g_object_unref (server);
}

static int
remove_entry (const char *path, const struct stat *status, int type, struct FTW *place)
{
  return g_remove (path);
}

void
ts_desktop_stop (void)
{
  if (display == NULL)
    return;
  XCloseDisplay (g_steal_pointer (&display));
  g_slist_free_full (g_steal_pointer (&servers), stop_server);
  nftw (runtime_dir, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
  g_clear_pointer (&runtime_dir, g_free);
  g_clear_pointer (&environment, g_strfreev);
}
