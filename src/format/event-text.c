#include "format/event-text.h"

#include "base/bytes.h"
#include "format/event-table.h"

/* Prints the field at @value, the first of the @n_present that the event has from there on. */
typedef void (*Style) (const TsValue *value, int n_present, GString *out);

/* A wording is compiled to pieces: some fixed text, then a field. The last has no style. */
typedef struct
{
  TsText text;
  Style style;
  int field;
} Piece;

static Piece wordings[TS_N_KINDS][TS_MAX_FIELDS + 1];

void
ts_stop_status_append_text (guint status, guint32 info, GString *out)
{
  static const char *const texts[TS_N_STOP_STATUSES] = {
    [TS_STOP_HEAP_OVERFLOW] = "heap overflow",
    [TS_STOP_STACK_OVERFLOW] = "stack overflow, size ",
    [TS_STOP_YIELD] = "thread yielding",
    [TS_STOP_BLOCKED] = "thread blocked",
    [TS_STOP_FINISHED] = "thread finished",
    [TS_STOP_FOREIGN_CALL] = "making a foreign call",
    [TS_STOP_MVAR] = "blocked on an MVar",
    [TS_STOP_BLACK_HOLE] = "blocked on black hole owned by thread ",
    [TS_STOP_READ] = "blocked on I/O read",
    [TS_STOP_WRITE] = "blocked on I/O write",
    [TS_STOP_DELAY] = "blocked on threadDelay",
    [TS_STOP_STM] = "blocked in STM retry",
    [TS_STOP_DO_PROC] = "blocked on asyncDoProc",
    [TS_STOP_C_CALL] = "blocked in a foreign call",
    [TS_STOP_INTERRUPTIBLE_C_CALL] = "blocked in a foreign call",
    [TS_STOP_THROW_TO] = "blocked in throwTo",
    [TS_STOP_MIGRATING] = "thread migrating",
    [TS_STOP_MVAR_READ] = "blocked reading an MVar",
    [TS_STOP_IO_COMPLETION] = "blocked on I/O completion",
  };

  if (status >= TS_N_STOP_STATUSES || texts[status] == NULL)
    g_string_append_printf (out, "blocked (status %u)", status);
  else
    ts_string_append (out, ts_text (texts[status]));
  if (status == TS_STOP_STACK_OVERFLOW || status == TS_STOP_BLACK_HOLE)
    ts_string_append_decimal (out, info);
}

static void
print_number (const TsValue *value, int n_present, GString *out)
{
  ts_string_append_decimal (out, value->number);
}

static void
print_next (const TsValue *value, int n_present, GString *out)
{
  ts_string_append_decimal (out, value->number + 1);
}

static void
print_hex (const TsValue *value, int n_present, GString *out)
{
  g_string_append_printf (out, "%" G_GINT64_MODIFIER "x", value->number);
}

static void
print_text (const TsValue *value, int n_present, GString *out)
{
  ts_text_append_utf8 (value->text, out);
}

static void
print_status (const TsValue *value, int n_present, GString *out)
{
  ts_stop_status_append_text ((guint) value[0].number, (guint32) value[1].number, out);
}

static void
print_stack (const TsValue *value, int n_present, GString *out)
{
  for (gsize i = 0; i < value->number; i++)
    {
      if (i > 0)
        g_string_append (out, ", ");
      ts_string_append_decimal (out, ts_load_be32 ((const guint8 *) value->text.bytes + 4 * i));
    }
}

static void
print_name (const char *const *names, gsize n_names, guint64 first, guint64 number, GString *out)
{
  if (number - first < n_names)
    g_string_append (out, names[number - first]);
  else
    ts_string_append_decimal (out, number);
}

static void
print_capset (const TsValue *value, int n_present, GString *out)
{
  static const char *const names[] = { "CapsetUnknown", "CapsetCustom", "CapsetOsProcess",
                                       "CapsetClockDomain" };

  g_string_append (out, names[value->number < G_N_ELEMENTS (names) ? value->number : 0]);
}

static void
print_breakdown (const TsValue *value, int n_present, GString *out)
{
  static const char *const names[] = { "cost centre",      "module",     "closure description",
                                       "type description", "retainer",   "biography",
                                       "closure type",     "info table", "era" };

  print_name (names, G_N_ELEMENTS (names), 1, value->number, out);
}

static void
print_tag (const TsValue *value, int n_present, GString *out)
{
  static const char *const names[] = { "Ready", "NewPE",     "PETIDS",  "Finish", "FailPE",
                                       "RFork", "Connect",   "DataMes", "Head",   "Constr",
                                       "Part",  "Terminate", "Packet" };

  print_name (names, G_N_ELEMENTS (names), 0x50, value->number, out);
}

static void
print_caf (const TsValue *value, int n_present, GString *out)
{
  if (value->number & 1)
    g_string_append (out, " CAF");
}

static void
print_balanced (const TsValue *value, int n_present, GString *out)
{
  if (n_present > 0)
    g_string_append_printf (out, ", %" G_GUINT64_FORMAT " bytes balanced par copied",
                            value->number);
}

static void
print_filters (const TsValue *value, int n_present, GString *out)
{
  const char *opening = " filtered by ";

  for (int i = 0; i < n_present; i++)
    if (value[i].text.length > 0)
      {
        g_string_append (out, opening);
        ts_text_append_utf8 (value[i].text, out);
        g_string_append (out, ", ");
        opening = "";
      }
}

