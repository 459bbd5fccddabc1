#include "query/names.h"

const TsName *
ts_names_of_types (void)
{
  static TsName names[TS_N_KINDS + 1];
  static gsize is_listed;

  if (g_once_init_enter (&is_listed))
    {
      for (guint kind = 0, n = 0; kind < TS_N_KINDS; kind++)
        if (ts_event_type (kind) != NULL && kind != TS_EVENT_BLOCK)
          names[n++] = (TsName){ ts_event_type (kind)->name, kind };
      g_once_init_leave (&is_listed, 1);
    }
  return names;
}

const TsName ts_status_names[] = {
  { "heap-overflow", TS_STOP_HEAP_OVERFLOW },
  { "stack-overflow", TS_STOP_STACK_OVERFLOW },
  { "yield", TS_STOP_YIELD },
  { "blocked", TS_STOP_BLOCKED },
  { "finished", TS_STOP_FINISHED },
  { "foreign-call", TS_STOP_FOREIGN_CALL },
  { "foreign-call", TS_STOP_C_CALL },
  { "foreign-call", TS_STOP_INTERRUPTIBLE_C_CALL },
  { "mvar", TS_STOP_MVAR },
  { "mvar", TS_STOP_MVAR_READ },
  { "mvar-read", TS_STOP_MVAR_READ },
  { "black-hole", TS_STOP_BLACK_HOLE },
  { "io", TS_STOP_READ },
  { "io", TS_STOP_WRITE },
  { "io", TS_STOP_DO_PROC },
  { "io", TS_STOP_IO_COMPLETION },
  { "read", TS_STOP_READ },
  { "write", TS_STOP_WRITE },
  { "delay", TS_STOP_DELAY },
  { "stm", TS_STOP_STM },
  { "throw-to", TS_STOP_THROW_TO },
  { "migrating", TS_STOP_MIGRATING },
  { NULL, 0 },
};

const TsName *
ts_names_of_fields (void)
{
  static TsName names[TS_N_KINDS * TS_MAX_FIELDS] = {
    { "type", TS_NODE_TYPE },
    { "time", TS_NODE_TIME },
    { "cap", TS_NODE_CAP },
    { "thread", TS_NODE_THREAD },
  };
  static gsize is_listed;

  if (g_once_init_enter (&is_listed))
    {
      for (const TsName *type = ts_names_of_types (); type->name != NULL; type++)
        for (const TsField *field = ts_event_type (type->number)->fields; field->name != NULL;
             field++)
          {
            TsName *place = names;

            while (place->name != NULL && !g_str_equal (place->name, field->name))
              place++;
            if (place->name == NULL)
              *place = (TsName){ field->name, TS_NODE_FIELD };
          }
      g_once_init_leave (&is_listed, 1);
    }
  return names;
}

static char *
simplify (const char *name)
{
  GString *simple = g_string_new (NULL);

  for (; *name != '\0'; name++)
    if (*name != '-' && *name != '_')
      g_string_append_c (simple, g_ascii_tolower (*name));
  return g_string_free (simple, FALSE);
}

gboolean
ts_name_equal (const char *a, const char *b)
{
  return ts_name_contains (a, b) && ts_name_contains (b, a);
}

gboolean
ts_name_contains (const char *name, const char *part)
{
  g_autofree char *simple_name = simplify (name);
  g_autofree char *simple_part = simplify (part);

  return strstr (simple_name, simple_part) != NULL;
}

const TsName *
ts_names_find (const TsName *names, const char *name)
{
  for (; names->name != NULL; names++)
    if (ts_name_equal (names->name, name))
      return names;
  return NULL;
}
