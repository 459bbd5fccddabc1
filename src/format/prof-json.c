/* The .prof file of `+RTS -pj`, read as a stream. */
#include <glib/gi18n-lib.h>
#include <yajl/yajl_parse.h>

#include "base/id-map.h"
#include "format/prof.h"

typedef struct
{
  TsProf *prof;
  GString *section; /* the latest key of the outermost object */
  GString *key;     /* the latest of any object */
  guint depth;      /* of objects */
  guint32 stack;    /* the one that is open */
  TsIdMap *places;  /* from a centre's id to one more than its place */
} Reader;

static gboolean
is (const GString *key, const char *name)
{
  return g_str_equal (key->str, name);
}

static gboolean
is_within (const Reader *reader, const char *section)
{
  return reader->depth > 1 && is (reader->section, section);
}

static int
on_key (void *data, const guchar *text, size_t length)
{
  Reader *reader = data;

  ts_string_append (g_string_truncate (reader->key, 0), (TsText){ (const char *) text, length });
  if (reader->depth == 1)
    g_string_assign (reader->section, reader->key->str);
  return TRUE;
}

static int
on_object (void *data)
{
  Reader *reader = data;
  TsProf *prof = reader->prof;

  reader->depth++;
  if (is_within (reader, "cost_centres"))
    g_array_append_vals (prof->centres, &(TsProfCentre){ "", "", "" }, 1);
  else if (is_within (reader, "profile"))
    reader->stack = g_array_append_vals (prof->stacks, &(TsProfStack){ reader->stack }, 1)->len - 1;
  return TRUE;
}

static int
on_object_end (void *data)
{
  Reader *reader = data;

  if (is_within (reader, "profile"))
    reader->stack = ts_prof_stack (reader->prof, reader->stack)->parent;
  reader->depth--;
  return TRUE;
}

static void
add_word (TsProf *prof, TsText word)
{
  ts_string_append (g_string_append (prof->command, prof->command->len > 0 ? " " : ""), word);
}

static int
on_string (void *data, const guchar *bytes, size_t length)
{
  Reader *reader = data;
  TsProf *prof = reader->prof;

  if (is_within (reader, "cost_centres"))
    {
      TsProfCentre *centre = &g_array_index (prof->centres, TsProfCentre, prof->centres->len - 1);
      const char **field = is (reader->key, "label")     ? &centre->name
                           : is (reader->key, "module")  ? &centre->module
                           : is (reader->key, "src_loc") ? &centre->location
                                                         : NULL;

      if (field != NULL)
        *field = g_string_chunk_insert_len (prof->strings, (const char *) bytes, (gssize) length);
    }
  else if (is (reader->section, "arguments") || is (reader->section, "rts_arguments"))
    add_word (prof, (TsText){ (const char *) bytes, length });
  return TRUE;
}

/* Until all is read, a stack's centre is its id. */
static void
set_in_stack (TsProfStack *stack, const GString *key, gint64 count)
{
  if (is (key, "id"))
    stack->centre = (guint32) count;
  else if (is (key, "ticks"))
    stack->costs[TS_PROF_TICKS] = count;
  else if (is (key, "alloc"))
    stack->costs[TS_PROF_BYTES] = count;
  else if (is (key, "entries"))
    stack->costs[TS_PROF_ENTRIES] = count;
}

static int
on_number (void *data, const char *digits, size_t length)
{
  Reader *reader = data;
  TsProf *prof = reader->prof;
  char text[G_ASCII_DTOSTR_BUF_SIZE] = "";
  gint64 count;

  memcpy (text, digits, MIN (length, sizeof text - 1));
  if (is (reader->section, "total_time"))
    prof->seconds = MAX (g_ascii_strtod (text, NULL), 0);
  else if (!ts_read_count (text, &count))
    return reader->depth == 1;
  else if (is_within (reader, "profile"))
    set_in_stack (ts_prof_stack (prof, reader->stack), reader->key, count);
  else if (is_within (reader, "cost_centres") && is (reader->key, "id"))
    *ts_id_map_slot (reader->places, (guint32) count) = prof->centres->len;
  else if (is (reader->section, "total_ticks"))
    prof->totals[TS_PROF_TICKS] = count;
  else if (is (reader->section, "total_alloc"))
    prof->totals[TS_PROF_BYTES] = count;
  else if (is (reader->section, "tick_interval"))
    prof->tick = MIN (count, TS_PROF_LONGEST_TICK_US) * TS_US;
  return TRUE;
}

/* The runtime does not escape the quotes in a program's arguments, so its lines with those are not
 * always JSON. Returns whether @line is one. */
static gboolean
read_arguments (TsProf *prof, char *line)
{
  gboolean are_flags = g_str_has_prefix (line, "\"rts_arguments\": [\"");
  g_auto (GStrv) words = NULL;

  if (!(are_flags || g_str_has_prefix (line, "\"arguments\": [\""))
      || !g_str_has_suffix (line, "\"],"))
    return FALSE;
  line[strlen (line) - strlen ("\"],")] = '\0';
  line = strchr (line, '[') + 1;
  words = g_strsplit (line + (*line != '\0'), "\", \"", -1);
  if (are_flags)
    add_word (prof, ts_text ("+RTS"));
  for (char **word = words; *word != NULL; word++)
    {
      g_autoptr (GString) plain = g_string_new (*word);

      g_string_replace (plain, "\\\\", "\\", 0);
      add_word (prof, ts_text (plain->str));
    }
  return TRUE;
}

/* Drops the stacks from the first whose centre is not defined, and returns whether none is. */
static gboolean
resolve_centres (TsProf *prof, const TsIdMap *places)
{
  for (guint i = 0; i < prof->stacks->len; i++)
    {
      guint32 place = ts_id_map_lookup (places, ts_prof_stack (prof, i)->centre);

      if (place == 0)
        {
          g_array_set_size (prof->stacks, i);
          return FALSE;
        }
      ts_prof_stack (prof, i)->centre = place - 1;
    }
  return TRUE;
}

void
ts_prof_read_json (TsProf *prof, TsLines *lines)
{
  static const yajl_callbacks callbacks = { .yajl_number = on_number,
                                            .yajl_string = on_string,
                                            .yajl_start_map = on_object,
                                            .yajl_map_key = on_key,
                                            .yajl_end_map = on_object_end };
  g_autoptr (GString) section = g_string_new (NULL);
  g_autoptr (GString) key = g_string_new (NULL);
  g_autoptr (TsIdMap) places = ts_id_map_new ();
  Reader reader = { prof, section, key, 0, TS_PROF_NO_PARENT, places };
  yajl_handle parser = yajl_alloc (&callbacks, NULL, &reader);

  yajl_config (parser, yajl_dont_validate_strings, 1);
  do
    if (!read_arguments (prof, lines->text)
        && yajl_parse (parser, (const guchar *) lines->text, lines->length) != yajl_status_ok)
      ts_lines_reject (lines, _ ("the JSON of a profile"));
  while (ts_lines_next (lines) && !g_str_has_prefix (lines->text, TS_PROF_SETS_TITLE));
  if (lines->error == NULL && yajl_complete_parse (parser) != yajl_status_ok)
    g_set_error_literal (&lines->error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                         _ ("Its JSON stops before the end, so some stacks are missing"));
  yajl_free (parser);
  if (!resolve_centres (prof, places) && lines->error == NULL)
    g_set_error_literal (&lines->error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                         _ ("A stack has a cost centre that the file does not define"));
}
