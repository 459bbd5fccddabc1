#include "format/profile-log.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "format/writer.h"

/* The flags -hc, -hm and so on, in the order in which a log numbers the breakdowns from 1. */
#define BREAKDOWN_LETTERS "cmdyrbTie"
#define LONGEST_SECONDS 1e9
#define LONGEST_TEXT 60000 /* an event has room for little more */

typedef struct
{
  TsOutput *output;
  TsWriter *writer;
  TsLogFunc func;
  gpointer data;
  TsTime time;
  guint breakdown; /* 0 until it is known */
} Log;

static void
add (Log *log, TsKind kind, const TsValue *values, guint n_values)
{
  GString *bytes = log->output->text;

  ts_writer_add_fields (log->writer, kind, log->time, TS_NO_CAP, values, n_values);
  if (bytes->len > 0)
    {
      log->func ((const guint8 *) bytes->str, bytes->len, log->data);
      g_string_truncate (bytes, 0);
    }
}

static Log
begin_log (const char *command, TsLogFunc func, gpointer data)
{
  static const TsKind kinds[] = { TS_EVENT_ARGUMENTS,    TS_EVENT_HEAP_PROFILE_BEGIN,
                                  TS_EVENT_CENSUS_BEGIN, TS_EVENT_CENSUS_LABEL,
                                  TS_EVENT_CENSUS_END,   TS_EVENT_TIME_PROFILE_BEGIN };
  g_autoptr (TsHeader) header = ts_header_new ();
  g_autofree char *words = g_strndup (command, LONGEST_TEXT);
  TsText arguments = { words, strlen (words) + 1 };
  Log log = { ts_output_new_in_memory (), NULL, func, data };

  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    ts_header_declare_kind (header, kinds[i]);
  ts_header_finish (header);
  log.writer = ts_writer_new (header, log.output);
  g_strdelimit (words, " ", '\0');
  add (&log, TS_EVENT_ARGUMENTS, (TsValue[]){ { 0 }, { .text = arguments } }, 2);
  return log;
}

static void
end_log (Log *log)
{
  ts_writer_finish (log->writer);
  log->func ((const guint8 *) log->output->text->str, log->output->text->len, log->data);
  ts_writer_free (log->writer);
  ts_output_free (log->output);
}

static void
advance (Log *log, double seconds)
{
  log->time = MAX (log->time, llround (MIN (seconds, LONGEST_SECONDS) * TS_SECOND));
}

void
ts_log_from_prof (const TsProf *prof, TsLogFunc func, gpointer data)
{
  Log log = begin_log (prof->command->str, func, data);

  advance (&log, prof->seconds);
  add (&log, TS_EVENT_TIME_PROFILE_BEGIN, &(TsValue){ prof->tick }, 1);
  end_log (&log);
}

static void
set_breakdown (Log *log, char letter)
{
  log->breakdown = letter != '\0' ? 1 + strchr (BREAKDOWN_LETTERS, letter) - BREAKDOWN_LETTERS : 0;
  add (log, TS_EVENT_HEAP_PROFILE_BEGIN, (TsValue[TS_MAX_FIELDS]){ [2] = { log->breakdown } },
       TS_MAX_FIELDS);
}

/* Only a profiled build puts its flags in the job, so this is often NUL. */
static char
find_letter (const char *job)
{
  const char *flags = strstr (job, " +RTS ");
  char letter = '\0';

  for (; flags != NULL && (flags = strstr (flags, " -h")) != NULL; flags++)
    if (flags[3] != '\0' && strchr (BREAKDOWN_LETTERS, flags[3]) != NULL
        && (flags[4] == ' ' || flags[4] == '\0'))
      letter = flags[3];
  return letter;
}

