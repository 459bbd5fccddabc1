#include "base/text-file.h"

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <threadscope/error.h>

#include "base/units.h"

#define BYTE_ORDER_MARK 0xfeff
#define PARAGRAPH_SEPARATOR 0x2029

static char *
decode (const char *bytes, gsize size)
{
  GString *text = g_string_sized_new (size);

  for (const char *at = bytes, *end = bytes + size; at < end;)
    {
      gunichar c = g_utf8_get_char_validated (at, end - at);
      gboolean is_valid = g_unichar_validate (c);
      gboolean is_first = at == bytes;

      c = is_valid ? c : (guchar) *at;
      at = is_valid ? g_utf8_next_char (at) : at + 1;
      if ((c == BYTE_ORDER_MARK && is_first) || (c == '\r' && at < end && *at == '\n'))
        continue;
      g_string_append_unichar (text, c == 0 || c == '\r' || c == PARAGRAPH_SEPARATOR ? ' ' : c);
    }
  return g_string_free (text, FALSE);
}

char *
ts_source_file_read (const char *path, GError **error)
{
  g_autofree char *bytes = NULL;
  GStatBuf status;
  gsize size;

  if (g_stat (path, &status) == 0 && status.st_size > TS_LARGEST_SOURCE)
    {
      g_set_error (error, TS_ERROR, TS_ERROR_LIMIT, _ ("The file has %s, and the limit is %s."),
                   ts_format_bytes ((double) status.st_size).text,
                   ts_format_bytes (TS_LARGEST_SOURCE).text);
      return NULL;
    }
  if (!g_file_get_contents (path, &bytes, &size, error))
    return NULL;
  if (g_str_has_prefix (bytes, "\xff\xfe") || g_str_has_prefix (bytes, "\xfe\xff"))
    {
      g_autofree char *wide =
          g_convert (bytes, (gssize) size, "UTF-8", "UTF-16", NULL, &size, error);

      return wide != NULL ? decode (wide, size) : NULL;
    }
  return decode (bytes, size);
}

gboolean
ts_file_is_newer (const char *path, const char *other)
{
  GStatBuf first, second;

  return g_stat (path, &first) == 0 && g_stat (other, &second) == 0
         && first.st_mtime > second.st_mtime;
}

/* Returns whether @word names the file. */
static gboolean
fill_word (const char *word, const char *path, guint line, guint column, GString *out)
{
  gboolean has_file = FALSE;

  for (const char *at = word; *at != '\0'; at++)
    {
      if (*at != '%' || at[1] == '\0' || strchr ("flc%", at[1]) == NULL)
        {
          g_string_append_c (out, *at);
          continue;
        }
      at++;
      has_file |= *at == 'f';
      if (*at == 'f' || *at == '%')
        g_string_append (out, *at == 'f' ? path : "%");
      else
        g_string_append_printf (out, "%u", *at == 'l' ? line : column);
    }
  return has_file;
}

GStrv
ts_editor_command (const char *template, const char *path, guint line, guint column, GError **error)
{
  g_autoptr (GStrvBuilder) command = g_strv_builder_new ();
  g_auto (GStrv) words = NULL;
  gboolean has_file = FALSE;

  g_return_val_if_fail (g_path_is_absolute (path), NULL);

  if (!g_shell_parse_argv (template, NULL, &words, error))
    return NULL;
  for (gsize i = 0; words[i] != NULL; i++)
    {
      gboolean is_at_home = g_str_has_prefix (words[i], "~/");
      g_autoptr (GString) word = g_string_new (is_at_home ? g_get_home_dir () : "");
      gboolean is_file = fill_word (words[i] + is_at_home, path, line, column, word);

      /* A word with spaces is a script for some shell, in which the file's name would be code. */
      if (is_file && (i == 0 || strpbrk (words[i], " \t\n") != NULL))
        {
          g_set_error (error, TS_ERROR, TS_ERROR_BAD_VALUE, "%s",
                       /* xgettext:no-c-format */
                       _ ("%f must come after the program, and not inside a quoted command."));
          return NULL;
        }
      has_file |= is_file;
      g_strv_builder_add (command, word->str);
    }
  if (!has_file)
    g_strv_builder_add (command, path);
  return g_strv_builder_end (command);
}
