#include "format/header.h"

#include "format/event-table.h"

static void
declaration_clear (gpointer declaration)
{
  g_free (((TsDeclaration *) declaration)->description);
}

TsHeader *
ts_header_new (void)
{
  TsHeader *header = g_atomic_rc_box_new0 (TsHeader);

  header->declarations = g_array_new (FALSE, FALSE, sizeof (TsDeclaration));
  g_array_set_clear_func (header->declarations, declaration_clear);
  return header;
}

TsHeader *
ts_header_ref (TsHeader *header)
{
  return g_atomic_rc_box_acquire (header);
}

static void
header_clear (gpointer data)
{
  TsHeader *header = data;

  g_array_unref (header->declarations);
  g_free (header->layouts);
  g_free (header->extents);
}

void
ts_header_unref (TsHeader *header)
{
  g_atomic_rc_box_release_full (header, header_clear);
}

void
ts_header_declare (TsHeader *header, guint16 id, guint16 size, TsText description)
{
  TsDeclaration declaration = { id, size, ts_text_to_utf8 (description) };

  g_array_append_val (header->declarations, declaration);
}

static const TsDeclaration *
declaration_at (const TsHeader *header, guint index)
{
  return &g_array_index (header->declarations, TsDeclaration, index);
}

const TsDeclaration *
ts_header_find (const TsHeader *header, guint id)
{
  for (guint i = 0; i < header->declarations->len; i++)
    if (declaration_at (header, i)->id == id)
      return declaration_at (header, i);
  return NULL;
}

static gboolean
declares_size (const TsHeader *header, guint id, guint16 size)
{
  const TsDeclaration *declaration = ts_header_find (header, id);

  return declaration != NULL && declaration->size == size;
}

static guint16
written_size (const TsDeclaration *declaration, gboolean is_ghc_6_12)
{
  static const struct
  {
    guint16 id;
    guint16 declared;
    guint16 written;
  } slips[] = {
    { TS_EVENT_STARTUP, 0, 2 },
    { TS_EVENT_TASK_CREATE, 14, 18 },
    { TS_EVENT_MARK_END, 0, 4 },
    { TS_EVENT_TICKY_BEGIN, 32, 0 },
  };
  guint16 size = declaration->size;

  /* 6.12 counted a thread id as 8 bytes, and wrote 4. */
  if (is_ghc_6_12 && declaration->id < TS_N_KINDS && ts_kind_is_inline (declaration->id)
      && size >= 8 && size != TS_VARIABLE_SIZE)
    return size - 4;
  for (gsize i = 0; i < G_N_ELEMENTS (slips); i++)
    if (declaration->id == slips[i].id && size == slips[i].declared)
      return slips[i].written;
  return size;
}

static TsLayout
layout_of (guint kind, guint16 size)
{
  const TsEventType *type = ts_event_type (kind);
  TsLayout layout = { .size = size, .kind = TS_EVENT_UNKNOWN, .declared = TRUE };

  if (type == NULL || ts_event_type_is_variable (type) != (size == TS_VARIABLE_SIZE)
      || size < ts_event_type_min_size (type))
    return layout;
  layout.kind = kind;
  layout.min_size = ts_event_type_min_size (type);
  layout.is_inline = ts_kind_is_inline (kind);
  layout.status_mask = layout.min_size > 4 ? -1 : 0;
  layout.info_mask = kind == TS_EVENT_STOP_THREAD && size >= 10 ? -1 : 0;
  return layout;
}

void
ts_header_finish (TsHeader *header)
{
  /* Every later GHC that could grow this event declares capability sets too. */
  gboolean is_ghc_6_12 = declares_size (header, TS_EVENT_CREATE_THREAD, 8)
                         && ts_header_find (header, TS_EVENT_CAPSET_CREATE) == NULL;
  gboolean is_early_mercury = declares_size (header, TS_EVENT_SPARK_STEAL, TS_VARIABLE_SIZE);

  header->has_782_statuses = ts_header_find (header, TS_EVENT_MARKER) != NULL
                             && ts_header_find (header, TS_EVENT_STATUS_FLAG) == NULL;
  header->n_layouts = TS_N_KINDS;
  for (guint i = 0; i < header->declarations->len; i++)
    header->n_layouts = MAX (header->n_layouts, declaration_at (header, i)->id + 1U);
  header->layouts = g_new0 (TsLayout, header->n_layouts);

  for (guint i = 0; i < header->declarations->len; i++)
    {
      const TsDeclaration *declaration = declaration_at (header, i);
      guint kind = declaration->id;

      if (is_early_mercury && kind == TS_EVENT_SPARK_STEAL)
        kind = TS_EVENT_INTERN_STRING;
      else if (is_early_mercury && kind == TS_EVENT_SPARK_FIZZLE)
        kind = TS_EVENT_MERCURY_CALL_MAIN;
      header->layouts[declaration->id] = layout_of (kind, written_size (declaration, is_ghc_6_12));
    }
}

static void
declare_missing (TsHeader *header, const TsHeader *from, const TsHeader *unless_in)
{
  for (guint i = 0; i < from->declarations->len; i++)
    {
      const TsDeclaration *declaration = declaration_at (from, i);

      if (unless_in == NULL || ts_header_layout (unless_in, declaration->id) == NULL)
        ts_header_declare (header, declaration->id, declaration->size,
                           ts_text (declaration->description));
    }
}

TsHeader *
ts_header_combine (TsHeader *first, const TsHeader *second)
{
  TsHeader *both = ts_header_new ();

  declare_missing (both, first, NULL);
  declare_missing (both, second, first);
  ts_header_finish (both);
  return both;
}

gboolean
ts_header_predates_releases (const TsHeader *header)
{
  return declares_size (header, TS_EVENT_CREATE_THREAD, 10)
         && ts_header_find (header, TS_EVENT_BLOCK) == NULL;
}
