/* Streaming JSON: a yajl generator that writes to an output, and our own types on top of it. */
#pragma once

#include <yajl/yajl_gen.h>

#include "analysis/table/figures.h"
#include "base/output.h"

/* Use yajl_gen_map_open () and its kin for the structure. */
typedef struct yajl_gen_t TsJson;

TsJson *ts_json_new (TsOutput *output, gboolean indented);

/* A key or a value. */
void ts_json_string (TsJson *json, const char *string);

/* A key and its value. */
void ts_json_member (TsJson *json, const char *key, const char *value);

/* A key, and the start of its array. */
void ts_json_begin_array (TsJson *json, const char *key);

/* Bytes that are not UTF-8 become U+FFFD. */
void ts_json_text (TsJson *json, TsText text);

void ts_json_cell (TsJson *json, TsCell cell, TsUnit unit);

/* An object for each row, inside an array that is open. */
void ts_json_rows (TsJson *json, const TsTable *table);

/* An array of objects. */
void ts_json_table (TsJson *json, const TsTable *table);

void ts_json_figures (TsJson *json, const TsFigures *figures);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsJson, yajl_gen_free)