static void
print_binary (const TsValue *value, int n_present, GString *out)
{
  for (gsize i = 0; i < value->text.length;)
    {
      gunichar character =
          g_utf8_get_char_validated (value->text.bytes + i, (gssize) (value->text.length - i));
      gboolean valid = g_unichar_validate (character);

      g_string_append_unichar (out, valid && g_unichar_isprint (character) ? character : '.');
      i += valid ? g_unichar_to_utf8 (character, NULL) : 1;
    }
}

/* As Haskell's `show` writes a String. */
static void
append_haskell_string (TsText text, GString *out)
{
  static const char *const controls[] = { "NUL", "SOH", "STX", "ETX", "EOT", "ENQ", "ACK", "a",
                                          "b",   "t",   "n",   "v",   "f",   "r",   "SO",  "SI",
                                          "DLE", "DC1", "DC2", "DC3", "DC4", "NAK", "SYN", "ETB",
                                          "CAN", "EM",  "SUB", "ESC", "FS",  "GS",  "RS",  "US" };
  enum
  {
    SHIFT_OUT = 14,
    DELETE = 127
  };
  g_autofree char *valid = ts_text_to_utf8 (text);

  g_string_append_c (out, '"');
  for (const char *next = valid; *next != '\0';)
    {
      gunichar character = g_utf8_get_char (next);

      next = g_utf8_next_char (next);
      if (character < ' ')
        g_string_append_printf (out, "\\%s", controls[character]);
      else if (character == DELETE)
        g_string_append (out, "\\DEL");
      else if (character > DELETE)
        g_string_append_printf (out, "\\%u", character);
      else if (character == '"' || character == '\\')
        g_string_append_printf (out, "\\%c", (char) character);
      else
        g_string_append_c (out, (char) character);
      if ((character > DELETE && g_ascii_isdigit (*next))
          || (character == SHIFT_OUT && *next == 'H'))
        g_string_append (out, "\\&");
    }
  g_string_append_c (out, '"');
}

static void
print_list (const TsValue *value, int n_present, GString *out)
{
  g_string_append_c (out, '[');
  for (TsText rest = value->text; rest.length > 0;)
    {
      append_haskell_string (ts_text_take_string (&rest), out);
      if (rest.length > 0)
        g_string_append_c (out, ',');
    }
  g_string_append_c (out, ']');
}

static Style
find_style (const TsField *field, const char *name)
{
  static const struct
  {
    const char *name;
    Style style;
  } styles[] = {
    { "hex", print_hex },       { "next", print_next },           { "status", print_status },
    { "capset", print_capset }, { "breakdown", print_breakdown }, { "tag", print_tag },
    { "caf", print_caf },       { "balanced", print_balanced },   { "filters", print_filters },
    { "binary", print_binary }, { "list", print_list },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (styles); i++)
    if (g_strcmp0 (styles[i].name, name) == 0)
      return styles[i].style;
  g_assert (name == NULL);
  if (field->type == TS_FIELD_STACK)
    return print_stack;
  return ts_field_is_number (field) ? print_number : print_text;
}

static void
compile_wording (const TsEventType *type, Piece *piece)
{
  const char *rest = type->wording;

  for (const char *open; (open = strchr (rest, '{')) != NULL; piece++)
    {
      g_autofree char *inside = g_strndup (open + 1, strcspn (open + 1, "}"));
      g_auto (GStrv) parts = g_strsplit (inside, ":", 2);

      piece->text = (TsText){ rest, open - rest };
      piece->field = ts_event_type_find_field (type, parts[0]);
      g_assert (piece->field >= 0);
      piece->style = find_style (&type->fields[piece->field], parts[1]);
      rest = open + strlen (inside) + 2;
    }
  piece->text = ts_text (rest);
}

static const Piece *
wording_of (guint8 kind)
{
  static gsize compiled;

  if (g_once_init_enter (&compiled))
    {
      for (guint each = 0; each < TS_N_KINDS; each++)
        if (ts_event_type (each) != NULL)
          compile_wording (ts_event_type (each), wordings[each]);
      g_once_init_leave (&compiled, 1);
    }
  return wordings[kind];
}

void
ts_event_append_text (const TsEvent *event, const TsHeader *header, GString *out)
{
  TsValue values[TS_MAX_FIELDS];
  int n_present;

  if (event->kind == TS_EVENT_UNKNOWN)
    {
      const TsDeclaration *declaration = ts_header_find (header, event->info);

      g_string_append (out, declaration != NULL ? declaration->description : "unknown event");
      return;
    }

  n_present = (int) ts_event_read (event, values);
  for (const Piece *piece = wording_of (event->kind);; piece++)
    {
      ts_string_append (out, piece->text);
      if (piece->style == NULL)
        break;
      piece->style (&values[piece->field], n_present - piece->field, out);
    }
}

void
ts_event_append_line (const TsEvent *event, const TsHeader *header, GString *out)
{
  ts_string_append_decimal (out, event->time);
  if (event->cap != TS_NO_CAP)
    {
      ts_string_append (out, ts_text (": cap "));
      ts_string_append_decimal (out, event->cap);
    }
  ts_string_append (out, ts_text (": "));
  ts_event_append_text (event, header, out);
}
