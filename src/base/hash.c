#include "base/hash.h"

static guint64
seed (void)
{
  static gsize value;

  if (g_once_init_enter (&value))
    g_once_init_leave (&value, g_random_int () | 1);
  return value;
}

guint
ts_text_hash (TsText text)
{
  guint64 hash = seed ();

  for (gsize i = 0; i < text.length; i++)
    hash = (hash ^ (guchar) text.bytes[i]) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);
  return (guint) (hash >> 32);
}

guint
ts_string_hash (gconstpointer string)
{
  return ts_text_hash (ts_text (string));
}

guint
ts_number_hash (gconstpointer number)
{
  return ts_id_hash (&(guint64){ GPOINTER_TO_SIZE (number) });
}

guint
ts_id_hash (gconstpointer id)
{
  return ts_text_hash ((TsText){ id, sizeof (guint64) });
}
