#include "server/request.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <threadscope/error.h>

#include "base/units.h"

gboolean
ts_refuse (GError **error, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_propagate_error (error, g_error_new_valist (TS_ERROR, TS_ERROR_BAD_VALUE, format, arguments));
  va_end (arguments);
  return FALSE;
}

static char *
decode (const char *encoded)
{
  g_autofree char *spaced = g_strdelimit (g_strdup (encoded), "+", ' ');
  g_autofree char *text = g_uri_unescape_string (spaced, NULL);

  return text != NULL && g_utf8_validate (text, -1, NULL) ? g_strdup (g_strstrip (text)) : NULL;
}

/* g_uri_parse_params () refuses a name without a value, which is how Hive's flags are written. */
static gboolean
add_parameter (GHashTable *parameters, const char *pair, const char *const *known, GError **error)
{
  g_auto (GStrv) parts = g_strsplit (pair, "=", 2);
  g_autofree char *typed = decode (parts[0]);
  g_autofree char *value = decode (parts[1] != NULL ? parts[1] : "");
  g_autofree char *name = typed != NULL ? g_ascii_strdown (typed, -1) : NULL;
  g_autofree char *names = g_strjoinv (", ", (char **) known);

  if (name == NULL || value == NULL)
    return ts_refuse (error, _ ("The query is not percent-encoded UTF-8"));
  if (*known == NULL)
    return ts_refuse (error, _ ("There is no parameter “%s”; this page takes none"), typed);
  if (!g_strv_contains (known, name))
    return ts_refuse (error, _ ("There is no parameter “%s”; there are %s"), typed, names);
  return g_hash_table_insert (parameters, g_steal_pointer (&name), g_steal_pointer (&value))
         || ts_refuse (error, _ ("“%s” is given twice"), typed);
}

GHashTable *
ts_parameters_parse (const char *query, const char *const *known, GError **error)
{
  g_autoptr (GHashTable) parameters =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  g_auto (GStrv) pairs = g_strsplit (query != NULL ? query : "", "&", -1);

  for (char **pair = pairs; *pair != NULL; pair++)
    if (**pair != '\0' && !add_parameter (parameters, *pair, known, error))
      return NULL;
  return g_steal_pointer (&parameters);
}

const char *
ts_request_get_text (const TsRequest *request, const char *name)
{
  return g_hash_table_lookup (request->parameters, name);
}

gboolean
ts_request_get_time (const TsRequest *request, const char *name, TsRange limits, TsTime *value,
                     GError **error)
{
  const char *text = ts_request_get_text (request, name);
  g_autofree char *with_unit = NULL;

  if (text == NULL)
    return TRUE;
  with_unit = g_strconcat (text, text[strspn (text, "0123456789.")] == '\0' ? "s" : "", NULL);
  if (!ts_time_parse (with_unit, value, NULL))
    return ts_refuse (error, _ ("“%s” takes seconds, or a time such as 500ms or 2min"), name);
  if (*value < limits.start)
    return ts_refuse (error, _ ("“%s” is at least %s"), name,
                      ts_format_duration (limits.start).text);
  return *value <= limits.end
         || ts_refuse (error, _ ("“%s” is at most %s"), name, ts_format_duration (limits.end).text);
}

gboolean
ts_request_get_int (const TsRequest *request, const char *name, int *value, GError **error)
{
  const char *text = ts_request_get_text (request, name);
  gint64 number = *value;

  if (text != NULL && !g_ascii_string_to_signed (text, 10, 1, G_MAXINT, &number, NULL))
    return ts_refuse (error, _ ("“%s” takes a whole number above 0"), name);
  *value = (int) number;
  return TRUE;
}

gboolean
ts_request_get_real (const TsRequest *request, const char *name, double *value, GError **error)
{
  const char *text = ts_request_get_text (request, name);
  char *end;

  if (text == NULL)
    return TRUE;
  *value = g_ascii_strtod (text, &end);
  return (end != text && *end == '\0' && isfinite (*value))
         || ts_refuse (error, _ ("“%s” takes a number"), name);
}

gboolean
ts_request_get_flag (const TsRequest *request, const char *name, gboolean *value, GError **error)
{
  const char *text = ts_request_get_text (request, name);
  g_autofree char *word = text != NULL ? g_ascii_strdown (text, -1) : NULL;

  if (word == NULL)
    return TRUE;
  *value = g_strv_contains ((const char *[]){ "", "1", "true", "yes", "on", NULL }, word);
  return *value || g_strv_contains ((const char *[]){ "0", "false", "no", "off", NULL }, word)
         || ts_refuse (error, _ ("“%s” takes true, false or no value"), name);
}

gboolean
ts_request_look_back (TsRequest *request, GError **error)
{
  TsTime last = TS_TIME_MAX;
  TsRange within = TS_RANGE_ALL;

  if (!ts_request_get_time (request, "last", (TsRange){ TS_US, TS_TIME_MAX }, &last, error)
      || !ts_request_get_time (request, "from", TS_RANGE_ALL, &within.start, error)
      || !ts_request_get_time (request, "to", (TsRange){ within.start, TS_TIME_MAX }, &within.end,
                               error))
    return FALSE;
  request->window = ts_served_log_look_back (request->served_log, last, within);
  return TRUE;
}
