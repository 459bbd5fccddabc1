#include "support/json.h"

TsTestJson *
ts_test_json_parse (const char *text)
{
  char fault[256];
  TsTestJson *json = yajl_tree_parse (text, fault, sizeof fault);

  if (json == NULL)
    g_error ("Not JSON: %s", fault);
  g_assert_true (g_utf8_validate (text, -1, NULL));
  return json;
}

TsTestJson *
ts_test_json_get (TsTestJson *json, const char *path)
{
  g_auto (GStrv) keys = g_strsplit (path, ".", -1);

  for (char **key = keys; *key != NULL; key++)
    {
      json = YAJL_IS_ARRAY (json)
                 ? ts_test_json_item (json, "", g_ascii_strtoull (*key, NULL, 10))
                 : yajl_tree_get (json, (const char *[]){ *key, NULL }, yajl_t_any);
      if (json == NULL)
        g_error ("The JSON has no “%s”", path);
    }
  return json;
}

static TsTestJson *
get_typed (TsTestJson *json, const char *path, yajl_type type)
{
  TsTestJson *value = ts_test_json_get (json, path);

  if (value->type != type)
    g_error ("“%s” has yajl type %d, not %d", path, value->type, type);
  return value;
}

gint64
ts_test_json_int (TsTestJson *json, const char *path)
{
  TsTestJson *value = get_typed (json, path, yajl_t_number);

  g_assert_true (YAJL_IS_INTEGER (value));
  return value->u.number.i;
}

double
ts_test_json_double (TsTestJson *json, const char *path)
{
  return g_ascii_strtod (get_typed (json, path, yajl_t_number)->u.number.r, NULL);
}

const char *
ts_test_json_string (TsTestJson *json, const char *path)
{
  return get_typed (json, path, yajl_t_string)->u.string;
}

gboolean
ts_test_json_boolean (TsTestJson *json, const char *path)
{
  return ts_test_json_get (json, path)->type != yajl_t_false
         && get_typed (json, path, yajl_t_true) != NULL;
}

gboolean
ts_test_json_is_null (TsTestJson *json, const char *path)
{
  return ts_test_json_get (json, path)->type == yajl_t_null;
}

gsize
ts_test_json_length (TsTestJson *json, const char *path)
{
  return get_typed (json, path, yajl_t_array)->u.array.len;
}

TsTestJson *
ts_test_json_item (TsTestJson *json, const char *path, gsize index)
{
  TsTestJson *array = get_typed (json, path, yajl_t_array);

  g_assert_cmpuint (index, <, array->u.array.len);
  return array->u.array.values[index];
}

TsTestJson *
ts_test_json_named (TsTestJson *rows, const char *name)
{
  for (gsize i = 0; i < ts_test_json_length (rows, ""); i++)
    if (g_str_equal (ts_test_json_string (ts_test_json_item (rows, "", i), "name"), name))
      return ts_test_json_item (rows, "", i);
  g_error ("No row is called %s", name);
}
