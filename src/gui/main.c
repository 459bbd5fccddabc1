#include <glib/gi18n-lib.h>
#include <locale.h>
#include <signal.h>

#include "gui/window/application.h"

int
main (int argc, char **argv)
{
  g_autoptr (TsApplication) application = NULL;

  (void) setlocale (LC_ALL, "");
  bindtextdomain (GETTEXT_PACKAGE, TS_LOCALE_DIR);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);

  /* A file that outgrows its limit is an error to show, not a reason to die. */
  (void) signal (SIGXFSZ, SIG_IGN);

  application = ts_application_new ();
  return g_application_run (G_APPLICATION (application), argc, argv);
}
