#include "profile/heap-bands.h"

#include <glib/gi18n-lib.h>
#include <threadscope/error.h>

#include "base/choices.h"
#include "base/hash.h"
#include "base/order.h"

typedef struct
{
  const char *name;
  const char *rest; /* the group of the bands that do not say */
  const char *lack;
} Grouping;

static const Grouping groupings[] = {
  [TS_GROUP_BY_BAND] = { "band" },
  [TS_GROUP_BY_MODULE] = { "module", N_ ("(no module)"),
                           N_ ("These bands have no modules; record with -hT, -hi, -hc or -hm") },
  [TS_GROUP_BY_TYPE] = { "type", N_ ("(no type)"),
                         N_ ("These bands have no types; record with -hi or -hy") },
  [TS_GROUP_BY_KIND] = { "kind", N_ ("(no kind)"),
                         N_ ("These bands have no kinds of closure; record with -hT or -hi") },
};

/* Bands that are added up. */
typedef struct
{
  TsHeapBand total;
  GPtrArray *members; /* const TsHeapBand */
} Group;

gboolean
ts_band_grouping_parse (const char *name, TsBandGrouping *grouping, GError **error)
{
  const Grouping *row = ts_choices_pick (TS_CHOICES_OF (groupings), name != NULL ? name : "band",
                                         _ ("Bands cannot be grouped by “%s”, only by %s"), error);

  if (row != NULL)
    *grouping = (TsBandGrouping) (row - groupings);
  return row != NULL;
}

/* Empty if the band does not say. */
static const char *
group_of (const TsHeapBand *band, TsBandGrouping grouping)
{
  static const char *const kinds[] = {
    [TS_CLOSURE_CONSTRUCTOR] = N_ ("constructors"),
    [TS_CLOSURE_FUNCTION] = N_ ("functions"),
    [TS_CLOSURE_THUNK] = N_ ("thunks"),
    [TS_CLOSURE_RUNTIME] = N_ ("runtime objects"),
  };

  if (grouping == TS_GROUP_BY_KIND)
    return band->kind != TS_CLOSURE_UNKNOWN ? _ (kinds[band->kind]) : "";
  return grouping == TS_GROUP_BY_MODULE ? band->module
         : grouping == TS_GROUP_BY_TYPE ? band->type
                                        : band->name;
}

gboolean
ts_band_grouping_check (TsBandGrouping grouping, const TsHeap *heap, GError **error)
{
  for (guint i = 0; i < heap->n_bands; i++)
    if (*group_of (&heap->bands[i], grouping) != '\0')
      return TRUE;
  if (grouping != TS_GROUP_BY_BAND)
    g_set_error_literal (error, TS_ERROR, TS_ERROR_NOT_RECORDED, _ (groupings[grouping].lack));
  return grouping == TS_GROUP_BY_BAND;
}

/* Takes @array, and frees it with @self. */
static gpointer
keep (TsHeapBands *self, gpointer array)
{
  g_ptr_array_add (self->arrays, array);
  return array;
}

static int
compare_groups (gconstpointer a, gconstpointer b)
{
  return TS_COMPARE (((const Group *) b)->total.sum, ((const Group *) a)->total.sum);
}

static void
group_clear (gpointer group)
{
  g_ptr_array_unref (((Group *) group)->members);
}

static TsHeapBand
begin_total (TsHeapBands *self, const char *key, TsBandGrouping grouping)
{
  const char *name = *key != '\0' ? keep (self, ts_text_to_line (ts_text (key), TS_MAX_BAND_NAME))
                                  : _ (groupings[grouping].rest);

  return (TsHeapBand){ .name = name, .label = name, .module = "", .location = "", .type = "" };
}

/* The largest first. Their totals have no samples yet. */
static GArray *
list_groups (TsHeapBands *self, const TsHeap *all, TsBandGrouping grouping)
{
  g_autoptr (GHashTable) places = g_hash_table_new (ts_string_hash, g_str_equal);
  GArray *groups = g_array_new (FALSE, FALSE, sizeof (Group));

  g_array_set_clear_func (groups, group_clear);
  for (const TsHeapBand *band = all->bands; band < all->bands + all->n_bands; band++)
    {
      TsHeapBand total = grouping == TS_GROUP_BY_BAND
                             ? *band
                             : begin_total (self, group_of (band, grouping), grouping);
      guint place = GPOINTER_TO_UINT (g_hash_table_lookup (places, total.name));
      Group *group;

      if (place == 0)
        {
          total.sum = 0;
          total.n_samples = 0;
          place = g_array_append_vals (groups, &(Group){ total, g_ptr_array_new () }, 1)->len;
          g_hash_table_insert (places, (gpointer) total.name, GUINT_TO_POINTER (place));
        }
      group = &g_array_index (groups, Group, place - 1);
      group->total.sum += band->sum;
      g_ptr_array_add (group->members, (gpointer) band);
    }
  g_array_sort (groups, compare_groups);
  return groups;
}

static void
add_words (GPtrArray *words, const char *search)
{
  g_autofree char *folded = ts_text_fold_case (ts_text (search != NULL ? search : ""));
  g_auto (GStrv) parts = g_strsplit (folded, "|", -1);

  for (char **part = parts; *part != NULL; part++)
    if (*g_strstrip (*part) != '\0')
      g_ptr_array_add (words, g_strdup (*part));
}

