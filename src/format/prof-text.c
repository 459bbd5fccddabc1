/* The text of a .prof file: a heading, a summary by cost centre, and the tree of stacks. Retainer
 * profiling puts its notes before these, and its sets after them. */
#include <glib/gi18n-lib.h>

#include "base/hash.h"
#include "format/prof-shares.h"
#include "format/sniff.h"

typedef enum
{
  PART_NOTES,
  PART_HEADING,
  PART_SUMMARY,
  PART_TREE,
  PART_SETS
} Part;

typedef struct
{
  TsProf *prof;
  TsLines *lines;
  Part part;
  guint n_totals;
  gboolean has_locations; /* from GHC 8.0 */
  gboolean has_counts;    /* with -P */
  glong module_column;
  GHashTable *centres; /* from "name\nmodule\nlocation" to one more than its place */
  GString *key;
  GArray *path;       /* guint32: the latest stack at each depth */
  GArray *of_stacks;  /* TsProfShares */
  GArray *of_centres; /* TsProfShares */
} Reader;

static char *
skip_spaces (char *text)
{
  return text + strspn (text, " \t");
}

/* Ends the word at @text, and returns the next. */
static char *
end_word (char *text)
{
  char *end = text + strcspn (text, " \t");
  char *next = skip_spaces (end);

  *end = '\0';
  return next;
}

/* A name may have spaces. The columns of newer files are aligned, so they tell where it ends. */
static char *
split_off_name (const Reader *reader, char *row, char *name)
{
  char *module = row;

  for (glong column = 0; *module != '\0' && column < reader->module_column; column++)
    for (module++; (*module & 0xc0) == 0x80;)
      module++;
  if (!reader->has_locations || module <= name || *module == ' ' || module[-1] != ' '
      || strchr (module, ' ') == NULL)
    return end_word (name);
  module[-1] = '\0';
  g_strchomp (name);
  return module;
}

/* @row has lost its numbers. */
static gboolean
find_centre (Reader *reader, char *row, guint32 *place)
{
  TsProf *prof = reader->prof;
  char *name = skip_spaces (row);
  char *module = split_off_name (reader, row, name);
  const char *location = end_word (module);

  g_string_assign (reader->key, name);
  g_string_append (g_string_append_c (reader->key, '\n'), module);
  g_string_append (g_string_append_c (reader->key, '\n'), location);
  *place = GPOINTER_TO_UINT (g_hash_table_lookup (reader->centres, reader->key->str));
  if (*place == 0)
    {
      TsProfCentre centre = { g_string_chunk_insert (prof->strings, name),
                              g_string_chunk_insert (prof->strings, module),
                              g_string_chunk_insert (prof->strings, location) };

      *place = g_array_append_val (prof->centres, centre)->len;
      g_hash_table_insert (reader->centres, g_strdup (reader->key->str), GUINT_TO_POINTER (*place));
    }
  --*place;
  return *module != '\0';
}

static gboolean
take_count (TsLines *lines, gint64 *count)
{
  return ts_read_count (ts_cut_last_word (lines->text, &lines->length), count);
}

static gboolean
take_shares (TsLines *lines, float *shares)
{
  for (int cost = TS_PROF_BYTES; cost >= TS_PROF_TICKS; cost--)
    {
      double share;

      if (!ts_read_decimal (ts_cut_last_word (lines->text, &lines->length), &share))
        return FALSE;
      shares[cost] = (float) MIN (share, 100);
    }
  return TRUE;
}

/* Rows are read from the right, since a location can have spaces. */
static gboolean
read_row (Reader *reader)
{
  TsLines *lines = reader->lines;
  guint depth = strspn (lines->text, " ");
  TsProfStack stack = { TS_PROF_NO_PARENT };
  TsProfShares shares = { 0 };
  gint64 number;

  if ((reader->has_counts
       && !(take_count (lines, &stack.costs[TS_PROF_BYTES])
            && take_count (lines, &stack.costs[TS_PROF_TICKS])))
      || (reader->part == PART_TREE && !take_shares (lines, shares.inherited))
      || !take_shares (lines, shares.own))
    return FALSE;
  if (reader->part == PART_SUMMARY)
    {
      if (!find_centre (reader, lines->text, &stack.centre))
        return FALSE;
      g_array_set_size (reader->of_centres, reader->prof->centres->len);
      for (guint cost = 0; cost < G_N_ELEMENTS (shares.own); cost++)
        g_array_index (reader->of_centres, TsProfShares, stack.centre).own[cost] +=
            shares.own[cost];
      return TRUE;
    }
  if (depth > reader->path->len || !take_count (lines, &stack.costs[TS_PROF_ENTRIES])
      || !take_count (lines, &number) || !find_centre (reader, lines->text, &stack.centre))
    return FALSE;
  if (depth > 0)
    stack.parent = g_array_index (reader->path, guint32, depth - 1);
  g_array_append_val (g_array_set_size (reader->path, depth), reader->prof->stacks->len);
  g_array_append_val (reader->prof->stacks, stack);
  g_array_append_val (reader->of_stacks, shares);
  return TRUE;
}

