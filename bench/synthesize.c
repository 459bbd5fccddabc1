/* Writes logs of shapes and sizes that would take a real program too long. The same arguments
 * always give the same bytes. A shape is a function and a row of the table. */
#include "shapes/shapes.h"
#include "support/shortcuts.h"

static const struct
{
  const char *name;
  const char *size;
  void (*write) (TsWriter *writer, GRand *random, guint64 size);
} shapes[] = {
  { "samples", "samples of a time profile", write_samples },
  { "censuses", "censuses, of four times as many sparse bands", write_censuses },
  { "threads", "threads, all alive at once and run in random order", write_threads },
  { "caps64", "time slices on 64 capabilities", write_64_caps },
  { "caps256", "time slices on 256 capabilities", write_256_caps },
  { "messages", "user messages", write_messages },
  { "collections", "collections, with little between them", write_collections },
  { "week", "time slices, spread over a week", write_week },
};

static gboolean
write_log (gsize shape, guint64 size, const char *path, GError **error)
{
  g_autoptr (TsOutput) output = ts_output_open (path, error);
  g_autoptr (TsHeader) header = ts_header_new_current ();
  g_autoptr (TsWriter) writer = output != NULL ? ts_writer_new (header, output) : NULL;
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  if (writer == NULL)
    return FALSE;
  shapes[shape].write (writer, random, size);
  ts_writer_finish (writer);
  return ts_output_close (output, error);
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;
  guint64 size;

  for (gsize i = 0; argc == 4 && i < G_N_ELEMENTS (shapes); i++)
    if (g_str_equal (argv[1], shapes[i].name))
      {
        if (g_ascii_string_to_unsigned (argv[2], 10, 1, G_MAXUINT32, &size, &error)
            && write_log (i, size, argv[3], &error))
          return 0;
        g_printerr ("%s\n", error->message);
        return 1;
      }
  g_printerr ("Usage: bench-synthesize SHAPE SIZE OUT\n");
  for (gsize i = 0; i < G_N_ELEMENTS (shapes); i++)
    g_printerr ("  %-12s SIZE %s\n", shapes[i].name, shapes[i].size);
  return 2;
}
