#include "perf/z-decode.h"

#include <string.h>

#define MAX_TUPLE 64

static const char after_small_z[128] = {
  ['a'] = '&', ['b'] = '|', ['c'] = '^', ['d'] = '$', ['e'] = '=', ['g'] = '>',  ['h'] = '#',
  ['i'] = '.', ['l'] = '<', ['m'] = '-', ['n'] = '!', ['p'] = '+', ['q'] = '\'', ['r'] = '\\',
  ['s'] = '/', ['t'] = '*', ['u'] = '_', ['v'] = '%', ['z'] = 'z',
};

static const char after_capital_z[128] = {
  ['L'] = '(', ['R'] = ')', ['M'] = '[', ['N'] = ']', ['C'] = ':', ['Z'] = 'Z',
};

/* Each of these two begins at a digit, and returns what follows the escape, or NULL. */

static const char *
decode_code_point (const char *digits, GString *out)
{
  char *end;
  guint64 code = g_ascii_strtoull (digits, &end, 16);

  if (*end != 'U' || code == 0 || code > G_MAXUINT32 || !g_unichar_validate ((gunichar) code))
    return NULL;
  g_string_append_unichar (out, (gunichar) code);
  return end + 1;
}

static const char *
decode_tuple (const char *digits, GString *out)
{
  char *end;
  guint64 arity = g_ascii_strtoull (digits, &end, 10);
  gboolean is_unboxed = *end == 'H';

  if ((*end != 'T' && !is_unboxed) || arity > MAX_TUPLE)
    return NULL;
  g_string_append (out, is_unboxed ? "(#" : "(");
  if (is_unboxed && arity == 1)
    g_string_append_c (out, ' ');
  for (guint64 i = 1; i < arity; i++)
    g_string_append_c (out, ',');
  g_string_append (out, is_unboxed ? "#)" : ")");
  return end + 1;
}

static const char *
decode_next (const char *at, GString *out)
{
  char plain;

  if (!g_ascii_isalnum (at[0]))
    return NULL;
  if (at[0] != 'z' && at[0] != 'Z')
    {
      g_string_append_c (out, at[0]);
      return at + 1;
    }
  if (g_ascii_isdigit (at[1]))
    return at[0] == 'z' ? decode_code_point (at + 1, out) : decode_tuple (at + 1, out);
  if (!g_ascii_isalpha (at[1]))
    return NULL;
  plain = (at[0] == 'z' ? after_small_z : after_capital_z)[(guchar) at[1]];
  if (plain == '\0')
    return NULL;
  g_string_append_c (out, plain);
  return at + 2;
}

char *
ts_z_decode (const char *encoded)
{
  GString *out = g_string_new (NULL);

  while (encoded != NULL && *encoded != '\0')
    encoded = decode_next (encoded, out);
  return g_string_free (out, encoded == NULL);
}

static gboolean
is_module (const char *text)
{
  gboolean is_at_start = TRUE;

  /* GHC wraps main in a module of this name. */
  if (strcmp (text, ":Main") == 0)
    return TRUE;
  for (; *text != '\0'; text = g_utf8_next_char (text))
    {
      gunichar c = g_utf8_get_char (text);

      if (is_at_start ? !g_unichar_isupper (c) && !g_unichar_istitle (c)
                      : c < 128 && !g_ascii_isalnum (*text) && strchr ("._'", *text) == NULL)
        return FALSE;
      is_at_start = c == '.';
    }
  return !is_at_start;
}

/* The first @length bytes of @symbol should be "[package_]Module_name". */
static gboolean
parse_stem (const char *symbol, gsize length, TsHaskellName *name)
{
  g_autofree char *stem = g_strndup (symbol, length);
  g_auto (GStrv) parts = g_strsplit (stem, "_", 4);
  guint n = g_strv_length (parts);
  g_auto (TsHaskellName) found = { 0 };

  if ((n != 2 && n != 3) || parts[0][0] == '\0' || parts[n - 1][0] == '\0')
    return FALSE;
  found.package = ts_z_decode (n == 3 ? parts[0] : "");
  found.module = ts_z_decode (parts[n - 2]);
  found.name = ts_z_decode (parts[n - 1]);
  if (found.package == NULL || found.module == NULL || found.name == NULL
      || !is_module (found.module))
    return FALSE;
  *name = found;
  found = (TsHaskellName){ 0 };
  return TRUE;
}

gboolean
ts_haskell_name_parse (const char *symbol, TsHaskellName *name)
{
  static const char *const suffixes[] = { "_con_info", "_con_entry", "_info",        "_entry",
                                          "_slow",     "_closure",   "_closure_tbl", "_bytes" };

  if (g_str_has_prefix (symbol, "stg_"))
    return FALSE;
  for (gsize i = 0; i < G_N_ELEMENTS (suffixes); i++)
    if (g_str_has_suffix (symbol, suffixes[i])
        && parse_stem (symbol, strlen (symbol) - strlen (suffixes[i]), name))
      return TRUE;
  return FALSE;
}

void
ts_haskell_name_clear (TsHaskellName *name)
{
  g_clear_pointer (&name->package, g_free);
  g_clear_pointer (&name->module, g_free);
  g_clear_pointer (&name->name, g_free);
}
