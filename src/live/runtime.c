#include "live/runtime.h"

#include <gio/gio.h>
#include <glib/gi18n-lib.h>

#include "base/text.h"

#define ELF_MAGIC "\177ELF"
#define MACH_O_MAGIC "\xcf\xfa\xed\xfe"
#define COMPLAINT "the flag %s requires the program to be built with "
#define MAX_LIBRARY_NAME 80

static const char *
find (TsText file, const char *text)
{
  return memmem (file.bytes, file.length, text, strlen (text));
}

/* A runtime holds the complaint about a missing feature only if it lacks that feature. Unlike
 * symbols, these survive strip. */
static gboolean
read_static (TsText file, TsRuntime *runtime)
{
  if (find (file, "(\"GHC RTS\", \"YES\")") == NULL)
    return FALSE;
  runtime->logs = find (file, COMPLAINT "-eventlog") == NULL;
  runtime->is_threaded = find (file, COMPLAINT "-threaded") == NULL;
  runtime->profiles = find (file, COMPLAINT "-prof") == NULL;
  runtime->is_9_2 = find (file, "eventlog-flush-interval") != NULL;
  runtime->has_eras = find (file, "automatic-era-increment") != NULL;
  /* The unix package has the name in an error message. */
  runtime->can_fork = find (file, "forkProcess") != NULL;
  return TRUE;
}

/* From the library's name, such as libHSrts_thr_l-ghc9.0.2.so or libHSrts-1.0.2_thr-ghc9.6.6.so. */
static gboolean
read_dynamic (TsText file, TsRuntime *runtime)
{
  const char *start = find (file, "libHSrts");
  g_autofree char *name = NULL;
  const char *version;
  char *dot;
  guint64 release;

  if (start == NULL)
    return FALSE;
  name = g_strndup (start, MIN (MAX_LIBRARY_NAME, file.length - (gsize) (start - file.bytes)));
  version = strstr (name, "-ghc");
  if (version == NULL)
    return FALSE;
  release = 100 * g_ascii_strtoull (version + strlen ("-ghc"), &dot, 10);
  release += *dot == '.' ? g_ascii_strtoull (dot + 1, NULL, 10) : 0;

  runtime->is_threaded = strstr (name, "_thr") != NULL;
  runtime->profiles = strstr (name, "_p") != NULL;
  runtime->logs = release >= 904 || runtime->profiles || strstr (name, "_l") != NULL
                  || strstr (name, "_debug") != NULL;
  runtime->is_9_2 = release >= 902;
  runtime->has_eras = release >= 910;
  runtime->can_fork = find (file, "libHSunix") != NULL || find (file, "forkProcess") != NULL;
  return TRUE;
}

gboolean
ts_runtime_read (const char *path, TsRuntime *runtime, GError **error)
{
  g_autoptr (GMappedFile) mapped = g_mapped_file_new (path, FALSE, error);
  TsText file;

  if (mapped == NULL)
    return FALSE;
  file = (TsText){ g_mapped_file_get_contents (mapped), g_mapped_file_get_length (mapped) };
  if ((ts_text_has_prefix (file, ts_text (ELF_MAGIC))
       || ts_text_has_prefix (file, ts_text (MACH_O_MAGIC)))
      && (read_static (file, runtime) || read_dynamic (file, runtime)))
    return TRUE;
  g_set_error_literal (
      error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
      ts_text_has_prefix (file, ts_text ("#!"))
          ? _ ("This is a script, not a program built by GHC. Name the program that it starts")
          : _ ("This is not a program built by GHC, so it cannot write an eventlog"));
  return FALSE;
}