static void
read_titles (Reader *reader, const char *line)
{
  const char *module = strstr (line, "MODULE");

  reader->part = strstr (line, "entries") != NULL ? PART_TREE : PART_SUMMARY;
  reader->has_locations = strstr (line, " SRC") != NULL;
  reader->has_counts = strstr (line, " ticks") != NULL;
  reader->module_column = module != NULL ? module - line : 0;
  if (reader->n_totals != 2)
    ts_lines_reject (reader->lines, _ ("preceded by “total time” and “total alloc”"));
}

/* The groups of @pattern in @line, or NULL. */
static GStrv
match (const char *pattern, const char *line)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) info = NULL;

  return g_regex_match (regex, line, 0, &info) ? g_match_info_fetch_all (info) : NULL;
}

static gboolean
read_total_time (TsProf *prof, const char *line)
{
  g_auto (GStrv) groups = match ("= *(\\S+) secs +\\((\\d+) ticks @ (\\d+) ([um])s", line);
  gint64 tick;

  if (groups == NULL || !ts_read_decimal (groups[1], &prof->seconds)
      || !ts_read_count (groups[2], &prof->totals[TS_PROF_TICKS])
      || !ts_read_count (groups[3], &tick))
    return FALSE;
  prof->tick = MIN (tick, TS_PROF_LONGEST_TICK_US) * (*groups[4] == 'm' ? TS_MS : TS_US);
  return TRUE;
}

static gboolean
read_total_alloc (TsProf *prof, const char *line)
{
  g_auto (GStrv) groups = match ("= *([\\d,]+) bytes", line);
  g_autoptr (GString) digits = g_string_new (groups != NULL ? groups[1] : "");

  g_string_replace (digits, ",", "", 0);
  return ts_read_count (digits->str, &prof->totals[TS_PROF_BYTES]);
}

static void
read_heading (Reader *reader, const char *line)
{
  if (g_str_has_prefix (line, "total time "))
    reader->n_totals += read_total_time (reader->prof, line);
  else if (g_str_has_prefix (line, "total alloc "))
    reader->n_totals += read_total_alloc (reader->prof, line);
  else if (reader->prof->command->len == 0)
    g_string_assign (reader->prof->command, line);
}

/* "SET 43 = {<A.f>, <B.g>}" */
static void
read_set (TsProf *prof, char *line)
{
  char *members = strstr (line, " = {<");

  if (members == NULL || !g_str_has_prefix (line, "SET ") || !g_str_has_suffix (members, ">}"))
    return;
  *members = '\0';
  members += strlen (" = {<");
  g_hash_table_insert (prof->retainer_sets,
                       g_strdup_printf ("(%s)", skip_spaces (line + strlen ("SET"))),
                       g_strndup (members, strlen (members) - strlen (">}")));
}

static void
read_line (Reader *reader)
{
  char *line = reader->lines->text;
  char *start = skip_spaces (line);

  if (g_str_has_prefix (line, TS_PROF_SETS_TITLE))
    reader->part = PART_SETS;
  else if (reader->part == PART_SETS)
    read_set (reader->prof, line);
  else if (reader->part == PART_NOTES && *line == '{')
    {
      ts_prof_read_json (reader->prof, reader->lines);
      reader->part = PART_SETS;
    }
  else if (reader->part == PART_NOTES)
    {
      reader->prof->n_retainer_censuses += g_str_has_prefix (line, "Retainer Profiling:");
      if (strstr (line, TS_PROF_TITLE) != NULL)
        reader->part = PART_HEADING;
    }
  else if (reader->part != PART_TREE && g_str_has_prefix (line, "COST CENTRE"))
    read_titles (reader, line);
  else if (reader->part == PART_HEADING)
    read_heading (reader, start);
  else if (!(reader->part == PART_SUMMARY && start > line && g_str_has_prefix (start, "individual"))
           && !read_row (reader))
    ts_lines_reject (reader->lines, _ ("a cost centre and its figures"));
}

static gboolean
counts_add_up (const TsProf *prof, TsProfCost cost)
{
  guint64 sum = 0;

  for (guint i = 0; i < prof->stacks->len; i++)
    sum += ts_prof_stack (prof, i)->costs[cost];
  return sum == (guint64) prof->totals[cost];
}

void
ts_prof_read_text (TsProf *prof, TsLines *lines)
{
  g_autoptr (GHashTable) centres =
      g_hash_table_new_full (ts_string_hash, g_str_equal, g_free, NULL);
  g_autoptr (GString) key = g_string_new (NULL);
  g_autoptr (GArray) path = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GArray) of_stacks = g_array_new (FALSE, FALSE, sizeof (TsProfShares));
  g_autoptr (GArray) of_centres = g_array_new (FALSE, TRUE, sizeof (TsProfShares));
  Reader reader = { prof,
                    lines,
                    .centres = centres,
                    .key = key,
                    .path = path,
                    .of_stacks = of_stacks,
                    .of_centres = of_centres };
  gboolean adds_up = TRUE;

  while (ts_lines_next (lines))
    if (lines->length > 0)
      read_line (&reader);
  for (TsProfCost cost = 0; cost < TS_PROF_ENTRIES && of_stacks->len > 0; cost++)
    adds_up &= reader.has_counts ? counts_add_up (prof, cost)
                                 : ts_prof_estimate (prof, cost, of_stacks, of_centres);
  if (!adds_up && lines->error == NULL)
    g_set_error_literal (&lines->error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                         _ ("Its stacks do not add up to its totals, so some are missing"));
}