static gboolean
has_any (const TsHeapBand *band, const char *group, const GPtrArray *words)
{
  g_autofree char *all =
      g_strjoin ("\n", band->name, group, band->label, band->module, band->location, NULL);
  g_autofree char *text = ts_text_fold_case (ts_text (all));

  for (guint i = 0; i < words->len; i++)
    if (strstr (text, words->pdata[i]) != NULL)
      return TRUE;
  return FALSE;
}

/* Takes the members that are not chosen out of @groups, which are in the order of the bands. */
static void
choose_members (const TsHeap *heap, GArray *groups, const TsBandChoice *choice)
{
  g_autoptr (GPtrArray) wanted = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) unwanted = g_ptr_array_new_with_free_func (g_free);

  add_words (wanted, choice->search);
  for (const char *const *name = choice->hidden; name != NULL && *name != NULL; name++)
    {
      int number = ts_heap_find_band (heap, ts_text (*name));

      if (number >= 0)
        g_ptr_array_set_size (g_array_index (groups, Group, number).members, 0);
      else
        add_words (unwanted, *name);
    }
  for (guint i = 0; i < groups->len; i++)
    {
      const Group *group = &g_array_index (groups, Group, i);

      for (guint k = group->members->len; k-- > 0;)
        if ((wanted->len > 0 && !has_any (group->members->pdata[k], group->total.name, wanted))
            || (unwanted->len > 0
                && has_any (group->members->pdata[k], group->total.name, unwanted)))
          g_ptr_array_remove_index_fast (group->members, k);
    }
}

static void
add_samples (const TsHeapBand *band, TsCensus *censuses)
{
  for (guint i = 0; i < band->n_samples; i++)
    censuses[band->censuses[i]].bytes += band->bytes[i];
}

/* A single member lends its samples. */
static void
add_up (TsHeapBands *self, const GPtrArray *members, TsHeapBand *total)
{
  g_autofree TsCensus *sums = NULL;
  gsize most = 0;

  if (members->len == 1)
    {
      const TsHeapBand *only = members->pdata[0];

      total->n_samples = only->n_samples;
      total->censuses = only->censuses;
      total->bytes = only->bytes;
    }
  if (members->len <= 1)
    return;
  sums = g_new0 (TsCensus, self->heap.n_censuses);
  for (guint i = 0; i < members->len; i++)
    {
      add_samples (members->pdata[i], sums);
      most += ((const TsHeapBand *) members->pdata[i])->n_samples;
    }
  most = MIN (most, self->heap.n_censuses);
  total->censuses = keep (self, g_new (guint32, most));
  total->bytes = keep (self, g_new (gint64, most));
  for (guint census = 0; census < self->heap.n_censuses; census++)
    if (sums[census].bytes > 0)
      {
        total->censuses[total->n_samples] = census;
        total->bytes[total->n_samples++] = sums[census].bytes;
      }
}

static void
apply_choice (TsHeapBands *self, const TsHeap *all, const TsBandChoice *choice)
{
  g_autoptr (GArray) groups = list_groups (self, all, choice->grouping);
  TsHeap *heap = &self->heap;

  heap->n_bands = groups->len;
  heap->bands = keep (self, g_new (TsHeapBand, groups->len + 1));
  heap->censuses = keep (self, g_new (TsCensus, all->n_censuses + 1));
  heap->by_name = g_hash_table_new (ts_string_hash, g_str_equal);
  for (guint i = 0; i < all->n_censuses; i++)
    heap->censuses[i] = (TsCensus){ all->censuses[i].time, 0 };
  for (guint i = 0; i < groups->len; i++)
    {
      heap->bands[i] = g_array_index (groups, Group, i).total;
      g_hash_table_insert (heap->by_name, (gpointer) heap->bands[i].name, &heap->bands[i]);
    }
  choose_members (heap, groups, choice);
  for (guint i = 0; i < groups->len; i++)
    {
      add_up (self, g_array_index (groups, Group, i).members, &heap->bands[i]);
      add_samples (&heap->bands[i], heap->censuses);
    }
}

static gboolean
is_everything (const TsBandChoice *choice)
{
  return choice == NULL
         || (choice->grouping == TS_GROUP_BY_BAND
             && (choice->search == NULL || *choice->search == '\0')
             && (choice->hidden == NULL || *choice->hidden == NULL));
}

TsHeapBands *
ts_heap_bands_new (const TsSnapshot *snapshot, const TsBandChoice *choice,
                   GCancellable *cancellable)
{
  const TsHeap *all = ts_heap (snapshot, cancellable);
  TsHeapBands *self;

  if (all == NULL)
    return NULL;
  self = g_atomic_rc_box_new (TsHeapBands);
  *self =
      (TsHeapBands){ *all, ts_snapshot_ref (snapshot), g_ptr_array_new_with_free_func (g_free) };
  if (is_everything (choice))
    g_hash_table_ref (self->heap.by_name);
  else
    apply_choice (self, all, choice);
  return self;
}

TsHeapBands *
ts_heap_bands_ref (const TsHeapBands *bands)
{
  return g_atomic_rc_box_acquire ((gpointer) bands);
}

static void
bands_clear (gpointer data)
{
  TsHeapBands *self = data;

  g_hash_table_unref (self->heap.by_name);
  g_ptr_array_unref (self->arrays);
  ts_snapshot_unref (self->snapshot);
}

void
ts_heap_bands_unref (TsHeapBands *bands)
{
  g_atomic_rc_box_release_full (bands, bands_clear);
}
