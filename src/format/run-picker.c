#include "format/run-picker.h"

#include <glib/gi18n-lib.h>
#include <threadscope/error.h>

#include "base/bytes.h"
#include "format/run-clock.h"

struct TsRunPicker
{
  TsParser *parser;
  const TsParserSink *sink;
  gpointer data;
  guint wanted;
  guint n_runs; /* the last is the one being read */
  guint64 size;
  TsRunClock clock;

  TsHeader *undecided; /* a header that no block has followed yet */
  gboolean is_cut;     /* the stream before it has no end marker */

  /* How the wanted run ended, once it has. */
  gboolean is_truncated;
  guint64 end_offset;
};

static gboolean
is_wanted (const TsRunPicker *picker)
{
  return picker->n_runs == picker->wanted;
}

static void
on_header (TsHeader *header, gpointer data)
{
  TsRunPicker *picker = data;

  if (picker->n_runs == 0)
    {
      picker->n_runs = 1;
      if (is_wanted (picker))
        picker->sink->header (header, picker->data);
      return;
    }
  if (picker->undecided == NULL)
    {
      guint64 offset;

      picker->is_cut = !ts_parser_get_previous_end (picker->parser, &offset);
      if (is_wanted (picker))
        {
          picker->is_truncated = picker->is_cut;
          picker->end_offset = offset;
        }
    }
  g_clear_pointer (&picker->undecided, ts_header_unref);
  picker->undecided = ts_header_ref (header);
}

/* With no @first block, there is no sign of another run. */
static void
decide (TsRunPicker *picker, const TsBlock *first)
{
  g_autoptr (TsHeader) header = g_steal_pointer (&picker->undecided);

  if (header == NULL)
    return;
  /* A cut or a merge is a log of its own, whatever its clock says. */
  if (header->extents != NULL
      || (first != NULL && ts_run_clock_goes_back (&picker->clock, first, picker->is_cut)))
    {
      picker->n_runs++;
      memset (&picker->clock, 0, sizeof picker->clock);
    }
  if (!is_wanted (picker))
    return;
  if (first != NULL)
    ts_run_clock_report_gaps (&picker->clock, picker->sink->gap, picker->data);
  picker->sink->header (header, picker->data);
}

static void
on_block (const TsBlock *block, gpointer data)
{
  TsRunPicker *picker = data;

  decide (picker, block);
  ts_run_clock_add_block (&picker->clock, block);
  if (is_wanted (picker))
    picker->sink->block (block, picker->data);
}

/* Old runtimes write an event before any block, and it stands in for one. */
static void
on_records (const TsRecords *group, gpointer data)
{
  TsRunPicker *picker = data;
  TsTime time = (TsTime) ts_load_be64 (group->records + 2);

  decide (picker, &(TsBlock){ .opened = time, .flushed = time, .cap = group->cap });
  if (is_wanted (picker))
    picker->sink->records (group, picker->data);
}

static void
on_block_end (const TsBlock *block, gpointer data)
{
  TsRunPicker *picker = data;

  if (is_wanted (picker))
    picker->sink->block_end (block, picker->data);
}

static void
on_gap (guint16 cap, gpointer data)
{
  TsRunPicker *picker = data;

  if (is_wanted (picker))
    picker->sink->gap (cap, picker->data);
}

/* Damage just after a header may belong to either run. */
static void
on_damage (guint64 offset, guint64 bytes_lost, const char *message, gpointer data)
{
  TsRunPicker *picker = data;

  if (is_wanted (picker) || (picker->undecided != NULL && picker->n_runs + 1 == picker->wanted))
    picker->sink->damage (offset, bytes_lost, message, picker->data);
}

TsRunPicker *
ts_run_picker_new (guint run, const TsParserSink *sink, gpointer data)
{
  static const TsParserSink own = {
    on_header, on_block, on_records, on_block_end, on_gap, on_damage
  };
  TsRunPicker *picker = g_new0 (TsRunPicker, 1);

  picker->parser = ts_parser_new (&own, picker);
  picker->sink = sink;
  picker->data = data;
  picker->wanted = run;
  return picker;
}

void
ts_run_picker_free (TsRunPicker *picker)
{
  ts_parser_free (picker->parser);
  g_clear_pointer (&picker->undecided, ts_header_unref);
  g_free (picker);
}

gboolean
ts_run_picker_push (TsRunPicker *picker, const guint8 *bytes, gsize size, GError **error)
{
  picker->size += size;
  return ts_parser_push (picker->parser, bytes, size, error);
}

gboolean
ts_run_picker_finish (TsRunPicker *picker, TsEnding *ending, guint64 *offset, GError **error)
{
  if (!ts_parser_finish (picker->parser, ending, error))
    return FALSE;
  decide (picker, NULL);
  if (picker->n_runs < picker->wanted)
    {
      g_set_error (error, TS_ERROR, TS_ERROR_BAD_VALUE,
                   g_dngettext (GETTEXT_PACKAGE, "There is no run %u: the file holds only %u run",
                                "There is no run %u: the file holds only %u runs", picker->n_runs),
                   picker->wanted, picker->n_runs);
      return FALSE;
    }
  *offset = is_wanted (picker) ? picker->size : picker->end_offset;
  if (!is_wanted (picker))
    *ending = (TsEnding){ .truncated = picker->is_truncated };
  return TRUE;
}

guint
ts_run_picker_get_n_runs (const TsRunPicker *picker)
{
  return picker->n_runs;
}

gboolean
ts_run_number_parse (const char *text, guint *run, GError **error)
{
  guint64 number;

  if (!g_ascii_string_to_unsigned (text, 10, 1, G_MAXINT, &number, NULL))
    {
      g_set_error_literal (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                           _ ("--run takes the number of a run in the file, from 1 on"));
      return FALSE;
    }
  *run = (guint) number;
  return TRUE;
}
