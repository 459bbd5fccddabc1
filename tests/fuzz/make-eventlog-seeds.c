/* Writes small logs to the current folder: one for each family of events, and a digest of each log
 * that is named. Their headers are short too, so that most mutations fall on events. Each has a
 * twin with huge times and numbers. */
#include "exaggerate.h"
#include "format/writer.h"
#include "index/cursor.h"
#include "support/files.h"
#include "support/shortcuts.h"

#define EVENTS_OF_A_KIND 6
#define ROUNDS 3

/* Ranges of kinds, which between them hold those that our programs never emit. */
static const struct
{
  guint8 first, last;
} families[] = { { 0, 24 },    { 25, 48 },   { 49, 59 },   { 60, 91 },  { 100, 142 },
                 { 160, 166 }, { 160, 169 }, { 200, 208 }, { 210, 212 } };

static void
save_bytes (gconstpointer bytes, gsize size)
{
  static guint n_saved;
  g_autofree char *name = g_strdup_printf ("%u", n_saved++);

  g_assert_true (g_file_set_contents (name, bytes, (gssize) size, NULL));
}

static void
save (TsWriter *writer, const TsOutput *output)
{
  g_autoptr (GRand) dice = g_rand_new_with_seed (1);
  g_autoptr (TsSnapshot) log = NULL;
  g_autoptr (GBytes) twin = NULL;

  ts_writer_finish (writer);
  save_bytes (output->text->str, output->text->len);
  log = ts_test_load_bytes (output->text->str, output->text->len);
  twin = ts_exaggerate (log, ts_longest_stretch (log), dice);
  save_bytes (g_bytes_get_data (twin, NULL), g_bytes_get_size (twin));
}

/* Small numbers, so that ids meet their definitions. */
static void
add_event (TsWriter *writer, TsKind kind, guint round)
{
  static const char *const texts[ROUNDS] = { "START request", "STOP request", "0x1" };
  const TsField *fields = ts_event_type (kind)->fields;
  TsValue values[TS_MAX_FIELDS];
  guint n;

  for (n = 0; fields[n].name != NULL; n++)
    values[n] = fields[n].type == TS_FIELD_STACK ? (TsValue){ 2, { "\0\0\0\2\0\0\0\1", 8 } }
                                                 : (TsValue){ round + 1, ts_text (texts[round]) };
  ts_writer_add_fields (writer, kind, (round * TS_N_KINDS + kind) * TS_MS, round / 2, values, n);
}

static gboolean
can_write (guint kind)
{
  return ts_event_type (kind) != NULL && kind != TS_EVENT_BLOCK;
}

static void
write_family (guint first, guint last)
{
  g_autoptr (TsHeader) header = ts_header_new ();
  g_autoptr (TsOutput) output = ts_output_new_in_memory ();
  g_autoptr (TsWriter) writer = NULL;

  for (guint kind = first; kind <= last; kind++)
    if (can_write (kind))
      ts_header_declare_kind (header, kind);
  ts_header_finish (header);
  writer = ts_writer_new (header, output);
  for (guint round = 0; round < ROUNDS; round++)
    for (guint kind = first; kind <= last; kind++)
      if (can_write (kind))
        add_event (writer, kind, round);
  save (writer, output);
}

#define ONE "\0\0\0\0\0\0\0\1"
#define BYTES(literal)                                                                             \
  {                                                                                                \
    literal, sizeof literal - 1                                                                    \
  }

/* ghc-stack-profiler's messages: a string, a location, and a stack in two parts. */
static void
write_stack_messages (gboolean is_old)
{
  static const TsText messages[][2] = {
    { BYTES ("\xff\xcc" ONE "\0\1a"), BYTES ("\xff\xcc" ONE "\0\1b") },
    { BYTES ("\xff\xcd" ONE ONE ONE), BYTES ("\xff\xcd" ONE ONE ONE ONE) },
    { BYTES ("\xff\xcb" ONE "\0\1\3" ONE ONE), BYTES ("\xff\xcb" ONE "\0\1\3" ONE) },
    { BYTES ("\xff\xca" ONE "\0\2\1" ONE "\2" ONE), BYTES ("\xff\xca" ONE "\0\2\2" ONE "\1" ONE) },
  };
  static const TsKind others[] = { TS_EVENT_RUN_THREAD, TS_EVENT_STOP_THREAD, TS_EVENT_INFO_TABLE };
  g_autoptr (TsHeader) header = ts_header_new ();
  g_autoptr (TsOutput) output = ts_output_new_in_memory ();
  g_autoptr (TsWriter) writer = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (others); i++)
    ts_header_declare_kind (header, others[i]);
  ts_header_declare_kind (header, TS_EVENT_USER_BINARY);
  ts_header_finish (header);
  writer = ts_writer_new (header, output);
  for (gsize i = 0; i < G_N_ELEMENTS (others); i++)
    add_event (writer, others[i], 0);
  for (gsize i = 0; i < ROUNDS * G_N_ELEMENTS (messages); i++)
    ts_writer_add_fields (writer, TS_EVENT_USER_BINARY, (TsTime) (i + 1) * TS_SECOND, 0,
                          &(TsValue){ 0, messages[i % G_N_ELEMENTS (messages)][is_old] }, 1);
  save (writer, output);
}

static GArray *
first_of_each_kind (const TsSnapshot *log, guint counts[TS_N_KINDS])
{
  g_autoptr (TsCursor) cursor =
      ts_cursor_new (log, TS_RANGE_ALL, TS_ALL_KINDS, TS_TIES_IN_FILE_ORDER);
  GArray *events = g_array_new (FALSE, FALSE, sizeof (TsEvent));

  for (const TsEvent *event; (event = ts_cursor_next (cursor)) != NULL;)
    if (event->kind != TS_EVENT_UNKNOWN && event->kind != TS_EVENT_ENVIRONMENT
        && counts[event->kind]++ < EVENTS_OF_A_KIND)
      g_array_append_vals (events, event, 1);
  return events;
}

static void
write_digest (const char *path)
{
  guint counts[TS_N_KINDS] = { 0 };
  g_autoptr (TsSnapshot) log = ts_load (path, NULL, NULL);
  g_autoptr (GArray) events = first_of_each_kind (log, counts);
  g_autoptr (TsHeader) header = ts_header_new ();
  g_autoptr (TsOutput) output = ts_output_new_in_memory ();
  g_autoptr (TsWriter) writer = NULL;

  for (guint kind = 0; kind < TS_N_KINDS; kind++)
    if (counts[kind] > 0)
      ts_header_declare (header, kind, ts_header_find (log->header, kind)->size, ts_text (""));
  ts_header_finish (header);
  writer = ts_writer_new (header, output);
  for (guint i = 0; i < events->len; i++)
    ts_writer_add (writer, &g_array_index (events, TsEvent, i));
  save (writer, output);
}

int
main (int argc, char **argv)
{
  for (gsize i = 0; i < G_N_ELEMENTS (families); i++)
    write_family (families[i].first, families[i].last);
  write_stack_messages (FALSE);
  write_stack_messages (TRUE);
  for (int i = 1; i < argc; i++)
    write_digest (argv[i]);
  return 0;
}