/* Any other build can only have -hi or -hT, which its labels tell apart. */
static void
add_band (Log *log, TsText label, gint64 bytes)
{
  if (log->breakdown == 0 && ts_census_label_address (label) != 0)
    set_breakdown (log, 'i');
  else if (log->breakdown == 0 && ts_text_has_prefix (label, ts_text ("ghc-prim:")))
    set_breakdown (log, 'T');
  add (log, TS_EVENT_CENSUS_LABEL, (TsValue[]){ { 0 }, { bytes }, { .text = label } }, 3);
}

/* What follows @keyword on the latest line, or NULL. */
static char *
after (const TsLines *lines, const char *keyword)
{
  return g_str_has_prefix (lines->text, keyword) ? g_strchug (lines->text + strlen (keyword))
                                                 : NULL;
}

/* Returns the job, and stops at the first census. A job can have line breaks, so lines that are not
 * known are passed over. */
static char *
read_heading (TsLines *lines)
{
  g_autofree char *job = g_strdup ("");
  const char *value;

  while (ts_lines_next (lines))
    if (g_str_has_prefix (lines->text, "BEGIN_SAMPLE "))
      return g_steal_pointer (&job);
    else if ((value = after (lines, "JOB \"")) != NULL)
      {
        g_free (job);
        job = g_strndup (value, strlen (value) - g_str_has_suffix (value, "\""));
      }
    else if ((value = after (lines, "SAMPLE_UNIT ")) != NULL && !g_str_equal (value, "\"seconds\""))
      ts_lines_reject (lines, "SAMPLE_UNIT \"seconds\"");
    else if ((value = after (lines, "VALUE_UNIT ")) != NULL && !g_str_equal (value, "\"bytes\""))
      ts_lines_reject (lines, "VALUE_UNIT \"bytes\"");
  if (lines->error == NULL)
    g_set_error_literal (&lines->error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                         _ ("This heap profile (.hp) ends before its first census"));
  return NULL;
}

/* Reads up to END_SAMPLE. The runtime frames a run with two empty samples, which are no censuses
 * and are not in its eventlog. */
static void
read_census (TsLines *lines, Log *log, guint64 era)
{
  gboolean has_begun = FALSE;
  gboolean has_ended = FALSE;

  while (ts_lines_next (lines) && !(has_ended = g_str_has_prefix (lines->text, "END_SAMPLE ")))
    {
      gsize length = lines->length;
      const char *size = ts_cut_last_word (lines->text, &length);
      gint64 bytes;

      if (lines->length == 0)
        continue;
      if (!has_begun)
        add (log, TS_EVENT_CENSUS_BEGIN, &(TsValue){ era }, 1);
      has_begun = TRUE;
      /* A biography is worked out by subtraction, which can fall below zero. */
      if (size == NULL || g_str_equal (lines->text, "BEGIN_SAMPLE")
          || !ts_read_count (size + (*size == '-'), &bytes))
        ts_lines_reject (lines, _ ("a band and its size"));
      else if (*size != '-')
        add_band (log, (TsText){ lines->text, MIN (length, LONGEST_TEXT) }, bytes);
    }
  if (lines->error != NULL)
    return;
  if (!has_ended)
    g_set_error_literal (&lines->error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                         _ ("The program was killed or is still running"));
  else if (has_begun)
    add (log, TS_EVENT_CENSUS_END, &(TsValue){ era }, 1);
}

gboolean
ts_log_from_hp (TsLines *lines, TsLogFunc func, gpointer data)
{
  g_autofree char *job = read_heading (lines);
  guint64 era = 0;
  double seconds;
  Log log;

  if (job == NULL)
    return FALSE;
  log = begin_log (job, func, data);
  set_breakdown (&log, find_letter (job));
  do
    if (ts_read_decimal (after (lines, "BEGIN_SAMPLE "), &seconds))
      {
        advance (&log, seconds);
        read_census (lines, &log, era++);
      }
    else if (lines->length > 0 && after (lines, "MARK ") == NULL)
      ts_lines_reject (lines, _ ("BEGIN_SAMPLE and a time"));
  while (ts_lines_next (lines));
  end_log (&log);
  return TRUE;
}
