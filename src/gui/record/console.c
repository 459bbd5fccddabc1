/* The program writes to a pseudo-terminal, because it would buffer its lines if it wrote to a pipe.
 * Only the last bytes are kept, and a timer shows them, so heavy output costs no more than light
 * output. */
#include "gui/record/console.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <glib/gi18n-lib.h>
#include <termios.h>
#include <unistd.h>

#include "base/text.h"
#include "gui/tasks/timer.h"

#define KEPT_BYTES 16384
#define SHOW_MS 100

struct _TsConsole
{
  GtkTextView parent;
  GString *tail;
  GtkTextMark *end;
  int terminal; /* open while there is a reader */
  guint reader;
  guint shower;
};

G_DEFINE_FINAL_TYPE (TsConsole, ts_console, GTK_TYPE_TEXT_VIEW)

static void
stop_reading (TsConsole *self)
{
  if (self->reader != 0)
    close (self->terminal);
  g_clear_handle_id (&self->reader, g_source_remove);
}

static void
show_tail (TsConsole *self)
{
  g_autofree char *text = ts_text_to_utf8 ((TsText){ self->tail->str, self->tail->len });

  gtk_text_buffer_set_text (gtk_text_view_get_buffer (GTK_TEXT_VIEW (self)), text, -1);
  gtk_text_view_scroll_mark_onscreen (GTK_TEXT_VIEW (self), self->end);
}

static gboolean
on_output (int terminal, GIOCondition condition, gpointer data)
{
  TsConsole *self = data;
  char bytes[KEPT_BYTES];
  gssize size = read (terminal, bytes, sizeof bytes);

  if (size <= 0)
    {
      if (size == 0 || errno != EINTR)
        stop_reading (self);
      return self->reader != 0;
    }
  g_string_append_len (self->tail, bytes, size);
  if (self->tail->len > KEPT_BYTES)
    g_string_erase (self->tail, 0, (gssize) self->tail->len - KEPT_BYTES);
  ts_timer_start (&self->shower, SHOW_MS, G_CALLBACK (show_tail), self);
  return G_SOURCE_CONTINUE;
}

/* Returns the program's end, or -1. Unlike openpty (), these calls are the same on every system. */
static int
open_terminal (int *our_end)
{
  int program_end = -1;

  *our_end = posix_openpt (O_RDWR | O_NOCTTY);
  if (*our_end < 0)
    return -1;
  if (grantpt (*our_end) == 0 && unlockpt (*our_end) == 0)
    program_end = open (ptsname (*our_end), O_RDWR | O_NOCTTY | O_CLOEXEC);
  if (program_end < 0)
    close (*our_end);
  return program_end;
}

int
ts_console_open (TsConsole *self, GError **error)
{
  struct termios mode;
  int program_end;

  stop_reading (self);
  g_string_truncate (self->tail, 0);
  gtk_text_buffer_set_text (gtk_text_view_get_buffer (GTK_TEXT_VIEW (self)), "", 0);
  program_end = open_terminal (&self->terminal);
  if (program_end < 0)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_FAILED,
                   _ ("Could not open a terminal for the program: %s"), g_strerror (errno));
      return -1;
    }
  fcntl (self->terminal, F_SETFD, FD_CLOEXEC);
  tcgetattr (program_end, &mode);
  cfmakeraw (&mode);
  tcsetattr (program_end, TCSANOW, &mode);

  self->reader = g_unix_fd_add_full (G_PRIORITY_DEFAULT_IDLE, self->terminal, G_IO_IN | G_IO_HUP,
                                     on_output, self, NULL);
  return program_end;
}

static void
ts_console_destroy (GtkWidget *widget)
{
  TsConsole *self = TS_CONSOLE (widget);

  stop_reading (self);
  g_clear_handle_id (&self->shower, g_source_remove);
  GTK_WIDGET_CLASS (ts_console_parent_class)->destroy (widget);
}

static void
ts_console_finalize (GObject *object)
{
  g_string_free (TS_CONSOLE (object)->tail, TRUE);
  G_OBJECT_CLASS (ts_console_parent_class)->finalize (object);
}

static void
ts_console_class_init (TsConsoleClass *class)
{
  G_OBJECT_CLASS (class)->finalize = ts_console_finalize;
  GTK_WIDGET_CLASS (class)->destroy = ts_console_destroy;
}

static void
ts_console_init (TsConsole *self)
{
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (GTK_TEXT_VIEW (self));
  GtkTextIter end;

  gtk_text_buffer_get_end_iter (buffer, &end);
  self->end = gtk_text_buffer_create_mark (buffer, NULL, &end, FALSE);
  self->tail = g_string_new (NULL);
}
