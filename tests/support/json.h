/* Reads JSON. A path is keys and indexes between dots: "capabilities.0.running_ns", or "" for the
 * value itself. A value that is missing or has another type fails the test. */
#pragma once

#include <glib.h>
#include <yajl/yajl_tree.h>

typedef struct yajl_val_s TsTestJson;

TsTestJson *ts_test_json_parse (const char *text);

TsTestJson *ts_test_json_get (TsTestJson *json, const char *path);
gint64 ts_test_json_int (TsTestJson *json, const char *path);
double ts_test_json_double (TsTestJson *json, const char *path);
const char *ts_test_json_string (TsTestJson *json, const char *path);
gboolean ts_test_json_boolean (TsTestJson *json, const char *path);
gboolean ts_test_json_is_null (TsTestJson *json, const char *path);

/* Of an array. */
gsize ts_test_json_length (TsTestJson *json, const char *path);
TsTestJson *ts_test_json_item (TsTestJson *json, const char *path, gsize index);

/* The item of the array @rows whose "name" is @name. There must be one. */
TsTestJson *ts_test_json_named (TsTestJson *rows, const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsTestJson, yajl_tree_free)
